"""The paged index against a plain sorted list."""

from itertools import groupby

import numpy as np
import pytest

from recipes_site.checks.index import SHELF_SIZE, index_neighbours, index_replace
from recipes_site.checks.models import Page
from recipes_site.checks.pages import REACH
from recipes_site.detection.candidates import MOST_TIES
from recipes_site.detection.keys import N_KEYS, NO_KEY

pytestmark = pytest.mark.django_db


def exact_neighbours(stored, keys):
    entries = [(int(key), pk) for pk, row in stored.items() for key in row if key != NO_KEY]
    entries.sort(key=lambda entry: (entry[0], entry[1] // SHELF_SIZE))
    ties = [list(group) for _, group in groupby(entries, lambda entry: entry[0])]
    listed = [entry for tie in ties for entry in tie[:MOST_TIES] + tie[MOST_TIES:][-2:]]
    found = set()
    for key in set(keys.tolist()) - {NO_KEY}:
        found.update([pk for other, pk in listed if other < key][-REACH:])
        found.update(pk for other, pk in listed if other == key)
        found.update([pk for other, pk in listed if other > key][:REACH])
    return sorted(found)


def replace(old, new):
    index_replace(
        old={pk: row.tobytes() for pk, row in old.items()},
        new={pk: row.tobytes() for pk, row in new.items()},
    )


@pytest.mark.parametrize("seed", [0, 1])
def test_lookups_match_a_sorted_list_through_adds_edits_and_deletions(seed):
    rng, stored = np.random.default_rng(seed), {}

    def random_keys():
        keys = np.arange(N_KEYS) << 54 | rng.zipf(1.1, N_KEYS) % (1 << 40)
        return np.where(rng.random(N_KEYS) < 0.2, NO_KEY, keys)

    for size in (1, 900, 1, 3, 200, 1, 40, 1500, 2):
        pks = np.unique(2 * SHELF_SIZE + rng.integers(-700, 700, size)).tolist()
        old = {pk: stored.pop(pk) for pk in pks if pk in stored}
        new = {pk: random_keys() for pk in pks if pk not in old or rng.random() < 0.3}
        replace(old, new)
        stored |= new
        for _ in range(3):
            # One key at a time: the windows of all the columns together would cover everything.
            for key in rng.choice(random_keys(), (2, 1)):
                assert index_neighbours(key) == exact_neighbours(stored, key)

    replace(stored, {})
    assert not Page.objects.exists()
    assert index_neighbours(random_keys()) == []


def test_a_flood_stays_out_of_lookups_and_its_members_move_up():
    keys = np.arange(N_KEYS) << 54 | 1000
    replace({}, {1: keys - 1, **dict.fromkeys(range(10, 3000), keys), 5000: keys + 1})
    assert index_neighbours(keys - 2) == [1, *range(10, 16), 2998, 2999, 5000]
    assert sum(len(page.listed) for page in Page.objects.all()) < 2000

    replace(dict.fromkeys([*range(10, 20), 2999], keys), {})
    assert index_neighbours(keys + 2) == [1, *range(20, 26), 2997, 2998, 5000]
