from django.db import models


class Numbering(models.Model):
    """Which concept each term stood for when some entries were written."""

    id = models.BigIntegerField(primary_key=True)  # a checksum of the tokens
    tokens = models.BinaryField()

    def __str__(self) -> str:
        return f"Numbering {self.pk}"


class DishCounts(models.Model):
    """One row: what the site's recipes of each dish have, in each language."""

    stamp = models.UUIDField()
    en = models.BinaryField()
    ja = models.BinaryField()

    def __str__(self) -> str:
        return str(self.stamp)
