"""How the foods of two recipes differ, by the alignment that detection shows to moderators."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged, offsets_of
from food_db.dictionary import Dictionary
from food_db.fields.ingredients import FOOD
from food_db.text.mentions import FIRST_WORD
from recipes_site.detection.cases.alignment import Change, align_lines
from recipes_site.detection.profiles.portions import MAX_PORTIONS, portions_of
from recipes_site.detection.verifying.lists import align_portions, compare_lists
from recipes_site.search.vocabulary import Vocabulary

# A list's FOOD entries by term, in its order. A food is one, however many lines call for it.
Foods = dict[int, NDArray[np.void]]

# A recipe is another one scaled when this many amounts, and this share of them, agree.
_FEWEST_SCALED, _SCALED_SHARE = 3, 0.75


class Match(NamedTuple):
    """A term of each list; None where it has no such food."""

    first: int | None
    second: int | None
    change: Change


def listed_foods(entries: NDArray[np.void], vocabulary: Vocabulary) -> Foods:
    """From a row of an analysis. "Juice of a lemon" calls for a lemon only."""
    entries = entries[entries["is_head"]]
    is_shelf = np.isin(entries["term"], vocabulary.shelves)
    entries = entries[~(is_shelf & np.isin(entries["line"], entries["line"][~is_shelf]))]
    terms = list(dict.fromkeys(entries["term"].tolist()))[:MAX_PORTIONS]
    return {term: entries[entries["term"] == term] for term in terms}


def match_foods(first: Foods, second: Foods, dictionary: Dictionary) -> list[Match]:
    """Every food of both once. Only foods of one family are swapped, as feta is for ricotta.

    Amounts are compared as written, so those of a halved recipe differ.
    """
    # Each food is a line of its own. Those in both lists come first, and so keep their partners.
    ours, theirs = (
        sorted(own, key=lambda term: term not in other)
        for own, other in ((first, second), (second, first))
    )
    lines = _rows([first[term][:1] for term in ours], [second[term][:1] for term in theirs])
    lines.values["line"] = [*range(len(ours)), *range(len(theirs))]
    # Without amounts, it swaps no two foods for only having the same one.
    lines.values["measure"] = 0
    texts = [list(map(str, terms)) for terms in (ours, theirs)]
    [pairs] = align_lines(texts, lines, portions_of(lines, dictionary.traits), dictionary.traits)
    matches = []
    for at, other, change in pairs:
        our, their = None if at is None else ours[at], None if other is None else theirs[other]
        differs = (
            our is not None
            and their is not None
            and change == Change.SAME
            and _amounts_differ(first[our], second[their], dictionary)
        )
        matches.append(Match(our, their, Change.AMOUNT if differs else change))
    return matches


def scale_between(first: Foods, second: Foods, dictionary: Dictionary) -> float | None:
    """The second's amounts over the first's, if it is plainly the same recipe at another size."""
    portions = portions_of(_rows([*first.values()], [*second.values()]), dictionary.traits)
    [found] = compare_lists(portions, np.array([[0, 1]], np.int32))
    agree = found["near"] >= max(_FEWEST_SCALED - 0.5, _SCALED_SHARE * found["measured"])
    return float(found["scale"]) if agree and found["scale"] != 1 else None


def food_name(term: int, dictionary: Dictionary, language: str) -> str:
    """Empty for a word that the dictionary lacks."""
    return dictionary[term].name(language) if term < FIRST_WORD else ""


def _amounts_differ(
    ours: NDArray[np.void], theirs: NDArray[np.void], dictionary: Dictionary
) -> bool:
    """A lemon and a spoon of its juice cannot be compared."""
    if ours["term"][0] != theirs["term"][0] and ours["measure"][0] != theirs["measure"][0]:
        return False
    portions = portions_of(_rows([ours], [theirs]), dictionary.traits)
    return bool(align_portions(portions.row(0), portions.row(1))[1, 0])


def _rows(*recipes: list[NDArray[np.void]]) -> Ragged:
    values = np.frombuffer(bytearray().join(e.tobytes() for own in recipes for e in own), FOOD)
    return Ragged(offsets_of([sum(map(len, own)) for own in recipes]), values)
