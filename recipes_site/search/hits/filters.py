"""Narrowing a search by ingredient, method and equipment, and the choices worth offering."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from food_db.concepts import Concept
from recipes_site.detection.options import SPECIAL_EQUIPMENT
from recipes_site.errors import UserError
from recipes_site.search.hits.exclusions import recipes_containing
from recipes_site.search.hits.matching import Hits
from recipes_site.search.index.expressions import Expression, all_of, any_of, but_not, token
from recipes_site.search.vocabulary import Vocabulary

MAX_FILTERS = 20
NAMESPACES = {"ingredient": "food", "without": "food", "method": "method", "equipment": "equipment"}

_CHOICES = 10
# The methods that can be read from the steps too, and the equipment that decides what one cooks.
_METHODS = ("baked", "grilled", "pan-fried", "deep-fried", "simmered", "boiled", "steamed")
_APPLIANCES = (
    *("oven", "microwave", "toaster", "grill", "rice cooker", "blender"),
    *("food processor", "mixer", "frying pan", "wok", "Dutch oven", "steamer"),
)


@dataclass(frozen=True)
class Filters:
    """English names of concepts. A hit has all of them, but none of those in `without`."""

    ingredient: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    method: tuple[str, ...] = ()
    equipment: tuple[str, ...] = ()

    def terms(self, vocabulary: Vocabulary) -> dict[str, list[int]]:
        """The terms of each kind of filter."""
        chosen = {kind: dict.fromkeys(getattr(self, kind)) for kind in NAMESPACES}
        if sum(map(len, chosen.values())) > MAX_FILTERS:
            message = _("A search can have at most %(limit)d filters.")
            raise UserError(message % {"limit": MAX_FILTERS})
        for kind, names in chosen.items():
            for name in names:
                if not vocabulary.terms(NAMESPACES[kind], name):
                    raise UserError(_("There is no filter named “%(name)s”.") % {"name": name[:60]})
        return {kind: vocabulary.terms(NAMESPACES[kind], *names) for kind, names in chosen.items()}

    def applied_to(self, expression: Expression, vocabulary: Vocabulary) -> Expression:
        terms = self.terms(vocabulary)
        unwanted = any_of(recipes_containing([food], vocabulary) for food in terms.pop("without"))
        wanted = [token(vocabulary.tokens[term]) for chosen in terms.values() for term in chosen]
        return but_not(all_of([expression, *wanted]), unwanted)


class Choice(NamedTuple):
    concept: Concept
    total: int  # the hits that have it


def filter_choices(hits: Hits, vocabulary: Vocabulary) -> dict[str, list[Choice]]:
    """For each kind of filter, the commonest concepts that some hits have and some lack."""
    counts = np.bincount(hits.digests.concepts.values, minlength=len(vocabulary.dictionary))
    commonest = np.argsort(-counts, kind="stable")
    commonest = commonest[(counts[commonest] > 0) & (counts[commonest] < len(hits.pks))]
    return {
        kind: [
            Choice(vocabulary.dictionary[term], int(counts[term]))
            for term in commonest[offered[commonest]][:_CHOICES]
        ]
        for kind, offered in offered_concepts(vocabulary).items()
    }


@lru_cache(maxsize=1)
def offered_concepts(vocabulary: Vocabulary) -> dict[str, NDArray[np.bool_]]:
    """For each kind of filter, which concepts are worth showing to a cook."""
    terms = np.arange(len(vocabulary.dictionary))
    appliances = vocabulary.kinds_of("equipment", SPECIAL_EQUIPMENT, *_APPLIANCES)
    appliances[vocabulary.terms("equipment", SPECIAL_EQUIPMENT)] = False
    return {
        "ingredient": vocabulary.is_everyday_food,
        "method": np.isin(terms, vocabulary.terms("method", *_METHODS)),
        "equipment": appliances,
    }
