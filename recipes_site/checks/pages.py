"""Sorted keys, cut into pages. Nothing here touches the database."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.sorting import stable_order
from recipes_site.detection.candidates.keys import COLUMN_SHIFT, N_KEYS, NO_KEY
from recipes_site.detection.candidates.neighbours import MOST_TIES

# Neighbours on each side. Fewer than in a run, since a check must fetch every one's sketch.
REACH = 48
# Entries with one key stand in order of arrival.
ENTRY = np.dtype([("key", "<i8"), ("pk", "<u4")])
# The first key of each column, and the end of the last. No page or window spans two columns.
COLUMN_EDGES = np.arange(N_KEYS + 1) << COLUMN_SHIFT

# Listed entries to a page, on average. A page has at least three quarters of this, so that half a
# page fills a window.
_PAGE_SIZE = 3 * REACH
# Of the recipes with one key a lookup sees the first few, as a run does, and the latest two:
# a recipe that was just saved, and the one before it.
_LATEST_TIES = 2

Entries = NDArray[np.void]


class StoredPage(NamedTuple):
    segment: int
    middle: int
    id: int
    listed: bytes
    overflow: bytes


def entries_of(pks: NDArray[np.int64], keys: NDArray[np.int64]) -> Entries:
    """Sorted. `keys` has a row for each of `pks`."""
    columns = np.ascontiguousarray(keys.T)
    order = np.array([stable_order(column) for column in columns])
    entries = np.empty(columns.shape, ENTRY)
    entries["key"], entries["pk"] = np.take_along_axis(columns, order, 1), pks[order]
    return np.compress(entries["key"].ravel() != NO_KEY, entries)


def merged(*parts: Entries) -> Entries:
    entries = np.frombuffer(b"".join(parts), ENTRY)  # type: ignore[arg-type]
    return entries.take(np.argsort(entries["key"], kind="stable"))


def only_listed(entries: Entries) -> Entries:
    """Those of the sorted `entries` that a lookup sees."""
    return np.compress(_are_listed(entries["key"]), entries)


def windows(keys: NDArray[np.int64], around: NDArray[np.int64]) -> NDArray[np.int64]:
    """The positions in the listed `keys` that a lookup of each of `around` meets."""
    around = around[around != NO_KEY]
    edges, columns = np.searchsorted(keys, COLUMN_EDGES), around >> COLUMN_SHIFT
    starts = np.maximum(np.searchsorted(keys, around) - REACH, edges[columns])
    stops = np.minimum(np.searchsorted(keys, around, side="right") + REACH, edges[columns + 1])
    return np.concatenate([starts[:0], *map(np.arange, starts, stops)])


def cut(entries: Entries, fences: Sequence[int] = ()) -> Iterator[tuple[int, bytes, bytes]]:
    """Sorted entries as pages: (middle, listed, overflow).

    No page spans one of the keys `fences`, and the entries of one key share a page.
    """
    is_listed = _are_listed(entries["key"])
    listed, overflow = np.compress(is_listed, entries), np.compress(~is_listed, entries)
    keys = np.ascontiguousarray(listed["key"])
    sections = np.unique(np.searchsorted(keys, [*fences, *COLUMN_EDGES]))
    starts = [
        start + (stop - start) * page // count
        for start, stop in pairwise(sections.tolist())
        for count in [max(round((stop - start) / _PAGE_SIZE), 1)]
        for page in range(count)
    ]
    firsts = keys[starts]
    edges = np.append(np.searchsorted(keys, firsts), len(keys))
    overflow_edges = np.append(np.searchsorted(overflow["key"], firsts), len(overflow))
    middles = keys[(edges[:-1] + edges[1:]) // 2].tolist()
    return zip(middles, _split(listed, edges), _split(overflow, overflow_edges), strict=True)


def joined(pages: Sequence[StoredPage]) -> Entries:
    """The sorted entries of one segment's pages, which are in order."""
    listed = np.frombuffer(b"".join(page.listed for page in pages), ENTRY)
    overflow = np.frombuffer(b"".join(page.overflow for page in pages), ENTRY)
    if not len(overflow):
        return listed
    return np.insert(listed, np.searchsorted(listed["key"], overflow["key"]) + MOST_TIES, overflow)


def _are_listed(keys: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Which of the sorted `keys` a lookup sees. A flood of reposts shrinks to a few."""
    early, late = np.ones((2, len(keys)), np.bool_)
    early[MOST_TIES:] = keys[MOST_TIES:] != keys[:-MOST_TIES]
    late[:-_LATEST_TIES] = keys[:-_LATEST_TIES] != keys[_LATEST_TIES:]
    return early | late


def _split(entries: Entries, edges: NDArray[np.int64]) -> list[bytes]:
    packed = entries.tobytes()
    return [packed[start:stop] for start, stop in pairwise((edges * ENTRY.itemsize).tolist())]
