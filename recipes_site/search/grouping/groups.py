"""The shape of a search's answer: groups by dish, versions inside them, and folded copies."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from food_db.concepts import Concept
from recipes_site.search.grouping.versions import OTHER, Listed, Version, Versions, find_versions
from recipes_site.search.hits.filters import Choice
from recipes_site.search.vocabulary import Vocabulary

# Versions are found for this many groups at once, which is a page of them.
GROUPS_AT_ONCE = 8


class Group(NamedTuple):
    term: int
    dish: Concept | None
    label: str | None  # None for the last group, of what is left
    total: int

    @property
    def key(self) -> str:
        return self.dish.en if self.dish else OTHER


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
    listed: Listed
    vocabulary: Vocabulary
    _versions: dict[int, Versions] = field(default_factory=dict)  # by the first group's place

    @property
    def n_folded(self) -> int:
        return self.total - len(self.ranked)

    def versions(self, group: Group, limit: int | None = None) -> list[Version]:
        """They are worked out when first asked for, as most groups are never seen."""
        start = self.groups.index(group) // GROUPS_AT_ONCE * GROUPS_AT_ONCE
        if start not in self._versions:
            dishes = [each.term for each in self.groups[start : start + GROUPS_AT_ONCE]]
            self._versions[start] = find_versions(self.listed, dishes)
        return self._versions[start].of_dish(group.term, limit)

    def unfolded(self, pks: list[int]) -> list[int]:
        """Each hit, followed by its copies."""
        return [each for pk in pks for each in (pk, *self.copies.get(pk, ()))]
