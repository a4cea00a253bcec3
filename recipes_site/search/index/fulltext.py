"""The database's own full-text index: FTS5 on SQLite, a GIN index on PostgreSQL.

A document is a row of search_document: a recipe's primary key, its packed entry and its tokens.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from recipes_site.db import BATCH_SIZE, MAP_PAGES, Row, any_of, binary_cursor, insert_into
from recipes_site.recipes.models import Recipe
from recipes_site.search.index.expressions import Expression

TABLE, COLUMNS = "search_document", ["rowid", "packed", "tokens"]

_SETTINGS = {
    "sqlite": MAP_PAGES,
    # Starting workers, compiling or sorting on disk takes longer than a search. The default cost
    # of a page is a spinning disk's, and would have it read a whole site instead of the hits.
    "postgresql": """SELECT
        set_config('max_parallel_workers_per_gather', '0', true), set_config('jit', 'off', true),
        set_config('work_mem', '32MB', true), set_config('random_page_cost', '1.1', true)
    """,
}
_SAMPLE = 500
# So many documents are merged into the index at once.
_BULK = 100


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


def any_matches(expression: Expression, pks: Sequence[int]) -> bool:
    """Whether any of a few recipes matches, visible or not."""
    condition, parameters = _condition(expression)
    chosen = any_of(pks)
    sql = f"SELECT 1 FROM search_document WHERE {condition} AND rowid IN ({chosen.sql}) LIMIT 1"
    with connection.cursor() as cursor:
        cursor.execute(sql, [*parameters, *chosen.params])
        return cursor.fetchone() is not None


def select_visible(expression: Expression, limit: int | None) -> list[tuple]:
    """Each visible match's packed entry and its fold, if any, the last imported first."""
    condition, parameters = _condition(expression)
    sql = f"""
        SELECT packed, fold."group" FROM search_document AS document
        LEFT JOIN moderation_fold AS fold ON fold.recipe_id = document.rowid AND NOT fold.apart
        WHERE {condition} AND {_is_visible()}
        ORDER BY document.rowid DESC {"" if limit is None else f"LIMIT {limit:d}"}
    """
    return _fetch(sql, parameters)


def select_entries(pks: Sequence[int]) -> dict[int, bytes]:
    """The packed entries of those of the recipes that exist."""
    chosen = any_of(pks)
    sql = f"SELECT rowid, packed FROM search_document WHERE rowid IN ({chosen.sql})"
    with connection.cursor() as cursor:
        cursor.execute(sql, chosen.params)
        return dict(cursor.fetchall())


def has_visible(expression: Expression) -> bool:
    condition, parameters = _condition(expression)
    sql = f"SELECT 1 FROM search_document AS document WHERE {condition} AND {_is_visible()}"
    if connection.vendor == "postgresql":
        # Asked for one match, it would read the table until it met one: all of it, if none. GIN
        # finds every match before it gives the first, so common words are tried on a sample.
        sample = f"(SELECT * FROM search_document ORDER BY rowid DESC LIMIT {_SAMPLE})"
        sampled = sql.replace("search_document", sample)
        sql = f"WITH found AS MATERIALIZED ({sql}) {sampled} UNION ALL SELECT 1 FROM found"
        parameters *= 2
    return bool(_fetch(f"{sql} LIMIT 1", parameters))


def count_visible(expressions: Sequence[Expression], limit: int) -> list[int]:
    """The visible matches of each, counted up to `limit`, in one query."""
    conditions = list(map(_condition, expressions))
    counts = (
        f"""(SELECT COUNT(*) FROM (
            SELECT 1 FROM search_document AS document
            WHERE {condition} AND {_is_visible()} LIMIT {limit:d}
        ) AS found)"""
        for condition, _ in conditions
    )
    parameters = [parameter for _, own in conditions for parameter in own]
    return list(_fetch(f"SELECT {', '.join(counts)}", parameters)[0]) if conditions else []


def _is_visible() -> str:
    # The hint keeps SQLite from reading the recipes' long rows, which would double the time.
    hint = "INDEXED BY recipe_invisible" if connection.vendor == "sqlite" else ""
    return f"""NOT EXISTS (
        SELECT 1 FROM recipes_recipe {hint}
        WHERE id = document.rowid AND (hidden OR NOT (status = 'published'))
    )"""


def _fetch(sql: str, parameters: list[str]) -> list[tuple]:
    is_sqlite = connection.vendor == "sqlite"
    # On SQLite, a transaction would take the write lock.
    with (
        nullcontext() if is_sqlite else transaction.atomic(savepoint=False),
        binary_cursor() as cursor,
    ):
        cursor.execute(_SETTINGS[connection.vendor])
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def documents_all() -> Iterator[list[tuple]]:
    """Batches of rows with the COLUMNS, as `documents_insert` takes them on either database."""
    on_postgresql = connection.vendor == "postgresql"
    tokens = "array_to_string(tsvector_to_array(tokens), ' ')" if on_postgresql else "tokens"
    with connection.chunked_cursor() as cursor:
        cursor.execute(f"SELECT rowid, packed, {tokens} FROM search_document ORDER BY rowid")
        while batch := cursor.fetchmany(BATCH_SIZE):
            yield batch


def documents_insert(rows: Sequence[Row]) -> None:
    with _merged_at_once() if len(rows) >= _BULK else nullcontext():
        insert_into(TABLE, COLUMNS, rows)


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
    chosen = any_of(pks)
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM search_document WHERE rowid IN ({chosen.sql})", chosen.params)
