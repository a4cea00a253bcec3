from django.db import models

from recipes_site.recipes.models import Recipe


class Signature(models.Model):
    """A published recipe's candidate keys and sketch. Other recipes have none."""

    recipe = models.OneToOneField(Recipe, models.CASCADE, primary_key=True, related_name="+")
    stepless = models.BooleanField()
    sketch = models.BinaryField()
    keys = models.BinaryField()

    def __str__(self) -> str:
        return f"Signature of recipe {self.pk}"


class Page(models.Model):
    """Consecutive entries of the key index. See `index` for the layout."""

    shelf = models.PositiveIntegerField()
    middle = models.BigIntegerField()  # the key halfway through the page
    listed = models.BinaryField()  # the entries that a lookup sees
    # Every entry, if a key has more recipes than are listed; otherwise empty.
    crowd = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["shelf", "middle"], name="page_place")]

    def __str__(self) -> str:
        return f"Page at {self.middle} on shelf {self.shelf}"


class Pending(models.Model):
    """A recipe that awaits its check. Saving it again makes a new row, with a new id."""

    recipe = models.OneToOneField(Recipe, models.CASCADE, related_name="+")
    in_bulk = models.BooleanField()
    attempts = models.PositiveSmallIntegerField()
    # A claim moves this into the future, so a dead worker's recipes fall due again.
    due_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["in_bulk", "attempts", "id"], name="pending_turn")]

    def __str__(self) -> str:
        return f"Check of recipe {self.recipe_id}"
