"""A check as plain data, for the command line and the API."""

from dataclasses import asdict
from typing import Any

from recipes_site.checks.drafts import Check
from recipes_site.detection.cases.explaining import describe_thin
from recipes_site.detection.cases.output import evidence_fields
from recipes_site.detection.checking.verdicts import Match
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe


def check_fields(check: Check, language: str = "en") -> dict[str, Any]:
    return {
        "id": check.draft.id,
        "verdict": check.verdict,
        "proposed": check.proposed,
        "reasons": check.reasons(language, site_dictionary()),
        "matches": [_match_fields(match, language) for match in check.matches],
        "thin": describe_thin(check.thin, language) if check.thin else None,
        "equipment": [concept.name(language) for concept in check.equipment],
        "author": check.author and asdict(check.author),
        "run": check.run and check.run.pk,
    }


def _match_fields(match: Match[Recipe], language: str) -> dict[str, Any]:
    recipe = match.recipe
    return {
        "source": recipe.source,
        "id": recipe.site_id,
        "title": recipe.title,
        "url": recipe.link,
        "author": recipe.author,
        "hidden": recipe.hidden,
        "score": round(match.score, 3),
        "relation": match.relation,
        "later": match.is_later,
        "evidence": evidence_fields(match.evidence, language),
    }
