"""How alike two words are as foods: the term similarities that soft cosine takes."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from food_db.analyzer import analyze_titles
from food_db.dictionary import Dictionary
from food_db.text.mentions import FIRST_WORD


def kinship(words: Sequence[str], dictionary: Dictionary) -> sparse.csr_array:
    """Shape (words, words): the cosine of two words' lineages, as far up as their family.

    Two spellings of one concept give 1, a food and the one that it is a kind of at least 0.71,
    and two kinds of one food at least 0.5. A word that is not one concept is like no other.
    """
    terms = analyze_titles(words, dictionary)
    lineages = sparse.dok_array((len(words), len(dictionary)), dtype=np.float32)
    for row in np.flatnonzero(terms.lengths() == 1).tolist():
        if (term := int(terms.row(row)[0])) < FIRST_WORD:
            lineage = dictionary.lineage(term)
            kin = lineage[: lineage.index(dictionary.traits["family"][term]) + 1]
            lineages[row, kin] = len(kin) ** -0.5
    return lineages.tocsr() @ lineages.tocsr().T
