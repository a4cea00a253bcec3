"""Sorted keys, cut into pages. Nothing here touches the database."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import offsets_of
from recipes_site.detection.candidates import MOST_TIES

# Neighbours on each side. Fewer than in a run, since a check must fetch every one's sketch.
REACH = 48
# A key, and its recipe's place on the shelf. Entries with one key stand in order of arrival.
ENTRY = np.dtype([("key", "<i8"), ("place", "<u2")])

# Listed entries to a page, on average. A page has at least three quarters of this, so that half a
# page fills a window, and under twice this, so that neither database stores it out of line.
_PAGE_SIZE = 3 * REACH
# Of the recipes with one key a lookup sees the first few, as a run does, and the latest two:
# a recipe that was just saved, and the one before it.
_LATEST_TIES = 2


def are_listed(keys: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Which of the sorted `keys` a lookup sees. A flood of reposts shrinks to a few."""
    early, late = np.ones((2, len(keys)), np.bool_)
    early[MOST_TIES:] = keys[MOST_TIES:] != keys[:-MOST_TIES]
    late[:-_LATEST_TIES] = keys[:-_LATEST_TIES] != keys[_LATEST_TIES:]
    return early | late


def windows(keys: NDArray[np.int64], around: NDArray[np.int64]) -> NDArray[np.int64]:
    """The positions in the sorted `keys` that a lookup of each of `around` meets."""
    listed = np.flatnonzero(are_listed(keys))
    starts = np.searchsorted(keys[listed], around) - REACH
    stops = np.searchsorted(keys[listed], around, side="right") + REACH
    return np.concatenate([listed[max(a, 0) : b] for a, b in zip(starts, stops, strict=True)])


def cut(entries: NDArray[np.void], fences: NDArray[np.int64]) -> Iterator[tuple[int, bytes, bytes]]:
    """Sorted entries as pages: (middle, listed, crowd).

    No page spans one of the keys `fences`, and the entries of one key share a page.
    """
    keys = np.ascontiguousarray(entries["key"])
    is_listed = are_listed(keys)
    listed, listed_keys = np.compress(is_listed, entries), keys[is_listed]
    sections = np.unique([0, *np.searchsorted(listed_keys, fences).tolist(), len(listed)])
    starts = [
        start + (stop - start) * page // count
        for start, stop in pairwise(sections.tolist())
        for count in [max(round((stop - start) / _PAGE_SIZE), 1)]
        for page in range(count)
    ]
    edges = np.append(np.searchsorted(keys, listed_keys[starts]), len(keys))
    listed_edges = offsets_of(is_listed)[edges]
    for (start, stop), (first, last) in zip(
        pairwise(edges.tolist()), pairwise(listed_edges.tolist()), strict=True
    ):
        crowd = entries[start:stop].tobytes() if stop - start > last - first else b""
        yield int(listed_keys[(first + last) // 2]), listed[first:last].tobytes(), crowd
