"""The dictionary: concepts, how they nest, and the tables that kernels read."""

import hashlib
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged, offsets_of
from food_db.concepts import Category, Concept, read_table, shipped_concepts, split_spellings
from food_db.promotion.pitches import PitchReader, pitch_reader
from food_db.text.lexicon import NO_TERM, Lexicon, build_lexicon
from food_db.text.mentions import FIRST_WORD

# Raise this when the same dictionary would give another analysis, so that stored ones are redone.
ANALYZER_VERSION = 5

TRAITS = np.dtype(
    [
        ("density", "f4"),
        ("piece", "f4"),
        ("broader", "i2"),
        ("family", "i2"),  # the broadest concept that a cook would take for the same thing
        ("category", "u1"),
        ("is_method", "?"),  # a dish that is a way of cooking, as a stir-fry is
    ],
    align=True,
)


class DictionaryError(ValueError):
    pass


class Dictionary:
    """A list of concepts. A concept's position in it is its term, the number that analyses hold."""

    def __init__(self, concepts: Iterable[Concept]) -> None:
        self.concepts = tuple(concepts)
        if len(self.concepts) > FIRST_WORD:
            raise DictionaryError(f"A dictionary holds at most {FIRST_WORD:,} concepts.")
        self.terms: dict[str, int] = {}
        for term, concept in enumerate(self.concepts):
            if self.terms.setdefault(concept.key, term) != term:
                raise DictionaryError(f"Two concepts are named “{concept.en}”.")
        self._lineages = [self._trace(term) for term in range(len(self.concepts))]

    def __len__(self) -> int:
        return len(self.concepts)

    def __getitem__(self, term: int) -> Concept:
        return self.concepts[term]

    def lineage(self, term: int) -> list[int]:
        """The term, then ever broader ones. An unknown word has none."""
        return self._lineages[term] if term < FIRST_WORD else [term]

    def kinds_of(self, keys: Iterable[str]) -> NDArray[np.bool_]:
        """For each concept, whether it is one of those named or narrower than one."""
        named = np.zeros(len(self), np.bool_)
        named[[self.terms[key] for key in keys]] = True
        return np.logical_or.reduceat(named[self.lineages.values], self.lineages.offsets[:-1])

    def categories(self, terms: NDArray[np.integer]) -> NDArray[np.uint8]:
        """The class of each term. An unknown word counts as an ingredient."""
        known = terms < FIRST_WORD
        categories = self.traits["category"][np.where(known, terms, 0)]
        return np.where(known, categories, np.uint8(Category.INGREDIENT))

    @cached_property
    def version(self) -> str:
        names = ("units", "cues", "words", "promotion", "domains", "spelled")
        tables = (row for name in names for row in read_table(name))
        content = (ANALYZER_VERSION, self.concepts, *tables)
        return hashlib.blake2b(repr(content).encode(), digest_size=8).hexdigest()

    @cached_property
    def lexicon(self) -> Lexicon:
        return build_lexicon(self.concepts)

    @property
    def lists(self) -> tuple[Concept, Concept]:
        """The words and domains that the site watches, and those that it allows, as spellings."""
        return self[self.terms["promotion:watched"]], self[self.terms["promotion:allowed"]]

    @cached_property
    def pitch_reader(self) -> PitchReader:
        return pitch_reader(*(each.spellings for each in self.lists))

    @cached_property
    def lineages(self) -> Ragged:
        terms = [term for lineage in self._lineages for term in lineage]
        return Ragged(offsets_of(list(map(len, self._lineages))), np.array(terms, np.int32))

    @cached_property
    def traits(self) -> NDArray[np.void]:
        """One TRAITS for each concept, with weights inherited from broader ones."""
        shelves = {self.terms.get(f"food:{row['en']}") for row in read_table("shelves")}
        ways = {name for row in read_table("methods") for name in split_spellings(row["dish"])}
        rows = []
        for lineage in self._lineages:
            concepts = [self.concepts[term] for term in lineage]
            density = next((concept.density for concept in concepts if concept.density), 0)
            piece = next((concept.piece for concept in concepts if concept.piece), 0)
            family = [lineage[0], *takewhile(lambda term: term not in shelves, lineage[1:])][-1]
            category, is_method = concepts[0].category, concepts[-1].en in ways
            rows.append((density, piece, [*lineage, NO_TERM][1], family, category, is_method))
        return np.array(rows, TRAITS)

    def _trace(self, term: int) -> list[int]:
        lineage = [term]
        while key := (concept := self.concepts[lineage[-1]]).broader_key:
            if key not in self.terms:
                raise DictionaryError(
                    f"“{concept.en}” is a kind of “{concept.broader}”, which is unknown."
                )
            if self.terms[key] in lineage:
                raise DictionaryError(f"“{concept.en}” is a kind of itself.")
            lineage.append(self.terms[key])
        return lineage


@cache
def load_dictionary() -> Dictionary:
    """The dictionary that ships with niban."""
    return Dictionary(shipped_concepts())
