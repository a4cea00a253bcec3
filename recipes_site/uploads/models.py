from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import pgettext_lazy

from recipes_site.jobs.runner import jobs_running
from recipes_site.recipes.models import Import
from recipes_site.recipes.readers import ReadOptions


class State(models.TextChoices):
    READING = "reading", pgettext_lazy("upload", "Reading")
    PREVIEWED = "previewed", pgettext_lazy("upload", "Not imported yet")
    IMPORTING = "importing", pgettext_lazy("upload", "Importing")
    DONE = "done", pgettext_lazy("upload", "Imported")
    UNDOING = "undoing", pgettext_lazy("upload", "Undoing")
    DISCARDED = "discarded", pgettext_lazy("upload", "Discarded")


WORKING = (State.READING, State.IMPORTING, State.UNDOING)
# In these states its file is stored.
OPEN = (State.PREVIEWED, State.READING, State.IMPORTING)


class Upload(models.Model):
    name = models.TextField()
    size = models.BigIntegerField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=16, choices=State.choices, default=State.READING)
    # Rises with every change of state and every claim. A page or a worker that holds an older
    # one can change nothing.
    version = models.PositiveIntegerField(default=0)

    # As the options of `niban import`.
    source = models.TextField(blank=True)
    mapping = models.JSONField(default=dict)
    ignored = models.JSONField(default=list)
    date_order = models.CharField(max_length=3, blank=True)
    time_zone = models.TextField(blank=True)
    encoding = models.TextField(blank=True)
    replace = models.BooleanField(default=False)

    changed_at = models.DateTimeField(default=timezone.now)
    progress = models.FloatField(default=0)  # from 0 to 1
    report = models.JSONField(default=dict)  # a `reports.Report`
    error = models.TextField(blank=True)
    imported = models.ForeignKey(Import, models.PROTECT, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("uploads:detail", args=[self.pk])

    @property
    def is_working(self) -> bool:
        return self.state in WORKING

    @property
    def is_taken(self) -> bool:
        return jobs_running().filter(kind="upload", subject=self.pk).exists()

    @property
    def can_be_undone(self) -> bool:
        """Also one that was stopped halfway."""
        is_over = self.state in (State.DONE, State.DISCARDED)
        return is_over and self.imported is not None and not self.imported.undone_at

    @property
    def read_options(self) -> ReadOptions:
        order = self.date_order or None
        zone = ZoneInfo(self.time_zone) if self.time_zone else None
        return ReadOptions(self.mapping, order, zone, self.encoding or None, self.ignored)  # type: ignore[arg-type]


class Chunk(models.Model):
    """A piece of the file, in the order of the ids. Workers share the database, not a disk."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Chunk {self.pk} of upload {self.upload_id}"
