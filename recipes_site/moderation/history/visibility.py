"""A recipe is hidden when the last verdict in force on it says so."""

from collections.abc import Iterable

from django.db.models import F, OuterRef, Subquery

from recipes_site.moderation.choices import VERDICTS, Action, Role
from recipes_site.moderation.events.recording import events_record_visibility
from recipes_site.moderation.lookups import among
from recipes_site.moderation.models import Decision, Ruling
from recipes_site.recipes.changes import change_note
from recipes_site.recipes.models import Recipe


def visibility_impose(*, decision: Decision) -> None:
    """Hide or show the recipes of the newest decision."""
    judged = decision.rulings.filter(role__in=VERDICTS).values("recipe")
    contrary = Recipe.objects.filter(pk__in=judged, hidden=decision.action != Action.HIDE)
    _flip(list(contrary.values_list("pk", flat=True)), decision)


def visibility_update(pks: Iterable[int], *, decision: Decision | None = None) -> None:
    """Hide or show these recipes, on the record of `decision`, or else of the one that hid each."""
    in_force = Ruling.objects.filter(role__in=VERDICTS, decision__undone=False)
    last = in_force.filter(recipe=OuterRef("pk")).order_by("-pk")[:1]
    recipes = Recipe.objects.filter(pk__in=among(pks))
    verdicts = recipes.values_list("pk", "hidden", Subquery(last.values("role")))
    _flip([pk for pk, hidden, role in verdicts if hidden != (role == Role.HIDDEN)], decision)


def _flip(pks: list[int], decision: Decision | None) -> None:
    if pks:
        recipes = Recipe.objects.filter(pk__in=among(pks))
        recipes.update(hidden=~F("hidden"))
        events_record_visibility(recipes, decision)
        change_note(pks)
