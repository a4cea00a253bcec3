"""Which stored case each planned one continues, and what has changed between them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from recipes_site.detection.findings import Relation
from recipes_site.moderation.choices import SINGLE_KINDS, CaseStatus, Cause, State
from recipes_site.moderation.planning.plan import Planned, Seat, seating
from recipes_site.moderation.planning.rulings import Precedents

_PAST = frozenset([State.CLEARED, State.LEFT])
_STATUS_BY_STATE = {
    State.PENDING: CaseStatus.OPEN,
    State.HIDDEN: CaseStatus.CONFIRMED,
    State.CLEARED: CaseStatus.DISMISSED,
    State.EXEMPT: CaseStatus.EXEMPT,
}


@dataclass(frozen=True)
class Succession:
    """`pk` and `old` are None for a new case."""

    pk: int | None
    old: Planned | None
    new: Planned

    @property
    def old_seats(self) -> list[Seat]:
        return self.old.seats if self.old else []

    @cached_property
    def status(self) -> CaseStatus:
        return status_of(self.new.seats)

    @cached_property
    def cause(self) -> Cause | None:
        """Why a decision made on the old case might not suit the new one. Scores do not count."""
        if self.old is None or self.old == self.new:
            return None
        old, new = ({seat.recipe: seat for seat in case.seats} for case in (self.old, self.new))
        present = {recipe for recipe, seat in new.items() if seat.state not in _PAST}
        if any(new[pk].content_hash != old[pk].content_hash for pk in old.keys() & new.keys()):
            return Cause.EDITED
        if present - old.keys():
            return Cause.JOINED
        if self.old.keeper != self.new.keeper:
            return Cause.KEEPER
        if any(seat.state not in _PAST and pk not in present for pk, seat in old.items()):
            return Cause.LEFT
        return None if _gist(self.old) == _gist(self.new) else Cause.REVISED


class Totals(NamedTuple):
    """The fields of a Case that follow from its members."""

    status: CaseStatus
    score: float | None
    size: int
    pending: int
    tweaks: int


def totals_of(tally: Mapping[Seat, int]) -> Totals:
    """`tally` says how many members each seat stands for."""
    members = [seat for seat in tally if seat.state != State.KEEPER]
    pending = [seat for seat in members if seat.state == State.PENDING]
    return Totals(
        status_of(members),
        max(filter(None, (seat.score for seat in pending or members)), default=None),
        sum(tally[seat] for seat in members),
        sum(tally[seat] for seat in pending),
        sum(tally[seat] for seat in pending or members if seat.relation == Relation.TWEAK),
    )


def status_of(seats: Iterable[Seat]) -> CaseStatus:
    states = {seat.state for seat in seats}
    found = (status for state, status in _STATUS_BY_STATE.items() if state in states)
    return next(found, CaseStatus.GONE)


def reopening(earlier: str, before: str, after: str, cause: Cause | None) -> str:
    """Why a case is open again once its status has gone from `before` to `after`, if it is."""
    if after != CaseStatus.OPEN:
        return ""
    return earlier if before == CaseStatus.OPEN or cause == Cause.DECISION else cause or ""


def find_successions(
    stored: Mapping[int, Planned],
    planned: Sequence[Planned],
    precedents: Precedents,
    deleted: Set[int],
) -> Iterator[Succession]:
    """One for every planned case, and for every stored case that none continues."""
    pks = _match(stored, planned, precedents)
    for number, case in enumerate(planned):
        pk = pks.get(number)
        old = stored[pk] if pk else None
        seated = {seat.recipe for seat in case.seats}
        cleared = [
            seat._replace(state=State.CLEARED)
            for seat in (old.seats if old else ())
            if seat.recipe not in seated and (pk, seat.recipe) in precedents.cleared_in
        ]
        yield Succession(pk, old, _seated(case, case.seats + cleared))

    for pk in sorted(stored.keys() - pks.values()):
        old = stored[pk]
        seats = [_past(pk, seat, precedents) for seat in old.seats if seat.recipe not in deleted]
        keeper = None if old.keeper in deleted else old.keeper
        yield Succession(pk, old, _seated(replace(old, keeper=keeper), seats))


def _match(
    stored: Mapping[int, Planned], planned: Sequence[Planned], precedents: Precedents
) -> dict[int, int]:
    """The stored case for each planned one, by most recipes in common, present ones above past.

    Members that were marked as not spam may go on to other cases, but do not take this one along.
    """

    def topic(case: Planned) -> str:
        return case.kind if case.kind in SINGLE_KINDS else ""

    homes = defaultdict(list)
    for pk, case in stored.items():
        over = all(seat.state in _PAST or seat.state == State.KEEPER for seat in case.seats)
        about = topic(case)
        for seat in case.seats:
            if seat.recipe == case.keeper or (pk, seat.recipe) not in precedents.cleared_in:
                homes[about, seat.recipe].append((pk, 1 if over or seat.state in _PAST else 3))
    overlaps = Counter[tuple[int, int]]()
    for number, case in enumerate(planned):
        about = topic(case)
        for seat in case.seats:
            for pk, weight in homes.get((about, seat.recipe), ()):
                overlaps[pk, number] += weight

    pks: dict[int, int] = {}
    taken: set[int] = set()
    for pk, number in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair)):
        if number not in pks and pk not in taken:
            pks[number] = pk
            taken.add(pk)
    return pks


def _past(case: int, seat: Seat, precedents: Precedents) -> Seat:
    if seat.state == State.KEEPER:
        return seat
    cleared = (case, seat.recipe) in precedents.cleared_in
    return seat._replace(state=State.CLEARED if cleared else State.LEFT)


def _seated(case: Planned, seats: list[Seat]) -> Planned:
    return replace(case, seats=sorted(seats, key=seating))


def _gist(case: Planned) -> object:
    seats = {(s.recipe, s.state, s.kind, s.relation) for s in case.seats if s.state not in _PAST}
    return seats, case.original_known, case.reason, status_of(case.seats)
