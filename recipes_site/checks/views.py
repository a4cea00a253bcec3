"""The page where staff paste a recipe."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language
from django.views.decorators.http import require_http_methods

from recipes_site.accounts.decorators import moderator_required
from recipes_site.checks.backlog import backlog
from recipes_site.checks.drafts import Check, drafts_check
from recipes_site.checks.forms import DraftForm
from recipes_site.detection.cases.explaining import describe
from recipes_site.detection.checking.verdicts import Match
from recipes_site.moderation.comparing.diffs import diff_steps, ingredient_rows
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe


@moderator_required
@require_http_methods(["GET", "HEAD", "POST"])
def check(request: HttpRequest) -> HttpResponse:
    form = DraftForm(request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {"form": form, "backlog": backlog()}
    if form.is_valid():
        [found] = drafts_check([form.record])
        language = get_language() or "en"
        context |= {
            "check": found,
            "reasons": found.reasons(language, site_dictionary()),
            "equipment": [concept.name(language) for concept in found.equipment],
            "comparisons": [_comparison(found, match, language) for match in found.matches],
        }
    return render(request, "checks/check.html", context)


def _comparison(found: Check, match: Match[Recipe], language: str) -> dict[str, Any]:
    recipe, draft = match.recipe, found.draft
    return {
        "match": match,
        "clauses": describe(match.evidence, language),
        "rows": ingredient_rows(recipe.ingredients, draft.ingredients, match.evidence.lines),
        "steps": diff_steps(recipe.directions, draft.directions),
    }
