"""Making, recognising, limiting and revoking tokens."""

import hashlib
import secrets
from collections.abc import Collection
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from recipes_site.accounts.models import User
from recipes_site.api.models import DEFAULT_RATE, Scope, Token, may_hold
from recipes_site.db import unless_busy
from recipes_site.errors import UserError
from recipes_site.serving.rates import rate_spend

PREFIX = "niban_"
MAX_NAME = 100
MAX_RATE = 1_000_000
_USE_NOTED_EVERY = timedelta(minutes=1)


def token_create(
    *, name: str, scopes: Collection[str], user: User | None = None, rate: int = DEFAULT_RATE
) -> tuple[Token, str]:
    """The token and its secret, which cannot be had again."""
    if not 0 < len(name.strip()) <= MAX_NAME or not name.isprintable():
        raise UserError(_("A token's name is 1 to %(most)d characters.") % {"most": MAX_NAME})
    if not 0 < rate <= MAX_RATE:
        raise UserError(_("The rate is 1 to %(most)d requests a minute.") % {"most": MAX_RATE})
    if Scope.DECIDE in scopes and not (user and user.is_moderator):
        raise UserError(_("A token that decides cases needs a moderator as its user."))
    if not may_hold(user, scopes):
        raise UserError(_("A token that does more than search needs a moderator as its user."))
    secret = PREFIX + secrets.token_urlsafe(32)
    token = Token.objects.create(
        name=name.strip(),
        digest=_digest(secret),
        hint=secret[: len(PREFIX) + 4],
        scopes=[scope for scope in Scope.values if scope in scopes],
        user=user,
        rate=rate,
    )
    return token, secret


def token_revoke(*, token: Token) -> None:
    Token.objects.filter(pk=token.pk, revoked_at=None).update(revoked_at=timezone.now())


def token_for(secret: str) -> Token | None:
    """None unless the token is in force."""
    token = Token.objects.filter(digest=_digest(secret)).select_related("user").first()
    return token if token and token.is_in_force else None


def token_spend(*, token: Token) -> int:
    """Count a request. Past the token's rate, gives the seconds to wait, and otherwise 0."""
    now = timezone.now()
    if not token.used_at or now - token.used_at > _USE_NOTED_EVERY:
        with unless_busy():
            Token.objects.filter(pk=token.pk).update(used_at=now)
    return rate_spend(token.digest, token.rate)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
