"""A site's new spellings, and the known words that they swallow.

The longest spelling wins. So once "black garlic" is added, that text no longer names garlic.
"""

from collections.abc import Iterator
from typing import NamedTuple

from food_db.concepts import Category, Concept
from food_db.dictionary import Dictionary
from food_db.edits.edit import Edit, all_spellings
from food_db.makeup import made_from
from food_db.text.lexicon import NO_TERM, Field
from food_db.text.mentions import find_mentions


class Swallowed(NamedTuple):
    spelling: str
    concept: Concept  # that it spells now
    part: Concept  # that was read in it before, and of which `concept` is no kind


def added_spellings(old: Dictionary, new: Dictionary) -> dict[str, int]:
    """Each with the term of its concept in `new`."""
    before = {concept.key: concept for concept in old.concepts}
    return {
        spelling: term
        for term, concept in enumerate(new.concepts)
        if concept is not (was := before.get(concept.key))
        for spelling in all_spellings(concept)
        if not was or spelling not in all_spellings(was)
    }


def swallowed(old: Dictionary, new: Dictionary) -> Iterator[Swallowed]:
    """The foods and dishes that a search found in a text with `old`, and does not with `new`."""
    added = added_spellings(old, new)
    readings = [find_mentions(added, f, old.lexicon) for f in (Field.INGREDIENT, Field.TITLE)]
    for row, (spelling, term) in enumerate(added.items()):
        kept = {new[broader].key for broader in new.lineage(term)}
        terms = (int(each) for mentions in readings for each in mentions.row(row)["concept"])
        for part in (old[each] for each in dict.fromkeys(terms) if each != NO_TERM):
            is_sought = part.category <= Category.SEASONING and part.category != Category.METHOD
            if is_sought and part.key not in kept:
                yield Swallowed(spelling, new[term], part)


def likely_sources(food: Edit, dictionary: Dictionary) -> tuple[str, ...]:
    """The foods in a new food's spellings, so that "without peanuts" still means peanut crackle."""
    mentions = find_mentions([food.en, food.ja, *food.added], Field.INGREDIENT, dictionary.lexicon)
    parts = (dictionary[term] for term in mentions.values["concept"].tolist() if term != NO_TERM)
    names = [part.en for part in parts if part.category.namespace == "food"]
    broader = dictionary.terms.get(f"food:{food.broader}")
    names = [name for name in names if name != food.broader]
    inherited = made_from(broader, dictionary) if names and broader is not None else ()
    return tuple(dict.fromkeys([*names, *inherited]))
