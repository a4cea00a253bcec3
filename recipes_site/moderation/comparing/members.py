"""A case's members as a page shows them, each beside the recipe that it follows."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString
from django.utils.translation import get_language

from recipes_site.detection.cases.alignment import Change
from recipes_site.detection.cases.evidence import Evidence
from recipes_site.detection.cases.explaining import describe, describe_suspicion
from recipes_site.moderation.choices import CaseKind
from recipes_site.moderation.comparing import diffs
from recipes_site.moderation.comparing.evidence import evidence_for
from recipes_site.moderation.models import Member
from recipes_site.moderation.planning.plan import is_newer_only_by_edit
from recipes_site.recipes.models import Recipe


@dataclass(frozen=True)
class Comparison:
    """Pairs of texts hold the original's first."""

    original: Recipe
    recipe: Recipe
    evidence: Evidence
    suspected: int = 0  # a Suspicion

    def suspicion(self) -> str:
        return describe_suspicion(self.suspected, get_language() or "en")

    def clauses(self) -> list[str]:
        return describe(self.evidence, get_language() or "en")

    def is_newer_only_by_edit(self) -> bool:
        return is_newer_only_by_edit(self.recipe, self.original)

    def titles(self) -> tuple[SafeString, SafeString]:
        return diffs.diff_words(self.original.title, self.recipe.title)

    def ingredients(self) -> list[diffs.IngredientRow]:
        lists = self.original.ingredients, self.recipe.ingredients
        return diffs.ingredient_rows(*lists, self.evidence.lines)

    def steps(self) -> tuple[list[SafeString], list[SafeString]]:
        return diffs.diff_steps(self.original.directions, self.recipe.directions)

    def changed_ingredients(self) -> list[diffs.IngredientRow]:
        return [row for row in self.ingredients() if row.change != Change.SAME]

    def new_passages(self) -> list[str]:
        return diffs.new_passages(self.original.directions, self.recipe.directions)


def members_compared(
    members: Sequence[Member], keeper: Recipe | None
) -> list[tuple[Member, Comparison | None]]:
    """A keeper has no comparison, nor has a member whose original is deleted."""
    originals = {
        member.recipe_id: (original, member.recipe)
        for member in members
        if member.relation
        and (original := member.original or (None if member.kind == CaseKind.SERIAL else keeper))
    }
    evidence = dict(zip(originals, evidence_for(list(originals.values())), strict=True))
    return [
        (each, Comparison(*originals[pk], evidence[pk], each.suspicion) if pk in evidence else None)
        for each in members
        for pk in [each.recipe_id]
    ]
