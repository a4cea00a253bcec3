"""What a site's own recipes teach about its dishes. It is learnt anew after each re-clustering."""

from functools import lru_cache
from uuid import UUID, uuid4

import numpy as np
from django.db.models import Max
from scipy import sparse

from food_db.text.lexicon import NO_TERM
from recipes_site.db import any_of
from recipes_site.recipes.models import Recipe
from recipes_site.search.grouping.courses import menu_of
from recipes_site.search.grouping.dishes import Guessers, titled_dishes
from recipes_site.search.grouping.inference import Counts, Guesser, count_examples
from recipes_site.search.hits.matching import hits_for
from recipes_site.search.models import DishCounts
from recipes_site.search.vocabulary import Vocabulary, site_vocabulary

_MOST_EXAMPLES = 50_000
# A dish, a concept, and the two counts. Concepts are stored as tokens, which no upgrade changes.
_COUNT = np.dtype([(name, "<i4") for name in ("dish", "concept", "having", "emphasis")])
_EXAMPLES = 0  # in the place of a concept, for the number of a dish's examples


def dishes_learn() -> None:
    """From visible recipes spread evenly over the site, each language by itself."""
    vocabulary = site_vocabulary()
    last = Recipe.objects.aggregate(last=Max("pk"))["last"] or 0
    spread = any_of(list(range(last, 0, -1 - last // _MOST_EXAMPLES)))
    pks = Recipe.objects.visible().filter(pk__in=spread).values_list("pk", flat=True)
    hits = hits_for(list(pks), vocabulary.dictionary)
    dishes = menu_of(vocabulary).dishes[titled_dishes(hits, vocabulary)]
    stored = {}
    for language in ("en", "ja"):
        own = np.where(hits.in_language(language), dishes, NO_TERM)
        counts = count_examples(hits.digests, own, vocabulary.dictionary)
        stored[language] = _packed(counts, vocabulary)
    DishCounts(pk=1, stamp=uuid4(), **stored).save()


def site_guessers(vocabulary: Vocabulary) -> Guessers:
    return _guessers(DishCounts.objects.values_list("stamp", flat=True).first(), vocabulary)


@lru_cache(maxsize=1)
def _guessers(stamp: UUID | None, vocabulary: Vocabulary) -> Guessers:
    stored = (stamp and DishCounts.objects.values_list("en", "ja").first()) or (b"", b"")
    counts = (_unpacked(bytes(blob), vocabulary) for blob in stored)
    # With one dish to choose from, every guess would be certain.
    return Guessers(
        *(Guesser(each, vocabulary.dictionary) if len(each.dishes) > 1 else None for each in counts)
    )


def _packed(counts: Counts, vocabulary: Vocabulary) -> bytes:
    dishes, having = vocabulary.tokens[counts.dishes], counts.having.tocoo()
    rows = np.zeros(len(dishes) + having.nnz, _COUNT)
    rows["dish"] = np.append(dishes, dishes[having.row])
    rows["concept"] = np.append(np.full(len(dishes), _EXAMPLES), vocabulary.tokens[having.col])
    rows["having"] = np.append(counts.n_examples, having.data)
    rows["emphasis"][len(dishes) :] = counts.emphasis.toarray()[having.row, having.col]
    return rows.tobytes()


def _unpacked(blob: bytes, vocabulary: Vocabulary) -> Counts:
    """Without the concepts that the dictionary has lost since."""
    tokens, rows = vocabulary.tokens, np.frombuffer(blob, _COUNT)
    rows = rows[np.isin(rows["dish"], tokens)]
    sizes, rows = rows[rows["concept"] == _EXAMPLES], rows[np.isin(rows["concept"], tokens)]
    sizes, order = np.sort(sizes, order="dish"), np.argsort(tokens)
    dishes, concepts = (
        order[tokens[order].searchsorted(each)] for each in (sizes["dish"], rows["concept"])
    )
    places = sizes["dish"].searchsorted(rows["dish"]), concepts
    having, emphasis = (
        sparse.csr_array((rows[name], places), shape=(len(sizes), len(tokens)), dtype=np.float32)
        for name in ("having", "emphasis")
    )
    return Counts(dishes.astype(np.int32), sizes["having"].astype(np.int64), having, emphasis)
