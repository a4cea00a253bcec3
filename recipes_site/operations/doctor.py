"""What is wrong with an installation, and what to do about it."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from datetime import timedelta
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks
from django.db import Error, connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from recipes_site.accounts.models import Role, User
from recipes_site.celery import app, broker_connection
from recipes_site.checks.backlog import backlog
from recipes_site.checks.models import Pending
from recipes_site.home import LOOPBACK, SECRET_KEY_FILE
from recipes_site.operations.probes import broker_error, database_error, folder_error, storage_error
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.selectors import stale_analyses
from recipes_site.runs.models import Run, SiteSettings, State
from recipes_site.runs.selectors import published_run
from recipes_site.webhooks.models import Webhook

_LEAST_FREE_BYTES = 1 << 30
_OVERDUE = timedelta(minutes=5)


class Level(StrEnum):
    OK = "ok"
    WARNING = "warning"
    PROBLEM = "problem"


class Finding(NamedTuple):
    topic: str
    level: Level
    text: str


Remarks = Iterator[tuple[Level, str]]


def diagnose() -> Iterator[Finding]:
    """A topic with nothing to remark on is fine. Those that need a sound database come last."""
    for examine in (_files, _security, _broker):
        yield from _findings(examine)
    database = _findings(_database)
    yield from database
    if all(finding.level == Level.OK for finding in database):
        for examine in (_logins, _runs, _jobs):
            yield from _findings(examine)


def _findings(examine: Callable[[], Remarks]) -> list[Finding]:
    try:
        remarks = list(examine()) or [(Level.OK, "")]
    except Error as error:
        remarks = [(Level.PROBLEM, f"The database failed: {error}")]
    return [Finding(examine.__name__.strip("_"), *remark) for remark in remarks]


def _files() -> Remarks:
    home = settings.NIBAN_HOME
    for path in [*home.glob(SECRET_KEY_FILE), *home.glob("*.sqlite3")]:
        if path.stat().st_mode & 0o077:
            yield Level.PROBLEM, f"Other users may read {path}. Run `chmod 600` on it."
    for folder in filter(Path.exists, (home, Path(tempfile.gettempdir()))):
        if error := folder_error(folder):
            yield Level.PROBLEM, f"Nothing can be written in {folder}: {error}."
        elif (free := shutil.disk_usage(folder).free) < _LEAST_FREE_BYTES:
            yield Level.WARNING, f"Only {free >> 20:,} MiB are free in {folder}."


def _security() -> Remarks:
    if not settings.HTTPS and urlsplit(settings.SITE_URL).hostname not in (None, *LOOPBACK):
        yield Level.PROBLEM, "NIBAN_URL is not https, so passwords travel unencrypted."
    for message in checks.run_checks(tags=[checks.Tags.security], include_deployment_checks=True):
        if message.id == "security.W009":
            yield Level.PROBLEM, "NIBAN_SECRET_KEY is weak. Use `openssl rand -hex 32`."
        elif settings.HTTPS:  # The others ask for what only https can have.
            yield Level.PROBLEM, str(message.msg)


def _broker() -> Remarks:
    if not settings.HAS_BROKER:
        yield Level.OK, "None is set, so jobs run inside `niban serve`."
    elif error := broker_error():
        yield Level.PROBLEM, f"No job can run. Check CELERY_BROKER_URL: {error}"
    else:
        with broker_connection() as broker:
            workers = app.control.ping(
                timeout=1, connection=broker, pattern="celery@*", matcher="glob"
            )
        if workers:
            yield Level.OK, f"Workers that answer: {len(workers)}."
        else:
            yield Level.PROBLEM, "No worker answers. Start `niban worker`."


def _database() -> Remarks:
    if error := database_error():
        yield Level.PROBLEM, f"It cannot be used: {error}"
        return
    if error := storage_error():
        yield Level.PROBLEM, f"It can store nothing more: {error}."
        return
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            if (state := cursor.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                yield Level.PROBLEM, f"It is damaged, so restore a backup: {state}"
        elif cursor.execute("SHOW server_encoding").fetchone()[0] != "UTF8":
            yield Level.PROBLEM, "Its encoding is not UTF8. Make it with `createdb -E UTF8`."
    loader = MigrationLoader(connection)
    known, applied = set(loader.disk_migrations), set(loader.applied_migrations)
    if applied - known:
        yield Level.PROBLEM, "A later version of niban has migrated it. Upgrade this one."
    elif known - applied:
        yield Level.WARNING, "It is not migrated yet. The next command does that."
    else:
        yield Level.OK, f"{connection.display_name}; recipes: {Recipe.objects.count():,}."


def _logins() -> Remarks:
    if not User.objects.filter(role=Role.ADMIN, is_active=True).exists():
        yield Level.WARNING, "There is no admin. Run `niban adduser NAME --role admin`."


def _runs() -> Remarks:
    last = Run.objects.exclude(state=State.QUEUED).order_by("pk").last()
    if last and last.state == State.FAILED:
        yield Level.PROBLEM, f"{last} failed: {last.error}"
    elif last and last.state == State.RUNNING and last.unanswered:
        yield Level.PROBLEM, f"No worker is taking the tasks of run {last.pk}."
    if not published_run() and Recipe.objects.exists():
        yield Level.WARNING, "No run has been published. Run `niban recluster`."
    elif waiting := backlog().for_run:
        yield Level.WARNING, f"Recipes that only `niban recluster` will check: {waiting:,}."


def _jobs() -> Remarks:
    long_ago = timezone.now() - _OVERDUE
    unchecked = Pending.objects.filter(given_up=False, in_bulk=False)
    if (
        unchecked.filter(due_at__lt=long_ago).exists()
        or SiteSettings.objects.filter(next_run_at__lt=long_ago).exists()
    ):
        runner = "`niban beat` and `niban worker`" if settings.HAS_BROKER else "`niban serve`"
        yield Level.WARNING, f"Checks or a scheduled run are overdue. They need {runner}."
    if stale := stale_analyses(site_dictionary()).count():
        yield Level.WARNING, f"Recipes not yet analysed with the current dictionary: {stale:,}."
    if failing := Webhook.objects.filter(failures__gt=0).count():
        yield Level.WARNING, f"Webhooks that are failing: {failing}. See /api/webhooks/."
