"""A search from start to end."""

import numpy as np

from recipes_site.search.caching import remembered
from recipes_site.search.grouping.arranging import arrange_groups, fold_copies, without_copies
from recipes_site.search.grouping.dishes import assign_dishes
from recipes_site.search.grouping.groups import Group, Results
from recipes_site.search.grouping.versions import Listed
from recipes_site.search.hits.filters import Filters, filter_choices
from recipes_site.search.hits.matching import find_folded_hits
from recipes_site.search.hits.query import Query, parse_query
from recipes_site.search.hits.ranking import relevance
from recipes_site.search.hits.words import Word
from recipes_site.search.vocabulary import FOODS, Vocabulary, site_vocabulary

MAX_HITS = 40_000
NO_FILTERS = Filters()


def recipes_search(
    text: str, *, language: str, filters: Filters = NO_FILTERS, limit: int | None = MAX_HITS
) -> Results:
    """Group the visible recipes that match; of more than `limit`, those imported last.

    `language` decides names and order, never what is grouped with what. Raises UserError for a
    query that is too long or a filter that does not exist.
    """
    return _search(text, language, filters, limit, site_vocabulary())


@remembered
def _search(
    text: str, language: str, filters: Filters, limit: int | None, vocabulary: Vocabulary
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

    copies = fold_copies(folds)
    hits, totals = without_copies(everything, copies)

    asked = [*query.terms, *filters.terms(vocabulary)["ingredient"]]
    dishes = assign_dishes(hits, asked, vocabulary)
    is_readable, has_steps = hits.in_language(language), hits.facts["has_steps"]
    groups = arrange_groups(
        dishes,
        totals=totals,
        is_readable=is_readable,
        asked=asked,
        dictionary=dictionary,
        language=language,
    )
    order = np.lexsort((-relevance(hits, query, vocabulary), ~has_steps, ~is_readable))
    listed = Listed(
        pks=hits.pks,
        dishes=dishes,
        titles=hits.digests.title,
        foods=hits.digests.foods,
        ranks=np.argsort(order),
        totals=totals,
        is_readable=is_readable,
        has_steps=has_steps,
        common_terms=[*asked, *vocabulary.staples],
        dictionary=dictionary,
    )
    return Results(
        total=len(everything.pks),
        is_partial=is_partial,
        groups=groups,
        ranked=hits.pks[order],
        copies=copies,
        choices=filter_choices(everything, vocabulary),
        is_for_dish=_is_for_dish(query, groups, vocabulary),
        listed=listed,
        vocabulary=vocabulary,
    )


def _is_for_dish(query: Query, groups: list[Group], vocabulary: Vocabulary) -> bool:
    """Rice is an ingredient too, so it is taken for the dish only when most hits are that dish."""
    if not groups or not groups[0].dish:
        return False
    dish, lineage = groups[0].term, vocabulary.dictionary.lineage
    n_kind = sum(group.total for group in groups if group.dish and dish in lineage(group.term))
    is_most = 2 * n_kind > sum(group.total for group in groups)

    def names_a_food(word: Word) -> bool:
        foods = map(vocabulary.dictionary.__getitem__, vocabulary.among(word.terms, *FOODS))
        return any(word.text.lower() in (food.en, food.ja) for food in foods)

    return any(dish in word.terms and (is_most or not names_a_food(word)) for word in query.words)
