"""Unused columns that keep a file from being read: they may hold its lists, or hide a recipe."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from functools import lru_cache
from typing import Any

from recipes_site.recipes.readers.columns import OTHER_SUBJECT, fold, number_in
from recipes_site.recipes.readers.errors import Message
from recipes_site.recipes.readers.inventory import MOST_NAMES, listed
from recipes_site.recipes.readers.markers import (
    answer,
    is_publishing_time,
    looks_like_marker,
    restricting,
)
from recipes_site.recipes.readers.options import ReadOptions
from recipes_site.recipes.record import Record

TELLING_NAMES = {
    "ingredients": re.compile("ingred|material|材料|食材"),
    "directions": re.compile("direction|instruct|step|method|procedure|howto|作り方|手順|工程"),
}
_NOT_A_LIST = re.compile(
    r"time|date|at$|url|link|id$|^(?:cook|prep|total|ready)(?:in)?$|source|author|user|credit|"
    r"kind|type|lang|genre|licen|copyright|title|時間|日時?$|費用|人分|カロリー|エネルギー|塩分"
)
# A sentence, several items, or an amount with a food.
_PROSE = re.compile(r"\S\s+\S+\s+\S|[\n、,，。]|\w\.$|^\d\S* +[^\W\d]|[^\W\d]\s\S*\d")


class Doubts:
    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self._fields = [name for name in TELLING_NAMES if options.mapping.get(name) != ""]
        self._filled: set[str] = set()
        self._markers: dict[str, None] = {}
        self._answers = defaultdict[str, set[str]](set)
        # For each list, the columns that could be it where it is empty, and all that are beside it.
        self._suspects: dict[str, Counter[str]] = {name: Counter() for name in self._fields}
        self._beside: dict[str, set[str]] = {name: set() for name in self._fields}

    def note(self, record: Record, unused: dict[str, Any]) -> None:
        if not unused and len(self._filled) == len(self._fields):
            return
        is_bare = record.missing.issuperset(TELLING_NAMES)
        for field in self._fields:
            if getattr(record, field):
                self._filled.add(field)
            if field not in record.missing and len(self._beside[field]) < MOST_NAMES:
                self._beside[field].update(unused)
            if not getattr(record, field) and len(self._suspects[field]) < MOST_NAMES:
                self._suspects[field].update(
                    name for name, value in unused.items() if _could_be(field, name, value, is_bare)
                )
        if self._options.mapping.get("status") != "" and len(self._markers) < MOST_NAMES:
            for name, value in unused.items():
                if looks_like_marker(name, value):
                    self._markers[name] = None

    def note_account(self, name: str, account: dict[str, Any], read: Container[str]) -> None:
        for path in (f"{name}.{key}" for key in restricting(account)):
            if path not in read and not self._options.ignores(path):
                self._markers[path] = None

    def note_permit(self, name: str, value: Any) -> None:
        """A column of ticks and blanks, with never a "no", may say no with its blanks."""
        if len(self._answers) < MOST_NAMES:
            self._answers[name].add(answer(value))

    def note_table(self, name: str) -> None:
        """A sheet, a table or a file that is not read."""
        for field in self._fields:
            is_told = TELLING_NAMES[field].search(fold(name)) and not self._options.ignores(name)
            if is_told and field not in self._filled:
                self._suspects[field][name] += 1

    def causes(self, at_end: bool) -> Iterator[Message]:
        for name, answers in self._answers.items() if at_end else ():
            if answers == {"blank", "other" if is_publishing_time(name) else "yes"}:
                self._options.inventory.doubts[name] = None
                yield Message(
                    "%(name)r is blank for some recipes, which may mean that they are not public",
                    f"if it does, say --map status={name!r}, and if not, --ignore {name!r}",
                    name=name,
                )
        if self._markers:
            self._options.inventory.doubts |= self._markers
            first = next(iter(self._markers))
            yield Message(
                "%(names)s may say which recipes are not public",
                f"read it with --map status={first!r} or, if it is set for private recipes, "
                f"--map private={first!r}; or leave it out with --ignore {first!r}",
                names=listed(self._markers),
            )
        for field in self._fields if at_end else ():
            names = [
                name
                for name in self._suspects[field]
                if field not in self._filled
                or TELLING_NAMES[field].search(fold(name))
                or (name not in self._beside[field] and self._suspects[field][name] > 1)
            ]
            if names:
                self._options.inventory.doubts |= dict.fromkeys(names)
                advice = f"name it with --map {field}=COLUMN, or say --map {field}= if it is none"
                yield _empty(field, advice, listed(names))


def _empty(field: str, advice: str, names: str) -> Message:
    if field == "ingredients":
        return Message(
            "recipes would have no ingredients, while %(names)s is unused", advice, names=names
        )
    return Message(
        "recipes would have no directions, while %(names)s is unused", advice, names=names
    )


def _could_be(field: str, name: str, value: Any, is_bare: bool) -> bool:
    """Beside a bare title, or in a numbered column, any word could."""
    if not _may_be_named(field, name):
        return False
    if isinstance(value, list | dict) or ((is_bare or number_in(name)) and isinstance(value, str)):
        return re.search(r"[^\W\d]{2}", str(value)[:1000].replace("None", "")) is not None
    return isinstance(value, str) and _PROSE.search(value[:1000].strip()) is not None


@lru_cache(maxsize=4096)
def _may_be_named(field: str, name: str) -> bool:
    folded = fold(name)
    if OTHER_SUBJECT.search(folded) or _NOT_A_LIST.search(fold(name.rpartition(".")[2])):
        return False
    told = [each for each, pattern in TELLING_NAMES.items() if pattern.search(folded)]
    return field in told or not told
