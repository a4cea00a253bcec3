"""Writing down what a decision says of each recipe, in a fixed number of statements.

A recipe is hidden when the last verdict in force on it says so.
"""

from collections.abc import Collection, Iterable

from django.db import models
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce

from recipes_site.moderation.choices import (
    DUPLICATE_GROUNDS,
    DUPLICATE_KINDS,
    GROUNDS,
    VERDICTS,
    Action,
    CaseKind,
    Ground,
    Role,
    State,
)
from recipes_site.moderation.events.recording import events_record_visibility
from recipes_site.moderation.lookups import among, insert_selected, last_verdict, verdicts_on
from recipes_site.moderation.models import Decision, Member, Referral, Ruling
from recipes_site.recipes.changes import change_note
from recipes_site.recipes.models import Recipe

_RECIPE_FIELDS = ("source", "site_id", "content_hash")


def members_record(decision: Decision, role: Role, members: QuerySet[Member]) -> None:
    """With what the moderator was told of each."""
    told: dict[str, object] = {
        name: name for name in ("recipe", "case", "kind", "relation", "score")
    }
    if role == Role.HIDDEN:
        presets = (When(kind=kind, then=Value(ground)) for kind, ground in GROUNDS.items())
        told |= {
            "reason": "case__reason",
            "ground": models.Case(*presets, default=Value("")),
            "original": models.Case(
                When(~Q(relation=""), then=Coalesce("original", "case__keeper"))
            ),
        }
    insert_selected(
        Ruling,
        members.order_by("case", "relation", "-score", "recipe"),
        decision=Value(decision.pk),
        role=Value(role),
        **told,
        **{name: f"recipe__{name}" for name in _RECIPE_FIELDS},
    )


def recipes_record(decision: Decision, role: Role, pks: Collection[int]) -> None:
    """Outside any case."""
    if pks:
        insert_selected(
            Ruling,
            Recipe.objects.filter(pk__in=among(pks)).order_by("pk"),
            decision=Value(decision.pk),
            role=Value(role),
            recipe="pk",
            kind=Value(""),
            relation=Value(""),
            **{name: name for name in _RECIPE_FIELDS},
        )


def grounds_record(decision: Decision, ground: str, original: int | None) -> None:
    """Complete the grounds and originals of a decision to hide, before it takes effect."""
    hidden = decision.rulings.filter(role=Role.HIDDEN)
    # What is hidden with it, or was before, is no original.
    is_hidden = Q(original__in=hidden.values("recipe")) | Q(original__hidden=True)
    whole = hidden.filter(is_hidden, kind__in=DUPLICATE_KINDS).values("case")
    hidden.filter(case__in=among(whole.distinct().values_list("case", flat=True))).update(
        ground=Ground.MASS
    )
    hidden.filter(is_hidden | Q(kind=CaseKind.FARM)).update(original=None)

    same = OuterRef("recipe")
    last = verdicts_on(same).filter(role=Role.HIDDEN, decision__lt=decision.pk)[:1]
    supposed = Referral.objects.filter(recipe=same).exclude(original=None).order_by("-pk")[:1]
    unset = hidden.filter(ground="")
    if unset.exists():
        unset.filter(Exists(last), recipe__hidden=True).update(
            ground=Subquery(last.values("ground")), original=Subquery(last.values("original"))
        )
        unset.update(original=original or Subquery(supposed.values("original")))
        own = Q(original__author=F("recipe__author"), original__source=F("source"))
        unset.filter(own).exclude(recipe__author="").update(ground=Ground.REPOST)
        unset.exclude(original=None).update(ground=Ground.COPY)
        unset.update(ground=Ground.OTHER)

    if original:
        hidden.update(original=original)
    if ground:
        hidden.update(ground=ground)
        if ground not in DUPLICATE_GROUNDS:
            hidden.update(original=None)


def witnesses_record(decision: Decision, members: QuerySet[Member], cases: Collection[int]) -> None:
    """What the recipes were hidden for, or are no copies of."""
    others = Member.objects.filter(case__in=among(cases), is_past=False)
    if decision.action == Action.HIDE:
        others = others.filter(relation="")
        originals = decision.rulings.filter(relation="").values_list("original", flat=True)
        recipes_record(decision, Role.WITNESS, set(originals.exclude(original=None)))
    others = others.exclude(state=State.CLEARED).exclude(pk__in=members.values("pk"))
    members_record(decision, Role.WITNESS, others)


def visibility_impose(*, decision: Decision) -> None:
    """Hide or show the recipes of the newest decision."""
    judged = decision.rulings.filter(role__in=VERDICTS).values("recipe")
    contrary = Recipe.objects.filter(pk__in=judged, hidden=decision.action != Action.HIDE)
    _flip(list(contrary.values_list("pk", flat=True)), decision)


def visibility_update(pks: Iterable[int], *, decision: Decision | None = None) -> None:
    """Hide or show these recipes, on the record of `decision`, or else of the one that hid each."""
    recipes = Recipe.objects.filter(pk__in=among(pks))
    verdicts = recipes.values_list("pk", "hidden", last_verdict("role"))
    _flip([pk for pk, hidden, role in verdicts if hidden != (role == Role.HIDDEN)], decision)


def _flip(pks: list[int], decision: Decision | None) -> None:
    if pks:
        recipes = Recipe.objects.filter(pk__in=among(pks))
        recipes.update(hidden=~F("hidden"))
        events_record_visibility(recipes, decision)
        change_note(pks)
