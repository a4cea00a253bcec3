import csv
from pathlib import Path

import pytest

from food_db.dictionary import load_dictionary
from food_db.explain import explain
from food_db.text.lexicon import Field

TABLE = Path(__file__).with_name("amounts.tsv").read_text("utf-8")
ROWS = list(csv.DictReader(TABLE.splitlines(), delimiter="\t"))


@pytest.mark.parametrize("row", ROWS, ids=[row["line"] for row in ROWS])
def test_a_line_gives_its_food_and_amount(row):
    read = explain(row["line"], load_dictionary(), Field.INGREDIENT)
    expected = [(pytest.approx(float(row["value"]), 0.02), row["unit"])] if row["value"] else []
    assert read.quantities == expected
    assert row["food"] in [concept.en for concept in read.concepts]


@pytest.mark.parametrize(
    ("line", "foods"),
    [("For serving with chicken:", []), ("For the chicken: 2 tbsp honey", ["honey"])],
)
def test_a_heading_calls_for_no_food(line, foods):
    read = explain(line, load_dictionary(), Field.INGREDIENT)
    assert [concept.en for concept in read.concepts] + read.unknown == foods
