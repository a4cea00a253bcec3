"""The kernels against plain statements of what they compute."""

from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace
from rapidfuzz.distance import LCSseq

from clustering.ragged import Ragged, offsets_of
from recipes_site.detection.profiles.overlaps import overlaps
from recipes_site.detection.verifying.comparison import compare
from recipes_site.detection.verifying.fitting import Examples, fit_verifier
from recipes_site.detection.verifying.sequences import MAX_LENGTH, common_subsequences
from recipes_site.detection.verifying.verifier import Verifier, shipped_verifier
from recipes_site.recipes.record import Record
from tests.support.detecting import CRUMBLE, Detected


def compared(records, pairs=((0, 1),)):
    detected = Detected(records)
    return compare(detected.found.profiles, detected.posts, np.array(pairs, np.int32))


def random_texts():
    """Rows of words, and pairs of them: sorted ones, then others."""
    rng = np.random.default_rng(0)
    lengths = [0, 1, 2, *rng.integers(3, 300, 12)]
    texts = Ragged(offsets_of(lengths), rng.integers(0, 9, sum(lengths), np.uint16))
    pairs = np.array(list(np.ndindex(len(lengths), len(lengths))), np.int32)
    return texts, np.concatenate([pairs, rng.permutation(pairs)])


def test_common_subsequences():
    texts, pairs = random_texts()
    rows = [texts.row(row)[:MAX_LENGTH].tolist() for row in range(texts.n_rows)]
    expected = [LCSseq.similarity(rows[first], rows[second]) for first, second in pairs]
    assert common_subsequences(texts, pairs).tolist() == expected


def test_overlaps():
    texts, pairs = random_texts()
    rows = [texts.row(row).tolist() for row in range(texts.n_rows)]
    phrases = [set(filter(all, zip(row, row[1:], row[2:], strict=False))) for row in rows]
    rarities, uses = np.arange(1 << 16, dtype=np.float32), np.full(1 << 16, 8, np.uint8)
    for (first, second), found in zip(
        pairs, overlaps(texts, texts, rarities, uses, pairs).tolist(), strict=True
    ):
        words, shared = set(rows[first]) & set(rows[second]), len(phrases[first] & phrases[second])
        assert found == (sum(words), len(words), shared, shared / 4)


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
    assert own_share(different) == pytest.approx(2 / len(foods), rel=0.15)


def test_a_refit_moves_towards_a_sites_decisions():
    retold = ["Cut the plums, add honey, and top with the rest.", "Bake for 35 minutes at 375 F."]
    comparisons = compared([CRUMBLE, replace(CRUMBLE, directions=retold)], [(0, 1)] * 50)
    dismissed = Examples(comparisons, np.zeros(50, bool), np.zeros(50, bool), np.ones(50))
    start = shipped_verifier()
    refitted = fit_verifier(dismissed, start, pull=1)
    assert start.judge(comparisons)[0][0] > 0.9 > 0.1 > refitted.judge(comparisons)[0][0]
    assert refitted.by_list == start.by_list
    assert Verifier.from_json(refitted.to_json()) == refitted


def test_a_verifier_that_a_site_stored_with_the_first_release_still_judges():
    stored = Verifier.from_json(Path(__file__).with_name("verifier-0.1.0.json").read_text("utf-8"))
    soup = Record(
        title="Soup", ingredients=["3 leeks", "1 l stock"], directions=["Boil and blend."]
    )
    scores, is_copy = stored.judge(compared([CRUMBLE, CRUMBLE, soup], [(0, 1), (0, 2)]))
    assert (scores.round().tolist(), is_copy.tolist()) == ([1, 0], [True, False])
