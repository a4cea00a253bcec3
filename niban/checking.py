"""`niban.Index`: the check before publishing, in memory."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Unpack

import msgspec

from niban.inputs import Inputs, Recipes, Settings
from recipes_site.checks.memory import MemorySite
from recipes_site.detection.cases.output import evidence_fields
from recipes_site.recipes.record import Record


@dataclass(frozen=True)
class Match:
    id: str
    title: str
    score: float
    relation: str | None  # None for a recipe that is close, but neither a copy nor a tweak
    later: bool  # it came after the draft, so it says nothing against it
    evidence: dict[str, Any]


@dataclass(frozen=True)
class Check:
    verdict: str  # "copy", "tweak", "thin" or "clear"
    proposed: bool  # whether a case would propose to hide it
    reasons: list[str]
    matches: list[Match]


class Index:
    """Recipes to check drafts against. Nothing is stored."""

    def __init__(self, recipes: Recipes, **settings: Unpack[Settings]) -> None:
        self._inputs = inputs = Inputs(settings)
        records: list[Record] = []
        collection = inputs.collect(recipes, records)
        self._site = MemorySite(records, collection, inputs.dictionary, inputs.options)
        self.rejected = list(map(str, collection.rejections))

    def __len__(self) -> int:
        return len(self._site.ids)

    def __repr__(self) -> str:
        return f"<Index: {len(self):,} recipes>"

    def check(self, draft: Mapping[str, Any]) -> Check:
        """A draft with the id of one of the recipes is an edit of it, and is not compared to it."""
        answer = self._site.check(self._inputs.draft(draft))
        matches = [
            Match(
                self._site.ids[match.recipe.pk - 1],
                match.recipe.title,
                round(match.score, 3),
                match.relation and match.relation.value,
                match.is_later,
                msgspec.to_builtins(evidence_fields(match.evidence)),
            )
            for match in answer.matches
        ]
        reasons = answer.reasons(dictionary=self._inputs.dictionary)
        return Check(answer.verdict.value, answer.proposed, reasons, matches)
