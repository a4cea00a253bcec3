"""Comparing stored recipes, by the statistics of the published run."""

from collections.abc import Iterable, Sequence

from food_db.dictionary import Dictionary
from recipes_site.detection.cases.evidence import Evidence, gather_evidence
from recipes_site.detection.cases.explaining import describe_flag
from recipes_site.detection.checking import site
from recipes_site.moderation.models import Case
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe
from recipes_site.runs.selectors import published_statistics


def prepare(recipes: Iterable[Recipe]) -> site.Prepared[Recipe]:
    return site.prepare(list(dict.fromkeys(recipes)), site_dictionary(), published_statistics())


def evidence_for(pairs: Sequence[tuple[Recipe, Recipe]]) -> list[Evidence]:
    """Of the second recipe of each pair, against the first."""
    if not pairs:
        return []
    prepared = prepare(recipe for pair in pairs for recipe in pair)
    rows = prepared.pairs((first.pk, second.pk) for first, second in pairs)
    return gather_evidence(
        prepared.recipes,
        prepared.analysis,
        prepared.profiles,
        prepared.posts,
        rows,
        prepared.dictionary,
    )


def case_reason(case: Case, dictionary: Dictionary, language: str = "en") -> str:
    """Why a thin or equipment case is one."""
    return describe_flag(case.kind, case.reason, language, dictionary)
