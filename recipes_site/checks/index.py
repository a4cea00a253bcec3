"""The stored index from candidate keys to recipes.

A row for each key would be 16 rows a recipe, scattered over the whole index by every batch. So
sorted keys are packed into pages, and each range of 65,536 primary keys has its own shelf of pages.
A batch then rewrites part of one shelf however large the site is, and a lookup reads the two pages
on each shelf whose middles lie around its key.
"""

from collections.abc import Mapping

import numpy as np
from django.db import connection
from django.db.models import Max
from numpy.typing import NDArray

from recipes_site.checks.models import Page
from recipes_site.checks.pages import ENTRY, cut, windows
from recipes_site.db import any_of, insert_rows
from recipes_site.detection.keys import N_KEYS, NO_KEY

SHELF_SIZE = 1 << 16

# Each recipe's keys, as stored, by its primary key.
Keys = Mapping[int, bytes]


def index_neighbours(keys: NDArray[np.int64]) -> list[int]:
    """The recipes whose keys sort next to any of one recipe's `keys`, in ascending order."""
    keys = keys[keys != NO_KEY]
    pages = _pages_around(keys.tolist())
    if not pages:
        return []
    shelves, blobs = zip(*pages, strict=True)
    entries = np.frombuffer(b"".join(blobs), ENTRY)
    sizes = [len(blob) // ENTRY.itemsize for blob in blobs]
    pks = np.repeat(np.array(shelves) * SHELF_SIZE, sizes) + entries["place"]
    order = np.argsort(entries["key"], kind="stable")
    return np.unique(pks[order[windows(entries["key"][order], keys)]]).tolist()


def _pages_around(keys: list[int]) -> list[tuple[int, bytes]]:
    """Distinct pages with their shelves, in the order of the shelves."""
    last = Page.objects.aggregate(last=Max("shelf"))["last"]
    if last is None or not keys:
        return []
    shelves, probes = any_of(list(range(last + 1))), any_of(sorted(keys))
    page = f"SELECT listed FROM {Page._meta.db_table} WHERE shelf = shelves.number AND middle"
    sql = f"""
        WITH shelves(number) AS ({shelves.sql}), probes(wanted) AS ({probes.sql})
        SELECT number,
            ({page} <= wanted ORDER BY middle DESC LIMIT 1),
            ({page} > wanted ORDER BY middle LIMIT 1)
        FROM shelves, probes
    """
    with connection.cursor() as cursor:
        cursor.execute(sql, [*shelves.params, *probes.params])
        found = [
            (shelf, bytes(blob)) for shelf, *pair in cursor.fetchall() for blob in pair if blob
        ]
    return sorted(dict.fromkeys(found), key=lambda page: page[0])


def index_replace(*, old: Keys, new: Keys) -> None:
    """Take the entries `old` out and put `new` in. The caller holds the recipes lock."""
    for shelf in {pk // SHELF_SIZE for pk in [*old, *new]}:
        _rewrite(shelf, _entries(old, shelf), _entries(new, shelf))


def _entries(keys: Keys, shelf: int) -> NDArray[np.void]:
    pks = [pk for pk in keys if pk // SHELF_SIZE == shelf]
    entries = np.empty(len(pks) * N_KEYS, ENTRY)
    entries["key"] = np.frombuffer(b"".join(keys[pk] for pk in pks), np.int64)
    entries["place"] = np.repeat(np.array(pks, np.int64) % SHELF_SIZE, N_KEYS)
    return np.compress(entries["key"] != NO_KEY, entries)


def _rewrite(shelf: int, old: NDArray[np.void], new: NDArray[np.void]) -> None:
    pages = Page.objects.filter(shelf=shelf).order_by("middle")
    ids, middles = np.array(list(pages.values_list("pk", "middle")), np.int64).reshape(-1, 2).T
    after = np.searchsorted(middles, np.sort(np.append(old["key"], new["key"])), side="right")
    is_touched = np.isin(np.arange(len(ids)), np.append(after - 1, after))
    touched = Page.objects.filter(pk__in=any_of(ids[is_touched].tolist()))

    blobs = {
        pk: crowd or listed for pk, listed, crowd in touched.values_list("pk", "listed", "crowd")
    }
    stored = np.frombuffer(b"".join(blobs[pk] for pk in ids[is_touched].tolist()), ENTRY)
    if len(old):
        stored = np.compress(~np.isin(stored["place"], old["place"]), stored)
    entries = np.concatenate([stored, new])
    entries = entries.take(np.argsort(entries["key"], kind="stable"))

    touched.delete()
    rows = ((shelf, *page) for page in cut(entries, middles[~is_touched]))
    insert_rows(Page, ("shelf", "middle", "listed", "crowd"), rows)
