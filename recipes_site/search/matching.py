"""The recipes that match a query."""

from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from food_db.dictionary import Dictionary
from recipes_site.db import any_of
from recipes_site.recipes.models import Status
from recipes_site.search.digests import Digests
from recipes_site.search.fulltext import Expression, recipes_matching, select_visible
from recipes_site.search.models import Entry
from recipes_site.search.query import parse_query
from recipes_site.search.vocabulary import site_vocabulary

_FIELDS = ("recipe_id", "is_japanese", *Digests._fields)
_COLUMNS = ", ".join(f"entry.{name}" for name in _FIELDS)


class Hits(NamedTuple):
    pks: NDArray[np.int64]
    is_japanese: NDArray[np.bool_]
    digests: Digests

    def take(self, rows: ArrayLike) -> "Hits":
        rows = np.asarray(rows, np.int64)
        return Hits(self.pks[rows], self.is_japanese[rows], self.digests.take(rows))

    def in_language(self, language: str) -> NDArray[np.bool_]:
        return self.is_japanese == (language == "ja")


def find_hits(expression: Expression, dictionary: Dictionary, limit: int | None) -> Hits:
    """The visible matches, the last imported first."""
    return _hits(select_visible(expression, _COLUMNS, limit), dictionary)


def hits_for(pks: list[int], dictionary: Dictionary) -> Hits:
    """Those of the recipes that exist, in the order given."""
    rows = {row[0]: row for row in Entry.objects.filter(pk__in=any_of(pks)).values_list(*_FIELDS)}
    return _hits([rows[pk] for pk in pks if pk in rows], dictionary)


def _hits(rows: list[tuple], dictionary: Dictionary) -> Hits:
    pks, is_japanese, *blobs = (list(map(itemgetter(at), rows)) for at in range(len(_FIELDS)))
    digests = Digests.from_columns(blobs).within(dictionary)
    return Hits(np.array(pks, np.int64), np.array(is_japanese, bool), digests)


def query_matches(text: str) -> tuple[list[int], list[int]]:
    """The primary keys of all published matches, hidden ones included, and the query's terms."""
    query = parse_query(text, site_vocabulary())
    matches = recipes_matching(query.expression).filter(status=Status.PUBLISHED)
    return list(matches.order_by("pk").values_list("pk", flat=True)), query.terms
