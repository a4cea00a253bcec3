"""Imports, edits, deletions, decisions, undos and runs in random order lose no decision."""

import random
from collections import Counter
from contextlib import suppress
from itertools import count

import pytest

from recipes_site.moderation import decisions as d
from recipes_site.moderation.bulk import bulk_decide, bulk_preview
from recipes_site.moderation.cases.queue import CaseFilter
from recipes_site.moderation.choices import DUPLICATE_KINDS, Action
from recipes_site.moderation.folding import folds_among
from recipes_site.moderation.models import Case, Event, Member, Ruling
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.services import recipes_delete
from recipes_site.runs.models import Run
from recipes_site.runs.publishing import run_publish, run_restore
from tests.support.jobs import work_once
from tests.support.moderation import NASU, STEW, STEW_TWEAK, THIN, assert_up_to_date, decide

PRESENT = ("keeper", "pending", "hidden")


class Site:
    """Acts at random, and keeps its own account of what was decided."""

    def __init__(self, seed, post, recluster, user):
        self.random, self.post, self.recluster, self.user = (
            random.Random(seed),
            post,
            recluster,
            user,
        )
        self.ids = map(str, count())
        # By standing decision: {recipe: hidden}, and the pairs of (recipe, hash) dismissed.
        self.verdicts, self.dismissed = {}, {}
        self.done = Counter()

    def write(self, id=None):
        content = self.random.choice([STEW, STEW, STEW_TWEAK, NASU, NASU, THIN])
        day = self.random.choice([None, *range(1, 9)])
        self.post(id or next(self.ids), content, day, self.random.choice(["ann", "bob", ""]))

    def write_and_check(self):
        self.write()
        work_once("check")

    def edit(self):
        self.write(self.random.choice(Recipe.objects.order_by("pk")).site_id)

    def delete(self):
        recipes_delete(pks=[self.random.choice(Recipe.objects.order_by("pk")).pk])
        self.write()

    def decide(self):
        if not (cases := Case.objects.filter(status="open").order_by("pk")):
            return
        case = self.random.choice(cases)
        present = list(case.members.filter(state__in=PRESENT).in_order())
        pending = [member for member in present if member.state == "pending"]
        chosen = self.random.sample(pending, self.random.choice([1, len(pending)]))
        pks = [member.recipe_id for member in chosen]
        action = self.random.choice([d.case_hide, d.case_dismiss, d.case_choose_keeper])
        if action is not d.case_choose_keeper:
            decision = decide(action, case, self.user, recipes=pks)
            self.verdicts[decision] = dict.fromkeys(pks, action is d.case_hide)
        elif case.kind in DUPLICATE_KINDS and not chosen[0].recipe.hidden:
            # It is refused if the case would lose a member.
            with suppress(d.RefusedError):
                self.verdicts[decide(action, case, self.user, recipe=pks[0])] = {}
        if action is d.case_dismiss:
            self.dismissed[decision] = {
                ((a.recipe_id, a.content_hash), (b.recipe_id, b.content_hash))
                for a in chosen
                for b in present
                if a != b
            }
        self.done[action] += 1

    def hide_in_bulk(self):
        wanted = CaseFilter(author=self.random.choice(["ann", "bob"]), language="en")
        preview = bulk_preview(wanted=wanted, action=Action.HIDE)
        if members := list(preview.members):
            assert all(m.relation != "tweak" or m.kind == "series" for m in members)
            decision = bulk_decide(
                wanted=wanted, action=Action.HIDE, counted=preview.counted, user=self.user
            )
            self.verdicts[decision] = {member.recipe_id: True for member in members}

    def publish_late(self):
        trial = self.recluster(trial=True)
        self.random.choice([self.edit, self.delete, self.decide])()
        run_publish(run=trial)

    def restore(self):
        if previous := Run.objects.filter(state="replaced", has_results=True).first():
            run_restore(run=previous)

    def undo(self):
        if self.verdicts:
            decision = self.random.choice(list(self.verdicts))
            d.decision_undo(decision=decision, user=self.user)
            del self.verdicts[decision]
            self.dismissed.pop(decision, None)

    def check(self):
        recipes = Recipe.objects.in_bulk()
        hidden = {pk for pk, recipe in recipes.items() if recipe.hidden}
        last = {pk: hide for verdicts in self.verdicts.values() for pk, hide in verdicts.items()}
        assert hidden == {pk for pk in recipes if last.get(pk)}
        feed = dict(
            Event.objects.exclude(decision=None).order_by("pk").values_list("site_id", "hidden")
        )
        assert hidden == {pk for pk, recipe in recipes.items() if feed.get(recipe.site_id)}

        cases = Case.objects.filter(kind__in=DUPLICATE_KINDS)
        members = Member.objects.filter(case__in=cases, state__in=["pending", "hidden"])
        assert len(set(members.values_list("recipe"))) == members.count()
        keeper_of = dict(members.exclude(relation="").values_list("recipe", "case__keeper"))
        assert set(keeper_of.values()) <= recipes.keys() - keeper_of.keys()
        # Only what was hidden as spam in itself goes on being a keeper.
        as_spam = Ruling.objects.filter(ground__in=["mass", "other"], decision__undone=False)
        assert hidden & set(keeper_of.values()) <= set(as_spam.values_list("recipe", flat=True))
        assert set(cases.filter(status="open")) == {m.case for m in members if m.state == "pending"}

        folds, contents = folds_among(recipes), {(pk, r.content_hash) for pk, r in recipes.items()}
        for pair in set().union(*self.dismissed.values()):
            if set(pair) <= contents:
                (a, _), (b, _) = pair
                assert keeper_of.get(a) != b
                assert keeper_of.get(b) != a
                assert folds.get(a, -a) != folds.get(b, -b)


@pytest.mark.parametrize("seed", range(2))
def test_no_decision_is_lost(seed, post, recluster, moderator):
    site = Site(seed, post, recluster, moderator)
    for _ in range(12):
        site.write()
    recluster()
    steps = [site.write_and_check, site.edit, site.delete, site.decide, site.undo, recluster]
    steps += site.hide_in_bulk, site.publish_late, site.restore
    for step in site.random.choices(steps, [5, 2, 1, 7, 3, 1, 1, 1, 1], k=50):
        step()
        site.check()
        assert_up_to_date()
    assert site.done[d.case_hide]
    assert site.done[d.case_dismiss]
