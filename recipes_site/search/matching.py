"""The recipes that match a query."""

from operator import itemgetter
from typing import NamedTuple

import numpy as np
from django.db.models.functions import Coalesce
from numpy.typing import NDArray

from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from recipes_site.db import any_of
from recipes_site.recipes.models import Status
from recipes_site.search.digests import Digests
from recipes_site.search.entries import unpack
from recipes_site.search.fulltext import Expression, recipes_matching, select_visible
from recipes_site.search.models import Entry
from recipes_site.search.query import parse_query
from recipes_site.search.vocabulary import site_vocabulary


class Hits(NamedTuple):
    pks: NDArray[np.int64]
    folds: NDArray[np.int64]  # verified copies share one; the others have 0
    facts: NDArray[np.void]  # entries.FACTS
    digests: Digests

    @property
    def is_japanese(self) -> NDArray[np.bool_]:
        return self.facts["is_japanese"]

    def take(self, rows: NDArray[np.int64]) -> "Hits":
        return Hits(self.pks[rows], self.folds[rows], self.facts[rows], self.digests.take(rows))

    def in_language(self, language: str) -> NDArray[np.bool_]:
        return self.is_japanese == (language == "ja")


def find_hits(expression: Expression, dictionary: Dictionary, limit: int | None) -> Hits:
    """The visible matches, the last imported first."""
    return _hits(select_visible(expression, limit), dictionary)


def hits_for(pks: list[int], dictionary: Dictionary) -> Hits:
    """Those of the recipes that exist, in the order given."""
    entries = Entry.objects.filter(pk__in=any_of(pks))
    fold = Coalesce("recipe__fold__group", 0)
    rows = {row[0]: row for row in entries.values_list("pk", fold, "packed")}
    return _hits([rows[pk] for pk in pks if pk in rows], dictionary)


def _hits(rows: list[tuple], dictionary: Dictionary) -> Hits:
    pks, folds = (np.fromiter(map(itemgetter(at), rows), np.int64, len(rows)) for at in (0, 1))
    facts, digests = unpack(list(map(itemgetter(2), rows)))
    facts["dish"][facts["dish"] >= len(dictionary)] = NO_TERM
    return Hits(pks, folds, facts, digests.within(dictionary))


def query_matches(text: str) -> tuple[list[int], list[int]]:
    """The primary keys of all published matches, hidden ones included, and the query's terms."""
    query = parse_query(text, site_vocabulary())
    matches = recipes_matching(query.expression).filter(status=Status.PUBLISHED)
    return list(matches.order_by("pk").values_list("pk", flat=True)), query.terms
