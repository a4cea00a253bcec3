from django.db import models

from recipes_site.db import RowidField
from recipes_site.recipes.models import Recipe


class Entry(models.Model):
    """All that ranking and grouping read of a recipe. It is small, as a query reads thousands."""

    recipe = RowidField(
        Recipe, models.CASCADE, primary_key=True, db_constraint=False, related_name="+"
    )
    packed = models.BinaryField()  # by `entries.pack`

    def __str__(self) -> str:
        return f"Search entry of recipe {self.pk}"


class Numbering(models.Model):
    """Which concept each term stood for when some entries were written."""

    id = models.BigIntegerField(primary_key=True)  # a checksum of the tokens
    tokens = models.BinaryField()

    def __str__(self) -> str:
        return f"Numbering {self.pk}"


class IndexStamp(models.Model):
    """One row, whose value changes with every write to the index. Cache keys include it."""

    value = models.UUIDField()

    def __str__(self) -> str:
        return str(self.value)
