from uuid import uuid4

from django.db import models


class SiteEdits(models.Model):
    """One row. The edits are only ever read together, and their order gives the terms."""

    # New with every change. Reading it is all that a process does to stay up to date.
    stamp = models.UUIDField(default=uuid4)
    edits = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Dictionary edits {self.stamp}"


class PastEdits(models.Model):
    """The edits behind an earlier version, kept while analyses made with it may remain."""

    version = models.CharField(max_length=64, primary_key=True)
    edits = models.JSONField()

    def __str__(self) -> str:
        return f"Dictionary edits of version {self.version}"
