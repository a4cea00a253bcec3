"""A recipe is hidden when the last verdict in force on it says so."""

from collections.abc import Iterable
from typing import Any

from django.db.models import F, OuterRef, QuerySet, Subquery, Value

from recipes_site.moderation.cases.updating import stamp_advance
from recipes_site.moderation.choices import VERDICTS, Action, Role
from recipes_site.moderation.lookups import among, insert_selected
from recipes_site.moderation.models import Decision, Ruling, VisibilityChange
from recipes_site.recipes.models import Recipe


def visibility_impose(*, decision: Decision) -> None:
    """Hide or show the recipes of the newest decision."""
    judged = decision.rulings.filter(role__in=VERDICTS).values("recipe")
    contrary = Recipe.objects.filter(pk__in=judged, hidden=decision.action != Action.HIDE)
    _flip(contrary, Value(decision.pk))


def visibility_update(pks: Iterable[int], *, decision: Decision | None = None) -> None:
    """Hide or show these recipes, on the record of `decision`, or else of the one that hid each."""
    in_force = Ruling.objects.filter(role__in=VERDICTS, decision__undone=False)
    last = in_force.filter(recipe=OuterRef("pk")).order_by("-pk")[:1]
    recipes = Recipe.objects.filter(pk__in=among(pks))
    verdicts = recipes.values_list("pk", "hidden", Subquery(last.values("role")))
    contrary = among(pk for pk, hidden, role in verdicts if hidden != (role == Role.HIDDEN))
    by = Value(decision.pk) if decision else Subquery(last.values("decision"))
    _flip(Recipe.objects.filter(pk__in=contrary), by)


def _flip(recipes: QuerySet[Recipe], decision: Any) -> None:
    flipped = insert_selected(
        VisibilityChange,
        recipes.order_by("pk"),
        decision=decision,
        source="source",
        site_id="site_id",
        hidden=~F("hidden"),
    )
    if flipped:
        recipes.update(hidden=~F("hidden"))
        stamp_advance()
