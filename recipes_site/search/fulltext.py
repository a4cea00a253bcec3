"""The database's own full-text index: FTS5 on SQLite, a GIN index on PostgreSQL.

An expression is a string in FTS5's syntax. The empty one matches nothing.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext

from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from recipes_site import db
from recipes_site.recipes.models import Recipe
from recipes_site.search.tokens import EVERY_RECIPE

Expression = str
NOTHING: Expression = ""

_MAPPED_BYTES = 1 << 31
_BULK = 100


def token(number: int) -> Expression:
    return f"{number:08x}"


def any_of(expressions: Iterable[Expression]) -> Expression:
    return _join(" OR ", list(filter(None, expressions)))


def all_of(expressions: Iterable[Expression]) -> Expression:
    expressions = list(expressions)
    return _join(" AND ", expressions) if all(expressions) else NOTHING


def but_not(wanted: Expression, unwanted: Expression) -> Expression:
    return f"({wanted} NOT {unwanted})" if wanted and unwanted else wanted


EVERYTHING = token(EVERY_RECIPE)


def _join(operator: str, expressions: list[Expression]) -> Expression:
    distinct = list(dict.fromkeys(expressions))
    return f"({operator.join(distinct)})" if len(distinct) > 1 else "".join(distinct)


def _condition(expression: Expression) -> tuple[str, list[str]]:
    """SQL that selects the matching rows of search_document, and its parameters."""
    if not expression:
        return "1 = 0", []
    if connection.vendor == "postgresql":
        query = expression.replace("AND", "&").replace("OR", "|").replace("NOT", "& !")
        return "tokens @@ %s::tsquery", [query]
    return "search_document MATCH %s", [expression]


def recipes_matching(expression: Expression) -> QuerySet[Recipe]:
    """Every match, visible or not."""
    condition, parameters = _condition(expression)
    matches = RawSQL(f"SELECT rowid FROM search_document WHERE {condition}", parameters)
    return Recipe.objects.filter(pk__in=matches)


def select_visible(expression: Expression, limit: int | None) -> list[tuple]:
    """Each visible match's packed Entry and its fold, if any, the last imported first."""
    if connection.vendor == "sqlite":
        # Mapped pages are shared. A connection's own cache starts empty, and any write empties it.
        with connection.cursor() as cursor:
            cursor.execute(f"PRAGMA mmap_size = {_MAPPED_BYTES}")
    ending = "" if limit is None else f"LIMIT {limit:d}"
    return _select(
        expression, 'entry.packed, fold."group"', f"ORDER BY document.rowid DESC {ending}"
    )


def has_visible(expression: Expression) -> bool:
    return bool(_select(expression, "1", "LIMIT 1"))


def _select(expression: Expression, columns: str, ending: str) -> list[tuple]:
    condition, parameters = _condition(expression)
    # The hint keeps SQLite from reading the recipes' long rows, which would double the time, and
    # CROSS JOIN keeps it to the order of tables in which it can stop at a limit.
    hint = "INDEXED BY recipe_invisible" if connection.vendor == "sqlite" else ""
    sql = f"""
        SELECT {columns} FROM search_document AS document CROSS JOIN search_entry AS entry
        LEFT JOIN moderation_fold AS fold ON fold.recipe_id = entry.recipe_id
        WHERE {condition} AND entry.recipe_id = document.rowid AND NOT EXISTS (
            SELECT 1 FROM recipes_recipe {hint}
            WHERE id = document.rowid AND (hidden OR NOT (status = 'published'))
        )
        {ending}
    """
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def documents_insert(pks: Sequence[int], documents: Sequence[str]) -> None:
    with _merged_at_once() if len(pks) >= _BULK else nullcontext():
        db.insert_into("search_document", ("rowid", "tokens"), zip(pks, documents, strict=True))


@contextmanager
def _merged_at_once() -> Iterator[None]:
    """GIN keeps new tokens in a list, which every search reads whole until it is merged.

    By default a batch would be merged in many small parts, and leave its last one behind.
    """
    if connection.vendor != "postgresql":
        yield
        return
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        cursor.execute("SET LOCAL gin_pending_list_limit = '64MB'")
        yield
        cursor.execute("SELECT gin_clean_pending_list('search_document_tokens')")


def documents_delete(pks: Sequence[int]) -> None:
    chosen = db.any_of(pks)
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM search_document WHERE rowid IN ({chosen.sql})", chosen.params)
