"""Reading entries that were written with another dictionary.

An entry holds terms, and an upgrade can give every concept another one. So each entry names the
numbering that it was written in, and is translated until its recipe is analysed again.
"""

from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged
from food_db.text.lexicon import NO_TERM
from food_db.text.mentions import FIRST_WORD
from recipes_site.search.index.digests import Digests
from recipes_site.search.models import Numbering
from recipes_site.search.rows import union
from recipes_site.search.vocabulary import Vocabulary

_TOKEN = np.dtype("<u4")


def numbering_of(vocabulary: Vocabulary) -> Numbering:
    tokens = vocabulary.tokens.astype(_TOKEN).tobytes()
    return Numbering(pk=crc32(tokens), tokens=tokens)


def renumbered(
    dishes: NDArray[np.int16],
    digests: Digests,
    numberings: NDArray[np.uint32],
    vocabulary: Vocabulary,
) -> tuple[NDArray[np.int16], Digests]:
    """The same in today's terms, without the concepts that are gone. Each row has a numbering."""
    others = np.unique(numberings[numberings != numbering_of(vocabulary).pk]).tolist()
    for numbering in others:
        terms, rows = _translation(numbering, vocabulary), numberings == numbering
        # A site's own new concept comes last, and moves no other.
        if not np.array_equal(terms, np.arange(len(terms))):
            dishes = _translated(dishes, rows, terms)
            title, foods, concepts = (_translated_rows(part, rows, terms) for part in digests)
            ascending = union(concepts)
            concepts = Ragged(ascending.offsets, ascending.values.astype(concepts.values.dtype))
            digests = Digests(title, foods, concepts)
    return dishes, digests


@lru_cache(maxsize=256)
def _translation(numbering: int, vocabulary: Vocabulary) -> NDArray[np.int16]:
    """Today's term, or NO_TERM, for each term of a numbering."""
    terms = {token: term for term, token in enumerate(vocabulary.tokens.tolist())}
    tokens = np.frombuffer(Numbering.objects.get(pk=numbering).tokens, _TOKEN)
    return np.array([terms.get(token, NO_TERM) for token in tokens.tolist()], np.int16)


def _translated_rows(part: Ragged, rows: NDArray[np.bool_], terms: NDArray[np.int16]) -> Ragged:
    values = _translated(part.values, np.repeat(rows, part.lengths()), terms)
    return Ragged(part.offsets, values).where(values != NO_TERM)


def _translated(values: NDArray, chosen: NDArray[np.bool_], terms: NDArray[np.int16]) -> NDArray:
    values, chosen = values.copy(), chosen & (values != NO_TERM) & (values < FIRST_WORD)
    values[chosen] = terms[values[chosen]]
    return values
