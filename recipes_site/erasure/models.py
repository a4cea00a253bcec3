from django.db import models
from django.utils import timezone


class Tombstone(models.Model):
    """Whose a deleted recipe was, so that erasing its author still finds what it left behind."""

    recipe = models.BigIntegerField(primary_key=True)
    author_digest = models.CharField(max_length=64, db_index=True)
    site_id = models.TextField()

    def __str__(self) -> str:
        return f"Deleted recipe {self.pk}"


class Erasure(models.Model):
    """The receipt for an erased author. It does not say who that was."""

    requested_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)
    recipes = models.PositiveIntegerField()
    # The primary keys that runs may still hold. Emptied when it is finished.
    pks = models.JSONField()

    def __str__(self) -> str:
        return f"Erasure {self.pk}"
