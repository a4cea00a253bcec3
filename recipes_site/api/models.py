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
    used_at = models.DateTimeField(null=True, blank=True)  # to the minute

    def __str__(self) -> str:
        return self.name

    @property
    def is_in_force(self) -> bool:
        return self.revoked_at is None and may_hold(self.user, self.scopes)
