from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from recipes_site.detection import findings as detected
from recipes_site.detection.findings import Suspicion
from recipes_site.moderation import decisions as d
from recipes_site.moderation.bulk import bulk_decide, bulk_preview
from recipes_site.moderation.cases.queue import CaseFilter, case_take_next, cases_matching
from recipes_site.moderation.choices import Action
from recipes_site.moderation.findings import findings_add
from recipes_site.moderation.folding import folds_among
from recipes_site.moderation.models import Decision, Event
from tests.support.jobs import work_once
from tests.support.moderation import (
    NASU,
    STEW_TWEAK,
    THIN,
    case_of,
    decide,
    hidden_ids,
    link,
    states,
)


def test_hiding_and_undoing_it_are_in_the_feed(case, moderator):
    decision = decide(d.case_hide, case, moderator)
    assert (case.status, hidden_ids()) == ("confirmed", {"b", "c"})

    d.decision_undo(decision=decision, user=moderator)
    case.refresh_from_db()
    assert (case.status, case.reopened, hidden_ids()) == ("open", "", set())
    feed = Event.objects.exclude(decision=None).order_by("pk").values_list("site_id", "hidden")
    assert list(feed) == [("b", True), ("c", True), ("b", False), ("c", False)]
    with pytest.raises(d.RefusedError):
        d.decision_undo(decision=decision, user=moderator)


def test_one_member_is_dismissed_and_the_rest_stay(case, stews, moderator):
    a, b, c = (recipe.pk for recipe in stews)
    decide(d.case_dismiss, case, moderator, recipes=[b])
    assert states(case) == {"a": "keeper", "b": "cleared", "c": "pending"}
    assert folds_among([a, b, c]) == {a: a, c: a}


def test_undoing_a_dismissal_brings_the_same_case_back(case, moderator):
    decision = decide(d.case_dismiss, case, moderator)
    assert case.status == "dismissed"
    d.decision_undo(decision=decision, user=moderator)
    assert list(cases_matching(CaseFilter())) == [case]


def test_a_chosen_keeper_outlasts_a_run(case, stews, moderator, recluster):
    decide(d.case_choose_keeper, case, moderator, recipe=stews[2].pk)
    recluster()
    decide(d.case_hide, case, moderator)
    assert hidden_ids() == {"a", "b"}


def test_a_case_does_not_hide_a_stranger(case, stews, post, moderator):
    with pytest.raises(d.RefusedError):
        decide(d.case_hide, case, moderator, recipes=[stews[1].pk, post("x", NASU).pk])
    assert not hidden_ids()
    assert not Decision.objects.exists()


def test_an_outdated_decision_is_refused_with_what_changed(case, moderator, colleague):
    seen = case.version
    d.case_add_note(case=case, user=colleague, note="A note outdates nothing.")
    dismissal = d.case_dismiss(case=case, version=seen, user=colleague)
    with pytest.raises(d.OutdatedError) as refusal:
        d.case_hide(case=case, version=seen, user=moderator)
    assert [change.decision for change in refusal.value.changes] == [dismissal]
    assert not hidden_ids()


def test_of_two_decisions_at_once_exactly_one_is_taken(transactional_db, case, moderator):
    start = Barrier(2, timeout=10)

    def act(action):
        try:
            mine = case_of(case.keeper_id)
            start.wait()
            return action(case=mine, version=case.version, user=moderator).action
        except d.OutdatedError:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        outcome = list(threads.map(act, [d.case_hide, d.case_dismiss])), hidden_ids()
    assert outcome in [(["hide", None], {"b", "c"}), ([None, "dismiss"], set())]


def test_an_undo_leaves_a_later_verdict_standing(case, stews, moderator):
    b = [stews[1].pk]
    first = decide(d.case_hide, case, moderator)
    shown = decide(d.case_dismiss, case, moderator, recipes=b)
    assert hidden_ids() == {"c"}
    d.decision_undo(decision=first, user=moderator)
    assert states(case) == {"a": "keeper", "b": "cleared", "c": "pending"}
    d.decision_undo(decision=shown, user=moderator)
    assert not hidden_ids()


def test_moderators_are_handed_different_cases(case, post, recluster, moderator, colleague):
    thin = post("t", THIN)
    recluster()
    everything = CaseFilter()
    assert case_take_next(user=moderator, wanted=everything) == case
    assert case_take_next(user=colleague, wanted=everything) == case_of(thin)
    d.case_skip(case=case, user=moderator)
    assert case_take_next(user=moderator, wanted=everything) is None
    assert case_take_next(user=colleague, wanted=everything) == case


def test_an_exempt_author_stays_out_of_the_queue(case, post, recluster, moderator):
    exemption = d.author_exempt(source="default", author="ann", user=moderator)
    assert not cases_matching(CaseFilter())
    post("d", day=4)
    post("e", day=5, author="bob")
    recluster()
    assert [id for id, state in states(case).items() if state == "pending"] == ["e"]
    d.decision_undo(decision=exemption, user=moderator)
    assert cases_matching(CaseFilter()).get().pending == 4


def test_unfolding_leaves_the_case_and_tweaks_never_fold(case, stews, post, recluster, moderator):
    a, b, c = (recipe.pk for recipe in stews)
    tweak = post("t", STEW_TWEAK, day=9)
    decision = d.recipes_unfold(recipes=[a], user=moderator)
    recluster()
    assert states(case) == {"a": "keeper", "b": "pending", "c": "pending", "t": "lookalike"}
    assert folds_among([a, b, c, tweak.pk]) == {b: a, c: a}
    d.decision_undo(decision=decision, user=moderator)
    assert folds_among(range(30_000)) == {a: a, b: a, c: a}


def hide_in_bulk(user, wanted, meanwhile=lambda: None):
    preview = bulk_preview(wanted=wanted, action=Action.HIDE)
    meanwhile()
    return preview, bulk_decide(
        wanted=wanted, action=Action.HIDE, counted=preview.counted, user=user
    )


def test_bulk_leaves_out_tweaks_and_unknown_originals_of_others(stews, post, recluster, moderator):
    post("tweak", STEW_TWEAK, day=9, author="bob")
    post("n1", NASU, day=None, author="cho")
    post("n2", NASU, day=None, author="dai")
    post("n3", NASU, day=None, author="cho")
    recluster()
    preview, decision = hide_in_bulk(moderator, CaseFilter())
    assert (preview.counted.recipes, preview.cases, preview.left_out) == (3, 2, 2)
    assert hidden_ids() == {"b", "c", "n3"}
    d.decision_undo(decision=decision, user=moderator)
    assert not hidden_ids()


def test_bulk_spares_a_post_that_is_the_newer_only_by_an_edit(
    post, recluster, moderator, moderator_client
):
    old, _ = post("old", NASU, day=1), post("other", day=2, author="bob")
    post("old", day=1)
    recluster()
    assert "newer only because" in moderator_client.get(case_of(old).get_absolute_url()).text
    assert bulk_preview(wanted=CaseFilter(), action=Action.HIDE).counted.recipes == 0

    decide(d.case_choose_keeper, case_of(old), moderator, recipe=old.pk)
    hide_in_bulk(moderator, CaseFilter())
    assert hidden_ids() == {"other"}


def test_hiding_a_case_updates_the_other_cases_of_its_recipes(case, stews, moderator):
    b = stews[1]
    findings_add(read={b.pk: b.content_hash}, flags=[detected.Flag(b.pk, "thin", "EVASIVE")])
    decide(d.case_hide, case, moderator)
    assert case_of(b, kind="thin").status == "confirmed"


def test_bulk_over_an_author_spares_the_others(stews, post, recluster, moderator):
    post("d", day=4, author="bob")
    recluster()
    hide_in_bulk(moderator, CaseFilter(author="ann"))
    assert hidden_ids() == {"b", "c"}


def test_bulk_spares_what_changed_after_the_count(stews, post, recluster, moderator):
    def meanwhile():
        post("d", day=4)
        post("t2", THIN, title="Another", ingredients=["1 pear", "2 figs"], directions=["Yum!"])
        recluster()

    post("t1", THIN)
    recluster()
    hide_in_bulk(moderator, CaseFilter(), meanwhile)
    assert hidden_ids() == {"t1"}


def test_a_lookalike_is_no_open_work_but_can_be_decided(post, moderator):
    a, b = post("a"), post("b", day=2, author="bob")
    link(a, b, suspicion=Suspicion.NONE)
    case = case_of(a)
    assert (case.status, case_take_next(user=moderator, wanted=CaseFilter())) == ("lookalike", None)
    for action in (Action.HIDE, Action.DISMISS):
        assert not bulk_preview(wanted=CaseFilter(status="lookalike"), action=action).members
    with pytest.raises(d.RefusedError):
        decide(d.case_hide, case, moderator)
    decide(d.case_hide, case, moderator, recipes=[b.pk])
    assert (case.status, hidden_ids()) == ("confirmed", {"b"})


def test_a_case_is_hidden_whole_and_its_later_copies_are_proposed(case, stews, post, moderator):
    decision = decide(d.case_hide, case, moderator, recipes=[recipe.pk for recipe in stews])
    assert (case.status, hidden_ids()) == ("confirmed", set("abc"))
    assert set(decision.rulings.values_list("ground", "original")) == {("mass", None)}
    link(stews[0], post("d", day=9, author="bob"), suspicion=Suspicion.NONE)
    assert states(case) == dict.fromkeys("abc", "hidden") | {"d": "pending"}


def test_missed_spam_is_hidden_and_a_later_copy_is_proposed_at_its_check(post, moderator):
    spam = post("spam")
    d.recipes_decide(recipes=[spam.pk], action=Action.HIDE, user=moderator)
    post("again", day=2, author="bob")
    work_once("check")
    assert states(case_of(spam, status="open")) == {"spam": "hidden", "again": "pending"}


def test_a_keeper_that_would_lose_a_member_is_refused(post, moderator):
    a, b, c = (post(id, day=day) for day, id in enumerate("abc", 1))
    link(a, b, c, is_copy=False, suspicion=Suspicion.ALIKE)
    with pytest.raises(d.RefusedError, match="like the keeper but not like it"):
        decide(d.case_choose_keeper, case_of(a), moderator, recipe=b.pk)
    assert not Decision.objects.exists()
    link(b, c, is_copy=False, suspicion=Suspicion.ALIKE)
    decide(d.case_choose_keeper, case_of(a), moderator, recipe=b.pk)
    assert states(case_of(a)) == {"a": "pending", "b": "keeper", "c": "pending"}
