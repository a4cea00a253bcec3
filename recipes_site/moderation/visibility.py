"""A recipe is hidden when the last standing verdict on it says so."""

from collections.abc import Iterable

from django.db.models import F

from recipes_site.db import insert_rows
from recipes_site.moderation.choices import VERDICTS, Role
from recipes_site.moderation.lookups import among
from recipes_site.moderation.models import Decision, Ruling, VisibilityChange
from recipes_site.moderation.settling import stamp_advance
from recipes_site.recipes.models import Recipe


def visibility_update(pks: Iterable[int], *, decision: Decision | None = None) -> None:
    """Hide or show these recipes, on the record of `decision`, or else of the one that hid each."""
    keys = among(pks)
    verdicts = Ruling.objects.filter(recipe__in=keys, role__in=VERDICTS, decision__undone=False)
    hidden_by = {
        recipe: by if role == Role.HIDDEN else None
        for recipe, role, by in verdicts.order_by("pk").values_list("recipe", "role", "decision")
    }
    recipes = Recipe.objects.filter(pk__in=keys).order_by("pk")
    flips = {
        pk: (decision.pk if decision else hidden_by[pk], source, site_id, not hidden)
        for pk, source, site_id, hidden in recipes.values_list("pk", "source", "site_id", "hidden")
        if hidden != bool(hidden_by.get(pk))
    }
    if flips:
        Recipe.objects.filter(pk__in=among(flips)).update(hidden=~F("hidden"))
        insert_rows(VisibilityChange, ("decision", "source", "site_id", "hidden"), flips.values())
        stamp_advance()
