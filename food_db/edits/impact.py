"""Which recipes a change of the dictionary can affect.

A recipe's analysis depends only on the concepts whose spellings are in its text. So a recipe is
unaffected if it has none of the spellings that came, went, or now mean something else.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from operator import ne

import numpy as np
from numpy.typing import NDArray

from clustering.jit import kernel
from clustering.ragged import Ragged, offsets_of
from food_db.analyzer import analyze
from food_db.concepts import Category, Concept, read_table, split_spellings
from food_db.edits.edit import all_spellings
from food_db.edits.merging import EditedDictionary
from food_db.posts import RecipeText, description_read, unmasked
from food_db.text.characters import normalise
from food_db.text.lexicon import build_lexicon, extend_key, find_slot
from food_db.text.tokens import tokenize

# Small enough for a chunk's tokens to stay in the processor's cache.
_CHUNK = 250


class Impact:
    def __init__(self, old: EditedDictionary, new: EditedDictionary) -> None:
        changed = {spelling for spelling, _ in _meanings(old) ^ _meanings(new)}
        self._lexicon = build_lexicon([Concept(Category.DISH, s, s) for s in ["", *changed]])
        self._is_changed = np.zeros(len(self._lexicon.entries), np.bool_)
        self._is_changed[self._lexicon.slots] = True
        self._relisted = (old, new) if old.lists != new.lists else ()

    def affects(self, recipes: Sequence[RecipeText]) -> NDArray[np.bool_]:
        affected = np.zeros(len(recipes), np.bool_)
        for start in range(0, len(recipes), _CHUNK):
            typed = recipes[start : start + _CHUNK]
            texts = [
                (
                    plain.title,
                    getattr(each, "description", ""),
                    description_read(plain),
                    "\n".join(plain.directions),
                    *plain.ingredients,
                )
                for each, plain in zip(typed, unmasked(typed)[0], strict=True)
            ]
            tokens = tokenize([t if t.isascii() else normalise(t) for own in texts for t in own])
            by_recipe = Ragged(tokens.offsets[offsets_of(list(map(len, texts)))], tokens.values)
            _mark(by_recipe, self._lexicon.entries, self._is_changed, affected[start:])
        if self._relisted:
            # A listed domain is found in disguise too, so only reading the posts again can tell.
            before, after = (analyze(recipes, each).pack() for each in self._relisted)
            affected |= np.array(list(map(ne, before, after)), np.bool_)
        return affected


def _meanings(dictionary: EditedDictionary) -> set[tuple[str, Hashable]]:
    """Each spelling, with all that an analysis or an index could take from its concept."""
    implied = _implied_methods(dictionary)
    meanings: set[tuple[str, Hashable]] = set()
    for term, traits in enumerate(dictionary.traits.tolist()):
        lineage = dictionary.lineage(term)
        methods = [each for broader in lineage for each in implied.get(broader, ())]
        meaning = (traits, tuple(lineage), tuple(methods))
        meanings.update((s, meaning) for s in all_spellings(dictionary.spelled_concepts[term]))
    return meanings


def _implied_methods(dictionary: EditedDictionary) -> dict[int, list[int]]:
    """A gratin is found as "baked", and as whatever is broader than that, without naming it."""
    implied: dict[int, list[int]] = defaultdict(list)
    for row in read_table("methods"):
        lineage = dictionary.lineage(dictionary.terms[f"method:{row['en']}"])
        for namespace in ("dish", "action"):
            for name in split_spellings(row[namespace]):
                implied[dictionary.terms[f"{namespace}:{name}"]] += lineage
    return implied


@kernel
def _mark(
    recipes: Ragged,
    entries: NDArray[np.void],
    is_changed: NDArray[np.bool_],
    affected: NDArray[np.bool_],
) -> None:
    """Unlike the matcher, this takes a spelling at any place, across any separator."""
    tokens = recipes.values
    for recipe in range(len(recipes.offsets) - 1):
        stop = recipes.offsets[recipe + 1]
        for start in range(recipes.offsets[recipe], stop):
            key = 0
            for at in range(start, stop):
                key = extend_key(key, tokens[at]["key"])
                slot = find_slot(entries, key)
                affected[recipe] |= is_changed[slot]
                if not entries[slot]["followers"]:
                    break
