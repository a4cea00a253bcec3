"""Three common changes to one case, made without planning its whole family again.

Each writes what `cases_update` would, or else writes nothing and returns False. They keep a flood
of reposts from holding the recipes lock for seconds at every post and every decision.
"""

from collections.abc import Sequence, Set

from django.db.models import Count, Max, Q

from recipes_site.detection.findings import Relation
from recipes_site.moderation.cases.loading import Replan, replan
from recipes_site.moderation.cases.updating import folds_write, members_write, stamp_advance
from recipes_site.moderation.choices import ACCUSED, CaseStatus, Cause, Role, State
from recipes_site.moderation.lookups import among, known_among
from recipes_site.moderation.models import Case, Change, Decision, Flag, Fold, Member, Pair
from recipes_site.moderation.planning.graph import Link, LinkGraph
from recipes_site.moderation.planning.plan import Membership, Planned, priority_of
from recipes_site.moderation.planning.updates import reopening, totals_of


def shortcut_hide(*, case: Case, decision: Decision) -> bool:
    """Hiding reshapes no steady case, but its recipes may be in cases of other kinds."""
    hidden = decision.rulings.filter(role=Role.HIDDEN).values("recipe")
    members = Member.objects.filter(recipe__in=hidden)
    if not case.is_steady or members.exclude(case=case).exclude(state=State.LEFT).exists():
        return False
    members.filter(case=case).update(state=State.HIDDEN)
    _revise(case, Cause.DECISION, decision)
    return True


def shortcut_dismiss(*, case: Case, decision: Decision) -> bool:
    """With every member cleared, nothing is left of a case that has no tie to another."""
    if case.is_single or not decision.recipes == case.pending == case.size or _has_ties(case):
        return False
    case.members.filter(state=State.PENDING).update(state=State.CLEARED)
    if Fold.objects.filter(recipe__in=case.members.values("recipe")).delete()[0]:
        stamp_advance()
    _revise(case, Cause.DECISION, decision)
    return True


def shortcut_join(links: Sequence[Link]) -> bool:
    """New links within one steady case, and to copies of its keeper that were in no case."""
    recipes = {recipe for link in links for recipe in link[:2]}
    members = list(Member.objects.filter(recipe__in=among(recipes)).select_related("case"))
    if len({member.case_id for member in members}) != 1:
        return False
    case, newcomers = members[0].case, recipes - {member.recipe_id for member in members}
    tweaks = {member.recipe_id for member in members if member.relation == Relation.TWEAK}
    fold = Fold.objects.filter(recipe=case.keeper_id).first()
    if (
        not (fold and case.is_steady and case.status in (CaseStatus.OPEN, CaseStatus.CONFIRMED))
        or any(member.state not in (State.KEEPER, *ACCUSED) for member in members)
        or any(link.first in tweaks and link.second in tweaks for link in links)
        # Import order decides the fold's number, and age where a date is missing.
        or any(recipe < fold.recipe_id for recipe in newcomers)
        or known_among(newcomers)
    ):
        return False

    replanned = _plan_in_part(links, members, fold.recipe_id)
    old, planned = replanned.stored[case.pk], replanned.plan.cases
    if len(planned) != 1 or not _only_adds_copies(old, planned[0], newcomers):
        return False
    members_write({case.pk: (old.members, planned[0].members)})
    folds_write(dict.fromkeys(newcomers, fold.group), newcomers)
    case.posted_at = max(filter(None, [case.posted_at, planned[0].posted_at]), default=None)
    _revise(case, Cause.JOINED if newcomers else None)
    return True


def _plan_in_part(links: Sequence[Link], members: Sequence[Member], keeper: int) -> Replan:
    """Plan only the ends of the new links. A link to the keeper stands for their old ones."""
    standing_in = (
        Link(keeper, member.recipe_id, member.score or 0, member.relation == Relation.COPY)
        for member in members
        if member.recipe_id != keeper
    )
    graph = LinkGraph(sorted([*links, *standing_in], key=lambda link: (link.is_copy, link.score)))
    return replan(graph, {}, graph.recipes() | {keeper})


def _only_adds_copies(old: Planned, new: Planned, newcomers: Set[int]) -> bool:
    """Whether the members that were left out of both would be planned as they are."""
    joined = [each for each in new.members if each.recipe in newcomers]
    old_tweaks, new_tweaks = (
        [each for each in case.members if each.relation == Relation.TWEAK] for case in (old, new)
    )
    return (
        (new.keeper, new.original_known, new.is_steady) == (old.keeper, old.original_known, True)
        and len(new.members) == len(old.members) + len(newcomers)
        and new_tweaks == old_tweaks
        and all(each.kind == old.kind for each in joined)
    )


def _has_ties(case: Case) -> bool:
    recipes = case.members.values("recipe")
    first, second = Q(first__in=recipes), Q(second__in=recipes)
    # An XOR of the two could use no index.
    outward = [Pair.objects.filter(a).exclude(b) for a, b in ((first, second), (second, first))]
    flags = Flag.objects.filter(recipe__in=recipes).values("pk")
    return flags.union(*(pairs.values("pk") for pairs in outward)).exists()


def _revise(case: Case, cause: Cause | None, decision: Decision | None = None) -> None:
    """Bring the case's own row into line with its members."""
    alike = case.members.values("state", "relation", "kind")
    tally = {
        Membership(0, each["state"], "", each["kind"], each["relation"], each["best"]): each[
            "count"
        ]
        for each in alike.annotate(best=Max("score"), count=Count("*"))
    }
    totals = totals_of(tally)
    case.reopened = reopening(case.reopened, case.status, totals.status, cause)
    case.status, case.score, case.size, case.pending, case.tweaks = totals
    if accused := [each for each in tally if each.state in ACCUSED]:
        case.priority = priority_of(accused)
    if cause:
        case.version += 1
        Change.objects.create(case=case, version=case.version, cause=cause, decision=decision)
    case.save()
