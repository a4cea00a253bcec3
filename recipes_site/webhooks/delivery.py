"""Delivering events by the Standard Webhooks scheme: in order, and at least once."""

import base64
import json
import random
import secrets
import ssl
import time
from collections.abc import Collection, Iterator
from datetime import datetime
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from standardwebhooks import Webhook as Signer

from recipes_site.errors import UserError
from recipes_site.jobs.kinds import JobKind, Lane, NotYetError
from recipes_site.jobs.models import Job
from recipes_site.jobs.runner import job_hurry
from recipes_site.moderation.events.feed import describe_events, events_of
from recipes_site.moderation.events.models import VISIBILITY_TYPES, Event, Restore
from recipes_site.moderation.events.restoring import recipes_to_restate, restore_restate
from recipes_site.webhooks.models import Webhook

TIMEOUT_SECONDS = 15
# After each failure in a row. The last is repeated until the receiver answers.
RETRY_SECONDS = (5, 30, 120, 600, 1800, 3600)
# A job stops after this long, so that other jobs get their turn.
TURN_SECONDS = 5


class Failure(NamedTuple):
    cause: str
    retry_after: int = 0
    is_gone: bool = False


def webhook_create(*, url: str, types: Collection[str] = ()) -> Webhook:
    """It gets the events of these types from now on; by default, recipes hidden and shown."""
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        is_valid = bool(is_web) and not httpx.URL(url).userinfo
    except (httpx.InvalidURL, ValueError):
        is_valid = False
    if not is_valid:
        raise UserError(_("Give an http or https address, without a name or password in it."))
    last = Event.objects.last()
    return Webhook.objects.create(
        url=url,
        types=list(types or VISIBILITY_TYPES),
        secret="whsec_" + base64.b64encode(secrets.token_bytes(32)).decode(),
        delivered=last.pk if last else 0,
    )


def webhook_pause(*, webhook: Webhook) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(paused=True)


def webhook_resume(*, webhook: Webhook) -> None:
    """Go on from where it stopped, without waiting for the next retry."""
    Webhook.objects.filter(pk=webhook.pk).update(paused=False, failures=0)
    job_hurry("webhook", webhook.pk)


def events_waiting(webhook: Webhook) -> QuerySet[Event]:
    return events_of(webhook.types).filter(pk__gt=webhook.delivered)


def next_attempt(webhook: Webhook) -> datetime | None:
    delayed = Job.objects.filter(kind="webhook", subject=webhook.pk, started_at=None)
    return delayed.values_list("due_at", flat=True).first()


def _waiting() -> Iterator[int]:
    sending = Webhook.objects.filter(paused=False)
    for webhook in sending.order_by(F("delivered_at").asc(nulls_first=True)):
        if events_waiting(webhook).exists() or _restore_to_restate(webhook):
            yield webhook.pk


def _restore_to_restate(webhook: Webhook) -> Restore | None:
    restore = Restore.objects.filter(at__gt=webhook.created_at).last()
    return restore if restore and recipes_to_restate(restore).exists() else None


def _next_event(webhook: Webhook) -> Event | None:
    if not events_waiting(webhook).exists() and (restore := _restore_to_restate(webhook)):
        restore_restate(restore=restore)
    return events_waiting(webhook).first()


def _deliver(job: Job) -> None:
    """Send waiting events until one fails."""
    row = Webhook.objects.filter(pk=job.subject)
    deadline = time.monotonic() + TURN_SECONDS
    with httpx.Client(
        follow_redirects=False,
        timeout=TIMEOUT_SECONDS,
        trust_env=False,
        verify=ssl.create_default_context(),
    ) as client:
        while (
            time.monotonic() < deadline
            and (webhook := row.filter(paused=False).first())
            and (event := _next_event(webhook))
        ):
            if failure := _post(client, webhook, event):
                row.update(failures=webhook.failures + 1, error=failure.cause)
                if failure.is_gone:
                    webhook_pause(webhook=webhook)
                raise NotYetError(failure.cause, seconds=_delay(webhook, failure))
            row.update(delivered=event.pk, delivered_at=timezone.now(), failures=0, error="")


def _post(client: httpx.Client, webhook: Webhook, event: Event) -> Failure | None:
    body, now = json.dumps(next(describe_events([event])), cls=DjangoJSONEncoder), timezone.now()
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


def _delay(webhook: Webhook, failure: Failure) -> float:
    planned = RETRY_SECONDS[min(webhook.failures, len(RETRY_SECONDS) - 1)]
    return max(planned, min(failure.retry_after, RETRY_SECONDS[-1])) * random.uniform(1, 1.2)


WEBHOOK = JobKind(
    label=gettext_lazy("Sending webhooks"),
    lane=Lane.QUICK,
    waiting=_waiting,
    work=_deliver,
    retry_seconds=60,
    at_once=2,
)
