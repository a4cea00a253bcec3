"""Planning a part of a large case, against planning everything from scratch."""

import random
from datetime import UTC, datetime, timedelta

import pytest

from recipes_site.detection.findings import Flag, Kind
from recipes_site.moderation import decisions as d
from recipes_site.moderation.cases import parts, updating
from recipes_site.moderation.choices import CaseKind
from recipes_site.moderation.findings import findings_add
from recipes_site.moderation.models import Case, Member
from recipes_site.moderation.planning.graph import Link
from recipes_site.moderation.referrals import recipes_refer
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.services import recipes_delete
from tests.support.moderation import STEW, assert_up_to_date, decide

KINDS = [Kind.COPY, Kind.FARM, Kind.RING, Kind.SERIAL]


class Flood:
    """One large case of a kind, with findings made up at random."""

    def __init__(self, kind, seed, make_recipe, user, tangled):
        self.kind, self.make_recipe, self.user, self.tangled = kind, make_recipe, user, tangled
        self.random, self.decisions, self.posts = random.Random(seed), [], 0
        self.originals = (
            [self.post("victim").pk for _ in range(1 + 2 * tangled)] if kind == Kind.SERIAL else []
        )
        self.pks = []
        for _ in range(8):
            self.join()

    def post(self, author):
        self.posts += 1
        hours = self.posts - (self.random.choice([0, 0, 0, 5.5]) if self.tangled else 0)
        at = datetime(2024, 5, 1, 0, 1, tzinfo=UTC) + timedelta(hours=hours)
        return self.make_recipe(**STEW, id=str(self.posts), author=author, posted_at=at)

    def join(self):
        pick, one_author = self.random.choice, self.kind in (Kind.FARM, Kind.SERIAL)
        new = self.post("ann" if one_author else pick(["ann", "bob", "cho"])).pk
        near = self.random.sample(self.pks, min(len(self.pks), pick([1, 2])))
        are_copies = [True, True, not self.tangled]
        links = [
            Link(pk, new, pick([0.5, 0.75, 1]), pick(are_copies), pick([0, 2, 3])) for pk in near
        ]
        followed = self.originals or near or [None]
        flags = [Flag(new, self.kind, "", pick(followed), 0.5, pick([True, False]))]
        flags = [] if self.kind == Kind.COPY else flags
        flags += pick([[], [], [], [Flag(new, Kind.THIN, "EVASIVE")]])
        read = dict(Recipe.objects.values_list("pk", "content_hash"))
        findings_add(read=read, links=links, flags=flags)
        self.pks.append(new)

    def member(self, states=("pending", "lookalike")):
        members = Member.objects.filter(state__in=states, is_past=False).order_by("recipe", "case")
        members = members if self.tangled else members.filter(recipe__gt=self.pks[1])
        return self.random.choice(members) if members else None

    def decide(self, action):
        if member := self.member():
            self.decisions.append(
                decide(action, member.case, self.user, recipes=[member.recipe_id])
            )

    def hide(self):
        self.decide(d.case_hide)

    def dismiss(self):
        self.decide(d.case_dismiss)

    def undo(self):
        if self.decisions:
            decision = self.decisions.pop(self.random.randrange(len(self.decisions)))
            d.decision_undo(decision=decision, user=self.user)

    def report(self):
        if member := self.member(("lookalike", "cleared", "pending")):
            recipes_refer(recipes=[member.recipe_id], kind=CaseKind.REPORT)

    def delete(self):
        if (
            member := self.member(("pending", "hidden", "keeper"))
        ) and member.recipe_id in self.pks:
            self.pks.remove(member.recipe_id)
            recipes_delete(pks=[member.recipe_id])


@pytest.fixture(autouse=True)
def few_are_many(monkeypatch):
    monkeypatch.setattr(parts, "LARGE", 2)


@pytest.mark.parametrize("kind", KINDS)
def test_no_change_to_one_member_plans_the_whole_case(kind, make_recipe, moderator, monkeypatch):
    flood, families = Flood(kind, 0, make_recipe, moderator, tangled=False), updating.families
    for step in (flood.hide, flood.dismiss, flood.join, flood.undo, flood.report, flood.delete):
        before = list(Member.objects.values())
        monkeypatch.setattr(updating, "families", lambda _: pytest.fail("planned whole"))
        step()
        monkeypatch.setattr(updating, "families", families)
        assert list(Member.objects.values()) != before
        assert_up_to_date()
    assert Case.objects.latest("size").size >= 7


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(KINDS)))
def test_a_part_is_planned_as_the_whole_would_be(kind, seed, make_recipe, moderator):
    flood = Flood(kind, seed, make_recipe, moderator, tangled=True)
    steps = flood.join, flood.hide, flood.dismiss, flood.undo, flood.report, flood.delete
    for step in flood.random.choices(steps, [4, 2, 2, 2, 1, 1], k=16):
        step()
        assert_up_to_date()
