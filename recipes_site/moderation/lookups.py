"""Queries over sets of recipes, in one statement whatever their size."""

from collections.abc import Iterable

from django.db import connection
from django.db.models.expressions import RawSQL

from recipes_site.db import any_of
from recipes_site.moderation.models import Member, Pair


def among(pks: Iterable[int]) -> RawSQL:
    """For `field__in=`, from any iterable of Python's or NumPy's integers."""
    return any_of(list(map(int, pks)))


def families(pks: Iterable[int]) -> set[int]:
    """The recipes, and all that links or cases tie to them, however indirectly."""
    found, new = set[int](), set(pks)
    while new:
        found |= _linked(new)
        cases = Member.objects.filter(recipe__in=among(found)).values("case")
        new = set(Member.objects.filter(case__in=cases).values_list("recipe", flat=True)) - found
    return found


def _linked(pks: Iterable[int]) -> set[int]:
    seeds = among(pks)
    sql = f"""
        WITH RECURSIVE linked(pk) AS (
            {seeds.sql}
            UNION
            SELECT first_id + second_id - pk FROM linked
            JOIN {Pair._meta.db_table} ON first_id = pk OR second_id = pk
        )
        SELECT pk FROM linked
    """
    with connection.cursor() as cursor:
        cursor.execute(sql, seeds.params)
        return {pk for (pk,) in cursor.fetchall()}
