"""Delivering events by the Standard Webhooks scheme: in order, and at least once."""

import base64
import json
import random
import secrets
import ssl
import time
from datetime import timedelta
from functools import partial
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import httpx
from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from standardwebhooks import Webhook as Signer

from recipes_site.api.events import event_fields, events
from recipes_site.api.models import Webhook
from recipes_site.celery import send_tasks
from recipes_site.errors import UserError
from recipes_site.moderation.models import VisibilityChange

TIMEOUT_SECONDS = 15
LEASE = timedelta(minutes=2)
# After each failure in a row. The last is repeated until the receiver answers.
RETRY_SECONDS = (5, 30, 120, 600, 1800, 3600)
# A task stops after this long, so that other jobs get their turn.
TURN_SECONDS = 5


class Failure(NamedTuple):
    cause: str
    retry_after: int = 0
    is_gone: bool = False


def webhook_create(*, url: str) -> Webhook:
    """It gets the events from now on."""
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        is_valid = bool(is_web) and not httpx.URL(url).userinfo
    except (httpx.InvalidURL, ValueError):
        is_valid = False
    if not is_valid:
        raise UserError(_("Give an http or https address, without a name or password in it."))
    last = events().last()
    return Webhook.objects.create(
        url=url,
        secret="whsec_" + base64.b64encode(secrets.token_bytes(32)).decode(),
        delivered=last.pk if last else 0,
    )


def webhook_pause(*, webhook: Webhook) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(paused=True)


def webhook_resume(*, webhook: Webhook) -> None:
    """Go on from where it stopped, without waiting for the next retry."""
    row = Webhook.objects.filter(pk=webhook.pk)
    row.exclude(failures=0).update(due_at=timezone.now(), failures=0)
    row.update(paused=False)
    transaction.on_commit(webhooks_wake)


def events_waiting(webhook: Webhook) -> QuerySet[VisibilityChange]:
    return events().filter(pk__gt=webhook.delivered)


def announce_decision(**kwargs: Any) -> None:
    transaction.on_commit(webhooks_wake)


def webhooks_wake() -> None:
    """Queue a task for each receiver that is due. Beat calls this too, for retries."""
    if due := list(_due().values_list("pk", flat=True)):
        send_tasks("api.webhook", [[pk] for pk in due])


def _due() -> QuerySet[Webhook]:
    waiting = VisibilityChange.objects.filter(pk__gt=OuterRef("delivered"))
    return Webhook.objects.filter(Exists(waiting), paused=False, due_at__lte=timezone.now())


def webhook_deliver(*, webhook_id: int) -> None:
    """Send waiting events until one fails. Does nothing while another worker is at it."""
    lease = timezone.now() + LEASE
    if not _due().filter(pk=webhook_id).update(due_at=lease):
        return
    claimed = partial(Webhook.objects.filter, pk=webhook_id, due_at=lease)
    deadline = time.monotonic() + TURN_SECONDS
    with httpx.Client(
        follow_redirects=False,
        timeout=TIMEOUT_SECONDS,
        trust_env=False,
        verify=ssl.create_default_context(),
    ) as client:
        while (
            time.monotonic() < deadline
            and (webhook := claimed(paused=False).first())
            and (event := events_waiting(webhook).first())
        ):
            if failure := _post(client, webhook, event):
                claimed().update(**_after_failure(webhook, failure))
                return
            claimed().update(delivered=event.pk, delivered_at=timezone.now(), failures=0, error="")
    claimed().update(due_at=timezone.now())
    webhooks_wake()


def _post(client: httpx.Client, webhook: Webhook, event: VisibilityChange) -> Failure | None:
    body, now = json.dumps(event_fields(event), cls=DjangoJSONEncoder), timezone.now()
    # With the time, so that a site set up anew does not repeat ids that the receiver has seen.
    message_id = f"msg_{int(webhook.created_at.timestamp())}_{event.pk}"
    headers = {
        "content-type": "application/json",
        "user-agent": "niban",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Signer(webhook.secret).sign(message_id, now, body),
    }
    try:
        # As a stream, so that the answer's body is never read.
        with client.stream("POST", webhook.url, content=body, headers=headers) as response:
            if response.is_success:
                return None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        return Failure(type(error).__name__)
    asked = response.headers.get("retry-after", "")
    return Failure(
        f"HTTP {response.status_code}",
        retry_after=int(asked[:9]) if asked.isdecimal() else 0,
        is_gone=response.status_code == HTTPStatus.GONE,
    )


def _after_failure(webhook: Webhook, failure: Failure) -> dict[str, Any]:
    planned = RETRY_SECONDS[min(webhook.failures, len(RETRY_SECONDS) - 1)]
    seconds = max(planned, min(failure.retry_after, RETRY_SECONDS[-1])) * random.uniform(1, 1.2)
    return {
        "due_at": timezone.now() + timedelta(seconds=seconds),
        "failures": webhook.failures + 1,
        "error": failure.cause,
        **({"paused": True} if failure.is_gone else {}),
    }
