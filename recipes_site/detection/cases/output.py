"""Cases as the lines of CASES.jsonl."""

from collections.abc import Iterator, Sequence
from typing import Any

from food_db.dictionary import Dictionary
from recipes_site.detection.cases.building import Case
from recipes_site.detection.cases.evidence import Evidence
from recipes_site.detection.cases.explaining import describe, describe_flag, describe_suspicion


def member_pairs(cases: Sequence[Case]) -> list[tuple[int, int]]:
    """Every member of every case, after the recipe that its evidence compares it with."""
    return [
        (case.keeper if member.original is None else member.original, member.row)
        for case in cases
        for member in case.members
    ]


def case_line(
    case: Case, ids: Sequence[str], evidence: Iterator[Evidence], dictionary: Dictionary
) -> dict[str, Any]:
    """`ids` are by row. `evidence` follows `member_pairs`, and is read as far as needed."""
    members = [
        {
            "id": ids[member.row],
            "score": round(member.score, 3),
            "relation": member.relation,
            "kind": member.kind,
            "evidence": evidence_fields(next(evidence)),
        }
        | ({"reason": describe_suspicion(member.suspicion)} if member.suspicion else {})
        | ({} if member.original is None else {"original": ids[member.original]})
        for member in case.members
    ]
    line: dict[str, Any] = {"keeper": ids[case.keeper], "kind": case.kind, "members": members}
    line["proposed"] = [ids[row] for row in case.proposed]
    if members:
        line["original_known"] = case.original_known
    if case.reason or not members:
        line["reason"] = describe_flag(case.kind, case.reason, dictionary=dictionary)
    return line


def evidence_fields(evidence: Evidence, language: str = "en") -> dict[str, Any]:
    fields = {name: getattr(evidence, name) for name in evidence.__slots__}
    return {"summary": "; ".join(describe(evidence, language)), **fields}
