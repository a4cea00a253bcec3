"""Several recipes side by side, with their ingredient lines aligned by food."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from food_db.dictionary import Dictionary
from recipes_site.detection.cases.alignment import Change
from recipes_site.detection.options import SPECIAL_EQUIPMENT
from recipes_site.moderation.comparing.diffs import diff_steps
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.selectors import analysis_load
from recipes_site.search.browsing.differences import (
    Foods,
    food_name,
    listed_foods,
    match_foods,
    scale_between,
)
from recipes_site.search.hits.filters import offered_concepts
from recipes_site.search.hits.matching import hits_for
from recipes_site.search.vocabulary import Vocabulary, site_vocabulary

FEWEST, MOST = 2, 4

# Marking the words that differ helps only where most are the same.
_MARKED_FROM = 75
_COMPARED_CHARACTERS = 5000
# Not the pan or the oven: whether the steps name those is only a matter of wording.
_APPLIANCES = (SPECIAL_EQUIPMENT, "microwave", "rice cooker", "blender", "food processor")


class Cell(NamedTuple):
    lines: list[str]
    is_marked: bool = False


class Row(NamedTuple):
    name: str  # empty for lines that name no known food
    cells: list[Cell]  # one for each recipe


class Comparison(NamedTuple):
    differing: list[Row]  # a food that some lack, or have in another kind
    amounts: list[Row]
    shared: list[Row]
    unread: list[Row]  # the lines that call for no food, if any
    scales: list[float | None]  # of a recipe that is the first one at another size
    techniques: list[list[str]]  # each recipe's methods and appliances
    steps: list[Sequence[str]]


class _Aligned(NamedTuple):
    terms: dict[int, int]  # by column
    changes: dict[tuple[int, int], Change]  # between two columns


def compare_recipes(recipes: Sequence[Recipe], language: str) -> Comparison:
    vocabulary = site_vocabulary()
    dictionary, pks = vocabulary.dictionary, [recipe.pk for recipe in recipes]
    _, analysis = analysis_load(pks, dictionary)
    # A food that was read from the steps, or from a joined line, has no line to show.
    entries = map(analysis.foods.row, range(len(recipes)))
    lists = [
        listed_foods(own[own["line"] < len(recipe.ingredients)], vocabulary)
        for recipe, own in zip(recipes, entries, strict=True)
    ]

    def lines(column: int, term: int | None) -> list[str]:
        places = [] if term is None else lists[column][term]["line"].tolist()
        return [recipes[column].ingredients[place] for place in dict.fromkeys(places)]

    differing, amounts, shared = list[Row](), list[Row](), list[Row]()
    for terms, changes in _align(lists, dictionary):
        is_everywhere = len(terms) == len(recipes) and Change.SWAPPED not in changes.values()
        other_amounts = {second for (_, second), c in changes.items() if c == Change.AMOUNT}
        if not is_everywhere:
            part, marked = differing, set(terms)
        elif other_amounts:
            marked = {at for at in terms if changes.get((0, at)) == Change.AMOUNT}
            part, marked = amounts, marked or other_amounts
        else:
            part, marked = shared, set()
        cells = [Cell(lines(at, terms.get(at)), at in marked) for at in range(len(recipes))]
        part.append(Row(food_name(_common(terms, dictionary), dictionary, language), cells))

    unread = Row("", list(map(_unread, recipes, lists)))
    return Comparison(
        differing=sorted(differing, key=lambda row: not row.name),
        amounts=amounts,
        shared=shared,
        unread=[unread] if any(cell.lines for cell in unread.cells) else [],
        scales=[None, *(scale_between(lists[0], other, dictionary) for other in lists[1:])],
        techniques=_techniques(pks, vocabulary, language),
        steps=[_steps(recipe.directions, recipes[0].directions) for recipe in recipes],
    )


def _align(lists: list[Foods], dictionary: Dictionary) -> list[_Aligned]:
    """A row for each food. It joins its partner in an earlier list, the same food first."""
    rows: list[_Aligned] = []
    row_of: dict[tuple[int, int | None], _Aligned] = {}
    matches = {
        (first, second): match_foods(lists[first], lists[second], dictionary)
        for first, second in combinations(range(len(lists)), 2)
    }
    for column, foods in enumerate(lists):
        partners = [(at, match) for at in range(column) for match in matches[at, column]]
        for at, (ours, theirs, _) in sorted(partners, key=lambda p: p[1].first != p[1].second):
            row = row_of.get((at, ours))
            is_free = (column, theirs) not in row_of
            if row and theirs is not None and is_free and column not in row.terms:
                row_of[column, theirs], row.terms[column] = row, theirs
        for term in foods:
            if (column, term) not in row_of:
                rows.append(_Aligned({column: term}, {}))
                row_of[column, term] = rows[-1]
        for at, (ours, theirs, change) in partners:
            if (row := row_of.get((at, ours))) and row is row_of.get((column, theirs)):
                row.changes[at, column] = change
    return rows


def _common(terms: dict[int, int], dictionary: Dictionary) -> int:
    """The narrowest food that they all are. They are of one family."""
    first, *others = map(dictionary.lineage, terms.values())
    return next(term for term in first if all(term in other for other in others))


def _unread(recipe: Recipe, foods: Foods) -> Cell:
    read = {place for entries in foods.values() for place in entries["line"].tolist()}
    return Cell([line for place, line in enumerate(recipe.ingredients) if place not in read])


def _techniques(pks: list[int], vocabulary: Vocabulary, language: str) -> list[list[str]]:
    dictionary, offered = vocabulary.dictionary, offered_concepts(vocabulary)
    appliances = offered["equipment"] & vocabulary.kinds_of("equipment", *_APPLIANCES)
    is_shown = offered["method"] | appliances
    oven, baked = vocabulary.terms("equipment", "oven"), vocabulary.terms("method", "baked")
    concepts, names = hits_for(pks, dictionary).digests.concepts, []
    for terms in map(concepts.row, range(concepts.n_rows)):
        implied = baked if np.isin(oven, terms).any() else []
        shown = sorted({*terms[is_shown[terms]].tolist(), *implied})
        names.append([dictionary[term].name(language) for term in shown])
    return names


def _steps(steps: list[str], first: list[str]) -> Sequence[str]:
    """The steps, with what the first recipe's lack marked if they are nearly the same."""
    ours, theirs = (" ".join(lines)[:_COMPARED_CHARACTERS] for lines in (steps, first))
    is_close = steps != first and fuzz.ratio(ours, theirs) >= _MARKED_FROM
    return diff_steps(first, steps)[1] if is_close else steps
