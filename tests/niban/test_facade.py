import json
from importlib.resources import files

import pandas as pd
import polars as pl
import pytest

from niban import Index, UserError, scan
from recipes_site.checks.drafts import drafts_check
from recipes_site.recipes.readers import read

DEMO = sorted(files("recipes_site").joinpath("demo").glob("recipes-*.jsonl"))
RECIPES = [json.loads(line) for path in DEMO for line in path.read_text("utf-8").splitlines()]


@pytest.fixture(scope="module")
def found():
    return scan(DEMO)


def test_cases_are_those_of_the_command(found, call, tmp_path):
    call("scan", *DEMO, "--output", tmp_path / "cases.jsonl")
    lines = [json.loads(line) for line in (tmp_path / "cases.jsonl").read_text().splitlines()]
    assert found.proposed
    assert [(c.keeper, c.proposed, [m.id for m in c.members]) for c in found.cases] == [
        (c["keeper"], c["proposed"], [m["id"] for m in c["members"]]) for c in lines
    ]
    assert str(found) + "\n" == call("scan", *DEMO).out


def pandas_from_arrow(recipes):
    """Lists become arrays, gaps NaT, and the ids the index."""
    frame = pl.DataFrame(recipes, infer_schema_length=None).to_pandas().set_index("id")
    return frame.assign(edited=pd.NaT, rating=pd.NA)


@pytest.mark.parametrize(
    "given",
    [iter, pd.DataFrame, pandas_from_arrow, lambda r: pl.DataFrame(r, infer_schema_length=None)],
    ids=["dicts", "pandas", "arrow", "polars"],
)
def test_every_form_of_input_gives_the_same_cases(found, given):
    assert scan(given(RECIPES)).cases == found.cases


@pytest.mark.parametrize("library", [pd, pl])
def test_rows_make_a_data_frame(found, library):
    frame = library.DataFrame(found.rows())
    assert len(frame) == sum(1 + len(case.members) for case in found.cases)
    assert {row["id"] for row in found.rows() if row["proposed"]} == set(found.proposed)


def test_a_notebook_gets_titles_as_text_and_rows_are_named_by_position():
    recipe = {key: RECIPES[0][key] for key in ("ingredients", "directions")} | {"title": "a <3 & b"}
    found = scan([recipe, recipe])
    assert "<td>a &lt;3 &amp; b</td>" in found._repr_html_()
    assert (found.cases[0].keeper, found.cases[0].members[0].id) == ("row 0", "row 1")


def test_no_recipes_are_no_error():
    assert repr(scan([])) == "<Scan: 0 recipes, 0 proposed for hiding, 0 cases>"
    assert Index(pd.DataFrame()).check(RECIPES[0]).verdict == "clear"


def test_what_cannot_be_used_is_named():
    with pytest.warns(UserWarning, match="row 1"):
        assert len(scan([RECIPES[0], {**RECIPES[1], "title": ""}]).rejected) == 1
    with pytest.raises(UserError, match="sensitivity"):
        scan(RECIPES, sensitivity="high")
    with pytest.raises(TypeError, match="'colour' is not one of"):
        scan(RECIPES, colour="red")
    with pytest.raises(UserError, match="title"):
        Index([]).check({"title": ""})


def test_an_index_answers_as_a_stored_site_does(transactional_db, call, recluster, write_jsonl):
    stored, drafts = RECIPES[::2], RECIPES[1::6] + RECIPES[::30]
    call("import", write_jsonl(stored))
    recluster()
    index = Index(stored)
    [batch] = read(write_jsonl(drafts))
    expected = [(each.verdict, each.proposed) for each in drafts_check(batch.records)]
    assert [(each.verdict, each.proposed) for each in map(index.check, drafts)] == expected
    assert {("copy", True), ("clear", False)} <= set(expected)


def test_a_process_needs_django_only_for_the_one_site_that_it_opens(niban):
    program = f"""
import sys, niban
niban.scan({str(DEMO[0])!r})
niban.Index([]).check({{"title": "Toast"}})
print("django" in sys.modules, niban.open("a") == niban.open("a"))
try:
    niban.open("b")
except niban.UserError:
    print("refused")
"""
    assert niban.python(program) == "False True\nrefused\n"
