"""Formats made for recipes, beyond the files in cases/."""

import json
from datetime import UTC, datetime

import pytest

from recipes_site.recipes.readers import UnreadableFileError

MEAL_MASTER = """\
Posted to the list by a reader.

---------- Recipe via Meal-Master (tm) v8.01

      Title: Barley Sauté
 Categories: Sides
      Yield: 4 servings

-----------------------------------BASE-----------------------------------
  1 1/2 c  Barley;                             2 tb Oil
           - rinsed                                 Salt
      2    Leeks

  Boil the barley until it is
  tender.

  Fry at 350°F.
-----

MMMMM----- Recipe via Meal-Master (tm) v8.05
      Title: Toast
      1 sl Bread that was baked the day before and has gone a little dry

Toast it.
MMMMM
"""


@pytest.mark.parametrize(("name", "encoding"), [("a.mmf", "cp1252"), ("a.txt", "utf-8")])
def test_meal_master(load, name, encoding):
    batch = load(name, MEAL_MASTER.replace("\n", "\r\n").encode(encoding))
    barley, toast = batch.records
    assert batch.places == [f"{name}, line 3", f"{name}, line 20"]
    assert barley.title == "Barley Sauté"
    assert barley.ingredients == ["1 1/2 c Barley; rinsed", "2 Leeks", "2 tb Oil", "Salt"]
    assert barley.directions == ["Boil the barley until it is tender.", "Fry at 350°F."]
    assert toast.ingredients == [
        "1 sl Bread that was baked the day before and has gone a little dry"
    ]


def test_meal_master_ingredients_that_were_once_imported_as_prose(load):
    lines = [
        *("MMMMM----- Recipe via Meal-Master (tm) v8.05", "      Title: Toast", ""),
        *("  From my aunt.", "", "        2 sl Bread,", "  :          -stale"),
        *("      1/2 TB Butter", "        1    Egg", "  Toast it.", "", "        4    servings"),
    ]
    [toast] = load("a.mmf", "\n".join(lines)).records
    assert toast.ingredients == ["2 sl Bread, stale", "1/2 TB Butter", "1 Egg"]
    assert toast.directions == ["From my aunt.", "Toast it.", "4    servings"]


def test_meal_master_copied_from_a_web_page(load):
    copied = load("a.mmf", MEAL_MASTER.replace(" ", "\xa0"))
    assert copied.records == load("b.mmf", MEAL_MASTER).records


COOKPAD = {
    "batch mode": {
        "recipes.tsv": "id\ttitle\tuser_id\tpublished_at\nr1\t煮物\tu1\t2014-05-01\n",
        "ingredients.tsv": "recipe_id\tname\tquantity\nr1\tなす\t2本\nr9\t酢\t少々\nr1\t塩\tNULL\n",
        "steps.tsv": "recipe_id\tposition\tmemo\nr1\t10\t盛る\nr1\t2\t切る\\n煮る\n",
    },
    "into outfile": {
        "recipes.tsv": "r1\tu1\t煮物\t\\N\t2人分\t\t\t2014-05-01\n",
        "ingredients.tsv": "r1\tなす\t2本\nr9\t酢\t少々\nr1\t塩\t\\N\n",
        "steps.tsv": "r1\t10\t盛る\nr1\t2\t切る\r\\\n煮る\n",
    },
    "spreadsheet": {
        "recipes.tsv": "Dump\n\t\t\nID\tTitle \tUser ID\tPublished At\nr1\t煮物\tu1\t2014/5/1\n",
        "ingredients.tsv": "r1\tなす\t2本\t\n  \nr9\t酢\t少々\t\nr1\t塩\t\t\n",
        "steps.tsv": "Position\tRecipe ID\tMemo\r3\tr1\t盛る\r1\tr1\t切る\r2\tr1\t煮る\r",
    },
}


@pytest.mark.parametrize("tables", COOKPAD.values(), ids=COOKPAD)
@pytest.mark.parametrize("path", [".", "recipes.tsv"])
def test_cookpad(tmp_path, read_all, tables, path):
    for name, text in tables.items():
        (tmp_path / name).write_bytes(text.encode())
    batch = read_all(tmp_path / path)
    (record,) = batch.records
    assert (record.id, record.title, record.author) == ("r1", "煮物", "u1")
    assert (record.ingredients, record.directions) == (["なす 2本", "塩"], ["切る", "煮る", "盛る"])
    assert record.posted_at == datetime(2014, 5, 1, tzinfo=UTC)
    assert ["its recipe is not in" in rejection.cause for rejection in batch.rejections] == [True]
    assert read_all(tmp_path / "steps.tsv").records == []  # as with *.tsv: not read twice


def test_tables_with_other_columns_are_not_joined_into_empty_recipes(tmp_path, read_all):
    for name, text in COOKPAD["batch mode"].items():
        (tmp_path / name).write_bytes(text.replace("memo", "wording").encode())
    with pytest.raises(UnreadableFileError, match="no column 'memo'"):
        read_all(tmp_path / "recipes.tsv")


@pytest.mark.parametrize("steps", ["", "recipe_id\tposition\tmemo\n", "r1,1,切る\n"])
def test_a_table_without_rows_does_not_empty_the_recipes(tmp_path, read_all, steps):
    for name, text in (COOKPAD["batch mode"] | {"steps.tsv": steps}).items():
        (tmp_path / name).write_bytes(text.encode())
    with pytest.raises(UnreadableFileError, match=r"steps\.tsv: it has no row of 3 cells"):
        read_all(tmp_path / "recipes.tsv")


def test_rakuten_with_every_cell_quoted(load, zipped):
    tables = {
        "recipe01_all.txt": ["1", "u1", "", "", "", "煮物", *[""] * 13, "2016/04/10"],
        "recipe02_material.txt": ["1", "なす", "2本"],
        "recipe03_process.txt": ["1", "1", "煮る"],
    }
    files = {name: "\t".join(f'"{cell}"' for cell in row) for name, row in tables.items()}
    (record,) = load("a.zip", zipped(files)).records
    assert (record.id, record.ingredients, record.directions) == ("1", ["なす 2本"], ["煮る"])


def test_a_rakuten_table_alone_asks_for_the_others(load):
    with pytest.raises(UnreadableFileError, match="recipe03_process together"):
        load("recipe01_all_20170118.txt", "1\tu1\t主菜\n")


def test_mealie_api_ingredients(load):
    parsed = {"quantity": 0.5, "unit": {"name": "cup"}, "food": {"name": "oats"}, "note": "rolled"}
    recipe = {
        "name": "Oats",
        "slug": "oats",
        "recipeIngredient": [parsed, {"quantity": 0, "note": "salt"}],
    }
    (record,) = load("a.json", json.dumps(recipe)).records
    assert record.ingredients == ["0.5 cup oats rolled", "salt"]


def page(*blocks, head="", body=""):
    scripts = "".join(f'<script type="application/ld+json">{block}</script>' for block in blocks)
    return f"<html><head>{head}{scripts}</head><body>{body}</body></html>"


def test_a_page_gives_its_recipe_once_with_author_and_address(load):
    recipe = {
        "@type": "Recipe",
        "@id": "#r",
        "name": "なすの煮物",
        "recipeIngredient": ["なす 2本"],
    }
    recipe |= {"author": {"@id": "#ann"}, "datePublished": "last spring"}
    graph = {"@graph": [{"@type": "Person", "@id": "#ann", "name": "Ann"}, recipe]}
    html = page(
        "{broken",
        json.dumps(graph, ensure_ascii=False),
        '{"@type": "Recipe", "name": "A teaser"}',
        head='<meta charset="Shift_JIS"><link rel="canonical" href="https://example.com/1">',
        body='<div itemscope itemtype="https://schema.org/Recipe">'
        '<h1 itemprop="name">なすの煮物</h1><p itemprop="recipeInstructions">①煮る。</p></div>',
    )
    (record,) = load("a.html", html.encode("cp932")).records
    assert (record.ingredients, record.directions) == (["なす 2本"], ["①煮る。"])
    assert (record.id, record.author, record.posted_at) == (None, "Ann", None)
    assert record.url == "https://example.com/1"
