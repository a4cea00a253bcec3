from django.db import models


class Reanalysis(models.Model):
    """A pass that brings every recipe to one version of the dictionary. Only the last is kept."""

    version = models.CharField(max_length=64, unique=True)
    # The primary key of the last recipe that it has been through.
    position = models.BigIntegerField(default=0)
    redone = models.BigIntegerField(default=0)
    finished = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Re-analysis with dictionary {self.version}"
