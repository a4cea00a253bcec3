"""Cases against labelled pairs."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from recipes_site.detection.cases.building import Case
from recipes_site.detection.findings import Kind

LABELS = ("copy", "tweak", "distinct")


@dataclass(frozen=True)
class Scores:
    """None where there is nothing to divide by."""

    precision: float | None
    recall: float | None
    f1: float | None
    recall_copy: float | None
    recall_tweak: float | None


def in_one_case(cases: Iterable[Case], pairs: NDArray[np.integer]) -> NDArray[np.bool_]:
    """A serial copier's post counts as in the case of the recipe that it follows."""
    members = [(case, member) for case in cases for member in case.members]
    keeper_of = {member.row: case.keeper for case, member in members if case.kind != Kind.SERIAL}
    for case, member in members:
        if case.kind == Kind.SERIAL and member.original is not None:
            keeper_of[member.row] = keeper_of.get(member.original, member.original)
    return np.array([keeper_of.get(a, a) == keeper_of.get(b, b) for a, b in pairs.tolist()], bool)


def score(found: NDArray[np.bool_], labels: NDArray[np.str_]) -> Scores:
    """`labels` holds one of LABELS for each pair."""

    def share(marked: NDArray[np.bool_]) -> float | None:
        return float(marked.mean()) if len(marked) else None

    related = labels != "distinct"
    return Scores(
        precision=share(related[found]),
        recall=share(found[related]),
        f1=share(np.concatenate([related[found], found[related]])),
        recall_copy=share(found[labels == "copy"]),
        recall_tweak=share(found[labels == "tweak"]),
    )
