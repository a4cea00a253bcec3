"""The database's own full-text index: FTS5 on SQLite, a GIN index on PostgreSQL."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext

from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from recipes_site.db import any_of, binary_cursor, insert_into
from recipes_site.recipes.models import Recipe
from recipes_site.search.expressions import Expression

_SETTINGS = {
    # Mapped pages are shared. A connection's own cache starts empty, and any write empties it.
    "sqlite": f"PRAGMA mmap_size = {1 << 31}",
    # Starting workers or compiling takes longer than a search. The other two would have it read
    # the entries of a whole site, to spare a lookup for each hit.
    "postgresql": """SELECT
        set_config('max_parallel_workers_per_gather', '0', true), set_config('jit', 'off', true),
        set_config('enable_mergejoin', 'off', true), set_config('random_page_cost', '1.1', true)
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


def select_visible(expression: Expression, limit: int | None) -> list[tuple]:
    """Each visible match's packed Entry and its fold, if any, the last imported first."""
    condition, parameters = _condition(expression)
    # CROSS JOIN keeps SQLite to the order of tables in which it can stop at a limit.
    sql = f"""
        SELECT entry.packed, fold."group"
        FROM search_document AS document CROSS JOIN search_entry AS entry
        LEFT JOIN moderation_fold AS fold ON fold.recipe_id = entry.recipe_id
        WHERE {condition} AND entry.recipe_id = document.rowid AND {_is_visible()}
        ORDER BY document.rowid DESC {"" if limit is None else f"LIMIT {limit:d}"}
    """
    return _fetch(sql, parameters)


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


def documents_insert(pks: Sequence[int], documents: Sequence[str]) -> None:
    with _merged_at_once() if len(pks) >= _BULK else nullcontext():
        insert_into("search_document", ("rowid", "tokens"), zip(pks, documents, strict=True))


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
