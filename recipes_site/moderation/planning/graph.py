"""Links between recipes, which are known by their primary keys."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Set
from typing import NamedTuple


class Link(NamedTuple):
    first: int
    second: int
    score: float
    is_copy: bool


class LinkGraph:
    def __init__(self, links: Iterable[tuple[int, int, float, bool]] = ()) -> None:
        self._near: dict[int, dict[int, tuple[float, bool]]] = defaultdict(dict)
        for link in links:
            self.add(*link)

    def __iter__(self) -> Iterator[Link]:
        """Each link once, the smaller key first."""
        for first, near in self._near.items():
            yield from (Link(first, other, *near[other]) for other in near if first < other)

    def recipes(self) -> set[int]:
        return {recipe for recipe, near in self._near.items() if near}

    def add(self, first: int, second: int, score: float, is_copy: bool) -> None:
        self._near[first][second] = self._near[second][first] = score, is_copy

    def cut_out(self, recipes: Set[int], among: Container[int] | None = None) -> None:
        """Remove the links of `recipes`, or only those to `among`, without parting their copies.

        Twenty reposts are often linked through one of them. So a copy that stays inherits the
        links of a recipe that goes. A tweak inherits nothing, since tweaks do not chain.
        """
        cut = [
            (recipe, other, score, is_copy)
            for recipe in sorted(recipes)
            for other, (score, is_copy) in sorted(self._near[recipe].items())
            if among is None or other in among
        ]
        copies = defaultdict(list)
        for recipe, other, _, is_copy in cut:
            self._near[recipe].pop(other, None)
            self._near[other].pop(recipe, None)
            if is_copy:
                copies[other].append(recipe)

        heirs: dict[int, int] = {}
        for heir in sorted(copies.keys() - recipes):
            waiting = list(copies[heir])
            while waiting:
                if (recipe := waiting.pop()) not in heirs:
                    heirs[recipe] = heir
                    waiting += copies.get(recipe, ())
        for recipe, other, score, is_copy in sorted(cut, key=lambda link: (not link[3], -link[2])):
            first, second = heirs.get(recipe), heirs.get(other) if other in recipes else other
            if first and second and first != second and second not in self._near[first]:
                self.add(first, second, score, is_copy)

    def groups(self, *, copies_only: bool) -> Iterator[list[int]]:
        """The sets of two or more recipes that links join, each in ascending order."""
        seen: set[int] = set()
        for start in self._near:
            if start in seen:
                continue
            seen.add(start)
            group = [start]
            for recipe in group:
                for other, (_, is_copy) in self._near[recipe].items():
                    if (is_copy or not copies_only) and other not in seen:
                        seen.add(other)
                        group.append(other)
            if len(group) > 1:
                yield sorted(group)
