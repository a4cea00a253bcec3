"""The cases and folds that findings and decisions add up to."""

from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np

from recipes_site.detection import cases as detected
from recipes_site.detection.links import LINK, Relation
from recipes_site.detection.posts import posts_of
from recipes_site.moderation.choices import CaseKind, State
from recipes_site.moderation.planning.graph import LinkGraph
from recipes_site.moderation.planning.precedents import Facts, Precedents

# The reason for each (recipe, kind) of a case about one recipe.
Flags = Mapping[tuple[int, str], str]

_BEFORE_ANY_DATE = -1e13
_ONE_AUTHOR = (detected.Kind.REPOST, detected.Kind.SERIES)


class Seat(NamedTuple):
    """A recipe in a case. The fields are a Member's."""

    recipe: int
    state: str
    content_hash: str
    kind: str = ""
    relation: str = ""
    score: float | None = None
    clear_cut: bool = False


@dataclass(frozen=True, slots=True)
class Planned:
    keeper: int | None
    kind: str
    seats: list[Seat]
    priority: float = 0.0
    original_known: bool = False
    reason: str = ""
    # What the queue is filtered by.
    language: str = ""
    dish: str = ""
    posted_at: datetime | None = None


class Plan(NamedTuple):
    cases: list[Planned]
    folds: dict[int, int]


def make_plan(
    graph: LinkGraph, flags: Flags, facts: Mapping[int, Facts], precedents: Precedents
) -> Plan:
    """A recipe that `facts` lacks is deleted or unpublished. `graph` is used up."""
    graph.cut_out(graph.recipes() - facts.keys())
    for cleared, named in precedents.dismissals():
        graph.cut_out(cleared, among=named)
    cases = [_duplicates(case, facts, precedents) for case in _build(graph, facts, precedents)]
    cases += _singles(flags, cases, facts, precedents)

    folds: dict[int, int] = {}
    for copies in graph.copy_groups():
        folded = [recipe for recipe in copies if recipe not in precedents.unfolded]
        if len(folded := precedents.without_dismissed_pairs(folded)) > 1:
            folds |= dict.fromkeys(folded, folded[0])
    return Plan(cases, folds)


def _build(
    graph: LinkGraph, facts: Mapping[int, Facts], precedents: Precedents
) -> list[detected.Case]:
    """Cases in which no keeper is hidden, and no member was dismissed against its keeper.

    A hidden recipe loses its age only when it would be a keeper, so hiding reshapes no case.
    """
    demoted: set[int] = set()
    while True:
        cases, settled = _cases_by_age(graph, facts, precedents.chosen, demoted), True
        for case in cases:
            recipes = {case.keeper, *(member.row for member in case.members)}
            if facts[case.keeper].hidden and case.keeper not in demoted:
                demoted |= {recipe for recipe in recipes if facts[recipe].hidden}
                settled = False
            # A third recipe has joined a dismissed pair again.
            elif apart := precedents.dismissed_with(case.keeper, recipes - {case.keeper}):
                graph.cut_out(apart, among=recipes - apart)
                settled = False
        if settled:
            return [case for case in cases if not facts[case.keeper].hidden]


def _cases_by_age(
    graph: LinkGraph, facts: Mapping[int, Facts], chosen: Mapping[int, int], demoted: Set[int]
) -> list[detected.Case]:
    """`build_cases` in primary keys, with chosen keepers the oldest and `demoted` the newest."""
    pks = sorted(graph.recipes(), key=lambda pk: (pk in demoted, -chosen.get(pk, 0), pk))
    rows = {pk: row for row, pk in enumerate(pks)}
    posts = posts_of(facts[pk][:3] for pk in pks)
    for pk in chosen.keys() & rows:
        posts.times[rows[pk]] = _BEFORE_ANY_DATE - chosen[pk]
    posts.times[[rows[pk] for pk in demoted if pk in rows]] = np.inf
    links = np.array([(rows[a], rows[b], score, copy) for a, b, score, copy in graph], LINK)
    return [
        detected.Case(
            pks[case.keeper],
            case.kind,
            tuple(detected.Member(pks[m.row], m.score, m.relation, m.kind) for m in case.members),
            case.original_known,
        )
        for case in detected.build_cases(links, posts)
    ]


def _duplicates(case: detected.Case, facts: Mapping[int, Facts], precedents: Precedents) -> Planned:
    seats, pending = [Seat(case.keeper, State.KEEPER, facts[case.keeper].content_hash)], []
    known = case.original_known and (
        case.keeper in precedents.chosen or not _edit_may_hide_original(case, facts)
    )
    for member in case.members:
        recipe, relation = member.row, member.relation
        state = _state(recipe, case.keeper, facts, precedents)
        clear_cut = member.kind in _ONE_AUTHOR or (relation == Relation.COPY and known)
        content = facts[recipe].content_hash
        seats.append(Seat(recipe, state, content, member.kind, relation, member.score, clear_cut))
        if state == State.PENDING:
            pending.append(member)
    priority = detected.Case(case.keeper, case.kind, tuple(pending) or case.members).priority
    return Planned(case.keeper, case.kind, seats, round(priority, 2), known)


def _edit_may_hide_original(case: detected.Case, facts: Mapping[int, Facts]) -> bool:
    """Whether a member is the newer only by an edit.

    It may be an old post turned into a copy, or the original with a typo mended.
    """
    written = facts[case.keeper].content_at
    members = (facts[member.row] for member in case.members)
    return any(
        not (written and each.posted_at and written < each.posted_at)
        for each in members
        if each.content_at != each.posted_at
    )


def _singles(
    flags: Flags, duplicates: Iterable[Planned], facts: Mapping[int, Facts], precedents: Precedents
) -> Iterator[Planned]:
    def single(recipe: int, kind: str, reason: str = "") -> Planned:
        cleared = (kind, recipe) in precedents.cleared_as and not facts[recipe].hidden
        state = State.CLEARED if cleared else _state(recipe, recipe, facts, precedents)
        seat = Seat(recipe, state, facts[recipe].content_hash, kind, clear_cut=bool(reason))
        return Planned(recipe, kind, [seat], priority=1.0, reason=reason)

    seated = {seat.recipe for case in duplicates for seat in case.seats}
    for (recipe, kind), reason in sorted(flags.items()):
        if recipe in facts:
            seated.add(recipe)
            yield single(recipe, kind, reason)

    # Otherwise a hidden post that its author has rewritten would never be looked at again.
    for recipe, said in precedents.verdicts.items():
        edited = precedents.edited_since_verdict(recipe, recipe) or said.kind == CaseKind.EDITED
        if edited and facts[recipe].hidden and recipe not in seated:
            yield single(recipe, CaseKind.EDITED)


def _state(recipe: int, keeper: int, facts: Mapping[int, Facts], precedents: Precedents) -> State:
    if facts[recipe].hidden:
        return State.PENDING if precedents.edited_since_verdict(recipe, keeper) else State.HIDDEN
    return State.EXEMPT if precedents.is_exempt(recipe) else State.PENDING
