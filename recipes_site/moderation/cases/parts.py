"""Planning only the part of a large case that a change touches.

The planner is given the keeper, the changed recipes and those next to them. Each unchanged
member comes with one stand-in for all of its findings, made from its stored row. If the planner
leaves those members where they are, it would leave the others too.
"""

from collections import Counter
from collections.abc import Set
from dataclasses import replace
from typing import NamedTuple

from django.db.models import Count, Max, Min, Q, QuerySet, TextField, Value
from django.db.models.functions import Concat

from recipes_site.detection.cases.building import campaign_reason
from recipes_site.detection.findings import CAMPAIGNS, Relation
from recipes_site.moderation.cases.families import by_same_authors, families
from recipes_site.moderation.cases.loading import (
    Replan,
    replan,
    stored_cases,
    stored_flags,
    stored_folds,
)
from recipes_site.moderation.choices import CaseKind
from recipes_site.moderation.lookups import among, neighbours, pairs_among
from recipes_site.moderation.models import TALLIED, Case, Flag, Fold, Member
from recipes_site.moderation.planning.graph import Link, LinkGraph
from recipes_site.moderation.planning.plan import Folded, Membership, Planned, kind_of
from recipes_site.recipes.models import Recipe

# A case with fewer members is planned whole as quickly.
LARGE = 50


class Touched(NamedTuple):
    """The recipes that a change is about."""

    changed: Set[int]  # in themselves, or in what was decided or flagged
    unlinked: Set[int] = frozenset()  # they lost a link
    linked: Set[int] = frozenset()  # they only gained links
    deleted: Set[int] = frozenset()  # those of `changed` that are about to be
    keeps_findings: bool = False  # only people have spoken

    @property
    def recipes(self) -> set[int]:
        return {*self.changed, *self.unlinked, *self.linked}


def replan_part(touched: Touched) -> Replan | None:
    """None if the recipes are in no large case, or the change reaches further into it."""
    case = _large_case(touched)
    if not case or (keeper := case.keeper_id) is None or keeper in touched.changed:
        return None
    opened = {*touched.changed, *touched.unlinked} - {keeper}
    if Fold.objects.filter(group__in=among(opened)).exists():
        return None
    scope = families({keeper, *touched.recipes, *_next_to(opened, case)}, around=case)
    stored, flags = stored_cases(scope), stored_flags(scope)
    old = stored[case.pk]
    unchanged = {m.recipe: m for m in old.members if not m.is_past and m.recipe not in opened}

    graph = LinkGraph(pairs_among(scope).values_list(*Link._fields))
    for recipe, member in unchanged.items():
        flag = flags.get((recipe, case.kind))
        if flag and flag.original and case.kind != CaseKind.SERIAL:
            flags[recipe, case.kind] = flag._replace(original=None if recipe == keeper else keeper)
        elif not flag and recipe != keeper:
            is_copy, original = member.relation == Relation.COPY, member.original or keeper
            graph.merge(original, recipe, member.score or 0, is_copy, member.suspicion)

    planned = replan(graph, flags, stored, scope, touched.deleted)
    [update] = (update for update in planned.updates if update.pk == case.pk)
    folds = _refolded(planned.folds, stored_folds(unchanged.keys()))
    if folds is None or not _holds(old, update.new, opened):
        return None
    whole = replace(update, new=_with_rest(update.new, case, scope, touched.keeps_findings))
    return Replan(scope, [whole if each is update else each for each in planned.updates], folds)


def _large_case(touched: Touched) -> Case | None:
    recipes = touched.recipes
    if not touched.keeps_findings:
        flags = Flag.objects.filter(recipe__in=among(touched.changed), kind__in=CAMPAIGNS)
        for recipe, original in flags.values_list("recipe", "original")[:1]:
            fellows = by_same_authors(Flag.objects.all(), {recipe}).order_by("pk")
            recipes |= {original or recipe, *fellows.values_list("recipe", flat=True)[:1]}
    cases = Member.objects.filter(recipe__in=among(recipes), is_past=False).values("case")
    large = Case.objects.filter(
        pk__in=cases, size__gte=max(LARGE, 2 * len(touched.changed)), is_steady=True
    )
    return large.order_by("-size").first()


def _next_to(opened: Set[int], case: Case) -> set[int]:
    """What the recipes are linked to or follow, and one member that keeps the case in being."""
    others = (
        case.members.filter(is_past=False).exclude(recipe__in=among(opened)).exclude(relation="")
    )
    if case.kind == CaseKind.SERIAL:
        others = others.filter(original=case.keeper_id).order_by("recipe__content_at")
    flags = Flag.objects.filter(recipe__in=among(opened)).exclude(original=None)
    followed = flags.values_list("original", flat=True)
    return {*neighbours(opened), *followed, *others.values_list("recipe", flat=True)[:1]}


def _holds(old: Planned, new: Planned, opened: Set[int]) -> bool:
    """Whether nothing has moved that a member outside the part could hang on."""
    is_campaign = old.kind in CAMPAIGNS

    def places(case: Planned) -> dict[int, object]:
        # Tweaks that are copies of each other share their score.
        return {
            m.recipe: (m.relation, m.original, m.score if m.relation == Relation.TWEAK else None)
            for m in case.members
            if not m.is_past
        }

    free = {
        m.recipe
        for m in old.members
        if (m.is_later if is_campaign else m.relation == Relation.COPY)
    } & opened
    before, after = places(old), places(new)
    return (
        (new.keeper, new.is_steady) == (old.keeper, True)
        and (new.kind == old.kind if is_campaign else new.kind not in CAMPAIGNS)
        and _named(new) & before.keys() == _named(old) & after.keys()
        and all(after.get(recipe) == before[recipe] for recipe in before.keys() - free)
    )


def _named(case: Planned) -> set[int]:
    """The members that follow another recipe than the keeper, as their own copies then do."""
    return {member.recipe for member in case.members if member.original and not member.is_past}


def _refolded(planned: dict[int, Folded], kept: dict[int, Folded]) -> dict[int, Folded] | None:
    """The planned folds under the numbers that their `kept` recipes have. None if two merge."""
    numbers: dict[int, int] = {}
    for recipe in kept.keys() & planned.keys():
        group, number = planned[recipe].group, kept[recipe].group
        if numbers.setdefault(group, number) != number or group < number:
            return None
    return kept | {pk: f._replace(group=numbers.get(f.group, f.group)) for pk, f in planned.items()}


def _with_rest(part: Planned, case: Case, scope: Set[int], keeps_findings: bool) -> Planned:
    """Count in the members that were left out."""
    others = case.members.exclude(recipe__in=among(scope))
    tally = others.values(*TALLIED).annotate(best=Max("score"), count=Count("*"))
    rest = tuple(
        (
            Membership(-row, content_hash="", score=each["best"], **{n: each[n] for n in TALLIED}),
            each["count"],
        )
        for row, each in enumerate(tally)
    )
    part = replace(
        part,
        rest=rest,
        original_known=part.original_known and all(m.is_later or m.is_past for m, _ in rest),
    )
    if part.kind not in CAMPAIGNS:
        part = replace(part, kind=kind_of(Counter(part.members) + Counter(dict(rest))))
    if keeps_findings:
        kept = ("reason", "posted_at", "original_known")
        return replace(part, **{name: getattr(case, name) for name in kept})
    return _with_dates(part, others.filter(is_past=False))


def _with_dates(part: Planned, others: QuerySet[Member]) -> Planned:
    """The time of its newest recipe, and a campaign's count of posts, authors and days."""
    newest = others.aggregate(at=Max("recipe__content_at"))["at"]
    part = replace(part, posted_at=max(filter(None, [newest, part.posted_at]), default=None))
    if part.kind not in CAMPAIGNS:
        return part
    inside = among(m.recipe for m in part.members if m.kind == part.kind and not m.is_past)
    posts = Recipe.objects.filter(
        Q(pk__in=inside) | Q(pk__in=others.filter(kind=part.kind).values("recipe"))
    )
    count, dated, authors, first, last = posts.aggregate(
        count=Count("pk"),
        dated=Count("content_at"),
        authors=Count(
            Concat("source", Value("\n"), "author", output_field=TextField()), distinct=True
        ),
        first=Min("content_at"),
        last=Max("content_at"),
    ).values()
    seconds = (last - first).total_seconds() if first and dated == count else float("nan")
    return replace(part, reason=campaign_reason(count, authors, seconds))
