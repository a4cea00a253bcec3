import pytest

from recipes_site.detection.options import Options
from recipes_site.jobs.runner import MAX_ATTEMPTS, WORKER_DIED
from recipes_site.runs import lifecycle
from recipes_site.runs.models import Blob, Run, Shard, Stage, State
from recipes_site.runs.selectors import published_run
from recipes_site.runs.services import run_cancel, run_start
from recipes_site.runs.stages.reading import DICTIONARY_CHANGED
from tests.support.jobs import Killed
from tests.support.runs import execute_waiting_shards

pytestmark = pytest.mark.usefixtures("recipes")


def raising(error, times):
    errors = [error] * times

    def function(*_):
        if errors:
            raise errors.pop()

    return function


def finish(run):
    execute_waiting_shards()
    run.refresh_from_db()
    return run


def test_a_finished_run_keeps_only_its_results(recluster):
    run = recluster()
    assert not run.shards.exists()
    assert {blob.name.split("/")[0] for blob in run.blobs.all()} == {"result"}


@pytest.mark.parametrize("stage", Stage)
def test_a_run_resumes_after_its_worker_dies(stage, before_work, lose_patience):
    before_work(stage, raising(Killed, 1))
    run = run_start()
    with pytest.raises(Killed):
        finish(run)
    lifecycle.runs_supervise()
    assert finish(run).state == State.RUNNING
    lose_patience()
    assert (finish(run).state, run.counts["copies"]) == (State.PUBLISHED, 1)


def test_a_task_that_kills_every_worker_fails_the_run(before_work, lose_patience):
    before_work(Stage.GROUPS, raising(Killed, 99))
    run = run_start()
    for _ in range(MAX_ATTEMPTS):
        with pytest.raises(Killed):
            finish(run)
        lose_patience()
    assert (finish(run).state, run.error) == (State.FAILED, WORKER_DIED)


def test_a_worker_taken_for_dead_may_finish_second(before_work, lose_patience, on_publish):
    published, overtaken = [], []

    def overtake():
        if not overtaken:
            overtaken.append(True)
            lose_patience()
            execute_waiting_shards()

    on_publish(published.append)
    before_work(Stage.RESULTS, overtake)
    run = finish(run_start())
    assert (published, run.state) == ([run], State.PUBLISHED)


def test_a_lasting_error_fails_the_run_and_leaves_the_previous_one(recluster, before_work):
    previous = recluster()
    before_work(Stage.VERIFICATION, raising(MemoryError("no room"), MAX_ATTEMPTS))
    run = finish(run_start())
    assert (run.state, run.stage) == (State.FAILED, Stage.VERIFICATION)
    assert run.error == "MemoryError: no room"
    assert published_run() == previous
    assert not run.blobs.exists()


def test_a_wrong_option_fails_the_run_in_plain_words():
    run = finish(run_start(options=Options(equipment=("time machine",))))
    assert run.error == "the dictionary has no equipment named “time machine”"


def test_a_change_of_dictionary_during_analysis_fails_the_run():
    run = run_start()
    execute_waiting_shards(until=Stage.ANALYSIS)
    Run.objects.update(dictionary_version="the one before")
    assert finish(run).error == DICTIONARY_CHANGED


def test_a_run_that_no_worker_takes_fails_in_the_end(lose_patience):
    run = run_start()
    for _ in range(lifecycle.MAX_UNANSWERED):
        lose_patience()
    assert Run.objects.get().state == State.RUNNING
    lose_patience()
    assert finish(run).error == lifecycle.NO_WORKER


@pytest.mark.parametrize("stage", [Stage.SELECTION, Stage.CLUSTERS, Stage.RESULTS])
def test_a_run_cancelled_under_its_worker_leaves_nothing(stage, before_work, caplog):
    run = run_start()
    before_work(stage, lambda: run_cancel(run=run))
    assert finish(run).state == State.CANCELLED
    assert not Blob.objects.exists()
    assert not Shard.objects.exists()
    assert not caplog.records


def test_runs_take_turns():
    first, second, third = run_start(), run_start(), run_start()
    assert [run.state for run in (first, second)] == [State.RUNNING, State.QUEUED]
    run_cancel(run=second)
    states = [finish(run).state for run in (first, second, third)]
    assert states == [State.REPLACED, State.CANCELLED, State.PUBLISHED]
    assert first.finished_at <= third.started_at
    assert not run_cancel(run=third)
