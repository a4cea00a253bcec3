from datetime import time
from math import ceil
from uuid import uuid4

import msgspec
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from recipes_site.detection.options import Options


class State(models.TextChoices):
    QUEUED = "queued", _("Queued")
    RUNNING = "running", _("Running")
    READY = "ready", _("Ready to publish")
    PUBLISHED = "published", pgettext_lazy("run", "Published")
    REPLACED = "replaced", _("Replaced")
    EXPIRED = "expired", _("Expired")
    FAILED = "failed", _("Failed")
    CANCELLED = "cancelled", _("Cancelled")


ACTIVE = (State.QUEUED, State.RUNNING)

# Each part passes over every block, so without a limit a run's time would be quadratic.
MOST_PARTS = 16


class Stage(models.TextChoices):
    """In the order in which a run passes through them."""

    SELECTION = "selection", _("Selecting recipes")
    ANALYSIS = "analysis", _("Analysing recipes")
    GROUPS = "groups", _("Forming dish groups")
    CLUSTERS = "clusters", _("Forming close clusters and joining across them")
    CANDIDATES = "candidates", _("Choosing candidate pairs")
    VERIFICATION = "verification", _("Verifying pairs")
    RESULTS = "results", _("Storing the results")


class Run(models.Model):
    """One pass of detection over the published recipes, or over those that match a query."""

    state = models.CharField(max_length=16, choices=State.choices, default=State.QUEUED)
    stage = models.CharField(max_length=16, choices=Stage.choices, default=Stage.SELECTION)
    trial = models.BooleanField(default=False)
    query = models.TextField(blank=True)
    parameters = models.JSONField()
    # A user's name. It is empty for the command line and the schedule.
    started_by = models.TextField(blank=True)
    scheduled = models.BooleanField(default=False)
    dictionary_version = models.CharField(max_length=64, blank=True)
    shard_size = models.PositiveIntegerField()  # recipes
    # Keys the caches of its results, since a restored database may use a number again.
    token = models.UUIDField(default=uuid4, editable=False)

    created_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True, blank=True)
    stage_started_at = models.DateTimeField(null=True, blank=True)
    finished_at = models.DateTimeField(null=True, blank=True)
    published_at = models.DateTimeField(null=True, blank=True)
    # When workers were last called or heard from, and how often in a row none has answered.
    sent_at = models.DateTimeField(null=True, blank=True)
    unanswered = models.PositiveIntegerField(default=0)

    timings = models.JSONField(default=dict)  # seconds, by stage
    # Of selected, recipes (those still there when read), groups, clusters, copies, tweaks and thin.
    counts = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    has_results = models.BooleanField(default=False)
    # It is published, and a job has yet to bring the cases into line with it.
    cases_due = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["state"],
                condition=models.Q(state=State.RUNNING) | models.Q(state=State.PUBLISHED, query=""),
                name="one_running_and_one_published",
            )
        ]

    def __str__(self) -> str:
        return _("Run %(number)s") % {"number": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("runs:detail", args=[self.pk])

    @property
    def options(self) -> Options:
        return msgspec.convert(self.parameters, Options)

    @property
    def is_whole(self) -> bool:
        return not self.query

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE

    @property
    def is_updating_cases(self) -> bool:
        return self.cases_due and self.has_results and self.state == State.PUBLISHED

    @property
    def n_blocks(self) -> int:
        """The number of parts in which the recipes are read."""
        return max(1, ceil(self.counts["selected"] / self.shard_size))

    @property
    def n_parts(self) -> int:
        """The number in which they are then clustered, joined and verified."""
        return min(self.n_blocks, MOST_PARTS)

    @property
    def seconds(self) -> float | None:
        end = self.finished_at or timezone.now()
        return (end - self.started_at).total_seconds() if self.started_at else None


class Shard(models.Model):
    """One task's share of a stage. Shards last only while their run is running."""

    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="shards")
    number = models.PositiveIntegerField()
    is_done = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Shard {self.number} of run {self.run_id}"


class Blob(models.Model):
    """Arrays that one stage leaves for the next, or that are the run's results."""

    run = models.ForeignKey(Run, on_delete=models.CASCADE, related_name="blobs")
    name = models.CharField(max_length=64)
    start = models.PositiveBigIntegerField()  # of this row's data, in the whole blob
    data = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "name", "start"], name="blob_name")]

    def __str__(self) -> str:
        return f"{self.name} of run {self.run_id}"


class Frequency(models.TextChoices):
    NEVER = "never", _("Never")
    HOURLY = "hourly", _("Every hour")
    DAILY = "daily", _("Every day")
    WEEKLY = "weekly", _("Every week")


class SiteSettings(models.Model):
    """The site's choices about detection. There is at most one row."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    # The fields of Options that differ from the shipped defaults, an adopted verifier among them.
    parameters = models.JSONField(default=dict)
    frequency = models.CharField(
        _("Re-cluster"), max_length=16, choices=Frequency.choices, default=Frequency.NEVER
    )
    weekday = models.PositiveSmallIntegerField(_("Day of the week"), choices=WEEKDAYS, default=6)
    time_of_day = models.TimeField(_("Time of day"), default=time(3))
    next_run_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return "Detection settings"
