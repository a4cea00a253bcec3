import resource
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from recipes_site.checks.models import Pending
from recipes_site.runs.models import Run, State

STRONG_KEY = "0123456789abcdef" * 4


@pytest.fixture
def doctor(call, settings, tmp_path):
    """doctor(status) gives the lines that are not "ok"."""
    settings.SECRET_KEY, settings.NIBAN_HOME = STRONG_KEY, tmp_path

    def doctor(status):
        lines = call("doctor", status=status).out.splitlines()
        return [" ".join(line.split()) for line in lines if not line.startswith("ok")]

    return doctor


def test_a_sound_site_has_nothing_to_report(doctor, admin_user, stews):
    assert doctor(0) == []


def test_a_new_site_is_told_what_to_do_next(doctor, make_recipe):
    make_recipe()
    Pending.objects.update(due_at=timezone.now() - timedelta(hours=1))
    logins, runs, jobs = doctor(0)
    assert "niban adduser" in logins
    assert "niban recluster" in runs
    assert "niban serve" in jobs


def test_each_problem_is_named(doctor, admin_user, settings, tmp_path):
    (tmp_path / "secret-key").touch()
    (tmp_path / "secret-key").chmod(0o644)
    settings.SECRET_KEY, settings.SITE_URL = "short", "http://niban.example.com"
    Run.objects.create(state=State.FAILED, parameters={}, shard_size=1, error="MemoryError")
    files, address, key, run = doctor(1)
    assert "chmod 600" in files
    assert "not https" in address
    assert "NIBAN_SECRET_KEY is weak" in key
    assert run.endswith("failed: MemoryError")


def test_a_database_from_a_later_version_is_noticed(doctor):
    MigrationRecorder.Migration.objects.create(app="recipes", name="9999_later")
    [database] = doctor(1)
    assert "later version" in database


def test_a_broker_without_workers_is_noticed(doctor, admin_user, settings, redis_url, monkeypatch):
    settings.HAS_BROKER = True
    monkeypatch.setenv("CELERY_BROKER_URL", redis_url)
    assert doctor(1) == ["problem broker No worker answers. Start `niban worker`."]


def test_a_damaged_database_is_explained(niban):
    niban.env.pop("DATABASE_URL", None)
    niban.home.mkdir()
    (niban.home / "niban.sqlite3").write_bytes(b"not a database" * 100)
    assert "file is not a database" in niban("doctor", status=1).stdout
    assert "file is not a database" in niban("export", status=1).stderr


def test_a_full_disk_is_a_problem_and_takes_no_visitors(doctor, admin_user, client):
    assert client.get("/readyz").status_code == 200
    with full_disk():
        assert client.get("/readyz").status_code == 503
        assert client.get("/healthz").status_code == 200
        assert any("It can store nothing more" in line for line in doctor(1))


@contextmanager
def full_disk():
    """A limit on the size of files stands in for it."""
    if connection.vendor == "postgresql":
        connection.cursor().execute("SET LOCAL temp_file_limit = '100kB'")
        yield
        return
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
