"""The stored index from candidate keys to recipes.

A row for each key would be 16 rows a recipe, scattered over the whole index by every batch. So
sorted keys are packed into pages, on a few segments that each cover a range of primary keys. A
lookup reads the two pages on each segment whose middles lie around its key.

A large batch of new recipes gets a segment of its own, and the newest segments are merged whenever
there are too many. Any other write changes only the pages around its keys.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from operator import attrgetter
from typing import Any

import numpy as np
from django.db.models import QuerySet
from numpy.typing import NDArray

from recipes_site.checks.models import Page, Segment
from recipes_site.checks.pages import (
    COLUMN_EDGES,
    ENTRY,
    Entries,
    StoredPage,
    cut,
    joined,
    merged,
    only_listed,
    windows,
)
from recipes_site.db import any_of, binary_cursor, insert_rows
from recipes_site.detection.candidates.keys import NO_KEY

MOST_SEGMENTS = 8
# This many new entries get a segment of their own.
LEAST_IN_SEGMENT = 10_000


def index_neighbours(keys: NDArray[np.int64]) -> list[int]:
    """The recipes whose keys sort next to any of one recipe's `keys`, in ascending order."""
    keys = keys[keys != NO_KEY]
    # One statement, so that a merge cannot come between reading the segments and their pages.
    # The limit tells PostgreSQL's planner how little there is to read.
    segments = f"SELECT start FROM {Segment._meta.db_table} ORDER BY start LIMIT {MOST_SEGMENTS}"
    found = sorted(_around("listed", segments, keys), key=lambda row: row[0])
    blobs = dict.fromkeys(blob for _, *pair in found for blob in pair if blob)
    if not blobs:
        return []
    entries = only_listed(merged(np.frombuffer(b"".join(blobs), ENTRY)))
    return np.unique(entries["pk"][windows(entries["key"], keys)]).tolist()


def index_replace(*, old: Entries, new: Entries) -> None:
    """Take out `old`, which is all that the index has of some recipes, and put `new` in.

    The caller holds the recipes lock.
    """
    segments = list(Segment.objects.all())
    start, stop = segments[-1].stop if segments else 0, int(new["pk"].max(initial=0)) + 1
    newest = _within(new, start, stop)
    opens_segment = len(newest) >= (LEAST_IN_SEGMENT if segments else 1)
    if len(newest) and not opens_segment:
        segments[-1].stop = stop
        segments[-1].save()
    for segment in segments:
        _edit(segment, *(_within(entries, segment.start, segment.stop) for entries in (old, new)))
    if opens_segment:
        segments.append(Segment.objects.create(start=start, stop=stop))
        _store(start, cut(newest))
    if len(segments) > MOST_SEGMENTS:
        _merge(_newest(segments))


def _within(entries: Entries, start: int, stop: int) -> Entries:
    if not len(entries) or entries["pk"].min() >= stop:  # The usual case, and much quicker.
        return entries[:0]
    return np.compress((start <= entries["pk"]) & (entries["pk"] < stop), entries)


def _around(field: str, segments: str, keys: NDArray[np.int64]) -> list[Any]:
    """For each segment that the SQL `segments` selects and each key: (segment, before, after).

    Those are the `field` of the pages whose middles lie around the key, or None.
    """
    probes = any_of(keys.tolist())
    page = f"SELECT {field} FROM {Page._meta.db_table} WHERE segment = segments.start AND middle"
    sql = f"""
        WITH segments(start) AS ({segments}), probes(wanted) AS ({probes.sql})
        SELECT start,
            ({page} <= wanted ORDER BY middle DESC LIMIT 1),
            ({page} > wanted ORDER BY middle LIMIT 1)
        FROM segments, probes
    """
    with binary_cursor() as cursor:
        cursor.execute(sql, probes.params)
        return cursor.fetchall()


def _edit(segment: Segment, old: Entries, new: Entries) -> None:
    if not len(old) and not len(new):
        return
    around = _around("id", f"SELECT {segment.start}", np.union1d(old["key"], new["key"]))
    touched = any_of([*{pk for _, *pair in around for pk in pair if pk}])
    pages = _take(Page.objects.filter(pk__in=touched))
    # An untouched page may stand before any of these but the second of a pair.
    seconds = {after for _, _, after in around}
    fences = [joined([page])["key"][0] for page in pages if page.id not in seconds]
    stored = joined(pages)
    kept = np.compress(~np.isin(stored["pk"], old["pk"]), stored)
    _store(segment.start, cut(merged(kept, new), fences))


def _newest(segments: list[Segment]) -> list[Segment]:
    """The last two segments, and each before them that is no larger than all after it together."""
    first = len(segments) - 2
    while first and segments[first - 1].stop - segments[first - 1].start <= (
        segments[-1].stop - segments[first].start
    ):
        first -= 1
    return segments[first:]


def _merge(segments: Sequence[Segment]) -> None:
    starts = [segment.start for segment in segments]
    # A column at a time, to bound the memory.
    for low, high in pairwise(COLUMN_EDGES.tolist()):
        pages = _take(Page.objects.filter(segment__in=starts, middle__gte=low, middle__lt=high))
        parts = (joined(list(part)) for _, part in groupby(pages, attrgetter("segment")))
        _store(starts[0], cut(merged(*parts)))
    Segment.objects.filter(start__in=starts).delete()
    Segment.objects.create(start=starts[0], stop=segments[-1].stop)


def _take(pages: QuerySet[Page]) -> list[StoredPage]:
    """Delete some pages, and return them in order."""
    with binary_cursor() as cursor:
        cursor.execute(*pages.values_list(*StoredPage._fields).query.sql_with_params())
        rows = sorted(map(StoredPage._make, cursor.fetchall()))
    pages.delete()
    return rows


def _store(segment: int, pages: Iterable[tuple[int, bytes, bytes]]) -> None:
    insert_rows(
        Page, ("segment", "middle", "listed", "overflow"), ((segment, *page) for page in pages)
    )
