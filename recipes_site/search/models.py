from django.db import models
from django.db.backends.base.base import BaseDatabaseWrapper

from recipes_site.recipes.models import Recipe


class RowidField(models.OneToOneField):
    """SQLite keys a table by an `integer` primary key; a `bigint` costs a second lookup."""

    def db_type(self, connection: BaseDatabaseWrapper) -> str | None:
        return "integer" if connection.vendor == "sqlite" else super().db_type(connection)


class Entry(models.Model):
    """All that ranking and grouping read of a recipe. It is small, as a query reads thousands."""

    recipe = RowidField(Recipe, primary_key=True, on_delete=models.CASCADE, related_name="+")
    packed = models.BinaryField()  # by `entries.pack`

    def __str__(self) -> str:
        return f"Search entry of recipe {self.pk}"


class IndexStamp(models.Model):
    """One row, whose value changes with every write to the index. Cache keys include it."""

    value = models.UUIDField()

    def __str__(self) -> str:
        return str(self.value)
