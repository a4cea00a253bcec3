"""What the database holds about some recipes, in the terms that planning uses."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import dataclass, fields

from django.db.models import Q, QuerySet

from recipes_site.detection import findings as detected
from recipes_site.moderation.choices import Action
from recipes_site.moderation.lookups import among
from recipes_site.moderation.models import (
    Case,
    Decision,
    Flag,
    Fold,
    Member,
    Pair,
    Referral,
    Ruling,
)
from recipes_site.moderation.planning.graph import Flags, Link, LinkGraph
from recipes_site.moderation.planning.plan import Folded, Membership, Planned, make_plan
from recipes_site.moderation.planning.rulings import Facts, RulingRow, Rulings
from recipes_site.moderation.planning.updates import CaseUpdate, find_updates
from recipes_site.recipes.models import Recipe, Status

CASE_FIELDS = tuple(f.name for f in fields(Planned) if f.name not in ("members", "rest"))
FLAG_FIELDS = ("recipe", *detected.Flag._fields[1:])


@dataclass(frozen=True)
class Replan:
    """What the stored cases and folds of `scope` ought to be."""

    scope: Set[int]
    updates: list[CaseUpdate]
    folds: dict[int, Folded]


def stored_links(scope: Set[int]) -> LinkGraph:
    return LinkGraph(Pair.objects.filter(first__in=among(scope)).values_list(*Link._fields))


def stored_flags(scope: Set[int]) -> dict[tuple[int, str], detected.Flag]:
    return flags_in(Flag.objects.filter(recipe__in=among(scope)))


def flags_in(rows: QuerySet[Flag]) -> dict[tuple[int, str], detected.Flag]:
    return {row[:2]: detected.Flag(*row) for row in rows.values_list(*FLAG_FIELDS)}


def stored_cases(scope: Set[int]) -> dict[int, Planned]:
    rows = Member.objects.filter(recipe__in=among(scope)).order_by("recipe")
    members = defaultdict(list)
    for row in rows.values_list("case", *Membership._fields):
        members[row[0]].append(Membership(*row[1:]))
    cases = Case.objects.filter(pk__in=among(members)).values("pk", *CASE_FIELDS)
    return {(pk := case.pop("pk")): Planned(members=members[pk], **case) for case in cases}


def stored_folds(scope: Set[int]) -> dict[int, Folded]:
    rows = Fold.objects.filter(recipe__in=among(scope)).values_list("recipe", *Folded._fields)
    return {row[0]: Folded(*row[1:]) for row in rows}


def exemptions() -> QuerySet[Decision]:
    return Decision.objects.filter(action=Action.EXEMPT, undone=False)


def replan(
    graph: LinkGraph,
    flags: Flags,
    stored: dict[int, Planned],
    scope: Set[int],
    deleted: Set[int] = frozenset(),
) -> Replan:
    """Plan the cases of `scope` from these findings, as if `deleted` were gone already."""
    present = among(scope - deleted)
    recipes = Recipe.objects.filter(pk__in=present).annotate(
        is_published=Q(status=Status.PUBLISHED)
    )
    facts = {row[0]: Facts(*row[1:]) for row in recipes.values_list("pk", *Facts._fields)}
    rows = Ruling.objects.filter(recipe__in=present, decision__undone=False).order_by("pk")
    referrals = Referral.objects.filter(recipe__in=present).exclude(watch__undone=True)
    rulings = Rulings(
        map(RulingRow._make, rows.values_list(*RulingRow._fields[:-1], "decision__last_recipe")),
        referrals.order_by("pk").values_list("recipe", "kind", "after"),
        facts,
        set(exemptions().values_list("source", "author")),
    )
    cases, folds = make_plan(graph, flags, facts, rulings)
    return Replan(scope, list(find_updates(stored, cases, rulings, deleted)), folds)
