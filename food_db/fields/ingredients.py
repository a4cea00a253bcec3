"""An ingredient line into the foods it calls for, and how much of them."""

import numpy as np
from numpy.typing import NDArray

from clustering.jit import inlined, kernel
from clustering.ragged import Ragged, row
from food_db.concepts import Category
from food_db.fields.quantities import read_quantity
from food_db.fields.terms import category_of, is_food, is_kind_of, is_unknown_noun
from food_db.text.lexicon import Cue, Measure, is_exact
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

# Grams. Smaller foods, such as garlic, are measured by the spoon too.
_SMALLEST_WHOLE_FOOD = 40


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
            amount, measure = read_amount(mentions, name)
            for index in range(first, count):
                food = foods[index]
                food["line"] = line - recipes[recipe]
                food["amount"], food["measure"] = amount, measure
                if measure == Measure.SPOON:
                    _settle_spoon(food, traits)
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
    name = _first_food(mentions, traits)
    if name == len(mentions):
        name = _unknown_name(mentions, traits)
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
        elif previous == at - 1 and mention["kind"] == Kind.WORD and mention["gap"] == Gap.SPACE:
            foods[count - 1]["is_head"] = False
        foods[count]["term"], foods[count]["is_head"] = term, True
        count, previous = count + 1, at
    return count, name


@inlined
def _first_food(mentions: NDArray[np.void], traits: NDArray[np.void]) -> int:
    """Prefers one outside brackets, and one that is not a unit: "2 cloves of garlic"."""
    best, best_rank = len(mentions), 4
    for at in range(len(mentions)):
        if is_food(category_of(mentions[at], traits)):
            rank = 2 * mentions[at]["bracketed"] + (mentions[at]["measure"] != Measure.NONE)
            if rank < best_rank:
                best, best_rank = at, rank
    return best


@inlined
def _unknown_name(mentions: NDArray[np.void], traits: NDArray[np.void]) -> int:
    """The last unknown noun of the first clause that has any, unless the line lists a tool."""
    name = len(mentions)
    for at in range(len(mentions)):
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


@kernel
def read_amount(mentions: NDArray[np.void], name: int) -> tuple[float, int]:
    """The amount and measure of a line whose food is named at `name`."""
    amount, measure, end = _next_quantity(mentions, 0, name, False)
    if end < 0:
        amount, measure, end = _next_quantity(mentions, 0, name, True)
    if end < 0 or measure == Measure.PINCH:
        return 0.0, Measure.NONE.value

    more, more_measure, more_end = _next_quantity(mentions, end, name, True)
    if is_exact(measure):
        # "1/4 cup plus 2 tablespoons", "1 lb 4 oz"
        added = end < len(mentions) and mentions[end]["cue"] == Cue.PLUS
        runs_on = more_end == end + 2 and mentions[end]["gap"] == Gap.SPACE and more < amount
        if more_measure == measure and (added or runs_on):
            amount += more
    elif is_exact(more_measure):
        # "2 cans (14 oz)" gives the size of one; "2 bunches (1 cup)" and "2缶 (140g)" of all.
        if more_end <= name and measure == Measure.NONE:
            return amount * more, more_measure
        if measure == Measure.PACKAGE:
            each = mentions[end - 1]["kind"] == Kind.WORD and more_measure == Measure.MASS
            return amount * more if each else more, more_measure
    return amount, Measure.PIECE.value if measure == Measure.NONE else measure


@inlined
def _next_quantity(
    mentions: NDArray[np.void], at: int, name: int, in_brackets: bool
) -> tuple[float, int, int]:
    """The next quantity that can be an amount; its end is -1 when there is none."""
    while at < len(mentions):
        mention = mentions[at]
        # After the name, English number words describe: "tomatoes, cut in half".
        describes = at > name and mention["kind"] == Kind.WORD
        if mention["measure"] != Measure.NUMBER or describes or mention["bracketed"] > in_brackets:
            at += 1
            continue
        amount, measure, at = read_quantity(mentions, at)
        if measure < Measure.SIZE and amount > 0:
            return amount, measure, at
    return 0.0, Measure.NONE.value, -1


@inlined
def _settle_spoon(food: np.void, traits: NDArray[np.void]) -> None:
    """In 醤油 大1, 大 is a tablespoon, but in 玉ねぎ 大1 it only says that the onion is large."""
    known = food["term"] < len(traits)
    if known and traits[food["term"]]["piece"] >= _SMALLEST_WHOLE_FOOD:
        food["amount"], food["measure"] = 0, Measure.NONE.value
    else:
        food["measure"] = Measure.VOLUME.value
