"""What the database holds about some recipes, in the terms that planning uses."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass, fields
from typing import TypeVar

from django.db.models import Model, QuerySet

from recipes_site.moderation.choices import Action
from recipes_site.moderation.lookups import among
from recipes_site.moderation.models import Case, Decision, Flag, Member, Pair, Ruling
from recipes_site.moderation.planning.graph import LinkGraph
from recipes_site.moderation.planning.plan import (
    Flags,
    Membership,
    Plan,
    Planned,
    keeper_first,
    make_plan,
)
from recipes_site.moderation.planning.rulings import Facts, RulingRow, Rulings
from recipes_site.recipes.models import Recipe, Status

M = TypeVar("M", bound=Model)

# Whole families of recipes, or None for the whole site.
Scope = Set[int] | None

CASE_FIELDS = tuple(field.name for field in fields(Planned) if field.name != "members")


@dataclass(frozen=True)
class Replan:
    """The stored cases, and what they ought to be."""

    stored: dict[int, Planned]
    plan: Plan
    facts: dict[int, Facts]
    rulings: Rulings


def within(rows: QuerySet[M], field: str, scope: Scope) -> QuerySet[M]:
    return rows if scope is None else rows.filter(**{f"{field}__in": among(scope)})


def stored_links(scope: Scope) -> LinkGraph:
    pairs = within(Pair.objects.all(), "first", scope)
    return LinkGraph(pairs.values_list("first", "second", "score", "is_copy"))


def stored_flags(scope: Scope) -> dict[tuple[int, str], str]:
    flags = within(Flag.objects.all(), "recipe", scope).values_list("recipe", "kind", "reason")
    return {(recipe, kind): reason for recipe, kind, reason in flags}


def exemptions() -> QuerySet[Decision]:
    return Decision.objects.filter(action=Action.EXEMPT, undone=False)


def replan(graph: LinkGraph, flags: Flags, scope: Scope, deleted: Set[int] = frozenset()) -> Replan:
    """Plan the cases of `scope` from these findings, as if `deleted` were gone already."""
    stored = _stored_cases(scope)
    if scope is None:
        placed = {each.recipe for case in stored.values() for each in case.members}
        scope = graph.recipes() | {recipe for recipe, _ in flags} | placed
    present = among(scope - deleted)
    recipes = Recipe.objects.filter(pk__in=present, status=Status.PUBLISHED)
    facts = {row[0]: Facts(*row[1:]) for row in recipes.values_list("pk", *Facts._fields)}
    rows = Ruling.objects.filter(recipe__in=present, decision__undone=False).order_by("pk")
    rulings = Rulings(
        map(RulingRow._make, rows.values_list(*RulingRow._fields)),
        facts,
        set(exemptions().values_list("source", "author")),
    )
    return Replan(stored, make_plan(graph, flags, facts, rulings), facts, rulings)


def _stored_cases(scope: Scope) -> dict[int, Planned]:
    rows = within(Member.objects.all(), "recipe", scope)
    members = defaultdict(list)
    for row in rows.values_list("case", *Membership._fields):
        members[row[0]].append(Membership(*row[1:]))
    cases = Case.objects.filter(pk__in=among(members)).values("pk", *CASE_FIELDS)
    return {
        (pk := case.pop("pk")): Planned(members=sorted(members[pk], key=keeper_first), **case)
        for case in cases
    }
