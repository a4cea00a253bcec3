"""Three common changes to one case, made without planning its whole family again.

Each writes what `cases_settle` would, or else writes nothing and returns False. They keep a flood
of reposts from holding the recipes lock for seconds at every post and every decision.
"""

from collections.abc import Sequence

from django.db.models import Count, Max, Q

from recipes_site.detection.links import Relation
from recipes_site.moderation.choices import ACCUSED, CaseStatus, Cause, Role, State
from recipes_site.moderation.lookups import among, known_among
from recipes_site.moderation.models import Case, Change, Decision, Flag, Fold, Member, Pair
from recipes_site.moderation.planning.graph import Link, LinkGraph
from recipes_site.moderation.planning.plan import Seat, priority_of
from recipes_site.moderation.planning.succession import reopening, totals_of
from recipes_site.moderation.settling import folds_write, seats_write, stamp_advance
from recipes_site.moderation.standing import load_standing


def shortcut_hide(*, case: Case, decision: Decision) -> bool:
    """Hiding reshapes no steady case, but its recipes may be in cases of other kinds."""
    hidden = decision.rulings.filter(role=Role.HIDDEN).values("recipe")
    seats = Member.objects.filter(recipe__in=hidden)
    if not case.is_steady or seats.exclude(case=case).exclude(state=State.LEFT).exists():
        return False
    seats.filter(case=case).update(state=State.HIDDEN)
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
    """New links among the copies of one steady case, and newer recipes that were in none.

    Only the keeper and the ends of the links are planned, each member standing in for its links.
    """
    recipes = {recipe for link in links for recipe in link[:2]}
    seats = list(Member.objects.filter(recipe__in=among(recipes)).select_related("case"))
    if len({seat.case_id for seat in seats}) != 1:
        return False
    case, newcomers = seats[0].case, recipes - {seat.recipe_id for seat in seats}
    copies = [seat for seat in seats if seat.state != State.KEEPER]
    fold = Fold.objects.filter(recipe=case.keeper_id).first()
    if (
        not (fold and case.is_steady and case.status in (CaseStatus.OPEN, CaseStatus.CONFIRMED))
        or any(seat.relation != Relation.COPY or seat.state not in ACCUSED for seat in copies)
        or any(recipe < fold.pk for recipe in newcomers)
        or known_among(newcomers)
    ):
        return False

    standing_in = [Link(fold.pk, seat.recipe_id, seat.score or 0, True) for seat in copies]
    graph = LinkGraph(sorted([*links, *standing_in], key=lambda link: (link.is_copy, link.score)))
    standing = load_standing(graph, {}, recipes | {fold.pk})
    if [
        (each.keeper, each.original_known, len(each.seats), each.is_steady)
        for each in standing.plan.cases
    ] != [(fold.pk, case.original_known, len(recipes | {fold.pk}), True)]:
        return False
    [planned] = standing.plan.cases
    if any(
        seat.relation != Relation.COPY or (seat.recipe in newcomers and seat.kind != case.kind)
        for seat in planned.seats[1:]
    ):
        return False

    seats_write({case.pk: (standing.stored[case.pk].seats, planned.seats)})
    folds_write(dict.fromkeys(newcomers, fold.group), newcomers)
    case.posted_at = max(filter(None, [case.posted_at, planned.posted_at]), default=None)
    _revise(case, Cause.JOINED if newcomers else None)
    return True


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
        Seat(0, each["state"], "", each["kind"], each["relation"], each["best"]): each["count"]
        for each in alike.annotate(best=Max("score"), count=Count("*"))
    }
    totals = totals_of(tally)
    case.reopened = reopening(case.reopened, case.status, totals.status, cause)
    case.status, case.score, case.size, case.pending, case.tweaks = totals
    if accused := [seat for seat in tally if seat.state in ACCUSED]:
        case.priority = priority_of(accused)
    if cause:
        case.version += 1
        Change.objects.create(case=case, version=case.version, cause=cause, decision=decision)
    case.save()
