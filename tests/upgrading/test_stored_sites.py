"""What a release stored opens whole and usable. `0.1.0/make.py` says what the site holds."""

import json
import lzma
from dataclasses import asdict
from datetime import time
from pathlib import Path

import psycopg
import pytest
from django.conf import global_settings
from django.db import connection
from django.test import Client
from django.utils import timezone
from standardwebhooks import Webhook as Signer

from recipes_site import bootstrap
from recipes_site.cli import main
from recipes_site.jobs.kinds import KINDS
from recipes_site.jobs.runner import jobs_tick
from recipes_site.lab.models import Experiment
from recipes_site.operations.archive import archive_read
from recipes_site.runs.selectors import site_options, site_settings
from recipes_site.uploads.models import Upload
from recipes_site.webhooks.models import Webhook
from tests.support.jobs import let_jobs_fall_due, work_off

RELEASE = Path(__file__).with_name("0.1.0")


def unpacked(name):
    return lzma.decompress((RELEASE / f"{name}.xz").read_bytes())


EXPECTED = json.loads(unpacked("expected.json"))


@pytest.fixture
def home(new_database):
    """The release's own database, not yet migrated."""
    if connection.vendor == "sqlite":
        new_database.write_bytes(unpacked("niban.sqlite3"))
    else:
        with psycopg.connect(new_database) as loading:
            loading.execute(unpacked("postgresql.sql"))


@pytest.fixture
def backup(new_database):
    assert main(["restore", str(RELEASE / "site.backup")]) == 0


def api(route, body=None, *, token="site", status=200, **query):
    method, path = route.split()
    client = Client(headers={"authorization": f"Bearer {EXPECTED['tokens'][token]}"})
    data = "" if body is None else json.dumps(body)
    response = client.generic(method, f"/api/v1{path}", data, query_params=query)
    assert response.status_code == status, response.content
    return response.json()


def listed(name, **query):
    return api(f"GET /{name}", limit=200, **query)["items"]


def like(expected, found):
    """`found`, without the keys that were added since the release."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: like(value, found[key]) for key, value in expected.items()}
    if isinstance(expected, list) and len(expected) == len(found):
        return list(map(like, expected, found))
    return found


def hidden(recipes):
    return {recipe["id"] for recipe in recipes if recipe["hidden"]}


def work_until_idle():
    for _ in range(3):  # the erasure waits for one run, and then for another
        let_jobs_fall_due()
        jobs_tick()
        for name in KINDS:
            work_off(name)


@pytest.mark.parametrize("origin", ["home", "backup"])
def test_a_site_carries_on_after_the_upgrade(origin, request, receiver, settings):
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    request.getfixturevalue(origin)
    bootstrap.migrate()
    Webhook.objects.update(url=receiver.url)
    Experiment.objects.update(created_at=timezone.now())  # they are kept for a week

    assert_whole()
    assert_pages_open()
    work_until_idle()
    assert_work_was_carried_on(receiver.requests)
    assert_decisions_still_hold()


def assert_whole():
    for name in ("recipes", "decisions", "events"):
        assert like(EXPECTED[name], listed(name)) == EXPECTED[name]
    # Two undecided cases change. The release kept an undated, anonymous repost in one, and broke
    # a tie between its members' kinds the other way in the other.
    changes = {28: {"keeper": {"id": "ja-b065"}, "kind": "copy"}, 36: {"kind": "copy"}}
    cases = [case | changes.get(case["id"], {}) for case in EXPECTED["cases"]]
    assert [like(case, api(f"GET /cases/{case['id']}")) for case in cases] == cases
    states = {run["id"]: run["state"] for run in listed("runs")}
    assert states.items() >= {1: "replaced", 2: "published", 3: "ready"}.items()

    options = json.loads(json.dumps(asdict(site_options())))
    assert like(EXPECTED["options"], options) == EXPECTED["options"]
    schedule = site_settings()
    assert (schedule.frequency, schedule.weekday, schedule.time_of_day) == (
        "weekly",
        2,
        time(4, 30),
    )
    hidings = [event for event in listed("events") if event["type"] == "recipe.hidden"]
    assert all(event["data"]["statement"] for event in hidings)
    for token in ("revoked", "deactivated", "demoted"):
        api("GET /recipes", token=token, status=401)


def assert_pages_open():
    client = Client()
    login = {"username": "ada", "password": EXPECTED["password"]}
    assert client.post("/login/", login).status_code == 302
    for path in [
        *(f"/moderation/{page}" for page in ("", "overview/", "history/", "folds/", "trials/3/")),
        *(f"/moderation/cases/{case['id']}/" for case in EXPECTED["cases"][::6]),
        *(f"/runs/{page}" for page in ("", "1/", "2/", "2/groups/", "2/groups/0/", "3/", "4/")),
        *("/moderation/verifier/", "/runs/settings/", "/uploads/1/", "/uploads/2/", "/lab/1/"),
        *("/api/tokens/", "/api/webhooks/"),
    ]:
        assert client.get(path).status_code == 200, path
    edits = client.get("/dictionary/edits.csv").text
    assert "ムーンフルーツ" in edits
    assert "むらさきの実" in edits
    assert (
        api("GET /search", q="むらさきの実")["total"] == api("GET /search", q="なす")["total"] > 0
    )


def assert_work_was_carried_on(requests):
    runs = listed("runs")
    assert {run["state"] for run in runs} <= {"replaced", "published", "expired"}
    assert site_settings().next_run_at > timezone.now()
    assert api(f"GET /erasures/{EXPECTED['erasure']}")["finished_at"]
    assert list(Upload.objects.order_by("pk").values_list("state", flat=True)) == [
        "previewed",
        "done",
    ]
    assert api("GET /recipes/uploaded")["title"] == "肉じゃが"
    assert [bool(trial.summary) for trial in Experiment.objects.get().trials.all()] == [True, True]
    assert listed("cases", recipe="unchecked")

    signer = Signer(EXPECTED["webhook_secret"])
    events = [signer.verify(each.body, dict(each.headers)) for each in requests]
    events = [event for event in events if "restated" not in event["data"]]
    assert like(EXPECTED["events"][3:], events) == EXPECTED["events"][3:]


def assert_decisions_still_hold():
    """After the runs of this version, and they can be added to and undone."""
    assert hidden(listed("recipes")) == hidden(EXPECTED["recipes"])
    standing = [each for each in EXPECTED["decisions"] if not each["undone"]]
    for decision in standing:
        if decision["action"] == "dismiss":
            members = listed(f"cases/{decision['case']}/members")
            waiting = {each["recipe"]["id"] for each in members if each["state"] == "pending"}
            assert waiting.isdisjoint(recipe["id"] for recipe in decision["recipes"])
        if decision["action"] == "keep":
            keeper = api(f"GET /cases/{decision['case']}")["keeper"]
            assert keeper["id"] == decision["recipes"][0]["id"]

    for case in listed("cases", author=EXPECTED["exempt"]):
        waiting = (
            each for each in listed(f"cases/{case['id']}/members") if each["state"] == "pending"
        )
        assert EXPECTED["exempt"] not in {each["recipe"]["author"] for each in waiting}

    deleted = EXPECTED["deleted_while_hidden"]
    api("POST /recipes", {"recipes": [deleted]})
    assert api(f"GET /recipes/{deleted['id']}")["hidden"]

    first = standing[0]
    undo = api(f"POST /decisions/{first['id']}/undo", status=201)
    assert undo["id"] > EXPECTED["decisions"][-1]["id"]
    event = listed("events")[-1]
    assert (event["type"], event["data"]["id"]) == ("recipe.shown", first["recipes"][0]["id"])
    assert event["id"] > EXPECTED["events"][-1]["id"]


def test_the_state_before_an_upgrade_is_backed_up_as_the_release_would(home, tmp_path):
    def contents(path):
        with path.open("rb") as file:
            header, batches = archive_read(file)
            # PostgreSQL sorts a document's tokens.
            kept = (each for each in batches if each.table != "search_document")
            rows = [
                (r.table, dict(zip(r.columns, row, strict=True))) for r in kept for row in r.values
            ]
        return header.migrations, sorted(rows, key=lambda row: row[0])

    for name in ("first", "second"):  # the first has not migrated it either
        assert main(["backup", str(tmp_path / name)]) == 0
    assert contents(tmp_path / "second") == contents(RELEASE / "site.backup")
