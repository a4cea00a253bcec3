"""An ingredient line into the foods it calls for, and how much of them."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.ragged import Ragged, row
from food_db.concepts import Category
from food_db.fields.amounts import read_amount
from food_db.fields.terms import category_of, is_food, is_kind_of, is_unknown_noun
from food_db.text.lexicon import Cue, Measure
from food_db.text.tokens import Gap, Kind

FOOD = np.dtype(
    [
        ("term", "i4"),
        ("amount", "f4"),  # grams, millilitres, pieces or packages
        ("line", "u2"),
        ("measure", "u1"),
        # False for the strawberry of "strawberry yogurt", which only says what kind of yogurt.
        ("is_head", "?"),
    ]
)


@kernel
def read_ingredients(lines: Ragged, recipes: NDArray[np.int64], traits: NDArray[np.void]) -> Ragged:
    """One row of FOOD for each recipe. `recipes` holds offsets into the `lines` of mentions."""
    foods = np.empty(len(lines.values), FOOD)
    offsets = np.zeros(len(recipes), np.int64)
    count = 0
    for recipe in range(len(recipes) - 1):
        for line in range(recipes[recipe], recipes[recipe + 1]):
            mentions, first = row(lines, line), count
            count, name = _read_names(mentions, traits, foods, count)
            if count == first:
                continue
            head = foods[count - 1]["term"]
            piece = density = 0.0
            if head < len(traits):
                piece, density = traits[head]["piece"], traits[head]["density"]
            amount, measure = read_amount(mentions, name, piece, density)
            for index in range(first, count):
                food = foods[index]
                food["line"] = line - recipes[recipe]
                food["amount"], food["measure"] = amount, measure
        offsets[recipe + 1] = count
    return Ragged(offsets, foods[:count].copy())


@kernel
def read_list_wordings(lines: Ragged, recipes: NDArray[np.int64]) -> Ragged:
    """The same, with the hash of every word but the numbers."""
    words = np.empty(len(lines.values), np.uint16)
    offsets = np.zeros(len(recipes), np.int64)
    count = 0
    for recipe in range(len(recipes) - 1):
        for at in range(lines.offsets[recipes[recipe]], lines.offsets[recipes[recipe + 1]]):
            words[count] = lines.values[at]["word"]
            count += lines.values[at]["measure"] != Measure.NUMBER
        offsets[recipe + 1] = count
    return Ragged(offsets, words[:count].copy())


@inlined
def _read_names(
    mentions: NDArray[np.void], traits: NDArray[np.void], foods: NDArray[np.void], count: int
) -> tuple[int, int]:
    """Append the foods of the first clause that has any. Also gives the place of the first."""
    start = _end_of_heading(mentions)
    name = _first_food(mentions, start, traits)
    if name == len(mentions):
        name = _unknown_name(mentions, start, traits)
        if name < len(mentions):
            foods[count]["term"], foods[count]["is_head"] = mentions[name]["word"], True
            count += 1
        return count, name

    previous = -2
    for at in range(name, len(mentions)):
        mention = mentions[at]
        if at > name and _ends_clause(mention):
            break
        if not is_food(category_of(mention, traits)):
            continue
        term = mention["concept"]
        if previous == at - 1 and is_kind_of(foods[count - 1]["term"], term, traits):
            previous = at
            continue
        if previous == at - 1 and is_kind_of(term, foods[count - 1]["term"], traits):
            count -= 1
        elif previous >= 0 and _is_one_product(mentions, previous, at, traits):
            foods[count - 1]["is_head"] = False
        foods[count]["term"], foods[count]["is_head"] = term, True
        count, previous = count + 1, at
    return count, name


@inlined
def _is_one_product(
    mentions: NDArray[np.void], first: int, last: int, traits: NDArray[np.void]
) -> bool:
    """Strawberry yogurt is one food, as is the seasoning 米麹仕込みの本みりん. 酒みりん is two."""
    if mentions[last]["kind"] == Kind.WORD:
        return bool(last == first + 1 and mentions[last]["gap"] == Gap.SPACE)
    if category_of(mentions[last], traits) != Category.SEASONING:
        return False
    if last == first + 1 and category_of(mentions[first], traits) == Category.SEASONING:
        return False
    for at in range(first + 1, last + 1):
        mention = mentions[at]
        # One place between two words is MeCab's mark; a second is a separator.
        if mention["kind"] != Kind.JAPANESE or mention["start"] > mentions[at - 1]["end"] + 1:
            return False
        if mention["measure"] != Measure.NONE or mention["cue"] == Cue.AND:
            return False
    return True


@inlined
def _end_of_heading(mentions: NDArray[np.void]) -> int:
    """A heading such as "For the chicken:" calls for no chicken."""
    if len(mentions) == 0 or mentions[0]["cue"] != Cue.ASIDE:
        return 0
    for at in range(1, len(mentions)):
        if mentions[at]["gap"] >= Gap.COMMA or mentions[at]["kind"] == Kind.NUMBER:
            return at
    return len(mentions)


@inlined
def _first_food(mentions: NDArray[np.void], start: int, traits: NDArray[np.void]) -> int:
    """Prefers one outside brackets, and one that is not a unit: "2 cloves of garlic"."""
    best, best_rank = len(mentions), 4
    for at in range(start, len(mentions)):
        if is_food(category_of(mentions[at], traits)):
            rank = 2 * mentions[at]["bracketed"] + (mentions[at]["measure"] != Measure.NONE)
            if rank < best_rank:
                best, best_rank = at, rank
    return best


@inlined
def _unknown_name(mentions: NDArray[np.void], start: int, traits: NDArray[np.void]) -> int:
    """The last unknown noun of the first clause that has any, unless the line lists a tool."""
    name = len(mentions)
    for at in range(start, len(mentions)):
        if category_of(mentions[at], traits) == Category.EQUIPMENT:
            return len(mentions)
        if name < len(mentions) and _ends_clause(mentions[at]):
            break
        if is_unknown_noun(mentions[at]) and not mentions[at]["bracketed"]:
            name = at
    return name


@inlined
def _ends_clause(mention: np.void) -> bool:
    if mention["kind"] == Kind.JAPANESE and mention["gap"] == Gap.COMMA:
        return False
    return bool(
        mention["gap"] == Gap.COMMA
        or mention["bracketed"]
        or mention["cue"] == Cue.OR
        or mention["cue"] == Cue.ASIDE
    )
