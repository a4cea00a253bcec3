"""Loading, or on first use compiling, the kernels of a check before a visitor needs them."""

from typing import Any

from django.db import connection

from recipes_site.checks.drafts import drafts_check
from recipes_site.moderation.comparing.evidence import evidence_for
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.record import Record

_SAMPLE: dict[str, Any] = {
    "title": "卵焼き",
    "ingredients": ["卵 2個"],
    "directions": ["卵を溶き、3分焼く。"],
}


def warm_up() -> None:
    """Check one draft, which also loads the dictionary, MeCab and the run's statistics."""
    try:
        drafts_check([Record(**_SAMPLE)])
        # The draft may have matched nothing.
        evidence_for([(Recipe(pk=1, **_SAMPLE), Recipe(pk=2, **_SAMPLE))])
    finally:
        # This process may fork, or this thread end.
        connection.close()
