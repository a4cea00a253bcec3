"""The terms that name a run's dish groups and close clusters."""

import numpy as np
from numpy.typing import NDArray

from clustering.centres import cluster_sums
from clustering.rows import as_rows
from clustering.two_stage import CloseClusters
from food_db.concepts import Category
from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from recipes_site.detection.clusters import Grouping

TOP_TERMS = 4


def group_terms(grouping: Grouping, dictionary: Dictionary) -> NDArray[np.int32]:
    """Shape (groups, 2): a dish and a method that most of the group's titles name, or NO_TERM."""
    sizes = np.bincount(grouping.groups)
    uses = cluster_sums(as_rows(grouping.features.sign()), grouping.groups).to_csr().tocoo()
    usual = 2 * uses.data > sizes[uses.row]
    groups, named = uses.row[usual], uses.col[usual]
    terms = np.full((len(sizes), 2), NO_TERM, np.int32)
    terms[groups, (dictionary.categories(named) == Category.METHOD).astype(int)] = named
    return terms


def cluster_terms(close: CloseClusters, n_concepts: int) -> NDArray[np.int32]:
    """Shape (clusters, TOP_TERMS). Unknown words are hashed and have no names to show."""
    columns = close.top_columns(2 * TOP_TERMS)
    columns[columns >= n_concepts] = NO_TERM
    named_first = np.argsort(columns == NO_TERM, axis=1, kind="stable")
    return np.take_along_axis(columns, named_first[:, :TOP_TERMS], axis=1)
