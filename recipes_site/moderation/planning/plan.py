"""The cases and folds that findings and decisions add up to."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol

import numpy as np

from recipes_site.detection.cases import building as detected
from recipes_site.detection.findings import LINK, Relation
from recipes_site.detection.posts import posts_of
from recipes_site.moderation.choices import CaseKind, State
from recipes_site.moderation.planning.graph import LinkGraph
from recipes_site.moderation.planning.rulings import Facts, Rulings

# The reason for member (recipe, kind) of a case about one recipe.
Flags = Mapping[tuple[int, str], str]

_BEFORE_ANY_DATE = -1e13
_ONE_AUTHOR = (detected.Kind.REPOST, detected.Kind.SERIES)


class Dated(Protocol):
    @property
    def posted_at(self) -> datetime | None: ...
    @property
    def content_at(self) -> datetime | None: ...


class Membership(NamedTuple):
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
    members: list[Membership]  # in the order of `keeper_first`
    priority: float = 0.0
    original_known: bool = False
    # Whether its family was planned in one pass, with no hidden keeper or dismissed pair to undo.
    is_steady: bool = False
    reason: str = ""
    # What the queue is filtered by.
    language: str = ""
    dish: str = ""
    posted_at: datetime | None = None


class Plan(NamedTuple):
    cases: list[Planned]
    folds: dict[int, int]


def make_plan(graph: LinkGraph, flags: Flags, facts: Mapping[int, Facts], rulings: Rulings) -> Plan:
    """A recipe that `facts` lacks is deleted or unpublished. `graph` is used up."""
    graph.cut_out(graph.recipes() - facts.keys())
    for cleared, named in rulings.dismissals():
        graph.cut_out(cleared, among=named)
    built, unsteady = _build(graph, facts, rulings)
    cases = [_duplicates(case, facts, rulings, case.keeper not in unsteady) for case in built]
    cases += _singles(flags, cases, facts, rulings)

    folds: dict[int, int] = {}
    for copies in graph.groups(copies_only=True):
        folded = [recipe for recipe in copies if recipe not in rulings.unfolded]
        if len(folded := rulings.without_dismissed_pairs(folded)) > 1:
            folds |= dict.fromkeys(folded, folded[0])
    return Plan(cases, folds)


def keeper_first(member: Membership) -> tuple[bool, int]:
    return member.state != State.KEEPER, member.recipe


def priority_of(accused: Collection[Membership]) -> float:
    """By the members that await a decision, if any do."""
    pending = [member for member in accused if member.state == State.PENDING]
    members = pending or accused
    return round(
        max(detected.member_priority(s.score or 0, s.relation, s.kind) for s in members), 2
    )


def _build(
    graph: LinkGraph, facts: Mapping[int, Facts], rulings: Rulings
) -> tuple[list[detected.Case], set[int]]:
    """Cases in which no keeper is hidden, and no member was dismissed against its keeper.

    A hidden recipe loses its age only when it would be a keeper, so hiding reshapes no case.
    Also returns the recipes of the families that took more than one pass.
    """
    families = list(graph.groups(copies_only=False))
    demoted, redone = set[int](), set[int]()
    while True:
        cases, stable = _cases_by_age(graph, facts, rulings.chosen, demoted), True
        for case in cases:
            recipes = {case.keeper, *(member.row for member in case.members)}
            if facts[case.keeper].hidden and case.keeper not in demoted:
                demoted |= {recipe for recipe in recipes if facts[recipe].hidden}
            # A third recipe has joined a dismissed pair again.
            elif apart := rulings.dismissed_with(case.keeper, recipes - {case.keeper}):
                graph.cut_out(apart, among=recipes - apart)
            else:
                continue
            stable = False
            redone.add(case.keeper)
        if stable:
            unsteady = {pk for each in families if not redone.isdisjoint(each) for pk in each}
            return [case for case in cases if not facts[case.keeper].hidden], unsteady


def _cases_by_age(
    graph: LinkGraph, facts: Mapping[int, Facts], chosen: Mapping[int, int], demoted: Set[int]
) -> list[detected.Case]:
    """`build_cases` in primary keys, with chosen keepers the oldest and `demoted` the newest."""
    pks = sorted(graph.recipes(), key=lambda pk: (pk in demoted, -chosen.get(pk, 0), pk))
    rows = {pk: row for row, pk in enumerate(pks)}
    posts = posts_of(facts[pk][:5] for pk in pks)
    for pk in chosen.keys() & rows:
        posts.times[rows[pk]] = _BEFORE_ANY_DATE - chosen[pk]
    posts.times[[rows[pk] for pk in demoted if pk in rows]] = np.inf
    links = np.array([(rows[a], rows[b], score, copy, 1) for a, b, score, copy in graph], LINK)
    return [
        detected.Case(
            pks[case.keeper],
            case.kind,
            tuple(detected.Member(pks[m.row], m.score, m.relation, m.kind) for m in case.members),
            case.original_known,
        )
        for case in detected.build_cases(links, posts)
    ]


def _duplicates(
    case: detected.Case, facts: Mapping[int, Facts], rulings: Rulings, is_steady: bool
) -> Planned:
    keeper, known, members = facts[case.keeper], case.original_known, []
    for member in case.members:
        recipe, relation = member.row, member.relation
        state = _state(recipe, case.keeper, facts, rulings)
        is_later = known and (
            case.keeper in rulings.chosen or not is_newer_only_by_edit(facts[recipe], keeper)
        )
        clear_cut = member.kind in _ONE_AUTHOR or (relation == Relation.COPY and is_later)
        content = facts[recipe].content_hash
        members.append(
            Membership(recipe, state, content, member.kind, relation, member.score, clear_cut)
        )
    priority = priority_of(members)
    members = [Membership(case.keeper, State.KEEPER, keeper.content_hash), *sorted(members)]
    newest = max(
        filter(None, (facts[member.recipe].content_at for member in members)), default=None
    )
    return Planned(case.keeper, case.kind, members, priority, known, is_steady, posted_at=newest)


def is_newer_only_by_edit(member: Dated, keeper: Dated) -> bool:
    """Such a member may be an old post turned into a copy, or the original with a typo mended."""
    written, posted = keeper.content_at, member.posted_at
    return member.content_at != posted and not (written and posted and written < posted)


def _singles(
    flags: Flags, duplicates: Iterable[Planned], facts: Mapping[int, Facts], rulings: Rulings
) -> Iterator[Planned]:
    def single(recipe: int, kind: str, reason: str = "") -> Planned:
        cleared = (kind, recipe) in rulings.cleared_as and not facts[recipe].hidden
        state = State.CLEARED if cleared else _state(recipe, recipe, facts, rulings)
        member = Membership(recipe, state, facts[recipe].content_hash, kind, clear_cut=bool(reason))
        return Planned(
            recipe, kind, [member], 1.0, reason=reason, posted_at=facts[recipe].content_at
        )

    placed = {member.recipe for case in duplicates for member in case.members}
    for (recipe, kind), reason in sorted(flags.items()):
        if recipe in facts:
            placed.add(recipe)
            yield single(recipe, kind, reason)

    # Otherwise a hidden post that its author has rewritten would never be looked at again.
    for recipe, ruling in rulings.verdicts.items():
        edited = rulings.edited_since_verdict(recipe, recipe) or ruling.kind == CaseKind.EDITED
        if edited and facts[recipe].hidden and recipe not in placed:
            yield single(recipe, CaseKind.EDITED)


def _state(recipe: int, keeper: int, facts: Mapping[int, Facts], rulings: Rulings) -> State:
    if facts[recipe].hidden:
        return State.PENDING if rulings.edited_since_verdict(recipe, keeper) else State.HIDDEN
    return State.EXEMPT if rulings.is_exempt(recipe) else State.PENDING
