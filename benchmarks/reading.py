"""How much of the real corpora the analyzer understands.

python -m benchmarks.reading
"""

import csv
import re
from fractions import Fraction

import numpy as np

from benchmarks.data.corpora import ENGLISH, data_path
from benchmarks.harness.measuring import print_table
from food_db.analyzer import analyze_ingredients, analyze_titles
from food_db.concepts import Category
from food_db.dictionary import load_dictionary
from food_db.text.lexicon import Field, Measure
from food_db.text.mentions import find_mentions
from recipes_site.recipes.readers import read

# The labels' units, in the grams and millilitres of a kitchen. Any other unit is a count.
_UNITS = {
    Measure.MASS: {"g": 1, "kg": 1000, "oz": 28.35, "ounce": 28.35, "lb": 453.6, "pound": 453.6},
    Measure.VOLUME: {"fl": 30, "ml": 1, "tsp": 5, "teaspoon": 5, "c": 240, "cup": 240, "pint": 480}
    | {"tb": 15, "tbsp": 15, "tablespoon": 15, "qt": 960, "quart": 960},
}
_WORDS = {"one": "1", "few": "3", "1x": "1"}
_TOO_LITTLE = {"pinch", "dash", "drop", "handful", "knob"}


def print_coverage() -> None:
    dictionary, rows = load_dictionary(), []
    for name in (*ENGLISH, "ja-rakuten.jsonl.gz", "ja-written.jsonl"):
        records = [record for batch in read(data_path(name)) for record in batch.records]
        lines = [line for record in records for line in record.ingredients]
        mentions = find_mentions(lines, Field.INGREDIENT, dictionary.lexicon)
        concepts = mentions.values["concept"]
        categories = dictionary.traits["category"][concepts]
        foods = (concepts >= 0) & np.isin(categories, (Category.INGREDIENT, Category.SEASONING))
        titles = analyze_titles([record.title for record in records], dictionary)
        dishes = dictionary.categories(titles.values) <= Category.METHOD
        shares = (part.lengths() > 0 for part in (mentions.where(foods), titles.where(dishes)))
        rows.append([name, len(lines), *(float(share.mean()) for share in shares)])
    header = ["corpus", "lines", "lines with a food", "titles with a dish or method"]
    print_table(f"Coverage by {len(dictionary):,} concepts", header, rows)


def expected(quantity: str, unit: str) -> tuple[float, set[int]]:
    """A label as an amount, and the measures that it may come in. A range is its middle."""
    ends = _WORDS.get(quantity, quantity).split("-")
    amount = float(np.mean([float(sum(map(Fraction, end.split("+")))) for end in ends]))
    words = re.findall("[a-z]+", unit.lower())
    if _TOO_LITTLE.intersection(words):
        return 0, {Measure.NONE}
    for word in words:
        for measure, sizes in _UNITS.items():
            if word in sizes:
                return amount * sizes[word], {measure}
    return amount, {Measure.PIECE, Measure.PACKAGE}


def misread_amounts() -> tuple[int, list[str]]:
    """The number of single-amount lines, and those of them that are read wrongly."""
    text = data_path("ingredient-lines.tsv").read_text("utf-8")
    table = csv.DictReader(text.splitlines(), delimiter="\t")
    rows = [row for row in table if len(row["quantity"].split()) == 1]
    foods, wrong = analyze_ingredients([[row["line"]] for row in rows], load_dictionary()), []
    for at, row in enumerate(rows):
        amount, measures = expected(row["quantity"], row["unit"])
        found = foods.row(at)[:1]
        if not (
            np.isclose(found["amount"], amount, 0.01) & np.isin(found["measure"], list(measures))
        ).any():
            wrong.append(row["line"])
    return len(rows), wrong


if __name__ == "__main__":
    print_coverage()
    total, wrong = misread_amounts()
    print_table("Amounts", ["single-amount lines", "right"], [[total, 1 - len(wrong) / total]])
