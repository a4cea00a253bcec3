from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from django import template
from django.urls import reverse
from django.utils.translation import get_language

from food_db.concepts import Concept
from food_db.dictionary import Dictionary
from food_db.text.characters import language_of
from recipes_site.moderation.history.selectors import decision_to_undo
from recipes_site.recipes.dictionary import site_dictionary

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
