from collections.abc import Collection

from django.conf import settings
from django.db import models
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from recipes_site.accounts.models import User, access_changed

DEFAULT_RATE = 600


class Scope(models.TextChoices):
    SEARCH = "search", _("Search the visible recipes")
    CHECK = "check", _("Check drafts")
    READ = "read", _("Read recipes, cases, decisions and runs")
    WRITE = "write", _("Add, update and delete recipes")
    DECIDE = "decide", _("Decide cases, in a moderator's name")
    RUN = "run", _("Start, cancel and publish runs")
    ERASE = "erase", _("Erase authors")


# What only an admin can do on the pages.
_ADMIN_SCOPES = {Scope.WRITE, Scope.RUN, Scope.ERASE}


def may_hold(user: User | None, scopes: Collection[str]) -> bool:
    return not user or user.is_moderator or (user.is_active and {*scopes} <= {Scope.SEARCH})


@receiver(access_changed)
def _revoke_outlived(before: User, after: User, **kwargs: object) -> None:
    """What a login loses, its tokens lose for good: giving it back revives none."""
    lost = _ADMIN_SCOPES if before.is_admin and not after.is_admin else set()
    for token in Token.objects.filter(user=after, revoked_at=None):
        is_held = may_hold(before, token.scopes) and may_hold(after, token.scopes)
        if not is_held or lost.intersection(token.scopes):
            token.revoked_at = timezone.now()
            token.save(update_fields=["revoked_at"])


class Token(models.Model):
    name = models.CharField(_("Name"), max_length=100)
    # The secret is 256 random bits, so a quick hash is as safe as a slow one.
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=16)  # how the secret starts
    scopes = models.JSONField()
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+"
    )
    rate = models.PositiveIntegerField(_("Requests a minute"), default=DEFAULT_RATE)
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, blank=True)
    # When its last minute of use began, and the requests made in that minute.
    used_at = models.DateTimeField(null=True, blank=True)
    requests = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return self.name

    @property
    def is_in_force(self) -> bool:
        return self.revoked_at is None and may_hold(self.user, self.scopes)


class Webhook(models.Model):
    """A receiver, and how far along the events it is. No payload is stored."""

    url = models.CharField(_("Address"), max_length=2000)
    secret = models.CharField(max_length=100)
    created_at = models.DateTimeField(default=timezone.now)
    paused = models.BooleanField(default=False)
    delivered = models.BigIntegerField()  # the id of the last event that it accepted
    delivered_at = models.DateTimeField(null=True, blank=True)
    # A claim moves this into the future too, so a dead worker's delivery falls due again.
    due_at = models.DateTimeField(default=timezone.now)
    failures = models.PositiveIntegerField(default=0)  # in a row
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.url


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
