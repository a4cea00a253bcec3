"""Which stored case each planned one continues, and what has changed between them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from recipes_site.detection.findings import Relation
from recipes_site.moderation.choices import SINGLE_KINDS, CaseStatus, Cause, State
from recipes_site.moderation.planning.plan import Membership, Planned, keeper_first
from recipes_site.moderation.planning.rulings import Rulings

_PAST = frozenset([State.CLEARED, State.LEFT])
_STATUS_BY_STATE = {
    State.PENDING: CaseStatus.OPEN,
    State.HIDDEN: CaseStatus.CONFIRMED,
    State.CLEARED: CaseStatus.DISMISSED,
    State.EXEMPT: CaseStatus.EXEMPT,
}


@dataclass(frozen=True)
class CaseUpdate:
    """`pk` and `old` are None for a new case."""

    pk: int | None
    old: Planned | None
    new: Planned

    @property
    def old_members(self) -> list[Membership]:
        return self.old.members if self.old else []

    @cached_property
    def status(self) -> CaseStatus:
        return status_of(self.new.members)

    @cached_property
    def cause(self) -> Cause | None:
        """Why a decision made on the old case might not suit the new one. Scores do not count."""
        if self.old is None or self.old == self.new:
            return None
        old, new = (
            {member.recipe: member for member in case.members} for case in (self.old, self.new)
        )
        present = {recipe for recipe, member in new.items() if member.state not in _PAST}
        if any(new[pk].content_hash != old[pk].content_hash for pk in old.keys() & new.keys()):
            return Cause.EDITED
        if present - old.keys():
            return Cause.JOINED
        if self.old.keeper != self.new.keeper:
            return Cause.KEEPER
        if any(member.state not in _PAST and pk not in present for pk, member in old.items()):
            return Cause.LEFT
        return None if _gist(self.old) == _gist(self.new) else Cause.REVISED


class Totals(NamedTuple):
    """The fields of a Case that follow from its members."""

    status: CaseStatus
    score: float | None
    size: int
    pending: int
    tweaks: int


def totals_of(tally: Mapping[Membership, int]) -> Totals:
    """`tally` says how many members each membership stands for."""
    members = [member for member in tally if member.state != State.KEEPER]
    pending = [member for member in members if member.state == State.PENDING]
    return Totals(
        status_of(members),
        max(filter(None, (member.score for member in pending or members)), default=None),
        sum(tally[member] for member in members),
        sum(tally[member] for member in pending),
        sum(tally[member] for member in pending or members if member.relation == Relation.TWEAK),
    )


def status_of(members: Iterable[Membership]) -> CaseStatus:
    states = {member.state for member in members}
    found = (status for state, status in _STATUS_BY_STATE.items() if state in states)
    return next(found, CaseStatus.GONE)


def reopening(earlier: str, before: str, after: str, cause: Cause | None) -> str:
    """Why a case is open again once its status has gone from `before` to `after`, if it is."""
    if after != CaseStatus.OPEN:
        return ""
    return earlier if before == CaseStatus.OPEN or cause == Cause.DECISION else cause or ""


def find_updates(
    stored: Mapping[int, Planned],
    planned: Sequence[Planned],
    rulings: Rulings,
    deleted: Set[int],
) -> Iterator[CaseUpdate]:
    """One for every planned case, and for every stored case that none continues."""
    pks = _match(stored, planned, rulings)
    for number, case in enumerate(planned):
        pk = pks.get(number)
        old = stored[pk] if pk else None
        placed = {member.recipe for member in case.members}
        cleared = [
            member._replace(state=State.CLEARED)
            for member in (old.members if old else ())
            if member.recipe not in placed and (pk, member.recipe) in rulings.cleared_in
        ]
        yield CaseUpdate(pk, old, _with_members(case, case.members + cleared))

    for pk in sorted(stored.keys() - pks.values()):
        old = stored[pk]
        members = [
            _past(pk, member, rulings) for member in old.members if member.recipe not in deleted
        ]
        keeper = None if old.keeper in deleted else old.keeper
        yield CaseUpdate(pk, old, _with_members(replace(old, keeper=keeper), members))


def _match(
    stored: Mapping[int, Planned], planned: Sequence[Planned], rulings: Rulings
) -> dict[int, int]:
    """The stored case for each planned one, by most recipes in common, present ones above past.

    Members that were marked as not spam may go on to other cases, but do not take this one along.
    """

    def topic(case: Planned) -> str:
        return case.kind if case.kind in SINGLE_KINDS else ""

    homes = defaultdict(list)
    for pk, case in stored.items():
        over = all(member.state in _PAST or member.state == State.KEEPER for member in case.members)
        about = topic(case)
        for member in case.members:
            if member.recipe == case.keeper or (pk, member.recipe) not in rulings.cleared_in:
                homes[about, member.recipe].append((pk, 1 if over or member.state in _PAST else 3))
    overlaps = Counter[tuple[int, int]]()
    for number, case in enumerate(planned):
        about = topic(case)
        for member in case.members:
            for pk, weight in homes.get((about, member.recipe), ()):
                overlaps[pk, number] += weight

    pks: dict[int, int] = {}
    taken: set[int] = set()
    for pk, number in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair)):
        if number not in pks and pk not in taken:
            pks[number] = pk
            taken.add(pk)
    return pks


def _past(case: int, member: Membership, rulings: Rulings) -> Membership:
    if member.state == State.KEEPER:
        return member
    cleared = (case, member.recipe) in rulings.cleared_in
    return member._replace(state=State.CLEARED if cleared else State.LEFT)


def _with_members(case: Planned, members: list[Membership]) -> Planned:
    return replace(case, members=sorted(members, key=keeper_first))


def _gist(case: Planned) -> object:
    members = {
        (s.recipe, s.state, s.kind, s.relation) for s in case.members if s.state not in _PAST
    }
    return members, case.original_known, case.reason, status_of(case.members)
