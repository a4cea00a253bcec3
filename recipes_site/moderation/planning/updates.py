"""Which stored case each planned one continues, and what has changed between them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

from recipes_site.moderation.choices import (
    REFERRAL_KINDS,
    SINGLE_KINDS,
    CaseKind,
    CaseStatus,
    Cause,
    Role,
    State,
)
from recipes_site.moderation.planning.plan import Membership, Planned
from recipes_site.moderation.planning.rulings import Rulings
from recipes_site.moderation.planning.totals import Totals, totals_of

_OUT = frozenset([State.CLEARED, State.LEFT])


@dataclass(frozen=True)
class CaseUpdate:
    """`pk` and `old` are None for a new case."""

    pk: int | None
    old: Planned | None
    new: Planned

    @cached_property
    def totals(self) -> Totals:
        return totals_of(self.new)

    @cached_property
    def cause(self) -> Cause | None:
        """Why a decision made on the old case might not suit the new one. Scores do not count."""
        if self.old is None or self.old == self.new:
            return None
        old, new = ({m.recipe: m for m in case.members} for case in (self.old, self.new))
        present = {recipe for recipe, member in new.items() if member.state not in _OUT}
        stayed = old.keys() & new.keys()
        if any(new[pk].referral and not old[pk].referral for pk in stayed):
            return Cause.REFERRED
        if any(new[pk].content_hash != old[pk].content_hash for pk in stayed):
            return Cause.EDITED
        if present - old.keys():
            return Cause.JOINED
        if self.old.keeper != self.new.keeper:
            return Cause.KEEPER
        if any(member.state not in _OUT and pk not in present for pk, member in old.items()):
            return Cause.LEFT
        return None if _gist(self.old) == _gist(self.new) else Cause.REVISED


def reopening(earlier: str, before: str, after: str, cause: Cause | None) -> str:
    """Why a case is open again once its status has gone from `before` to `after`, if it is."""
    if after != CaseStatus.OPEN or before == CaseStatus.LOOKALIKE:
        return ""
    return earlier if before == CaseStatus.OPEN or cause == Cause.DECISION else cause or ""


def find_updates(
    stored: Mapping[int, Planned], planned: Sequence[Planned], rulings: Rulings, deleted: Set[int]
) -> Iterator[CaseUpdate]:
    """One for every planned case, and for every stored case that none continues."""
    pks = _match(stored, planned, rulings)
    for number, case in enumerate(planned):
        pk = pks.get(number)
        old = stored[pk] if pk else None
        placed = {member.recipe for member in case.members}
        cleared = [
            _past(member, State.CLEARED, deleted)
            for member in (old.members if old else ())
            if member.recipe not in placed
            and rulings.decided_in.get((pk, member.recipe)) == Role.CLEARED
        ]
        yield CaseUpdate(pk, old, replace(case, members=sorted(case.members + cleared)))

    for pk in sorted(stored.keys() - pks.values()):
        old = stored[pk]
        members = [
            _past(member, _last_state(pk, old, member, rulings), deleted)
            for member in old.members
            if member.recipe not in deleted
        ]
        ended = replace(old, members=members, is_steady=False)
        if old.keeper in deleted:
            ended = replace(ended, keeper=None, reason="")  # which may quote it
        yield CaseUpdate(pk, old, ended)


def _match(
    stored: Mapping[int, Planned], planned: Sequence[Planned], rulings: Rulings
) -> dict[int, int]:
    """The stored case for each planned one, by most recipes in common, present ones above past.

    Members that were marked as not spam may go on to other cases, but do not take this one along.
    """
    homes = defaultdict(list)
    for pk, case in stored.items():
        sort = _sort_of(case)
        for recipe, is_past in ((member.recipe, member.is_past) for member in case.members):
            if recipe == case.keeper or rulings.decided_in.get((pk, recipe)) != Role.CLEARED:
                homes[sort, recipe].append((pk, 1 if is_past else 3))
    overlaps = Counter[tuple[int, int]]()
    for number, case in enumerate(planned):
        sort = _sort_of(case)
        for member in case.members:
            for pk, weight in homes.get((sort, member.recipe), ()):
                overlaps[pk, number] += weight

    pks: dict[int, int] = {}
    taken: set[int] = set()
    for pk, number in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair)):
        if number not in pks and pk not in taken:
            pks[number] = pk
            taken.add(pk)
    return pks


def _sort_of(case: Planned) -> str:
    """A case continues only one of its own sort."""
    if case.kind in (*REFERRAL_KINDS, CaseKind.EDITED):
        return CaseKind.REPORT
    return case.kind if case.kind in (*SINGLE_KINDS, CaseKind.SERIAL) else ""


def _last_state(pk: int, case: Planned, member: Membership, rulings: Rulings) -> str:
    if member.state == State.KEEPER:
        return State.KEEPER
    role = rulings.decided_in.get((pk, member.recipe))
    if role == Role.HIDDEN and case.kind in SINGLE_KINDS:
        return State.HIDDEN if rulings.verdicts[member.recipe].role == role else State.LEFT
    return State.CLEARED if role == Role.CLEARED else State.LEFT


def _past(member: Membership, state: str, deleted: Set[int]) -> Membership:
    original = None if member.original in deleted else member.original
    return member._replace(state=state, referral="", original=original, is_past=True)


def _gist(case: Planned) -> object:
    members = {
        (m.recipe, m.state, m.kind, m.relation) if m.state not in _OUT else m.state
        for m in case.members
    }
    return members, case.original_known, case.reason
