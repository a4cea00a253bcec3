from django.db import models


class Signature(models.Model):
    """What a check needs of a published recipe to find it, and to rank it as a candidate."""

    recipe = models.IntegerField(primary_key=True)  # SQLite's rowid, which a bigint is not
    sketch = models.BinaryField()
    keys = models.BinaryField()
    stepless = models.BooleanField()

    def __str__(self) -> str:
        return f"Signature of recipe {self.recipe}"


class Segment(models.Model):
    """A range of primary keys whose candidate keys are sorted together."""

    start = models.BigIntegerField(primary_key=True)
    stop = models.BigIntegerField()

    class Meta:
        ordering = ["start"]

    def __str__(self) -> str:
        return f"Segment from {self.start} to {self.stop}"


class Page(models.Model):
    """Consecutive entries of a segment."""

    segment = models.BigIntegerField()  # its start
    middle = models.BigIntegerField()  # the key halfway through the page
    listed = models.BinaryField()  # the entries that a lookup sees
    overflow = models.BinaryField()  # the rest, if a key has more recipes than are listed

    class Meta:
        constraints = [models.UniqueConstraint(fields=["segment", "middle"], name="page_place")]

    def __str__(self) -> str:
        return f"Page at {self.middle} on segment {self.segment}"


class Pending(models.Model):
    """Recipes, saved together, that await their check. Saved again, one moves to a new row."""

    block = models.BigIntegerField(db_index=True)  # the range of primary keys that they are in
    recipes = models.JSONField()
    size = models.PositiveSmallIntegerField()
    in_bulk = models.BooleanField()
    given_up = models.BooleanField(default=False)  # and so left to the next run
    due_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["in_bulk", "given_up", "id"], name="pending_turn")]

    def __str__(self) -> str:
        return f"Check of recipes {self.recipes}"
