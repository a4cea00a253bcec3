"""What cooks often leave out, by the names that they give it: dairy, gluten, 甲殻類."""

from functools import cache
from typing import NamedTuple

from food_db.concepts import read_table, split_spellings


class Avoided(NamedTuple):
    en: str
    ja: str
    spellings: tuple[str, ...]
    foods: tuple[str, ...]
    unless: tuple[str, ...]  # words that clear the food after them: "gluten-free" flour


@cache
def avoided_groups() -> tuple[Avoided, ...]:
    return tuple(
        Avoided(row["en"], row["ja"], *(split_spellings(row[c]) for c in Avoided._fields[2:]))
        for row in read_table("avoided")
    )
