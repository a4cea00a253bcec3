from datetime import timedelta

import pytest
from django.utils import timezone
from msgspec.structs import replace

from recipes_site.checks import backlog as module
from recipes_site.checks.backlog import backlog
from recipes_site.checks.models import Pending
from recipes_site.checks.site import AT_ONCE
from recipes_site.jobs.runner import MAX_ATTEMPTS
from recipes_site.moderation.models import Case, Member
from recipes_site.recipes.services import recipes_delete
from recipes_site.runs.publishing import run_publish
from recipes_site.runs.services import options_update, run_start
from tests.support.jobs import let_jobs_fall_due, work_once

pytestmark = pytest.mark.django_db


def open_cases():
    members = Member.objects.in_order().values_list("recipe__site_id", flat=True)
    return sorted(list(members.filter(case=case)) for case in Case.objects.filter(status="open"))


def let_time_pass():
    Pending.objects.update(due_at=timezone.now() - timedelta(seconds=1))
    let_jobs_fall_due()


@pytest.fixture
def save_in_bulk(make_recipes):
    def save_in_bulk(*records):
        fillers = [{"title": f"Soup {number}"} for number in range(AT_ONCE + 1 - len(records))]
        make_recipes([*records, *fillers])

    return save_in_bulk


def test_two_copies_saved_a_moment_apart_make_a_case(make_recipes, work, stew, mapo, repost):
    for record in (stew, mapo, repost(id="again")):
        make_recipes([record])
    assert backlog() == (3, 0)
    assert work() == 1
    assert open_cases() == [["stew", "again"]]
    assert backlog() == (0, 0)


def test_only_a_real_change_or_a_publication_is_checked(make_recipes, work, stew, mapo, repost):
    make_recipes([stew, mapo, repost(id="secret", status="draft")])
    work()
    make_recipes([replace(stew, title=stew.title.upper(), description="Warming.")])
    assert (backlog(), open_cases()) == ((0, 0), [])
    make_recipes([repost(id="secret"), repost(id="mapo")])
    assert backlog() == (2, 0)
    work()
    assert [sorted(case) for case in open_cases()] == [["mapo", "secret", "stew"]]


def test_thin_and_equipment_cases(make_recipes, work, stew, mapo):
    fried = replace(stew, directions=[*stew.directions, "Finish it in the air fryer."])
    make_recipes([fried, replace(mapo, directions=[])])
    work()
    assert open_cases() == [["mapo"]]
    options_update(equipment_cases=True)
    make_recipes([replace(fried, title="Lentil stew")])
    work()
    assert open_cases() == [["mapo"], ["stew"]]


@pytest.mark.parametrize("deleted", [False, True])
def test_a_write_during_the_check_wins(make_recipes, monkeypatch, stew, mapo, repost, deleted):
    _, again = make_recipes([stew, repost(id="again")])
    examine = module.examine

    def examine_and_write(*arguments):
        found = examine(*arguments)
        recipes_delete(pks=[again.pk]) if deleted else make_recipes([replace(mapo, id="again")])
        return found

    monkeypatch.setattr(module, "examine", examine_and_write)
    work_once("check")
    assert open_cases() == []
    assert backlog().soon == (not deleted)


def test_a_failed_batch_is_retried_and_one_bad_recipe_holds_up_no_other(
    make_recipes, monkeypatch, caplog, work, stew, mapo, repost
):
    bad, *_ = make_recipes([mapo, stew, repost(id="again")])
    examine = module.examine
    monkeypatch.setattr(
        module,
        "examine",
        lambda subjects, *rest: 1 / 0 if bad in subjects else examine(subjects, *rest),
    )
    while work():
        let_time_pass()
    assert len(caplog.records) == 1 + MAX_ATTEMPTS
    assert open_cases() == [["stew", "again"]]
    assert backlog() == (0, 1)


def test_a_bulk_save_is_checked_in_batches_after_a_pause(save_in_bulk, work, stew, repost):
    save_in_bulk(stew, repost(id="again"))
    assert (work(), backlog()) == (0, (AT_ONCE + 1, 0))
    let_time_pass()
    assert work() == 2
    assert open_cases() == [["stew", "again"]]


def test_a_large_import_is_left_to_a_run_but_a_new_post_is_not(
    save_in_bulk, make_recipes, recluster, monkeypatch, work, stew, mapo, repost
):
    monkeypatch.setattr(module, "MOST_IN_BULK", AT_ONCE)
    save_in_bulk(stew, mapo, replace(mapo, id="mapo2"))
    make_recipes([repost(id="again")])
    let_time_pass()
    assert backlog() == (1, AT_ONCE + 1)
    assert work() == 1
    assert open_cases() == [["stew", "again"]]

    trial = recluster(trial=True)
    [edited] = make_recipes([replace(mapo, title="なすの麻婆")])
    run_publish(run=trial)
    assert list(Pending.objects.values_list("recipes", flat=True)) == [[edited.pk]]
    work()
    assert [sorted(case) for case in open_cases()] == [["mapo", "mapo2"], ["again", "stew"]]


def test_a_run_under_way_holds_back_only_bulk_saves(save_in_bulk, make_recipes, work, stew, repost):
    save_in_bulk(stew)
    run_start()
    make_recipes([repost(id="again")])
    let_time_pass()
    assert work() == 1
    assert open_cases() == [["stew", "again"]]
