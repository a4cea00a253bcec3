"""The fields of a case that follow from its members."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple, cast

from recipes_site.detection.cases import building as detected
from recipes_site.detection.findings import Relation, Suspicion
from recipes_site.moderation.choices import UNDECIDED, CaseKind, CaseStatus, State
from recipes_site.moderation.planning.plan import Membership, Planned

_STATUS_BY_STATE = {
    State.PENDING: CaseStatus.OPEN,
    State.LOOKALIKE: CaseStatus.LOOKALIKE,
    State.HIDDEN: CaseStatus.CONFIRMED,
    State.CLEARED: CaseStatus.DISMISSED,
    State.EXEMPT: CaseStatus.EXEMPT,
}
# Above any that detection gives: a person is waiting for the answer.
_AWAITED = 3.0


class Totals(NamedTuple):
    status: CaseStatus
    priority: float
    score: float | None
    size: int
    pending: int
    tweaks: int


def totals_of(case: Planned) -> Totals:
    tally = Counter(dict(case.rest))
    tally.update(member for member in case.members if member.state != State.KEEPER)
    pending = [member for member in tally if member.state == State.PENDING]
    return Totals(
        _status(tally),
        _priority(case, [member for member in tally if member.state in UNDECIDED] or tally),
        max(filter(None, (member.score for member in pending or tally)), default=None),
        tally.total(),
        sum(tally[member] for member in pending),
        sum(tally[member] for member in pending or tally if member.relation == Relation.TWEAK),
    )


def as_detected(case: Planned, members: Collection[Membership]) -> detected.Case:
    """The case with only these members, in detection's terms."""
    # Detection only passes on the kinds that it does not know.
    return detected.Case(
        case.keeper or 0,
        cast(Any, case.kind),
        tuple(
            detected.Member(
                m.recipe,
                m.score or 0,
                Relation(m.relation),
                cast(Any, m.kind),
                m.original,
                Suspicion(m.suspicion),
            )
            for m in members
            if m.relation
        ),
        case.original_known,
        tuple(member.recipe for member in members if member.proposed),
        case.reason,
    )


def _status(members: Iterable[Membership]) -> CaseStatus:
    """By the proposed members. The others count only in a case that proposes nothing."""
    found = {(member.proposed, member.state) for member in members}
    for proposed in (True, False):
        for state, status in _STATUS_BY_STATE.items():
            if (proposed, state) in found:
                return status
    return CaseStatus.GONE


def _priority(case: Planned, members: Collection[Membership]) -> float:
    if any(member.referral in (CaseKind.REPORT, CaseKind.APPEAL) for member in members):
        return _AWAITED
    return round(as_detected(case, members).priority, 2)
