"""Real `niban worker` processes on a real Redis, sharing the test's database."""

import os
import signal
from contextlib import ExitStack, suppress

import numpy as np
import pytest
import redis

from recipes_site.jobs.runner import MAX_ATTEMPTS, jobs_running
from recipes_site.runs import blobs, lifecycle
from recipes_site.runs.models import Run, Stage, State
from recipes_site.runs.results import run_findings, run_layout
from recipes_site.runs.selectors import published_run
from recipes_site.runs.services import run_start
from recipes_site.runs.stages.reading import LISTED
from tests.support.command import PROGRAM
from tests.support.programs import free_port, running, wait_until
from tests.support.runs import execute_waiting_shards

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def start_worker(niban_here, redis_url, monkeypatch):
    """start_worker(processes) gives a function that kills them all with SIGKILL."""
    monkeypatch.setenv("CELERY_BROKER_URL", redis_url)
    env = niban_here.env | {"CELERY_BROKER_URL": redis_url}

    def start_worker(processes):
        command = [*PROGRAM, "worker", f"--concurrency={processes}"]
        process = stack.enter_context(
            running(command, log=niban_here.log("worker"), env=env, start_new_session=True)
        )

        def kill():
            if process.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
                process.wait()

        stack.callback(kill)
        return kill

    with ExitStack() as stack:
        yield start_worker


def ended(run):
    wait_until(lambda: not Run.objects.get(pk=run.pk).is_active, seconds=120)
    return Run.objects.get(pk=run.pk)


@pytest.mark.usefixtures("small_shards")
def test_a_killed_worker_a_flushed_broker_and_repeated_tasks_change_nothing(
    start_worker, redis_url, demo_records, make_recipes, recluster, lose_patience
):
    make_recipes(demo_records)
    alone = recluster()

    run = run_start()
    execute_waiting_shards(until=Stage.GROUPS)
    kill = start_worker(1)
    wait_until(jobs_running().filter(kind="shard").exists)
    kill()
    assert Run.objects.get(pk=run.pk).state == State.RUNNING
    assert published_run() == alone
    redis.Redis.from_url(redis_url).flushall()

    lose_patience()
    lose_patience()
    assert redis.Redis.from_url(redis_url).llen("long") == 2
    start_worker(2)
    assert ended(run) == published_run()
    np.testing.assert_equal(run_findings(run), run_findings(alone))
    np.testing.assert_equal(run_layout(run), run_layout(alone))


def test_a_task_that_always_crashes_fails_its_run(start_worker, recipes, niban_here):
    run = run_start()
    execute_waiting_shards(until=Stage.GROUPS)
    with lifecycle.runs_lock():
        blobs.delete(run, LISTED)
        blobs.write(run, {f"{LISTED}/0": b"\xc1"})
    start_worker(1)
    run = ended(run)
    assert (run.state, run.stage) == (State.FAILED, Stage.GROUPS)
    assert run.error.startswith("DecodeError: ")
    assert niban_here.log("worker").read_text().count("failed (attempt") == MAX_ATTEMPTS


def test_a_run_started_while_the_broker_is_down_is_sent_later(
    redis_url, monkeypatch, lose_patience, caplog
):
    monkeypatch.setenv("CELERY_BROKER_URL", f"redis://127.0.0.1:{free_port()}/0")
    assert run_start().state == State.RUNNING
    assert "The broker cannot be reached" in caplog.text
    monkeypatch.setenv("CELERY_BROKER_URL", redis_url)
    lose_patience()
    assert redis.Redis.from_url(redis_url).llen("long") == 1
