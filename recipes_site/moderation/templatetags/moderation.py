from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from django import template
from django.db.models import F, QuerySet
from django.urls import reverse
from django.utils.translation import get_language

from food_db.concepts import Concept
from food_db.dictionary import Dictionary
from food_db.text.characters import language_of
from recipes_site.moderation.appeals.models import Appeal
from recipes_site.moderation.choices import Ground
from recipes_site.moderation.comparing.evidence import evidence_for
from recipes_site.moderation.comparing.members import Comparison
from recipes_site.moderation.history.selectors import decision_to_undo
from recipes_site.moderation.models import Case
from recipes_site.moderation.reports.models import Report
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe

register = template.Library()

_TONES = {
    "open": "accent",
    "pending": "accent",
    "keeper": "success",
    "confirmed": "danger",
    "hidden": "danger",
    "dismissed": "success",
    "cleared": "success",
    "exempt": "info",
}

register.filter("language_of", language_of)
register.simple_tag(site_dictionary, name="get_dictionary")
register.simple_tag(decision_to_undo)
_LISTED = 20
_COMPARED = 3


@register.filter
def tone(status: str) -> str:
    """The colour of the badge for a case's status or a member's state."""
    return _TONES.get(status, "")


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


@register.filter
def at(mapping: Mapping[Any, Any], key: Any) -> Any:
    return mapping.get(key, "")


@register.filter
def named(concept: Concept) -> str:
    return concept.name(get_language() or "en")


@register.filter
def dish_name(key: str, dictionary: Dictionary) -> str:
    return named(dictionary[dictionary.terms[key]]) if key in dictionary.terms else ""


@register.simple_tag
def author_url(source: str, author: str) -> str:
    return f"{reverse('moderation:author')}?{urlencode({'author': author, 'source': source})}"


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


def _comparisons(reports: QuerySet[Report]) -> list[Comparison]:
    """Each supposed original, beside the recipe that is said to copy it."""
    current = reports.filter(referral__content_hash=F("referral__recipe__content_hash"))
    naming = current.exclude(original=None).select_related("referral__recipe", "original")
    named = ((each.original, each.referral.recipe) for each in naming[:_LISTED] if each.original)
    pairs = list(dict.fromkeys(named))[:_COMPARED]
    return [Comparison(*pair, each) for pair, each in zip(pairs, evidence_for(pairs), strict=True)]
