"""The shape of a search's answer: courses, their dishes, each dish's kinds and versions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from food_db.concepts import Concept
from food_db.text.lexicon import NO_TERM
from recipes_site.search.grouping.courses import Heading, menu_of
from recipes_site.search.grouping.versions import OTHER, Listed, Version, find_versions
from recipes_site.search.hits.filters import Choice, filter_choices
from recipes_site.search.hits.matching import Hits

MOST_COURSES = 15
_FEWEST_OF_A_KIND = 2


@dataclass(frozen=True, eq=False)
class Group:
    """The hits of one dish, or of one kind of it."""

    term: int  # NO_TERM for the last group, of what is left
    rows: NDArray[np.int64]  # of `listed`, the best first
    listed: Listed

    @property
    def key(self) -> str:
        return OTHER if self.term == NO_TERM else self.listed.dictionary[self.term].en

    @property
    def pks(self) -> NDArray[np.int64]:
        return self.listed.pks[self.rows]

    @cached_property
    def total(self) -> int:
        """With folded copies."""
        return int(self.listed.totals[self.rows].sum())

    @cached_property
    def n_readable(self) -> int:
        """How many of `pks`, the first, are in the language that comes first."""
        return int(self.listed.is_readable[self.rows].sum())

    @cached_property
    def dish(self) -> Concept | None:
        """The narrowest that is true of all: soups that are all chowders are called so."""
        dishes = self.listed.dishes[self.rows]
        term = int(dishes[0]) if (dishes == dishes[0]).all() else self.term
        return None if term == NO_TERM else self.listed.dictionary[term]

    def label(self, language: str) -> str | None:
        return self.dish.name(language) if self.dish else None

    @cached_property
    def kinds(self) -> list["Group"]:
        """The narrower dishes inside it, which need not hold all of its hits."""
        menu = menu_of(self.listed.vocabulary)
        if menu.dishes[self.term] != self.term:
            return []
        kinds = menu.kinds[self.listed.dishes[self.rows]]
        return [
            kind
            for kind in split_hits(self.listed, self.rows, kinds)
            if kind.term != NO_TERM and _FEWEST_OF_A_KIND <= len(kind.rows) < len(self.rows)
        ]

    @cached_property
    def versions(self) -> list[Version]:
        """They are worked out when first asked for, as most groups are never opened."""
        return find_versions(self.listed, self.rows)


def split_hits(listed: Listed, rows: NDArray[np.int64], terms: NDArray[np.int32]) -> list[Group]:
    """A group for each term: by its hits in the language that comes first, then by all."""
    order = np.argsort(terms.astype(np.int16), kind="stable")
    [starts] = np.nonzero(np.diff(terms[order], prepend=NO_TERM - 1))
    rows, counts = rows[order], listed.totals[rows[order]]
    readable, totals = (
        np.add.reduceat(each, starts) for each in (counts * listed.is_readable[rows], counts)
    )
    bounds, named = [*starts.tolist(), len(rows)], terms[order[starts]].tolist()
    return [
        Group(named[at], rows[bounds[at] : bounds[at + 1]], listed)
        for at in np.lexsort((-totals, -readable)).tolist()
    ]


@dataclass(frozen=True, eq=False)
class Course:
    """A broad heading and its groups, or several small ones and what is left."""

    headings: tuple[Heading | None, ...]
    groups: list[Group]

    @property
    def key(self) -> str:
        """It names every heading, so that it means the same dishes under any filter."""
        return ",".join(map(_key_of, self.headings))

    @cached_property
    def total(self) -> int:
        return sum(group.total for group in self.groups)

    def label(self, language: str) -> str | None:
        first, *others = self.headings
        return first.name(language) if first and not others else None


def _key_of(heading: Heading | None) -> str:
    return heading.key if heading else "others"


@dataclass(frozen=True)
class Results:
    everything: Hits  # those that are listed, folded copies included, the last imported first
    is_partial: bool  # whether there are more, past the limit
    groups: list[Group]  # at the level that a cook would call one dish
    ranked: NDArray[np.int64]  # the flat order, without folded copies
    copies: dict[int, list[int]]  # those folded under each hit that has any
    # The dish that the query names, if there is then no dish to choose.
    asked_dish: Concept | None
    listed: Listed

    @property
    def total(self) -> int:
        return len(self.everything.pks)

    @property
    def n_folded(self) -> int:
        return self.total - len(self.ranked)

    @cached_property
    def courses(self) -> list[Course]:
        """In the order of their hits. Past MOST_COURSES, the smallest share the last."""
        named = [heading for heading in self._by_heading if heading]
        first = self._heading_of(self.groups[0]) if self.asked_dish else None

        def place(heading: Heading) -> tuple[bool, int, int]:
            groups = self._by_heading[heading]
            sizes = sum(g.n_readable for g in groups), sum(g.total for g in groups)
            return heading != first, -sizes[0], -sizes[1]

        named.sort(key=place)
        rest: list[Heading | None] = [None] if None in self._by_heading else []
        if len(named) + len(rest) > MOST_COURSES:
            named, rest = named[: MOST_COURSES - 1], [*sorted(named[MOST_COURSES - 1 :]), *rest]
        return [self._course(each) for each in (*zip(named), tuple(rest)) if each]

    def course(self, key: str) -> Course | None:
        headings = menu_of(self.listed.vocabulary).headings.values()
        known = {_key_of(each): each for each in {*headings, None}}
        keys = dict.fromkeys(key.split(","))
        course = self._course(tuple(known[each] for each in keys if each in known))
        return course if course.groups else None

    def group(self, key: str) -> Group | None:
        """One of `groups`, or the hits of any narrower dish."""
        vocabulary = self.listed.vocabulary
        for term in [NO_TERM] if key == OTHER else vocabulary.terms("dish", key):
            broad = menu_of(vocabulary).dishes[term]
            group = next((group for group in self.groups if group.term == broad), None)
            if not group or term == broad:
                return group
            if kind := next((kind for kind in group.kinds if kind.term == term), None):
                return kind
            is_kind = vocabulary.kinds_of("dish", key)[self.listed.dishes[group.rows]]
            return Group(term, group.rows[is_kind], self.listed) if is_kind.any() else None
        return None

    def place_of(self, group: Group) -> tuple[Course, Group]:
        """Its course, and the one of `groups` that it is, or is a kind of."""
        broad = menu_of(self.listed.vocabulary).dishes[group.term]
        return next((c, each) for c in self.courses for each in c.groups if each.term == broad)

    @cached_property
    def choices(self) -> dict[str, list[Choice]]:
        return filter_choices(self.everything, self.listed.vocabulary)

    def choices_in(self, groups: list[Group]) -> dict[str, list[Choice]]:
        pks = self.unfolded([pk for group in groups for pk in group.pks.tolist()])
        rows = (-self.everything.pks).searchsorted(-np.sort(pks)[::-1])
        return filter_choices(self.everything.take(rows), self.listed.vocabulary)

    def unfolded(self, pks: list[int]) -> list[int]:
        """Each hit, followed by its copies."""
        return [each for pk in pks for each in (pk, *self.copies.get(pk, ()))]

    @cached_property
    def _by_heading(self) -> dict[Heading | None, list[Group]]:
        groups: dict[Heading | None, list[Group]] = {}
        for group in self.groups:
            groups.setdefault(self._heading_of(group), []).append(group)
        return groups

    def _heading_of(self, group: Group) -> Heading | None:
        return menu_of(self.listed.vocabulary).headings.get(group.term)

    def _course(self, headings: tuple[Heading | None, ...]) -> Course:
        return Course(headings, [g for g in self.groups if self._heading_of(g) in headings])
