"""Links and flags on recipes, which are known by their primary keys."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Set
from typing import NamedTuple

from recipes_site.detection.findings import Flag, Kind, Suspicion

# By recipe and kind.
Flags = Mapping[tuple[int, str], Flag]


class Link(NamedTuple):
    first: int
    second: int
    score: float
    is_copy: bool
    suspicion: int = Suspicion.ALIKE.value


class LinkGraph:
    def __init__(self, links: Iterable[tuple[int, int, float, bool, int]] = ()) -> None:
        self._near: dict[int, dict[int, tuple[float, bool, int]]] = defaultdict(dict)
        for link in links:
            self.add(*link)

    def __iter__(self) -> Iterator[Link]:
        """Each link once, the smaller key first."""
        for first, near in self._near.items():
            yield from (Link(first, other, *near[other]) for other in near if first < other)

    def recipes(self) -> set[int]:
        return {recipe for recipe, near in self._near.items() if near}

    def near(self, recipe: int) -> Set[int]:
        return self._near[recipe].keys()

    def add(self, first: int, second: int, score: float, is_copy: bool, suspicion: int) -> None:
        self._near[first][second] = self._near[second][first] = score, is_copy, suspicion

    def merge(self, first: int, second: int, score: float, is_copy: bool, suspicion: int) -> None:
        """`add`, without weakening a link that the two have."""
        old_score, was_copy, old_suspicion = self._near[first].get(second, (0.0, False, 0))
        is_copy, score = max((is_copy, score), (was_copy, old_score))
        self.add(first, second, score, is_copy, max(suspicion, old_suspicion))

    def cut_out(self, recipes: Set[int], among: Container[int] | None = None) -> None:
        """Remove the links of `recipes`, or only those to `among`, without parting their copies.

        Twenty reposts are often linked through one of them. So a copy that stays inherits the
        links of a recipe that goes. A tweak inherits nothing, since tweaks do not chain, and a
        lookalike inherits no suspicion.
        """
        cut = [
            Link(recipe, other, *link)
            for recipe in sorted(recipes)
            for other, link in sorted(self._near[recipe].items())
            if among is None or other in among
        ]
        copies = defaultdict(list)
        for recipe, other, _, is_copy, suspicion in cut:
            self._near[recipe].pop(other, None)
            self._near[other].pop(recipe, None)
            if is_copy:
                copies[other].append((recipe, suspicion > 0))

        heirs: dict[int, tuple[int, bool]] = {}  # and whether suspicion leads all the way there
        for heir in sorted(copies.keys() - recipes):
            waiting = list(copies[heir])
            while waiting:
                recipe, suspect = waiting.pop()
                if recipe not in heirs:
                    heirs[recipe] = heir, suspect
                    waiting += ((pk, suspect and also) for pk, also in copies.get(recipe, ()))
        for recipe, other, score, is_copy, suspicion in cut:
            if recipe in heirs and (other in heirs or other not in recipes):
                (first, suspect), (second, also) = heirs[recipe], heirs.get(other, (other, True))
                if first != second:
                    self.merge(first, second, score, is_copy, suspicion * (suspect and also))

    def copy_groups(self) -> Iterator[list[int]]:
        """The sets of two or more recipes that are copies of each other, in ascending order."""
        seen: set[int] = set()
        for start in self._near:
            if start in seen:
                continue
            seen.add(start)
            group = [start]
            for recipe in group:
                for other, (_, is_copy, _) in self._near[recipe].items():
                    if is_copy and other not in seen:
                        seen.add(other)
                        group.append(other)
            if len(group) > 1:
                yield sorted(group)


def keyed_flags(flags: Iterable[Flag]) -> dict[tuple[int, str], Flag]:
    return {(flag.row, flag.kind): flag for flag in flags}


def flags_without(flags: Flags, gone: Set[int]) -> dict[tuple[int, str], Flag]:
    """A farm or a ring closes up around a recipe that goes. A serial copier's flag lapses."""
    heirs: dict[tuple[int, str], int] = {}
    kept = {}
    for key, flag in sorted(flags.items()):
        original, passed = flag.original, set[int]()
        if flag.row in gone or (original in gone and flag.kind == Kind.SERIAL):
            continue
        while original is not None and original in gone:
            passed.add(original)
            followed = flags.get((original, flag.kind), flag).original
            if followed is None or followed in passed:
                followed = heirs.setdefault((original, flag.kind), flag.row)
            original = followed
        kept[key] = flag._replace(original=None if original == flag.row else original)
    return kept
