"""The paged index against a plain sorted list."""

from bisect import bisect
from itertools import groupby

import numpy as np
import pytest

from recipes_site.checks import index
from recipes_site.checks.index import index_neighbours, index_replace
from recipes_site.checks.models import Page, Segment
from recipes_site.checks.pages import REACH, entries_of
from recipes_site.detection.candidates.keys import COLUMN_SHIFT, N_KEYS, NO_KEY
from recipes_site.detection.candidates.neighbours import MOST_TIES

pytestmark = pytest.mark.django_db


def exact_neighbours(stored, key):
    if key == NO_KEY:
        return []
    column = [(int(row[key >> COLUMN_SHIFT]), pk) for pk, row in stored.items()]
    entries = sorted(column, key=lambda entry: entry[0])
    ties = [list(group) for other, group in groupby(entries, lambda e: e[0]) if other != NO_KEY]
    listed = [entry for tie in ties for entry in tie[:MOST_TIES] + tie[MOST_TIES:][-2:]]
    return sorted(
        [pk for other, pk in listed if other < key][-REACH:]
        + [pk for other, pk in listed if other == key]
        + [pk for other, pk in listed if other > key][:REACH]
    )


def replace(old, new):
    def entries(rows):
        keys = np.array(list(rows.values()), np.int64).reshape(-1, N_KEYS)
        return entries_of(np.array(list(rows), np.int64), keys)

    index_replace(old=entries(old), new=entries(new))


@pytest.mark.parametrize("seed", [0, 1])
def test_lookups_match_a_sorted_list_through_adds_edits_deletions_and_merges(seed, monkeypatch):
    monkeypatch.setattr(index, "MOST_SEGMENTS", 3)
    monkeypatch.setattr(index, "LEAST_IN_SEGMENT", 1000)
    rng, stored, last = np.random.default_rng(seed), {}, 0

    def random_keys():
        keys = np.arange(N_KEYS) << COLUMN_SHIFT | rng.zipf(1.1, N_KEYS) % (1 << 40)
        return np.where(rng.random(N_KEYS) < 0.2, NO_KEY, keys)

    for added, edited in [(1, 0), (900, 1), (1, 3), (200, 40), (100, 0), (3, 300)] * 2:
        pks = np.unique(rng.integers(0, last + 1, edited)).tolist()
        pks, last = [*pks, *range(last + 1, last + 1 + added)], last + added
        old = {pk: stored.pop(pk) for pk in pks if pk in stored}
        new = {pk: random_keys() for pk in pks if pk not in old or rng.random() < 0.3}
        before = [*Segment.objects.values_list("start", flat=True)]
        replace(old, new)
        # Equal keys stand by segment, and then in order of arrival. A merge keeps that order.
        stored = dict(sorted((stored | new).items(), key=lambda item: bisect(before, item[0])))
        assert Segment.objects.count() <= 3
        # One key at a time: the windows of all the columns together would cover everything.
        for key in rng.choice(random_keys(), 6):
            assert index_neighbours(np.array([key])) == exact_neighbours(stored, key)

    replace(stored, {})
    assert not Page.objects.exists()
    assert index_neighbours(random_keys()) == []


def test_a_flood_stays_out_of_lookups_and_its_members_move_up():
    keys = np.arange(N_KEYS) << COLUMN_SHIFT | 1000
    replace({}, {1: keys - 1, **dict.fromkeys(range(10, 3000), keys), 5000: keys + 1})
    assert index_neighbours(keys - 2) == [1, *range(10, 16), 2998, 2999, 5000]
    assert sum(len(page.listed) for page in Page.objects.all()) < 2000

    replace(dict.fromkeys([*range(10, 20), 2999], keys), {})
    assert index_neighbours(keys + 2) == [1, *range(20, 26), 2997, 2998, 5000]
