"""The stored index from candidate keys to recipes.

A row for each key would be 16 rows a recipe, scattered over the whole index by every batch. So
sorted keys are packed into pages, on a few shelves that each cover a range of primary keys. A
lookup reads the two pages on each shelf whose middles lie around its key.

A large batch of new recipes gets a shelf of its own, and the newest shelves are merged whenever
there are too many. Any other write changes only the pages around its keys.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from recipes_site.checks.models import Page, Shelf
from recipes_site.checks.pages import (
    COLUMN_EDGES,
    ENTRY,
    Entries,
    StoredPage,
    cut,
    joined,
    merged,
    windows,
)
from recipes_site.db import any_of, binary_cursor, insert_rows
from recipes_site.detection.candidates.keys import NO_KEY

MOST_SHELVES = 8
# This many new entries get a shelf of their own.
LEAST_SHELVED = 10_000


def index_neighbours(keys: NDArray[np.int64]) -> list[int]:
    """The recipes whose keys sort next to any of one recipe's `keys`, in ascending order."""
    keys = keys[keys != NO_KEY]
    # One statement, so that a merge cannot come between reading the shelves and their pages.
    # The limit tells PostgreSQL's planner how little there is to read.
    shelves = f"SELECT start FROM {Shelf._meta.db_table} ORDER BY start LIMIT {MOST_SHELVES}"
    found = sorted(_around("listed", shelves, keys), key=lambda row: row[0])
    blobs = dict.fromkeys(blob for _, *pair in found for blob in pair if blob)
    if not blobs:
        return []
    entries = merged(np.frombuffer(b"".join(blobs), ENTRY))
    return np.unique(entries["pk"][windows(entries["key"], keys)]).tolist()


def index_replace(*, old: Entries, new: Entries) -> None:
    """Take out `old`, which is all that the index has of some recipes, and put `new` in.

    The caller holds the recipes lock.
    """
    shelves = list(Shelf.objects.all())
    start, stop = shelves[-1].stop if shelves else 0, int(new["pk"].max(initial=0)) + 1
    unshelved = _within(new, start, stop)
    opens_shelf = len(unshelved) >= (LEAST_SHELVED if shelves else 1)
    if len(unshelved) and not opens_shelf:
        shelves[-1].stop = stop
        shelves[-1].save()
    for shelf in shelves:
        _edit(shelf, *(_within(entries, shelf.start, shelf.stop) for entries in (old, new)))
    if opens_shelf:
        shelves.append(Shelf.objects.create(start=start, stop=stop))
        _store(start, cut(unshelved))
    if len(shelves) > MOST_SHELVES:
        _merge(_newest(shelves))


def _within(entries: Entries, start: int, stop: int) -> Entries:
    if not len(entries) or entries["pk"].min() >= stop:  # The usual case, and much quicker.
        return entries[:0]
    return np.compress((start <= entries["pk"]) & (entries["pk"] < stop), entries)


def _around(field: str, shelves: str, keys: NDArray[np.int64]) -> list[Any]:
    """For each shelf that the SQL `shelves` selects and each key: (shelf, before, after).

    Those are the `field` of the pages whose middles lie around the key, or None.
    """
    probes = any_of(keys.tolist())
    page = f"SELECT {field} FROM {Page._meta.db_table} WHERE shelf = shelves.start AND middle"
    sql = f"""
        WITH shelves(start) AS ({shelves}), probes(wanted) AS ({probes.sql})
        SELECT start,
            ({page} <= wanted ORDER BY middle DESC LIMIT 1),
            ({page} > wanted ORDER BY middle LIMIT 1)
        FROM shelves, probes
    """
    with binary_cursor() as cursor:
        cursor.execute(sql, probes.params)
        return cursor.fetchall()


def _edit(shelf: Shelf, old: Entries, new: Entries) -> None:
    if not len(old) and not len(new):
        return
    around = _around("id", f"SELECT {shelf.start}", np.union1d(old["key"], new["key"]))
    touched = any_of([*{pk for _, *pair in around for pk in pair if pk}])
    pages = _take(Page.objects.filter(pk__in=touched))
    # An untouched page may stand before any of these but the second of a pair.
    seconds = {after for _, _, after in around}
    fences = [joined([page])["key"][0] for page in pages if page.id not in seconds]
    stored = joined(pages)
    kept = np.compress(~np.isin(stored["pk"], old["pk"]), stored)
    _store(shelf.start, cut(merged(kept, new), fences))


def _newest(shelves: list[Shelf]) -> list[Shelf]:
    """The last two shelves, and each before them that is no larger than all after it together."""
    first = len(shelves) - 2
    while first and shelves[first - 1].stop - shelves[first - 1].start <= (
        shelves[-1].stop - shelves[first].start
    ):
        first -= 1
    return shelves[first:]


def _merge(shelves: Sequence[Shelf]) -> None:
    starts = [shelf.start for shelf in shelves]
    # A column at a time, to bound the memory.
    for low, high in pairwise(COLUMN_EDGES.tolist()):
        pages = _take(Page.objects.filter(shelf__in=starts, middle__gte=low, middle__lt=high))
        parts = (joined(list(part)) for _, part in groupby(pages, attrgetter("shelf")))
        _store(starts[0], cut(merged(*parts)))
    Shelf.objects.filter(start__in=starts).delete()
    Shelf.objects.create(start=starts[0], stop=shelves[-1].stop)


def _take(pages: QuerySet[Page]) -> list[StoredPage]:
    """Delete some pages, and return them in order."""
    with binary_cursor() as cursor:
        cursor.execute(*pages.values_list(*StoredPage._fields).query.sql_with_params())
        rows = sorted(map(StoredPage._make, cursor.fetchall()))
    pages.delete()
    return rows


def _store(shelf: int, pages: Iterable[tuple[int, bytes, bytes]]) -> None:
    insert_rows(Page, ("shelf", "middle", "listed", "crowd"), ((shelf, *page) for page in pages))
