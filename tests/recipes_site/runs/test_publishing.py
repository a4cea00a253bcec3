from dataclasses import replace
from unittest.mock import Mock

import pytest

from recipes_site.detection.verifying.verifier import shipped_verifier
from recipes_site.errors import UserError
from recipes_site.recipes.services import recipes_lock
from recipes_site.runs.models import Run, State
from recipes_site.runs.publishing import KEPT, run_publish, run_restore
from recipes_site.runs.results import run_findings
from recipes_site.runs.selectors import published_run, site_options
from recipes_site.runs.services import run_start, verifier_adopt
from tests.support.runs import execute_waiting_shards

pytestmark = pytest.mark.usefixtures("recipes")


def states():
    return list(Run.objects.order_by("pk").values_list("state", flat=True))


@pytest.fixture
def query_run(recluster, recipes):
    return lambda: recluster(query="banana", match=lambda _: ([r.pk for r in recipes[:2]], []))


def test_receivers_see_the_published_run_and_its_results(recluster, on_publish):
    seen = []
    on_publish(lambda run: seen.append((published_run(), len(run_findings(run).links))))
    assert seen == [(recluster(), 1)]


def test_a_trial_changes_nothing_until_it_is_published(recluster, on_publish):
    first, published = recluster(), []
    on_publish(published.append)
    trial = recluster(trial=True)
    assert (published_run(), published) == (first, [])
    run_publish(run=trial)
    assert (published_run(), published) == (trial, [trial])
    with pytest.raises(UserError, match="not waiting"):
        run_publish(run=trial)


def test_a_trial_cannot_overwrite_a_later_run(recluster):
    trial, later = recluster(trial=True), recluster()
    with pytest.raises(UserError, match="A later run"):
        run_publish(run=trial)
    assert published_run() == later


def test_a_receivers_error_undoes_the_publication(recluster, on_publish):
    recluster()
    on_publish(lambda run: 1 / 0)
    run_start()
    execute_waiting_shards()
    assert states() == [State.PUBLISHED, State.FAILED]


def test_only_the_previous_run_is_kept_and_it_can_be_restored(recluster, on_publish):
    oldest, previous, latest, published = recluster(), recluster(), recluster(), []
    on_publish(published.append)
    assert not oldest.blobs.exists()
    for refused in (oldest, latest):
        with pytest.raises(UserError, match="Only the previous run"):
            run_restore(run=refused)
    run_restore(run=previous)
    run_restore(run=latest)
    assert published == [previous, latest]
    assert states() == [State.REPLACED, State.REPLACED, State.PUBLISHED]


def test_query_runs_lie_on_top_until_the_whole_run_is_restored(recluster, query_run):
    whole, partial = recluster(), query_run()
    assert (published_run(), states()) == (whole, [State.PUBLISHED] * 2)
    run_restore(run=whole)
    assert states() == [State.PUBLISHED, State.REPLACED]
    assert not partial.blobs.exists()


def test_old_trials_expire(recluster):
    oldest, *_ = (recluster(trial=True) for _ in range(KEPT + 1))
    assert states() == [State.EXPIRED] + [State.READY] * KEPT
    assert not oldest.blobs.exists()


def test_a_published_trial_keeps_its_settings_until_it_is_taken_back(recluster):
    first, trial = recluster(), recluster(trial=True, alpha=3.0, sensitivity="broad")
    verifier_adopt(verifier=(adopted := replace(shipped_verifier(), copy={"bias": 1.0})))
    assert site_options().alpha == first.options.alpha
    run_publish(run=trial)
    assert site_options() == replace(trial.options, verifier=adopted)
    run_restore(run=first)
    assert site_options() == replace(first.options, verifier=adopted)


@pytest.mark.parametrize(("small_site", "holds_up_saves"), [(1, False), (5000, True)])
def test_only_a_small_sites_saves_wait_for_the_end_of_a_run(
    recluster, monkeypatch, small_site, holds_up_saves
):
    lock = Mock(wraps=recipes_lock)
    monkeypatch.setattr("recipes_site.runs.publishing.SMALL_SITE", small_site)
    monkeypatch.setattr("recipes_site.runs.publishing.recipes_lock", lock)
    assert recluster().state == State.PUBLISHED
    assert lock.called == holds_up_saves
