"""The recipes that match a query."""

from collections.abc import Sequence
from itertools import compress
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from food_db.dictionary import Dictionary
from recipes_site.recipes.models import Status
from recipes_site.search.caching import Read, note_reads
from recipes_site.search.hits.query import parse_query
from recipes_site.search.index.digests import Digests
from recipes_site.search.index.entries import unpack
from recipes_site.search.index.expressions import Expression
from recipes_site.search.index.fulltext import recipes_matching, select_entries, select_visible
from recipes_site.search.vocabulary import site_vocabulary, vocabulary_of


class Hits(NamedTuple):
    facts: NDArray[np.void]  # entries.FACTS
    digests: Digests

    @property
    def pks(self) -> NDArray[np.int64]:
        return self.facts["pk"]

    @property
    def is_japanese(self) -> NDArray[np.bool_]:
        return self.facts["is_japanese"]

    def take(self, rows: NDArray[np.int64]) -> "Hits":
        return Hits(self.facts.take(rows), self.digests.take(rows))

    def in_language(self, language: str) -> NDArray[np.bool_]:
        return self.is_japanese == (language == "ja")


def find_hits(expression: Expression, dictionary: Dictionary, limit: int | None) -> Hits:
    """The visible matches, the last imported first."""
    return find_folded_hits(expression, dictionary, limit)[0]


def find_folded_hits(
    expression: Expression, dictionary: Dictionary, limit: int | None
) -> tuple[Hits, dict[int, int]]:
    """With the fold of each hit that has one, which its verified copies share."""
    rows = select_visible(expression, limit)
    blobs, folds = (list(map(itemgetter(column), rows)) for column in (0, 1))
    hits = _hits(blobs, dictionary)
    note_reads(Read(hits.pks.copy(), expression))
    return hits, dict(zip(compress(hits.pks.tolist(), folds), filter(None, folds), strict=True))


def hits_for(pks: list[int], dictionary: Dictionary) -> Hits:
    """Those of the recipes that exist, in the order given."""
    packed = select_entries(pks)
    note_reads(Read(np.array(pks, np.int64)))
    return _hits([packed[pk] for pk in pks if pk in packed], dictionary)


def _hits(blobs: Sequence[bytes | memoryview], dictionary: Dictionary) -> Hits:
    return Hits(*unpack(blobs, vocabulary_of(dictionary)))


def query_matches(text: str) -> tuple[list[int], list[int]]:
    """The primary keys of all published matches, hidden ones included, and the query's terms."""
    query = parse_query(text, site_vocabulary())
    matches = recipes_matching(query.expression).filter(status=Status.PUBLISHED)
    return list(matches.order_by("pk").values_list("pk", flat=True)), query.terms
