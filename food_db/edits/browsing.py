"""Finding concepts, for the list in the admin."""

from functools import lru_cache
from typing import NamedTuple

from food_db.concepts import Category, Concept
from food_db.edits.edit import all_spellings, fold, folds_for
from food_db.edits.merging import EditedDictionary
from food_db.text.characters import character_tables, normalise


class Listed(NamedTuple):
    concept: Concept
    origin: str  # "shipped", "edited" or "own"


def listed(dictionary: EditedDictionary, concept: Concept) -> Listed:
    edit = dictionary.edits.get(concept.key)
    if edit is None or edit.retired:
        return Listed(concept, "shipped")
    return Listed(concept, "edited" if edit.shipped else "own")


def find_concepts(
    dictionary: EditedDictionary, query: str, category: Category | None, only_changed: bool
) -> list[Listed]:
    """The concepts with `query` in a spelling: whole spellings first, then the site's changes."""
    sought = _loose(query)
    whole = _spelled_as(dictionary, query)
    found = [
        listed(dictionary, concept)
        for concept, text in zip(dictionary.concepts, _texts(dictionary), strict=True)
        if (sought in text or concept.key in whole)
        and category in (None, concept.category)
        and dictionary.find(concept.key)
    ]
    found.sort(key=lambda each: (each.concept.key not in whole, each.origin == "shipped"))
    return [each for each in found if not only_changed or each.origin != "shipped"]


def _spelled_as(dictionary: EditedDictionary, query: str) -> set[str]:
    """The matcher also takes "tomatoes" for "tomato", which is no substring of it."""
    if not query:
        return set()
    folds = folds_for(dictionary.edits.values()) | fold([query])
    return {
        concept.key
        for concept in dictionary.concepts
        if any(folds[spelling] == folds[query] for spelling in all_spellings(concept))
    }


@lru_cache(maxsize=1)
def _texts(dictionary: EditedDictionary) -> list[str]:
    return [_loose("|".join(all_spellings(concept))) for concept in dictionary.concepts]


def _loose(text: str) -> str:
    return normalise(text).translate(character_tables()[1].data)
