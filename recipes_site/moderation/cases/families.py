"""Which recipes must be planned together."""

from collections.abc import Iterable, Set

from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet

from recipes_site.moderation.choices import CaseKind
from recipes_site.moderation.lookups import among
from recipes_site.moderation.models import Case, Flag, Member, Pair

_BY_AUTHOR = (CaseKind.FARM, CaseKind.SERIAL)


def families(pks: Iterable[int], *, around: Case | None = None) -> set[int]:
    """The recipes, and all that links, flags or cases tie to them, however indirectly.

    No tie is followed that holds a member in the case `around`, and no link of such a member.
    """
    members, flags = Member.objects.all(), Flag.objects.all()
    if around:
        inside = Member.objects.filter(case=around, is_past=False, recipe=OuterRef("recipe"))
        members, flags = (
            members.exclude(case=around),
            flags.exclude(Exists(inside), kind=around.kind),
        )
    found, new = set[int](), set(pks)
    while new:
        new = _linked(new, around) - found
        found |= new
        keys = among(new)
        cases = members.filter(recipe__in=keys).values("case")
        tied = Member.objects.filter(case__in=cases).values_list("recipe", flat=True)
        new = set(
            tied.union(
                members.filter(original__in=keys).values_list("recipe"),
                Member.objects.filter(recipe__in=keys)
                .exclude(original=None)
                .values_list("original"),
                flags.filter(original__in=keys).values_list("recipe"),
                flags.filter(recipe__in=keys).exclude(original=None).values_list("original"),
                by_same_authors(flags, new).values_list("recipe"),
            )
        )
        new -= found
    return found


def by_same_authors(flags: QuerySet[Flag], pks: Set[int]) -> QuerySet[Flag]:
    """Those of `flags` that may gather with the recipes' own."""
    own = flags.filter(recipe__in=among(pks), kind__in=_BY_AUTHOR)
    return flags.filter(kind__in=_BY_AUTHOR, recipe__author__in=own.values("recipe__author"))


def _linked(pks: Iterable[int], around: Case | None) -> set[int]:
    seeds = among(pks)
    sql = f"""
        WITH RECURSIVE linked(pk) AS (
            {seeds.sql}
            UNION
            SELECT first_id + second_id - pk FROM linked
            JOIN {Pair._meta.db_table} ON first_id = pk OR second_id = pk
            WHERE NOT EXISTS (
                SELECT 1 FROM {Member._meta.db_table}
                WHERE recipe_id = pk AND case_id = %s AND NOT is_past
            )
        )
        SELECT pk FROM linked
    """
    with connection.cursor() as cursor:
        cursor.execute(sql, [*seeds.params, around.pk if around else 0])
        return {pk for (pk,) in cursor.fetchall()}
