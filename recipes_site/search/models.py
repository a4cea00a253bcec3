from django.db import models

from recipes_site.recipes.models import Recipe


class Entry(models.Model):
    """All that ranking and grouping read of a recipe. It is small, as a query reads thousands."""

    recipe = models.OneToOneField(
        Recipe, primary_key=True, on_delete=models.CASCADE, related_name="+"
    )
    is_japanese = models.BooleanField()
    # The rows of a `digests.Digests`.
    title = models.BinaryField()
    foods = models.BinaryField()
    concepts = models.BinaryField()

    def __str__(self) -> str:
        return f"Search entry of recipe {self.pk}"


class IndexStamp(models.Model):
    """One row, whose value changes with every write to the index. Cache keys include it."""

    value = models.UUIDField()

    def __str__(self) -> str:
        return str(self.value)
