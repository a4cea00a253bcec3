from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from recipes_site.moderation.events.models import VISIBILITY_TYPES


def default_types() -> list[str]:
    return list(VISIBILITY_TYPES)


class Webhook(models.Model):
    """A receiver, and how far along the events it is. No payload is stored."""

    url = models.CharField(_("Address"), max_length=2000)
    secret = models.CharField(max_length=100)
    types = models.JSONField(default=default_types)  # of the events that it gets
    created_at = models.DateTimeField(default=timezone.now)
    paused = models.BooleanField(default=False)
    delivered = models.BigIntegerField()  # the id of the last event that it accepted
    delivered_at = models.DateTimeField(null=True, blank=True)
    failures = models.PositiveIntegerField(default=0)  # in a row
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.url
