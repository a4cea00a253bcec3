"""The shape of a search's answer: groups by dish, versions inside them, and folded copies."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.utils import translation
from numpy.typing import NDArray

from clustering.ragged import Ragged
from food_db.concepts import Concept
from food_db.dictionary import Dictionary
from food_db.text.lexicon import NO_TERM
from recipes_site.search.filters import Choice

OTHER = "other"


class Version(NamedTuple):
    foods: list[Concept]  # what sets it apart; none for the rest of a group
    pks: list[int]  # the best first, without folded copies
    total: int  # with them
    n_readable: int  # how many of `pks`, the first, are in the reader's language

    @property
    def key(self) -> str:
        return ",".join(food.en for food in self.foods) or OTHER

    def label(self, language: str) -> str | None:
        names = [food.name(language) for food in self.foods]
        if not names:
            return None
        with translation.override(language):
            if len(names) == 1:
                return translation.gettext("with %(food)s") % {"food": names[0]}
            return translation.gettext("with %(food)s and %(other)s") % {
                "food": names[0],
                "other": names[1],
            }


@dataclass(frozen=True)
class Group:
    dish: Concept | None
    label: str | None  # None for the last group, of what is left
    total: int
    rows: range  # of the Versions

    @property
    def key(self) -> str:
        return self.dish.en if self.dish else OTHER


class Versions(NamedTuple):
    """The versions of all groups. There may be thousands, of which a page reads a few."""

    pks: Ragged
    names: NDArray[np.int32]
    totals: NDArray[np.int64]
    readable: NDArray[np.int64]


@dataclass(frozen=True)
class Results:
    total: int  # every hit that is listed, folded copies included
    is_partial: bool  # whether there are more, past the limit
    groups: list[Group]
    ranked: NDArray[np.int64]  # the flat order, without folded copies
    copies: dict[int, list[int]]  # those folded under each hit that has any
    choices: dict[str, list[Choice]]
    # Whether the query names the first group's dish, so that there is no dish to choose.
    is_for_dish: bool
    all_versions: Versions
    dictionary: Dictionary

    @property
    def n_folded(self) -> int:
        return self.total - len(self.ranked)

    def versions(self, group: Group, limit: int | None = None) -> list[Version]:
        pks, names, totals, readable = self.all_versions
        return [
            Version(
                [self.dictionary[term] for term in names[row].tolist() if term != NO_TERM],
                pks.row(row).tolist(),
                int(totals[row]),
                int(readable[row]),
            )
            for row in group.rows[:limit]
        ]

    def unfolded(self, pks: list[int]) -> list[int]:
        """Each hit, followed by its copies."""
        return [each for pk in pks for each in (pk, *self.copies.get(pk, ()))]
