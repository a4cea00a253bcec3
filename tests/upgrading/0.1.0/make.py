"""Makes the files beside it: a site in use, as release 0.1.0 (commit 5dbeae1) stores it.

Run it with the Python of that release, and PostgreSQL's `pg_dump` on PATH:

    python make.py postgresql://user@localhost/an_empty_database
"""

import csv
import json
import lzma
import os
import subprocess
import sys
from collections import defaultdict
from dataclasses import asdict
from datetime import UTC, datetime, time
from pathlib import Path
from tempfile import mkdtemp

from django.utils import timezone

HERE, HOME = Path(__file__).parent, Path(mkdtemp())
os.environ["NIBAN_HOME"] = str(HOME)
# Long ago, so that whatever waits is due whenever the tests run.
OFFSET = datetime.now(UTC) - datetime(2026, 6, 1, tzinfo=UTC)
timezone.now = lambda: datetime.now(UTC) - OFFSET

# ruff: noqa: E402 (the models need Django, and the clock above)
from recipes_site import bootstrap

bootstrap.load_django()
bootstrap.migrate()

from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from food_db.edits.services import edits_save
from recipes_site.api.erasing import erasure_start
from recipes_site.api.webhooks import webhook_create, webhook_pause
from recipes_site.lab.work import task_work
from recipes_site.moderation.queue import CaseFilter
from recipes_site.moderation.refitting import refit_adopt, refit_create

from food_db.concepts import Category
from food_db.edits.edit import Edit
from recipes_site.accounts.services import user_create
from recipes_site.api.models import Scope, Webhook
from recipes_site.api.tokens import token_create, token_revoke
from recipes_site.lab.engine.parameters import MODES
from recipes_site.lab.models import Task
from recipes_site.lab.services import experiment_start
from recipes_site.moderation import bulk, decisions
from recipes_site.moderation.models import Case, Fold, VisibilityChange
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.services import recipes_delete, recipes_reanalyze
from recipes_site.runs.execution import shard_execute
from recipes_site.runs.models import Shard, Stage
from recipes_site.runs.schedule import schedule_set
from recipes_site.runs.selectors import site_options
from recipes_site.runs.services import options_update, run_start
from recipes_site.uploads.services import upload_confirm, upload_create
from recipes_site.uploads.work import upload_work

PASSWORD = "correct horse battery"
LEAVER = {
    "id": "leaver-1",
    "title": "Quince and juniper relish",
    "ingredients": ["3 quinces", "8 juniper berries", "120 g sugar", "90 ml cider vinegar"],
    "directions": ["Grate the quinces.", "Simmer with the rest for 40 minutes, and bottle."],
    "author": "leaver",
}


def niban(*arguments, input=None, **env):
    command = [Path(sys.executable).with_name("niban"), *arguments]
    done = subprocess.run(command, input=input, env=os.environ | env, stdout=subprocess.PIPE)
    done.check_returncode()
    return done.stdout


def demo_recipes():
    """Some of the demo's originals with their copies, and posts of the other kinds."""
    demo = settings.PACKAGE_DIR / "demo"
    lines = (line for path in demo.glob("*.jsonl") for line in path.read_text().splitlines())
    recipes = {recipe["id"]: recipe for recipe in map(json.loads, lines)}
    copies, alone = defaultdict(list), defaultdict(list)
    for row in csv.DictReader((demo / "answers.tsv").read_text().splitlines(), delimiter="\t"):
        (copies[row["copy_of"]] if row["copy_of"] else alone[row["kind"]]).append(row["id"])
    originals = sorted(copies)
    ids = {id for first in originals[:18] + originals[-18:] for id in (first, *copies[first])}
    ids |= {id for kind in alone.values() for id in kind[:2] + kind[-2:]}
    return [recipes[id] for id in sorted(ids)]


def api(route, body=None, **query):
    method, path = route.split()
    data = "" if body is None else json.dumps(body)
    client = Client(headers={"authorization": f"Bearer {tokens['site']}", "host": "localhost"})
    response = client.generic(method, f"/api/v1{path}", data, query_params=query)
    assert response.status_code < 300, response.content
    return response.json()


def recluster(*, trial=False, until=None):
    run_start(trial=trial)
    while shard := Shard.objects.filter(state="waiting").exclude(run__stage=until).first():
        shard_execute(shard_id=shard.pk)


def decide(action, case, **options):
    case.refresh_from_db()
    return action(case=case, version=case.version, user=momo, **options)


def pending(case):
    return list(case.members.filter(state="pending").values_list("recipe", flat=True))


def file_of(recipe):
    return SimpleUploadedFile(f"{recipe['id']}.jsonl", json.dumps(recipe).encode())


# Logins, tokens, webhooks, settings and dictionary edits

ada = user_create(username="ada", role="admin", password=PASSWORD)
momo = user_create(username="momo", role="moderator", password=PASSWORD)
tokens = {"site": token_create(name="site", scopes=Scope.values, user=momo, rate=100_000)[1]}
revoked, tokens["revoked"] = token_create(name="revoked", scopes=["read"])
token_revoke(token=revoked)
for name, change in {"deactivated": {"is_active": False}, "demoted": {"role": "visitor"}}.items():
    user = user_create(username=name, role="moderator", password=PASSWORD)
    tokens[name] = token_create(name=name, scopes=["read"], user=user)[1]
    vars(user).update(change)
    user.save()
webhook = webhook_create(url="https://site.invalid/hook")
webhook_pause(webhook=webhook_create(url="https://site.invalid/paused"))
options_update(alpha=1.25, equipment_cases=True)
schedule_set(frequency="weekly", weekday=2, time_of_day=time(4, 30))

recipes = demo_recipes()
api("POST /recipes", {"recipes": [*recipes, LEAVER]})
others = [LEAVER | {"id": id, "author": "u1", "status": id} for id in ("private", "draft")]
api("POST /recipes", {"recipes": others}, source="second")
edits_save(
    edits={
        1: Edit(Category.INGREDIENT, "moonfruit", "ムーンフルーツ"),
        2: Edit(Category.INGREDIENT, "eggplant", added=("むらさきの実",)),
    }
)
recipes_reanalyze()
recluster()

# Decisions of every kind

duplicates = Case.objects.filter(status="open", kind__in=["copy", "repost", "unattributed"])
cases = list(duplicates.order_by("-pending", "pk"))
mixed, other_keeper = cases.pop(0), cases.pop(0)
first, second, *_ = pending(mixed)
decide(decisions.case_hide, mixed, recipes=[first], note="二番煎じ\n=1+1")
decide(decisions.case_dismiss, mixed, recipes=[second])
decide(decisions.case_choose_keeper, other_keeper, recipe=pending(other_keeper)[0])
hidden = []
for _ in range(10):
    case = cases.pop()
    hidden.append(pending(case)[0])
    decide(decisions.case_hide, case, recipes=pending(case))
    decide(decisions.case_dismiss, cases.pop())
case = cases.pop()
decisions.decision_undo(decision=decide(decisions.case_hide, case, recipes=pending(case)), user=ada)
decisions.case_skip(case=case, user=momo)
decisions.case_add_note(case=case, user=ada, note="Asked the author.")
author = Recipe.objects.get(pk=pending(cases.pop())[0]).author
decisions.author_exempt(source="default", author=author, user=ada, note="Syndicates to us.")
folded = Fold.objects.filter(recipe__hidden=False).latest("pk")
decisions.recipes_unfold(recipes=[folded.pk], user=momo)
decide(decisions.case_dismiss, Case.objects.filter(status="open", kind="equipment")[0])
decide(decisions.case_dismiss, Case.objects.filter(status="open", kind="thin")[0])
thin = CaseFilter(kind="thin")
counted = bulk.bulk_preview(wanted=thin, action="hide").counted
bulk.bulk_decide(wanted=thin, action="hide", counted=counted, user=momo)

# An adopted verifier and a waiting one; a replaced run, a published one and a trial

refit_adopt(refit=refit_create())
refit_create()
deleted = Recipe.objects.get(pk=hidden[0]).site_id
recipes_delete(pks=hidden[:1])
edited = Recipe.objects.get(pk=hidden[1]).site_id
api(f"PUT /recipes/{edited}", {key: LEAVER[key][::-1] for key in ("title", "directions")})
recluster()
recluster(trial=True)

# Work left pending. The erasure comes first, since it discards uploads and experiments.

erasure = erasure_start(author="leaver", source="default")
Webhook.objects.filter(pk=webhook.pk).update(delivered=VisibilityChange.objects.all()[2].pk)
upload_create(file=file_of({"id": "unread", "title": "Unread"}), user=ada)
upload = upload_create(file=file_of({"id": "uploaded", "title": "肉じゃが"}), user=ada)
upload_work(upload_id=upload.pk)
upload.refresh_from_db()
upload_confirm(upload=upload, version=upload.version, replace=False)
modes = {mode: MODES[mode] for mode in ("bisection", "ccc")}
experiment_start(user=ada, modes=modes, language="en", query="salt")
for _ in ("reading", "bisection"):
    task_work(task_id=Task.objects.earliest("pk").pk)
recluster(until=Stage.VERIFICATION)
Shard.objects.update(state="claimed", attempts=1, alive_at=timezone.now())  # by a worker that died
original = next(recipe for recipe in recipes if recipe["id"] == "en-001")
api(
    "PUT /recipes/unchecked",
    original | {"id": "unchecked", "author": "late", "posted_at": "2026-06-01"},
)

# What the release says of it all

expected = {
    "password": PASSWORD,
    "tokens": tokens,
    "webhook_secret": webhook.secret,
    "options": asdict(site_options()),
    "deleted_while_hidden": next(recipe for recipe in recipes if recipe["id"] == deleted),
    "exempt": author,
    "erasure": erasure.pk,
    "cases": [
        {key: case[key] for key in ("id", "kind", "status", "pending")}
        | {"keeper": case["keeper"] and {"id": case["keeper"]["id"]}}
        for status in ("open", "confirmed", "dismissed", "exempt", "gone")
        for case in api("GET /cases", status=status, limit=200)["items"]
    ],
} | {
    name: api(f"GET /{name}", limit=200)["items"]
    for name in ("recipes", "decisions", "events", "runs")
}
connection.close()
backup = niban("backup", "-")
niban("restore", "-", input=backup, DATABASE_URL=sys.argv[1])
dump = subprocess.check_output(["pg_dump", "--no-owner", "--inserts", sys.argv[1]])

(HERE / "site.backup").write_bytes(backup)
for name, data in {
    "expected.json": json.dumps(expected, ensure_ascii=False, indent=1).encode(),
    "niban.sqlite3": (HOME / "niban.sqlite3").read_bytes(),
    # Without the lines that only psql understands.
    "postgresql.sql": b"".join(line for line in dump.splitlines(True) if line[:1] != b"\\"),
}.items():
    (HERE / f"{name}.xz").write_bytes(lzma.compress(data))
