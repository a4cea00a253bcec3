"""The cases and folds that findings and decisions add up to."""

from collections import Counter
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol

from recipes_site.detection.cases import building as detected
from recipes_site.detection.findings import Relation
from recipes_site.moderation.choices import DUPLICATE_KINDS, SINGLE_KINDS, CaseKind, State
from recipes_site.moderation.planning.graph import Flags, LinkGraph, flags_without
from recipes_site.moderation.planning.grouping import follows, group_recipes
from recipes_site.moderation.planning.rulings import Facts, Rulings

_ONE_AUTHOR = (CaseKind.REPOST, CaseKind.SERIES, CaseKind.FARM)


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
    kind: str = ""  # none for a keeper that is not proposed
    relation: str = ""
    score: float | None = None
    clear_cut: bool = False
    proposed: bool = False
    is_later: bool = False  # whether it is known to follow its original, or the keeper
    referral: str = ""  # the kind of one that awaits an answer
    suspicion: int = 0
    original: int | None = None  # in a serial copier's case
    is_past: bool = False  # no finding holds it in the case any more


@dataclass(frozen=True, slots=True)
class Planned:
    keeper: int | None
    kind: str
    members: list[Membership]  # with the keeper, by recipe
    original_known: bool = False
    # Whether it is as the findings make it, with no decision having regrouped its recipes.
    is_steady: bool = False
    reason: str = ""
    # What the queue is filtered by.
    language: str = ""
    dish: str = ""
    posted_at: datetime | None = None
    # In a part of a large case, the members left out: each kind of them, and how many.
    rest: tuple[tuple[Membership, int], ...] = ()


class Folded(NamedTuple):
    """The fields of a Fold."""

    group: int
    apart: bool


class Plan(NamedTuple):
    cases: list[Planned]
    folds: dict[int, Folded]


def make_plan(graph: LinkGraph, flags: Flags, facts: Mapping[int, Facts], rulings: Rulings) -> Plan:
    """A recipe that `facts` lacks is deleted. `graph` is used up."""
    published = {recipe for recipe in facts if facts[recipe].is_published}
    graph.cut_out(graph.recipes() - published)
    flagged = {pk for flag in flags.values() for pk in (flag.row, flag.original) if pk}
    apart = rulings.unfolded | rulings.cleared
    folds = {pk: Folded(group[0], pk in apart) for group in graph.copy_groups() for pk in group}

    built, regrouped = group_recipes(
        graph, flags_without(flags, flagged - published), facts, rulings
    )
    planner = _Planner(facts, rulings)
    later = planner.later_members(built)
    cases = [planner.case(case, later, regrouped) for case in built]
    placed = {m.recipe for case in cases for m in case.members if m.state != State.KEEPER}
    return Plan([*cases, *planner.unplaced(placed)], folds)


def kind_of(tally: Mapping[Membership, int]) -> str:
    """Of a duplicate case: the commonest among the members that it proposes, or else among all."""
    present = [member for member in tally if member.kind and not member.is_past]
    kinds = Counter[str]()
    for member in [member for member in present if member.proposed] or present:
        kinds[member.kind] += tally[member]
    return detected.commonest_kind(kinds)


def is_newer_only_by_edit(member: Dated, keeper: Dated) -> bool:
    """Such a member may be an old post turned into a copy, or the original, rewritten."""
    written, posted = keeper.content_at, member.posted_at
    return member.content_at != posted and not (written and posted and written < posted)


class _Planner(NamedTuple):
    """Says where each recipe of a case stands. That follows from it and its keeper alone."""

    facts: Mapping[int, Facts]
    rulings: Rulings

    def later_members(self, cases: list[detected.Case]) -> set[tuple[int, int]]:
        """(original or keeper, member), where the times or a moderator say which came first."""
        pairs = [(m.original or case.keeper, m.row) for case in cases for m in case.members]
        proven = follows([a for a, _ in pairs], [b for _, b in pairs], self.facts).tolist()
        chosen = self.rulings.chosen
        return {
            pair for pair, known in zip(pairs, proven, strict=True) if known or pair[0] in chosen
        }

    def case(
        self, case: detected.Case, later: Set[tuple[int, int]], regrouped: Set[int]
    ) -> Planned:
        if case.kind in SINGLE_KINDS:
            return self._single(case.keeper, case.kind, case.reason)
        recipes = {case.keeper, *(member.row for member in case.members)}
        members = [self._keeper(case), *self._members(case, recipes, later)]
        return Planned(
            case.keeper,
            kind_of(Counter(members)) if case.kind in DUPLICATE_KINDS else case.kind,
            sorted(members),
            case.original_known or case.keeper in self.rulings.chosen,
            is_steady=regrouped.isdisjoint(recipes),
            reason=case.reason,
            posted_at=max(
                filter(None, (self.facts[pk].content_at for pk in recipes)), default=None
            ),
        )

    def unplaced(self, placed: Set[int]) -> Iterator[Planned]:
        """A case for each recipe that needs a look, and is a member of none."""
        for recipe in sorted({*self.rulings.referred, *self.rulings.verdicts} - placed):
            facts, edited = self.facts[recipe], self.rulings.edited_since_verdict(recipe, recipe)
            if kind := self.rulings.referred.get(recipe):
                # Sites unpublish what is hidden, and its author must still be heard.
                if facts.is_published or facts.hidden:
                    yield self._single(recipe, kind)
            elif edited and facts.hidden and facts.is_published:
                yield self._single(recipe, CaseKind.EDITED)

    def _single(self, recipe: int, kind: str, reason: str = "") -> Planned:
        cleared = (kind, recipe) in self.rulings.cleared_as
        member = self._place(
            recipe, recipe, kind, proposed=True, cleared=cleared, sure=bool(reason)
        )
        return Planned(
            recipe, kind, [member], reason=reason, posted_at=self.facts[recipe].content_at
        )

    def _keeper(self, case: detected.Case) -> Membership:
        keeper, facts = case.keeper, self.facts[case.keeper]
        if keeper in case.proposed:
            cleared, sure = keeper in self.rulings.cleared, case.kind in _ONE_AUTHOR
            return self._place(keeper, keeper, case.kind, proposed=True, cleared=cleared, sure=sure)
        if facts.hidden and case.kind != CaseKind.SERIAL:
            return self._place(keeper, keeper, "", proposed=False, cleared=False, sure=False)
        return Membership(keeper, State.KEEPER, facts.content_hash)

    def _members(
        self, case: detected.Case, recipes: Set[int], later: Set[tuple[int, int]]
    ) -> Iterator[Membership]:
        facts, rulings, keeper = self.facts, self.rulings, case.keeper
        are_duplicates, proposed = case.kind in DUPLICATE_KINDS, set(case.proposed)
        cleared = rulings.dismissed_with(keeper, recipes) if are_duplicates else rulings.cleared
        spam = rulings.verdicts.get(keeper) if are_duplicates and facts[keeper].hidden else None
        for member in case.members:
            recipe, original = member.row, member.original or keeper
            is_copy, is_later = member.relation == Relation.COPY, (original, recipe) in later
            sure = member.kind in _ONE_AUTHOR or (
                is_copy
                and is_later
                and (
                    keeper in rulings.chosen
                    or not is_newer_only_by_edit(facts[recipe], facts[original])
                )
            )
            yield self._place(
                recipe,
                keeper if are_duplicates else recipe,
                member.kind,
                proposed=recipe in proposed or bool(spam and is_copy and recipe > spam.last_recipe),
                cleared=recipe in cleared,
                sure=sure and recipe in proposed,
            )._replace(
                relation=member.relation,
                score=member.score,
                is_later=is_later,
                suspicion=int(member.suspicion),
                original=member.original,
            )

    def _place(
        self, recipe: int, against: int, kind: str, *, proposed: bool, cleared: bool, sure: bool
    ) -> Membership:
        facts, referral = self.facts[recipe], self.rulings.referred.get(recipe, "")
        if referral:
            state = State.PENDING
        elif facts.hidden:
            edited = self.rulings.edited_since_verdict(recipe, against)
            state = State.PENDING if edited else State.HIDDEN
        elif cleared:
            state = State.CLEARED
        elif proposed:
            state = State.EXEMPT if self.rulings.is_exempt(recipe) else State.PENDING
        else:
            state = State.LOOKALIKE
        return Membership(
            recipe,
            state,
            facts.content_hash,
            kind,
            clear_cut=sure and not (referral and (cleared or self.rulings.is_exempt(recipe))),
            proposed=proposed or state == State.PENDING,
            referral=referral,
        )
