"""One recipe in the shapes of sites' own exports, and what is said of the rest of a file."""

import io
import json
from datetime import UTC, datetime

import openpyxl
import pytest

from recipes_site.recipes.readers import Inventory, ReadOptions, UnreadableFileError, read

INGREDIENTS, STEPS = ["200 g barley", "1 leek"], ["Slice the leek.", "Simmer it all."]
SOUP = {"title": "Soup", "ingredients": INGREDIENTS, "directions": STEPS}
PARTS = [("200", "g", "barley"), ("1", "", "leek")]


def objects(*keys):
    return [dict(zip(keys, part, strict=True)) for part in PARTS]


def contents(batch):
    assert batch.rejections == []
    return [{key: getattr(record, key) for key in SOUP} for record in batch.records]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def dumped(model, *rows):
    return [{"model": model, "pk": pk, "fields": row} for pk, row in enumerate(rows, 1)]


def table(name, *rows):
    return {"type": "table", "name": name, "database": "site", "data": list(rows)}


@pytest.mark.parametrize(
    "ingredients",
    [
        objects("ingredient_quantity", "ingredient_unit", "ingredient_name"),
        objects("menge", "unit", "name"),
        objects("quantity", "measure", "name"),
        objects("menge", "einheit", "zutat"),
        objects("amount", "unit", "label"),
        [{"amount": {"value": amount, "unit": unit}, "name": name} for amount, unit, name in PARTS],
        [{"qty": a, "unit": {"id": 3, "name": u}, "ingredient": {"name": n}} for a, u, n in PARTS],
        [{"value": 200, "unitCode": "GRM", "name": "barley"}, {"value": 1, "name": "leek"}],
        [{"name": "Base", "type": "group"}, *objects("amount", "unit", "name")],
        [{"name": "", "ingredients": objects("amount", "unit", "name")}],
        [["barley", "200 g"], ["leek", 1]],
        PARTS,
        {"names": ["barley", "leek"], "quantities": ["200 g", 1]},
        [
            {"name": n, "created_at": "2020-01-01 10:00", "pivot": {"quantity": a, "unit": u}}
            for a, u, n in PARTS
        ],
        [INGREDIENTS[:1], INGREDIENTS[1:]],
        {"L": [{"S": line} for line in INGREDIENTS]},
    ],
    ids=str,
)
def test_ingredients_by_their_meaning(load, ingredients):
    assert contents(load("a.json", json.dumps(SOUP | {"ingredients": ingredients}))) == [SOUP]


@pytest.mark.parametrize(
    "step",
    [
        lambda text: {"number": 1, "step": text, "ingredients": [{"name": "leek"}]},
        lambda text: {"stepNumber": 1, "wording": text, "photo": "https://example.com/" + "x" * 50},
        lambda text: {"name": "Step", "wording": text},
        lambda text: {"name": "A heading that is longer", "action": text},
        lambda text: [1, text],
        lambda text: {"手順": 1, "説明": text},
        lambda text: {"description": text, "ingredients": ["leek"], "minutes": 5},
    ],
)
def test_steps_by_their_meaning(load, step):
    document = SOUP | {"directions": list(map(step, STEPS))}
    assert contents(load("a.json", json.dumps(document))) == [SOUP]


@pytest.mark.parametrize(
    "document",
    [
        {"data": [{"id": 1, "attributes": SOUP}], "meta": {"page": 1}},
        {"data": {"allRecipes": {"edges": [{"node": SOUP}]}}},
        {"name": "My export", "items": [SOUP]},
        [{"page": 1, "recipes": [SOUP]}],
        [{"post": SOUP}],
        {"documents": [{"name": "projects/site/recipes/a", "fields": SOUP}]},
        dumped("shop.product", {"name": "barley"}, {"name": "leek"})
        + dumped("shop.recipe", {"name": "Soup", "directions": STEPS})
        + dumped(
            "shop.use",
            {"recipe": 1, "product": 1, "weight": "200 g"},
            {"recipe": 1, "product": 2, "weight": 1},
        ),
        {"rows": [{"id": "a", "doc": SOUP}]},
        {"title": "Soup", "recipe": {"ingredients": INGREDIENTS, "steps": STEPS}},
        {
            "title": "Soup",
            "steps": [
                {"instruction": step, "ingredients": [part]}
                for step, part in zip(STEPS, objects("amount", "unit", "food"), strict=True)
            ],
        },
        dumped("auth.user", {"username": "ann"})
        + dumped("shop.category", {"name": "Soups", "description": "Hot"})
        + dumped("shop.recipe", SOUP),
        dumped("shop.recipe", {"name": "Soup", "directions": STEPS})
        + dumped("shop.ingredient", {"name": "barley"}, {"name": "leek"})
        + dumped(
            "shop.recipeingredient",
            {"recipe": 1, "ingredient": 1, "amount": "200.00", "unit": "g"},
            {"recipe": 1, "ingredient": 2, "amount": "1.00", "unit": ""},
        ),
        dumped("shop.ingredient", *({"name": line} for line in INGREDIENTS))
        + dumped("shop.recipe", SOUP | {"ingredients": [1, 2]}),
        [
            {"type": "header", "version": "5.2.1"},
            table("users", {"id": "1", "name": "Ann"}),
            table("recipes", {"id": "7", "title": "Soup", "ingredients": "\n".join(INGREDIENTS)}),
            table(
                "recipe_steps",
                {"id": "1", "recipe_id": "7", "position": "10", "body": STEPS[1]},
                {"id": "2", "recipe_id": "7", "position": "9", "body": STEPS[0]},
            ),
        ],
    ],
    ids=lambda document: str(document)[:60],
)
def test_wrappers_and_dumps(load, document):
    assert contents(load("a.json", json.dumps(document))) == [SOUP]


def test_a_folder_of_a_databases_tables(load, zipped):
    files = {
        "categories.json": '[{"id": 1, "name": "Soups"}]',
        "ingredients.csv": "id,recipe_id,name,quantity\n1,7,barley,200 g\n2,7,leek,1\n",
        "recipes.csv": "id,title\n7,Soup\n",
        "steps.csv": "recipe_id,position,text\n7,2,{1}\n7,1,{0}\n".format(*STEPS),
        "users.csv": "id,name\n1,Ann\n",
    }
    assert contents(load("a.zip", zipped(files))) == [SOUP]
    [rejection] = load("a.zip", zipped(files | {"categories.json": '[{"id'})).rejections
    assert rejection.place == "a.zip/categories.json"


def test_a_list_serialized_by_php_is_named(load):
    [rejection] = load("a.csv", 'title,ingredients\nSoup,a:1:{i:0;s:4:"leek";}\n').rejections
    assert "PHP" in rejection.cause


def test_lists_on_sheets_of_their_own(load):
    content = workbook(
        Recipes=[["id", "title", "steps"], [7, "Soup", "\n".join(STEPS)]],
        Ingredients=[["recipe_id", "amount", "unit", "name"], *([7, *part] for part in PARTS)],
    )
    assert contents(load("a.xlsx", content)) == [SOUP]


@pytest.mark.parametrize(
    "text",
    [
        "title,qty,unit,ingredient,step\nSoup,200,g,barley,{0}\n,1,,leek,{1}\n",
        "title,qty,measure,ingredient,step\nSoup,200,g,barley,{0}\n,1,,leek,{1}\n",
        "id,recipe_id,title,qty,ingredient,step\n1,7,Soup,200 g,barley,{0}\n2,7,Soup,1,leek,{1}\n",
        "recipe_id,title,qty,ingredient,step\n7,Soup,200 g,barley,{0}\n7,SOUP.,1,leek,{1}\n",
        'title,ingredients,qty,step_no,method\nSoup,"barley, leek","200 g, 1",1,{0}\n,,,2,{1}\n',
        "title,ingredient,step\nSoup,200 g barley,{0}\nSoup,200 g barley,{1}\nSoup,1 leek,{0}\n",
        "title,Ingredient 1 Name,Ingredient 1 Amount,Ingredient 2 Name,Ingredient 2 Amount,"
        "steps/0,steps/1\nSoup,barley,200 g,leek,1,{0},{1}\n",
    ],
)
def test_a_row_or_a_column_for_each_item(load, text):
    assert contents(load("a.csv", text.format(*STEPS))) == [SOUP]


def test_rows_of_a_recipe_need_not_be_adjacent_and_any_may_mark_it(load):
    text = "料理名,材料名,分量,非公開\n煮物,なす,2本,\n汁,水,1L,\n煮物,塩,少々,1\n汁,塩,少々,\n"
    assert [(r.ingredients, r.status) for r in load("a.csv", text).records] == [
        (["なす 2本", "塩 少々"], "private"),
        (["水 1L", "塩 少々"], "published"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        'title,ingredient,steps\nSoup,"leek, egg",Boil.\nSoup,"leek, ham",Boil.\n',
        "title,ingredients,steps\nSoup,leek,Boil.\nSoup,ham,Boil.\n",
        "id,料理名,材料,分量,作り方\n1,汁,水 塩,2人分,煮る\n2,汁,水 酢,2人分,混ぜる\n",
        "title,qty,ingredient,steps\nA,1,egg,Boil.\nA,1,ham,\nA,2,egg,Fry.\nA,2,ham,Fry.\n",
    ],
)
def test_recipes_with_one_title_stay_apart(load, text):
    assert len(load("a.csv", text).records) == 2


def test_an_ingredient_may_come_twice(load):
    text = "title,qty,ingredient\nSoup,1 tsp,salt\nSoup,1,egg\nSoup,1 tsp,salt\n"
    assert load("a.csv", text).records[0].ingredients == ["1 tsp salt", "1 egg", "1 tsp salt"]


@pytest.mark.parametrize("ingredients", [[3, 4], [{"ingredient_id": 3, "amount": 2}]])
def test_numbers_of_rows_are_not_taken_for_ingredients(load, ingredients):
    batch = load("a.json", json.dumps(dumped("a.recipe", SOUP | {"ingredients": ingredients})))
    assert "another table" in batch.rejections[0].cause


def test_recipes_under_an_unknown_key_are_not_made_into_one(load):
    with pytest.raises(UnreadableFileError, match="'cookbook"):
        load("a.json", json.dumps({"name": "Ann", "cookbook": [SOUP, SOUP]}))
    assert load("a.json", json.dumps({"count": 2, "a": SOUP, "b": SOUP})).records == []


@pytest.mark.parametrize("series", ["Ing", "Ing 1", "Ing *", "Ing 1,Ing 2"])
def test_a_mapping_reaches_a_series_and_nested_keys(load, series):
    row = {"info": {"label": "Soup"}, "Ing 2": "1 leek", "Ing 1": "200 g barley"}
    row["todo"] = [{"what": step, "why": "For the taste of it, mostly."} for step in STEPS]
    mapping = {"title": "info.label", "ingredients": series, "directions": "todo.what"}
    assert contents(load("a.json", json.dumps(row), mapping=mapping)) == [SOUP]


@pytest.mark.parametrize("mapping", [{}, {"title": "title"}])
@pytest.mark.parametrize("field", ["ingredients", "directions"])
def test_an_empty_list_beside_unused_text_is_refused_by_name(load, field, mapping):
    row = {"stuff" if key == field else key: value for key, value in SOUP.items()}
    with pytest.raises(UnreadableFileError, match=f"no {field}, while 'stuff' is unused"):
        load("a.json", json.dumps(row), mapping=mapping)
    assert contents(load("a.json", json.dumps(row), mapping={field: "stuff"})) == [SOUP]
    assert len(load("a.json", json.dumps(row), mapping={field: ""}).records) == 1


def test_an_unused_series_of_words_may_be_the_ingredients(load):
    with pytest.raises(UnreadableFileError, match="no ingredients, while 'Ing 1', 'Ing 2'"):
        load("a.csv", "title,Ing 1,Ing 2,steps\nSoup,barley,leek,Boil.\n")


def test_a_text_that_is_only_a_note_does_not_replace_its_ingredient(load):
    row = SOUP | {"ingredients": [{"name": "leek", "amount": 1, "text": "sliced"}]}
    assert load("a.json", json.dumps(row)).records[0].ingredients == ["1 leek sliced"]


def test_a_wordpress_recipe_has_the_date_and_the_author_of_its_post(load):
    post = {"post_title": "Mine", "post_date": "2020-01-02", "post_author": "3"}
    [record] = load("a.json", json.dumps([SOUP | {"parent": post}])).records
    assert (record.title, record.author, record.posted_at.day) == ("Soup", "3", 2)


def test_what_cannot_be_a_list_is_no_reason_to_refuse(load):
    row = {"title": "Soup", "ingredients": INGREDIENTS, "tags": ["hot"], "cook_time": "1 h 10 min"}
    assert len(load("a.json", json.dumps(row)).records) == 1


def test_a_sheet_with_another_title_is_refused_until_mapped(load):
    cells = ["Soup", "\n".join(INGREDIENTS), "\n".join(STEPS)]
    content = workbook(A=[list(SOUP), cells], B=[["Plat", "ingredients", "steps"], cells])
    with pytest.raises(UnreadableFileError, match="sheet 'B' has no title column among 'Plat'"):
        load("a.xlsx", content)
    assert contents(load("a.xlsx", content, mapping={"title": "Plat"})) == [SOUP, SOUP]
    assert contents(load("a.xlsx", content, ignored=["B"])) == [SOUP]


def test_the_account_of_a_file(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(
        workbook(A=[["Name", "材料", "Stars", "draft"], ["Soup", "卵", 5, 1]], Notes=[["Mine"]])
    )
    list(read(tmp_path / "a.xlsx", ReadOptions(), inventory=(inventory := Inventory())))
    assert list(inventory.lines()) == [
        "read title from 'Name', ingredients from '材料', status from 'draft'",
        "unused: 'Stars'",
        "skipped: 'Notes'",
        "ids generated from the content: 1",
        "0 published, 1 draft, 0 private",
    ]


def test_the_account_names_the_keys_of_objects(tmp_path):
    step = {"text": "Boil.", "Notes": "Gently", "oven_temp": 200, "position": 1}
    (tmp_path / "a.json").write_text(json.dumps(SOUP | {"directions": [step]}))
    list(read(tmp_path / "a.json", inventory=(inventory := Inventory())))
    assert sorted(inventory.unused) == ["directions[].Notes", "directions[].oven_temp"]


def test_a_linked_author_and_dates(load):
    recipe = {"@type": "Recipe", **SOUP, "author": [{"@id": "#a"}], "datePublished": "2015-06"}
    graph = {"@graph": [recipe, {"@type": "Person", "@id": "#a", "name": "Ann"}]}
    [record] = load("a.json", json.dumps(graph)).records
    assert (record.author, record.posted_precision) == ("Ann", "month")
    row = SOUP | {"published_on": {"$date": {"$numberLong": "989712000000"}}}
    assert load("a.json", json.dumps(row)).records[0].posted_at == datetime(2001, 5, 13, tzinfo=UTC)


@pytest.mark.parametrize(
    ("html", "lines"),
    [
        ("<style>p {}</style><p><たれ> <90<script>x()</script></p>", ["<たれ> <90"]),
        ("<tr><td>卵</td><td>2個</td></tr><!-- wp:x --><o:p>&notes;</o:p>", ["卵 2個", "&notes;"]),
    ],
)
def test_html(load, html, lines):
    assert load("a.json", json.dumps(SOUP | {"directions": html})).records[0].directions == lines


def test_links_to_other_sites_are_kept_beside_the_text(load):
    html = '<a href="http://ad.test/?a&b">A</a> <a href="/b">B</a> <a href="//www.own.test">C</a>'
    row = SOUP | {"url": "https://own.test/1", "directions": html}
    [record] = load("a.json", json.dumps(row)).records
    assert (record.directions, record.links) == (["A B C"], ["http://ad.test/?a&b"])


@pytest.mark.parametrize(
    ("name", "suffix", "content"),
    [
        ("SQL", "sql", "INSERT INTO recipes (id, title, steps) VALUES\n(1, 'Soup', 'Boil.');\n"),
        ("SQL", "sql", "-- a dump\n/*!40101 SET x=1 */;\nDROP TABLE IF EXISTS `recipes`;\n"),
        ("SQLite", "db", "SQLite format 3\0"),
        ("PDF", "pdf", "%PDF-1.7\n"),
        ("Markdown", "md", "# Soup\n\n## Ingredients\n- 1 leek\n"),
        ("Cooklang", "cook", "Slice @leek{1} and add @pearl barley{200%g}.\n"),
        ("YAML", "yml", "title: Soup\ningredients:\n  - 1 leek\n"),
        ("XML", "xml", '<?xml version="1.0"?><rss><channel/></rss>'),
    ],
)
def test_a_format_that_is_not_read_is_named(load, zipped, name, suffix, content):
    files = {f"a.{suffix}": content, "upload": content, "a.zip": zipped({f"a.{suffix}": content})}
    for file in files.items():
        with pytest.raises(UnreadableFileError, match=f"{name} files are not read; "):
            load(*file)


@pytest.mark.parametrize(("numbers", "order"), [((2, 3, 1), "cab"), ((1, 2, 1), "abc")])
def test_steps_follow_their_numbers_unless_those_start_again(load, numbers, order):
    steps = [{"number": n, "step": text} for n, text in zip(numbers, "abc", strict=True)]
    [record] = load("a.json", json.dumps([{"title": "Soup", "steps": steps}])).records
    assert record.directions == list(order)


@pytest.mark.parametrize(
    ("amount", "text"),
    [([3, 2], "3/2"), ([2, 1], "2"), ([1, 1], "1"), ([2, None], "2"), ([2, "large"], "2 large")],
)
def test_an_amount_in_parts(load, amount, text):
    row = SOUP | {"ingredients": [{"name": "leeks", "amount": amount}]}
    assert load("a.json", json.dumps(row)).records[0].ingredients == [f"{text} leeks"]


@pytest.mark.parametrize("amount", [[1, 2], ["1", "2"], [2, 2], [1, 1, 2], {"value": [1, 2]}])
def test_a_pair_that_may_be_a_fraction_or_a_range_is_rejected(load, amount):
    row = SOUP | {"ingredients": [{"name": "milk", "amount": amount, "unit": "cup"}]}
    [rejection] = load("a.json", json.dumps(row)).rejections
    assert "2] may be a fraction or a range" in rejection.cause


@pytest.mark.parametrize("order", [list, sorted, reversed])
def test_an_object_with_a_list_for_each_table(load, order):
    tables = {
        "recipes": [{"id": 7, "title": "Soup"}, {"id": 8, "title": "Toast"}],
        "ingredients": [{"recipe_id": 7, **each} for each in objects("amount", "unit", "name")],
        "steps": [{"recipe_id": 7, "text": step} for step in STEPS],
        "tags": ["quick"],
    }
    found = load("a.json", json.dumps({name: tables[name] for name in order(tables)}))
    assert [(each.id, each.ingredients, each.directions) for each in found.records] == [
        ("7", INGREDIENTS, STEPS),
        ("8", [], []),
    ]
    assert not found.rejections
