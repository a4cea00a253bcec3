"""Queries over sets of recipes, in one statement whatever their size."""

from collections.abc import Iterable, Set
from typing import Any

from django.db import connection
from django.db.models import F, Model, OuterRef, QuerySet, Subquery
from django.db.models.expressions import RawSQL

from recipes_site.db import any_of
from recipes_site.moderation.choices import VERDICTS
from recipes_site.moderation.models import Flag, Member, Pair, Referral, Ruling

_FEW = 40
_MENTIONS: list[tuple[type[Model], str]] = [
    *((model, field) for model in (Member, Flag, Ruling) for field in ("recipe", "original")),
    (Referral, "recipe"),
    *((Pair, end) for end in ("first", "second")),
]


def among(pks: Iterable[int]) -> RawSQL:
    """For `field__in=`, from any iterable of Python's or NumPy's integers."""
    return any_of(list(map(int, pks)))


def insert_selected(model: type[Model], rows: QuerySet[Any], **values: Any) -> int:
    """INSERT … SELECT: a `model` for each of `rows`, in their order. Returns how many.

    `values` gives each field an expression, or the name of a field of `rows`.
    """
    select, parameters = rows.values_list(*values.values()).query.sql_with_params()
    columns = {field.name: str(field.column) for field in model._meta.concrete_fields}
    names = ", ".join(connection.ops.quote_name(columns[name]) for name in values)
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {model._meta.db_table} ({names}) {select}", parameters)
        return int(cursor.rowcount)


def known_among(pks: Set[int]) -> set[int]:
    """Those of the recipes that this app holds anything about."""
    if not pks:
        return set()
    keys = among(pks)
    first, *others = (
        model._default_manager.filter(**{f"{field}__in": keys}).values_list(field, flat=True)
        for model, field in _MENTIONS
    )
    return set(first.union(*others))


def pairs_among(pks: Set[int]) -> QuerySet[Pair]:
    keys = among(pks)
    pairs = Pair.objects.filter(first__in=keys)
    if len(pks) <= _FEW:
        return pairs.filter(second__in=keys)
    # With a sum in it, the database cannot look up every pair of the keys in the index.
    return pairs.alias(other=F("second") + 0).filter(other__in=keys)


def neighbours(pks: Iterable[int]) -> set[int]:
    """The recipes that a link joins to any of these."""
    keys = among(pks)
    earlier = Pair.objects.filter(second__in=keys).values_list("first", flat=True)
    return set(earlier.union(Pair.objects.filter(first__in=keys).values_list("second")))


def verdicts_on(recipe: int | OuterRef) -> QuerySet[Ruling]:
    """Those in force, the newest first."""
    in_force = Ruling.objects.filter(recipe=recipe, role__in=VERDICTS, decision__undone=False)
    return in_force.order_by("-pk")


def last_verdict(field: str) -> Subquery:
    """For a query of recipes: this field of the verdict that decides whether each is hidden."""
    return Subquery(verdicts_on(OuterRef("pk")).values(field)[:1])
