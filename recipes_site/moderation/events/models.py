from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class EventType(models.TextChoices):
    HIDDEN = "recipe.hidden", _("A recipe is hidden")
    SHOWN = "recipe.shown", _("A recipe is shown again")
    CASE_OPENED = "case.opened", _("A case opens")
    APPEAL_GRANTED = "appeal.granted", _("An appeal is granted")
    APPEAL_REFUSED = "appeal.refused", _("An appeal is refused")
    APPEAL_REOPENED = "appeal.reopened", _("The outcome of an appeal is undone")


# What a reader gets unless it asks for other types.
VISIBILITY_TYPES = (EventType.HIDDEN, EventType.SHOWN)


class Event(models.Model):
    """Written in the transaction of its cause, under the recipes lock.

    So none is lost in a crash, and ids commit in order: a reader that follows them skips none.
    An event holds no text. Its statement is worded when it is read, so erasure need not find it.
    """

    type = models.CharField(max_length=16, choices=EventType.choices)
    at = models.DateTimeField(default=timezone.now)
    decision = models.ForeignKey(
        "moderation.Decision", models.PROTECT, null=True, related_name="events"
    )
    case = models.ForeignKey(
        "moderation.Case", models.PROTECT, null=True, related_name="+", db_index=False
    )
    appeal = models.BigIntegerField(null=True)
    # The recipe, and whether it is hidden afterwards.
    source = models.TextField(blank=True, db_default="")
    site_id = models.TextField(blank=True, db_default="")
    hidden = models.BooleanField(db_default=False)
    # What hid it, and whether anyone had reported it.
    ruling = models.ForeignKey(
        "moderation.Ruling",
        models.DO_NOTHING,
        null=True,
        related_name="+",
        db_index=False,
        db_constraint=False,
    )
    reported = models.BooleanField(db_default=False)
    # It repeats how things stand after a restore, and goes to webhooks only.
    restated = models.BooleanField(db_default=False)

    class Meta:
        indexes = [models.Index(fields=["type", "id"], name="event_type")]

    def __str__(self) -> str:
        return f"Event {self.pk}: {self.type}"


class Restore(models.Model):
    """The site was restored from a backup, so what it had told its readers since then is lost."""

    at = models.DateTimeField(default=timezone.now)
    # The last ids that the backup knew of, and the id after which events and decisions go on.
    last_recipe = models.BigIntegerField()
    last_event = models.BigIntegerField()
    last_decision = models.BigIntegerField()
    skipped_to = models.BigIntegerField()
    # The last recipe that webhooks were told of again.
    restated_to = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Restore {self.pk}"
