"""What the dictionary is made of, and the files that ship with it."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache
from importlib import resources
from itertools import product


class Category(IntEnum):
    """A concept's class."""

    DISH = 0
    METHOD = 1
    INGREDIENT = 2
    SEASONING = 3
    ACTION = 4
    EQUIPMENT = 5
    SIZZLE = 6
    DESCRIPTOR = 7
    PHRASE = 8
    PROMOTION = 9  # a site's lists of words and domains, which no field reads

    @property
    def label(self) -> str:
        return self.name.lower()

    @property
    def namespace(self) -> str:
        """Names are unique, and broader concepts are found, within a namespace."""
        return "food" if self in (Category.INGREDIENT, Category.SEASONING) else self.label


@dataclass(frozen=True, slots=True)
class Concept:
    category: Category
    en: str
    ja: str
    broader: str = ""
    spellings: tuple[str, ...] = ()
    density: float = 0.0  # grams a millilitre; 0 when unknown
    piece: float = 0.0  # grams a piece; 0 when unknown
    # English names of foods. No analysis depends on them, so the dictionary's version must not.
    made_from: tuple[str, ...] = field(default=(), repr=False)

    @property
    def key(self) -> str:
        """Names the concept across versions of the dictionary."""
        return f"{self.category.namespace}:{self.en}"

    @property
    def broader_key(self) -> str | None:
        return f"{self.category.namespace}:{self.broader}" if self.broader else None

    def name(self, language: str) -> str:
        return self.ja if language == "ja" else self.en


_FILES = {
    Category.DISH: "dishes",
    Category.METHOD: "methods",
    Category.INGREDIENT: "ingredients",
    Category.SEASONING: "seasonings",
    Category.ACTION: "actions",
    Category.EQUIPMENT: "equipment",
    Category.SIZZLE: "sizzle",
    Category.DESCRIPTOR: "descriptors",
    Category.PHRASE: "phrases",
    Category.PROMOTION: "lists",
}


@cache
def shipped_concepts() -> tuple[Concept, ...]:
    return tuple(
        Concept(
            category,
            row["en"],
            row["ja"],
            row["broader"],
            split_spellings(row["spellings"]),
            float(row.get("density") or 0),
            float(row.get("piece") or 0),
            split_spellings(row.get("made_from", "")),
        )
        for category, name in _FILES.items()
        for row in read_table(name)
    )


def listed_spellings(*tables: str) -> list[str]:
    rows = (row for name in tables for row in read_table(name))
    return [
        each
        for row in rows
        for spelling in split_spellings(row["spellings"])
        for each in expanded(spelling)
    ]


def expanded(spelling: str) -> Iterator[str]:
    """What it stands for: `{a,b} c` is `a c` and `b c`."""
    parts = re.split(r"\{(.*?)\}", spelling)
    choices = (part.split(",") if at % 2 else [part] for at, part in enumerate(parts))
    return map("".join, product(*choices))


def split_spellings(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, cell.split("|"))))


def read_table(name: str) -> Iterator[dict[str, str]]:
    text = resources.files("food_db").joinpath("data", f"{name}.tsv").read_text("utf-8")
    lines = (line for line in text.splitlines() if not line.startswith("#"))
    return csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
