"""The faults that every kind of job must survive, on a kind made for the test."""

import threading
import time
from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import connection

from recipes_site.errors import UserError
from recipes_site.jobs import kinds, runner
from recipes_site.jobs.kinds import KINDS, QUICK_WORKERS, JobKind, Lane, NotYetError, job_kind
from recipes_site.jobs.models import Job
from recipes_site.jobs.runner import MAX_ATTEMPTS, WORKER_DIED, job_claim, job_run, job_work
from tests.support.jobs import Killed, let_jobs_fall_due, work_off, work_once


@pytest.fixture
def toy(db, monkeypatch):
    """Each attempt first takes a function or an error from `faults`, while there are any."""
    toy = SimpleNamespace(waiting=[1], faults=[], done=[], given_up=[], sent=[])

    def work(job):
        if toy.faults:
            fault = toy.faults.pop(0)
            if isinstance(fault, BaseException):
                raise fault
            fault()
        toy.waiting.remove(job.subject)
        toy.done.append(job.subject)

    def give_up(subject, cause):
        toy.waiting.remove(subject)
        toy.given_up.append(cause)

    toy.kind = JobKind(
        label="Toy", lane=Lane.LONG, waiting=lambda: toy.waiting, work=work, give_up=give_up
    )
    real = kinds.import_string
    monkeypatch.setitem(KINDS, "toy", "toy")
    monkeypatch.setattr(
        kinds, "import_string", lambda path: toy.kind if path == "toy" else real(path)
    )
    monkeypatch.setattr(runner, "send_task", lambda _, names, **__: toy.sent.extend(names))
    return toy


def test_a_repeated_message_does_the_work_once(toy):
    toy.faults = [lambda: job_work("toy")]
    job_work("toy")
    job_work("toy")
    assert (toy.done, Job.objects.count()) == ([1], 0)


def test_a_lost_message_is_made_up_for_by_the_tick(toy):
    runner.jobs_tick()
    assert "toy" in toy.sent
    work_off("toy")
    toy.sent.clear()
    runner.jobs_tick()
    assert "toy" not in toy.sent


def test_each_job_calls_one_more_worker_until_none_is_needed(toy):
    toy.waiting = [1, 2, 3]
    for _ in range(3):
        job_work("toy")
    assert (toy.done, toy.sent) == ([1, 2, 3], ["toy", "toy"])


def test_a_passing_error_is_retried_and_a_lasting_one_given_up(toy):
    toy.waiting, toy.faults = [1, 2], [OSError("hiccup")] * (2 * MAX_ATTEMPTS - 1)
    work_off("toy")
    assert (toy.given_up, toy.done) == (["OSError: hiccup"], [2])


def test_a_users_mistake_is_not_retried(toy):
    toy.faults = [UserError("no\0such file")]
    assert (work_off("toy"), toy.given_up) == (1, ["no such file"])


def test_a_dead_workers_job_is_taken_over_but_not_for_ever(toy):
    toy.faults = [Killed()] * MAX_ATTEMPTS
    for _ in range(MAX_ATTEMPTS):
        with pytest.raises(Killed):
            work_once("toy")
        assert not work_once("toy")
        let_jobs_fall_due()
    assert (work_off("toy"), toy.given_up) == (1, [WORKER_DIED])


def test_a_worker_taken_for_dead_leaves_its_successor_alone(toy):
    late = job_claim("toy")
    let_jobs_fall_due()
    successor = job_claim("toy")
    toy.faults = [UserError("too late")]
    job_run(late)
    assert (toy.given_up, list(runner.jobs_running())) == ([], [successor])


def test_waiting_for_something_outside_uses_up_no_attempt(toy):
    toy.faults = [NotYetError("not now", seconds=60)] * 2 * MAX_ATTEMPTS
    while toy.faults:
        assert (work_off("toy"), Job.objects.get().error) == (1, "not now")
        let_jobs_fall_due()
    assert (work_off("toy"), toy.done) == (1, [1])


def test_a_kind_that_never_gives_up_pauses_between_attempts(toy):
    toy.kind, toy.faults = replace(toy.kind, give_up=None, retry_seconds=60), [OSError()] * 5
    for _ in range(6):
        assert work_off("toy") == 1
        let_jobs_fall_due()
    assert toy.done == [1]


def test_cancelled_work_is_forgotten_without_an_error(toy, caplog):
    toy.waiting, toy.faults = (
        [1, 2],
        [NotYetError("not now", seconds=60), lambda: toy.waiting.clear()],
    )
    work_off("toy")
    runner.jobs_tick()
    assert (Job.objects.count(), toy.given_up, caplog.records) == (0, [], [])


def test_no_quick_kind_can_take_all_of_its_lane(toy):
    toy.kind, toy.waiting = replace(toy.kind, at_once=2), [1, 2, 3]
    assert [bool(job_claim("toy")) for _ in range(3)] == [True, True, False]
    quick = [kind for kind in map(job_kind, KINDS) if kind.lane == Lane.QUICK]
    assert sum(kind.at_once for kind in quick) <= QUICK_WORKERS


def test_a_long_job_is_not_started_twice(transactional_db, toy, monkeypatch):
    monkeypatch.setattr(runner, "HEARTBEAT", timedelta(milliseconds=20))
    monkeypatch.setattr(runner, "PATIENCE", timedelta(seconds=1))
    rivals = []
    toy.faults = [lambda: (time.sleep(1.2), rivals.append(job_claim("toy")))]
    job_work("toy")
    assert (rivals, toy.done) == ([None], [1])


def test_of_workers_that_claim_together_one_wins(transactional_db, toy):
    start, claims = threading.Barrier(4), []

    def claim():
        start.wait()
        claims.append(job_claim("toy"))
        connection.close()

    threads = [threading.Thread(target=claim) for _ in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        list(map(step, threads))
    assert sorted(map(bool, claims)) == [False, False, False, True]


def test_the_page_shows_what_runs_waits_and_failed(toy, admin_client):
    toy.waiting, toy.faults = [1, 2, 3], [NotYetError("<HTTP 500>", seconds=60)]
    work_once("toy")
    job_claim("toy")
    page = admin_client.get("/jobs/").text
    for shown in ("&lt;HTTP 500&gt;", "Running", "Waiting for a worker: 1", "Nothing to do"):
        assert shown in page
