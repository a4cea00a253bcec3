"""A search from start to end."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from food_db.concepts import Category, Concept
from food_db.text.lexicon import NO_TERM
from recipes_site.search.caching import remembered
from recipes_site.search.grouping.courses import menu_of
from recipes_site.search.grouping.dishes import Guessers, guessed_dishes, titled_dishes
from recipes_site.search.grouping.groups import Group, Results, split_hits
from recipes_site.search.grouping.learning import site_guessers
from recipes_site.search.grouping.versions import Listed
from recipes_site.search.hits.filters import Filters
from recipes_site.search.hits.matching import Hits, find_folded_hits
from recipes_site.search.hits.query import Query, parse_query
from recipes_site.search.hits.ranking import relevance
from recipes_site.search.vocabulary import FOODS, Vocabulary, site_vocabulary

MAX_HITS = 40_000
NO_FILTERS = Filters()


def recipes_search(
    text: str, *, language: str, filters: Filters = NO_FILTERS, limit: int | None = MAX_HITS
) -> Results:
    """Group the visible recipes that match; of more than `limit`, those imported last.

    Hits in `language` come first; it does not decide their dishes. Raises UserError for a
    query that is too long or a filter that does not exist.
    """
    vocabulary = site_vocabulary()
    return _search(text, language, filters, limit, vocabulary, site_guessers(vocabulary))


@remembered
def _search(
    text: str,
    language: str,
    filters: Filters,
    limit: int | None,
    vocabulary: Vocabulary,
    guessers: Guessers,
) -> Results:
    dictionary = vocabulary.dictionary
    query = parse_query(text, vocabulary)
    everything, folds = find_folded_hits(
        filters.applied_to(query.expression, vocabulary), dictionary, limit and limit + 1
    )
    is_partial = limit is not None and len(everything.pks) > limit
    if is_partial:
        folds.pop(everything.pks[-1], None)
        everything = everything.take(np.arange(len(everything.pks) - 1))

    copies = _fold_copies(folds)
    hits, totals = _without_copies(everything, copies)

    asked = [*query.terms, *filters.terms(vocabulary)["ingredient"]]
    dishes = titled_dishes(hits, vocabulary)
    is_guessed = dishes == NO_TERM
    dishes[is_guessed] = guessed_dishes(hits.take(np.flatnonzero(is_guessed)), guessers, vocabulary)
    is_readable, has_steps = hits.in_language(language), hits.facts["has_steps"]
    listed = Listed(
        pks=hits.pks,
        dishes=dishes,
        titles=hits.digests.title,
        foods=hits.digests.foods,
        totals=totals,
        is_readable=is_readable,
        asked=asked,
        vocabulary=vocabulary,
    )
    order = np.lexsort((-relevance(hits, query, vocabulary), ~has_steps, ~is_readable))
    # In its group, a recipe whose title says what it is comes before one that was guessed.
    best_first = order[np.lexsort((is_guessed[order], ~is_readable[order]))]
    groups = _arrange_groups(listed, best_first, query.terms)
    return Results(
        everything=everything,
        is_partial=is_partial,
        groups=groups,
        ranked=hits.pks[order],
        copies=copies,
        asked_dish=_asked_dish(query, listed),
        listed=listed,
    )


def _asked_dish(query: Query, listed: Listed) -> Concept | None:
    """Rice is an ingredient too, so it is taken for the dish only when most hits are that dish."""
    vocabulary, dictionary = listed.vocabulary, listed.dictionary
    dishes = listed.dishes[listed.dishes != NO_TERM]
    # The last word is the head: "taco salad".
    for word in reversed(query.words):
        foods = map(dictionary.__getitem__, vocabulary.among(word.terms, *FOODS))
        is_food = any(word.text.lower() in (food.en, food.ja) for food in foods)
        for dish in map(dictionary.__getitem__, vocabulary.among(word.terms, Category.DISH)):
            n_kind = vocabulary.kinds_of("dish", dish.en)[dishes].sum()
            if 2 * n_kind > (len(listed.dishes) if is_food else 0):
                return dish
    return None


def _fold_copies(fold_of: dict[int, int]) -> dict[int, list[int]]:
    """The copies among the hits, under their original or else the one imported first."""
    folds: dict[int, list[int]] = defaultdict(list)
    for pk, original in sorted(fold_of.items()):
        folds[original].insert(0 if pk == original else len(folds[original]), pk)
    return {first: rest for first, *rest in folds.values() if rest}


def _without_copies(hits: Hits, copies: dict[int, list[int]]) -> tuple[Hits, NDArray[np.int64]]:
    """The hits that are not folded, and how many recipes each stands for."""
    ascending, totals = -hits.pks, np.ones(len(hits.pks), np.int64)
    totals[ascending.searchsorted([-pk for pk in copies])] = [1 + len(c) for c in copies.values()]
    totals[ascending.searchsorted([-pk for folded in copies.values() for pk in folded])] = 0
    [rows] = np.nonzero(totals)
    return hits.take(rows), totals[rows]


def _arrange_groups(listed: Listed, best_first: NDArray[np.int64], asked: list[int]) -> list[Group]:
    """A dish that the query names comes first, followed by its kinds. Leftovers come last."""
    dishes, lineage = menu_of(listed.vocabulary).dishes, listed.dictionary.lineage
    named = set(dishes[listed.vocabulary.among(asked, Category.DISH)].tolist())

    def place(group: Group) -> tuple[bool, bool, bool]:
        term = group.term
        return term == NO_TERM, term not in named, named.isdisjoint(lineage(term))

    return sorted(split_hits(listed, best_first, dishes[listed.dishes[best_first]]), key=place)
