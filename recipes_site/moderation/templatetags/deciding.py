"""Parts that several pages share, inside moderation and outside it."""

from typing import Any

from django import template
from django.db.models import F, QuerySet
from django.utils.translation import get_language

from recipes_site.detection.cases.explaining import describe
from recipes_site.moderation.appeals.models import Appeal
from recipes_site.moderation.choices import Ground
from recipes_site.moderation.comparing.diffs import diff_steps, ingredient_rows
from recipes_site.moderation.comparing.evidence import evidence_for
from recipes_site.moderation.models import Case
from recipes_site.moderation.reports.models import Report
from recipes_site.recipes.models import Recipe

register = template.Library()

_LISTED = 20
_COMPARED = 3


@register.simple_tag
def get_grounds() -> list[tuple[str, Any]]:
    return Ground.choices


@register.simple_tag
def get_referrals(subject: Case | Recipe) -> dict[str, Any]:
    """The newest reports and appeals on a recipe, or on the recipes of a case."""
    recipes: Any = subject.members.values("recipe") if isinstance(subject, Case) else [subject]
    reports = Report.objects.filter(referral__recipe__in=recipes).order_by("-pk")
    appeals = Appeal.objects.filter(referral__recipe__in=recipes).order_by("-pk")
    listed = list(reports.select_related("referral__recipe", "original")[:_LISTED])
    return {
        "reports": listed,
        "count": reports.count() if len(listed) == _LISTED else len(listed),
        "comparisons": _comparisons(reports) if listed else [],
        "appeals": appeals.select_related("referral__recipe", "against__user")[:_LISTED],
    }


def _comparisons(reports: QuerySet[Report]) -> list[dict[str, Any]]:
    """Each supposed original, beside the recipe that is said to copy it."""
    current = reports.filter(referral__content_hash=F("referral__recipe__content_hash"))
    naming = current.exclude(original=None).select_related("referral__recipe", "original")
    named = ((each.original, each.referral.recipe) for each in naming[:_LISTED] if each.original)
    pairs = list(dict.fromkeys(named))[:_COMPARED]
    return [
        {
            "original": original,
            "recipe": recipe,
            "clauses": describe(evidence, get_language() or "en"),
            "rows": ingredient_rows(original.ingredients, recipe.ingredients, evidence.lines),
            "steps": diff_steps(original.directions, recipe.directions),
        }
        for (original, recipe), evidence in zip(pairs, evidence_for(pairs), strict=True)
    ]
