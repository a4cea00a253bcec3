"""The kernels against plain statements of what they compute."""

import numpy as np
import pytest
from msgspec.structs import replace
from numba import njit
from rapidfuzz.distance import LCSseq

from recipes_site.detection.comparing import compare
from recipes_site.detection.comparing.sequences import MAX_LENGTH, common_subsequence, new_workspace
from recipes_site.detection.fitting import Examples, fit_verifier
from recipes_site.detection.verifier import Verifier, shipped_verifier
from recipes_site.recipes.record import Record
from tests.support.detecting import CRUMBLE, Detected, swapped


def compared(records, pairs=((0, 1),)):
    detected = Detected(records)
    return compare(detected.found.profiles, detected.posts, np.array(pairs, np.int32))


def test_common_subsequence():
    length, workspace = njit(lambda *given: common_subsequence(*given)), new_workspace()
    rng = np.random.default_rng(0)
    for sizes in [(0, 5), (5, 0), *rng.integers(1, 300, (100, 2))]:
        first, second = (rng.integers(0, 6, size, np.uint16) for size in sizes)
        expected = LCSseq.similarity(first[:MAX_LENGTH].tolist(), second[:MAX_LENGTH].tolist())
        assert length(first, second, workspace) == expected


def test_volume_and_weight_are_compared_through_density():
    [found] = compared(
        [
            Record(title="", ingredients=lines)
            for lines in (["1 cup flour", "2 eggs"], ["125 g flour", "100 g egg"])
        ]
    )
    assert (found["measured"], found["agreeing"]) == (2, pytest.approx(2, abs=0.1))


def test_a_sentence_is_discounted_in_different_recipes_but_not_in_reposts():
    def own_share(records):
        [found] = compared(records)
        return found["shared_own_phrases"] / found["shared_phrases"]

    foods = ["leek", "tofu", "salmon", "beef", "pear", "kale", "crab", "duck", "okra", "lamb"]
    different = [replace(CRUMBLE, ingredients=[food]) for food in foods]
    assert own_share([CRUMBLE] * 20) == 1
    assert own_share(different) == pytest.approx(2 / len(foods))


def test_a_refit_moves_towards_a_sites_decisions():
    comparisons = compared([CRUMBLE, swapped(CRUMBLE, "plum", "pear")], [(0, 1)] * 50)
    dismissed = Examples(comparisons, np.zeros(50, bool), np.zeros(50, bool), np.ones(50))
    start = shipped_verifier()
    refitted = fit_verifier(dismissed, start, pull=1)
    assert start.judge(comparisons)[0][0] > 0.9 > 0.1 > refitted.judge(comparisons)[0][0]
    assert refitted.by_list == start.by_list
    assert Verifier.from_json(refitted.to_json()) == refitted
