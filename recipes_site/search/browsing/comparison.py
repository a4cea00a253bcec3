"""Several recipes side by side, with their ingredient lines aligned by food."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from food_db.text.mentions import FIRST_WORD
from recipes_site.moderation.comparing.diffs import diff_steps
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.selectors import analysis_load
from recipes_site.search.hits.filters import offered_concepts
from recipes_site.search.hits.matching import hits_for
from recipes_site.search.vocabulary import site_vocabulary

FEWEST, MOST = 2, 4

# Marking the words that differ helps only where most are the same.
_MARKED_FROM = 75
_COMPARED_CHARACTERS = 5000


class Row(NamedTuple):
    name: str  # empty for lines that name no known food
    cells: list[list[str]]  # each recipe's lines


class Comparison(NamedTuple):
    differing: list[Row]
    shared: list[Row]
    techniques: list[list[str]]  # each recipe's methods and appliances
    steps: list[Sequence[str]]


def compare_recipes(recipes: Sequence[Recipe], language: str) -> Comparison:
    vocabulary = site_vocabulary()
    dictionary = vocabulary.dictionary
    pks = [recipe.pk for recipe in recipes]
    _, analysis = analysis_load(pks, dictionary)

    cells: dict[str, list[list[str]]] = defaultdict(lambda: [[] for _ in recipes])
    for column, recipe in enumerate(recipes):
        foods = analysis.foods.row(column)
        foods = foods[foods["is_head"] & (foods["term"] < FIRST_WORD)]
        families = defaultdict(list)
        for line, term in foods[["line", "term"]].tolist():
            families[line].append(dictionary[dictionary.traits["family"][term]].name(language))
        for line, text in enumerate(recipe.ingredients):
            for name in dict.fromkeys(families[line] or [""]):
                cells[name][column].append(text)
    rows = sorted(map(Row._make, cells.items()), key=lambda row: not row.name)

    offered = offered_concepts(vocabulary)
    is_technique = offered["method"] | offered["equipment"]
    concepts = hits_for(pks, dictionary).digests.concepts
    return Comparison(
        differing=[row for row in rows if not (row.name and all(row.cells))],
        shared=[row for row in rows if row.name and all(row.cells)],
        techniques=[
            [dictionary[term].name(language) for term in terms[is_technique[terms]]]
            for terms in map(concepts.row, range(concepts.n_rows))
        ],
        steps=[_steps(recipe.directions, recipes[0].directions) for recipe in recipes],
    )


def _steps(steps: list[str], first: list[str]) -> Sequence[str]:
    """The steps, with what the first recipe's lack marked if they are nearly the same."""
    ours, theirs = (" ".join(lines)[:_COMPARED_CHARACTERS] for lines in (steps, first))
    is_close = steps != first and fuzz.ratio(ours, theirs) >= _MARKED_FROM
    return diff_steps(first, steps)[1] if is_close else steps
