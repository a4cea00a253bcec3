from django.db import models
from django.utils import timezone


class Job(models.Model):
    """Work that was claimed and is not done yet. Work that was never tried has no row here."""

    kind = models.CharField(max_length=32)
    subject = models.BigIntegerField()
    attempts = models.PositiveIntegerField(default=0)
    started_at = models.DateTimeField(null=True)  # None between two attempts
    # Nobody claims it before this. A heartbeat keeps it ahead, so a dead worker's job falls due.
    due_at = models.DateTimeField()
    error = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="job_subject")]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"

    @property
    def is_due(self) -> bool:
        return self.due_at <= timezone.now()

    @property
    def is_running(self) -> bool:
        return self.started_at is not None and not self.is_due
