import base64
import hmac
import json
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from recipes_site.errors import UserError
from recipes_site.moderation.decisions import case_hide
from recipes_site.moderation.models import Case, Event
from recipes_site.webhooks import delivery as webhooks
from recipes_site.webhooks.delivery import next_attempt, webhook_create, webhook_resume
from tests.support.jobs import let_jobs_fall_due, work_off, work_once


@pytest.fixture
def webhook(db, receiver):
    return webhook_create(url=receiver.url)


def deliver(webhook, *, later=False):
    if later:
        let_jobs_fall_due()
    work_once("webhook")
    webhook.refresh_from_db()


def received(receiver):
    payloads = (json.loads(request.body) for request in receiver.requests)
    return [(payload["type"], payload["data"]["id"]) for payload in payloads]


def test_events_arrive_in_order_and_signed_as_the_standard_says(api, webhook, receiver, hide):
    api(f"POST /decisions/{hide('c2')['id']}/undo", status=201)
    deliver(webhook)
    deliver(webhook)
    assert received(receiver) == [("recipe.hidden", "c2"), ("recipe.shown", "c2")]
    assert [json.loads(each.body) for each in receiver.requests] == api("GET /events")["items"]

    key = base64.b64decode(webhook.secret.removeprefix("whsec_"))
    assert 24 <= len(key) <= 64
    for request in receiver.requests:
        message_id, timestamp = request.headers["webhook-id"], request.headers["webhook-timestamp"]
        digest = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + request.body, "sha256")
        assert request.headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"
        assert "." not in message_id
        assert abs(int(timestamp) - time.time()) < 60
    assert len({request.headers["webhook-id"] for request in receiver.requests}) == 2


@pytest.mark.parametrize("answer", [(500, {}), (None, {}), (307, {"Location": "/elsewhere"})])
def test_a_failure_is_retried_later_under_the_same_id(webhook, receiver, hide, answer):
    receiver.answers = [answer, answer]
    hide()
    deliver(webhook)
    deliver(webhook)
    assert (len(receiver.requests), webhook.failures) == (1, 1)
    deliver(webhook, later=True)
    assert next_attempt(webhook) > timezone.now() + timedelta(seconds=25)
    deliver(webhook, later=True)

    assert [site_id for _, site_id in received(receiver)] == ["c2", "c2", "c2", "c3"]
    assert len({request.headers["webhook-id"] for request in receiver.requests[:3]}) == 1
    assert {request.path for request in receiver.requests} == {"/hook"}
    assert (webhook.failures, webhook.error) == (0, "")


def test_retry_after_is_heeded_and_gone_pauses(webhook, receiver, hide):
    receiver.answers = [(429, {"Retry-After": "900"}), (410, {})]
    hide("c2")
    deliver(webhook)
    assert next_attempt(webhook) > timezone.now() + timedelta(seconds=890)
    deliver(webhook, later=True)
    deliver(webhook, later=True)
    assert (webhook.paused, webhook.error, len(receiver.requests)) == (True, "HTTP 410", 2)
    webhook_resume(webhook=webhook)
    deliver(webhook)
    assert received(receiver) == [("recipe.hidden", "c2")] * 3


def test_a_worker_that_dies_loses_nothing(webhook, receiver, hide, monkeypatch):
    hide()
    with monkeypatch.context() as patch:
        patch.setattr(webhooks, "_post", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            deliver(webhook)
    deliver(webhook)
    assert received(receiver) == []
    deliver(webhook, later=True)
    assert received(receiver) == [("recipe.hidden", "c2"), ("recipe.hidden", "c3")]


def test_https_needs_a_certificate_that_is_trusted(secure_receiver, hide, monkeypatch):
    webhook = webhook_create(url=secure_receiver.url)
    hide("c2")
    deliver(webhook)
    assert (received(secure_receiver), webhook.error) == ([], "ConnectError")
    monkeypatch.setenv("SSL_CERT_FILE", secure_receiver.certificate)
    deliver(webhook, later=True)
    assert received(secure_receiver) == [("recipe.hidden", "c2")]


def test_only_a_webhook_that_asks_hears_of_cases(api, curry_case, webhook, receiver, admin_client):
    admin_client.post("/api/webhooks/", {"url": f"{receiver.url}s", "types": ["case.opened"]})
    reported = api("POST /reports", {"id": "m1", "reason": "Spam"}, status=201)
    api("POST /decisions", {"action": "hide", "recipes": [{"id": "m1"}]}, status=201)
    work_off("webhook")
    events = {request.path: json.loads(request.body) for request in receiver.requests}
    assert len(receiver.requests) == 2
    assert events["/hook"]["type"] == "recipe.hidden"
    assert events["/hooks"]["data"]["case"] == reported["case"]


def test_a_new_webhook_gets_only_later_events(receiver, hide):
    hide("c2")
    webhook = webhook_create(url=receiver.url)
    hide("c3")
    deliver(webhook)
    assert received(receiver) == [("recipe.hidden", "c3")]


@pytest.mark.parametrize(
    "url",
    [
        "127.0.0.1/hook",
        "ftp://127.0.0.1",
        "http://",
        "http://a:b@127.0.0.1",
        "http://[",
        "http://127.0.0.1:99999",
    ],
)
def test_an_address_must_be_plain_http(db, url):
    with pytest.raises(UserError):
        webhook_create(url=url)


def test_a_later_decision_cannot_commit_before_an_earlier_one(
    transactional_db, api, curry, mabo, recluster, moderator
):
    recipes = [each | {"id": f"{n}{m}"} for n, each in enumerate([curry, mabo]) for m in "ab"]
    api("POST /recipes", {"recipes": recipes})
    recluster()
    first, second = Case.objects.order_by("keeper")
    decided, may_commit = threading.Event(), threading.Event()

    def decide(case):
        with transaction.atomic():
            case_hide(case=case, version=case.version, user=moderator)
            if case == first:
                decided.set()
                may_commit.wait(20)
        connection.close()

    with ThreadPoolExecutor(2) as pool:
        slow = pool.submit(decide, first)
        decided.wait(20)
        quick = pool.submit(decide, second)
        time.sleep(0.3)
        seen_early = Event.objects.exclude(decision=None).count()
        may_commit.set()
        slow.result(), quick.result()
    assert seen_early == 0
    assert [event["data"]["id"] for event in api("GET /events")["items"]] == ["0b", "1b"]
