"""`niban.scan`, and its result."""

from dataclasses import dataclass
from html import escape
from typing import Any, Unpack

import msgspec

from niban.inputs import Inputs, Recipes, Settings
from recipes_site.detection.pipeline import detect
from recipes_site.scanning.cards import Cards
from recipes_site.scanning.report import report_lines
from recipes_site.scanning.results import case_lines

_ROWS_SHOWN = 40
_COLUMNS_SHOWN = ("case", "kind", "proposed", "id", "title", "author", "relation", "evidence")


@dataclass(frozen=True)
class Member:
    id: str
    score: float
    relation: str  # "copy" or "tweak"
    evidence: dict[str, Any]  # its "summary" says the rest in words
    reason: str | None = None  # why it is proposed
    original: str | None = None  # the recipe that it follows, if that is not the keeper


@dataclass(frozen=True)
class Case:
    """A line of CASES.jsonl."""

    kind: str
    keeper: str
    proposed: list[str]  # empty for a lookalike
    members: list[Member]
    reason: str | None = None
    original_known: bool | None = None


class Scan:
    def __init__(self, lines: list[dict[str, Any]], cards: Cards, rejected: list[str]) -> None:
        self._lines, self._cards = lines, cards
        self.cases = msgspec.convert(lines, list[Case])
        self.rejected = rejected

    @property
    def proposed(self) -> list[str]:
        """The ids of the recipes that any case proposes to hide."""
        return list(dict.fromkeys(name for case in self.cases for name in case.proposed))

    def rows(self) -> list[dict[str, Any]]:
        """A row for each recipe of each case, the keeper first, to make a DataFrame from."""
        return self._rows(self.cases)

    def _rows(self, cases: list[Case]) -> list[dict[str, Any]]:
        rows = []
        for number, case in enumerate(cases, 1):
            proposed = set(case.proposed)
            for member in (None, *case.members):
                name = member.id if member else case.keeper
                card = self._cards.named(name)
                rows.append(
                    {
                        "case": number,
                        "kind": case.kind,
                        "id": name,
                        "title": card.title,
                        "author": card.author,
                        "proposed": name in proposed,
                        "original": (member and member.original) or case.keeper,
                        "relation": member.relation if member else "keeper",
                        "score": member.score if member else 1.0,
                        "evidence": member.evidence["summary"] if member else case.reason or "",
                    }
                )
        return rows

    def __repr__(self) -> str:
        return f"<Scan: {self._totals()}>"

    def __str__(self) -> str:
        return "\n".join(report_lines(self._lines, self._cards)) or self._totals()

    def _repr_html_(self) -> str:
        rows = self._rows(self.cases[:_ROWS_SHOWN])[:_ROWS_SHOWN]
        total = sum(1 + len(case.members) for case in self.cases)
        cells = [_COLUMNS_SHOWN, *([row[name] for name in _COLUMNS_SHOWN] for row in rows)]
        table = "".join(
            "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in line) + "</tr>"
            for tag, line in zip(["th", *["td"] * len(rows)], cells, strict=True)
        )
        more = f"<p>{total - len(rows):,} more in rows()</p>" if total > len(rows) else ""
        return f"<p>{self._totals()}</p>" + (f"<table>{table}</table>{more}" if rows else "")

    def _totals(self) -> str:
        totals = f"{len(self._cards):,} recipes, {len(self.proposed):,} proposed for hiding"
        rejected = f", {len(self.rejected):,} rejected" if self.rejected else ""
        return f"{totals}, {len(self.cases):,} cases{rejected}"


def scan(recipes: Recipes, **settings: Unpack[Settings]) -> Scan:
    """Find the cases among dicts, files or the rows of a DataFrame. Nothing is stored."""
    inputs = Inputs(settings)
    collection = inputs.collect(recipes)
    found = detect(collection.analysis, collection.posts, inputs.dictionary, inputs.options)
    lines = case_lines(found.cases(collection.posts), collection, found, inputs.dictionary)
    rejected = list(map(str, collection.rejections))
    return Scan(msgspec.to_builtins(list(lines)), collection.records, rejected)
