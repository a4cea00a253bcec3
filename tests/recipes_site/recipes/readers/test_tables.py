import csv
import io
from datetime import UTC, datetime

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from recipes_site.recipes.readers import UnreadableFileError

JAPANESE = [["タイトル", "材料", "作り方"], ["①なすの煮物", "なす 2本\n塩 少々", "切って、煮る。"]]
ENGLISH = [
    ["Name", "Ingredients", "Steps"],
    ["Crème “brûlée”", "½ cup cream\n2 eggs", "Bake; cool."],
]


def saved(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    ("rows", "encoding"),
    [(JAPANESE, "cp932"), (JAPANESE, "utf-16"), (JAPANESE, "utf-8-sig"), (ENGLISH, "cp1252")],
)
def test_encodings_and_separators_under_a_title_row(load, rows, encoding, separator):
    (record,) = load("a.csv", saved([["Title"], [], *rows], separator).encode(encoding)).records
    assert [record.title, "\n".join(record.ingredients), *record.directions] == rows[1]


def test_utf8_that_starts_after_a_long_stretch_of_ascii(load):
    batch = load(
        "a.csv", saved([["title", "steps"], *[["Soup", "x" * 1000]] * 300, ["Crème", "煮る"]])
    )
    assert (batch.records[-1].title, batch.records[-1].directions) == ("Crème", ["煮る"])


def test_one_bad_byte_garbles_no_row(load):
    content = saved([JAPANESE[0], *[JAPANESE[1]] * 20]).encode() + b"Caf\xe9,a,b\n"
    with pytest.raises(UnreadableFileError, match=r"mixes UTF-8.*--encoding"):
        load("a.csv", content)
    batch = load("a.csv", content, encoding="utf-8")
    assert [record.title for record in batch.records] == ["①なすの煮物"] * 20
    assert [rejection.place for rejection in batch.rejections] == ["a.csv, line 42"]


def test_bad_rows_are_placed_at_their_first_line(load):
    text = 'title,steps\nA,"x\ny"\nB,x,y\n,x\n"C" soup,x\nstray\nTotal,\nD,x\n'
    batch = load("a.csv", text)
    assert batch.places == ["a.csv, line 2", "a.csv, line 9"]
    assert [r.place for r in batch.rejections] == [f"a.csv, line {n}" for n in range(4, 9)]


def test_a_database_tsv_keeps_its_quotation_marks(load):
    (record,) = load("a.tsv", 'id\ttitle\tauthor\tsteps\n12.0\t"Hot" soup\tNULL\t\\N\n').records
    assert (record.id, record.title, record.author, record.directions) == (
        "12",
        '"Hot" soup',
        "",
        [],
    )


def test_an_own_export_loses_its_guards_and_nothing_else(load):
    header = ["id", "title", "description", "author", "directions", "niban_source"]
    row = ["1.0", "'=1+1", " a\r\nb", "''NA", '["-1 <br> 2"]', "shop"]
    (record,) = load("a.csv", saved([header, row])).records
    assert (record.id, record.title, record.description) == ("1.0", "=1+1", " a\r\nb")
    assert (record.author, record.directions, record.source) == ("'NA", ["-1 <br> 2"], "shop")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Plat;Zutaten\nSoup;egg\n", "no title column among 'Plat', 'Zutaten'"),
        ("title,Zutaten\nSoup,egg\n", "--map ingredients="),
        ("title,steps,Steps\nSoup,a,b\n", "two columns"),
        ('title,steps\nA,"open\nB,x\nC,x\n', "from line 2"),
        (b"\xd0\xcf\x11\xe0" + bytes(500), "xlsx"),
    ],
)
def test_refusals(load, content, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        load("a.csv", content)


def test_mapped_columns(load):
    batch = load(
        "a.csv", "Plat;Zutaten\nSoup;egg\n", mapping={"title": "plat", "ingredients": "Zutaten"}
    )
    assert [(record.title, record.ingredients) for record in batch.records] == [("Soup", ["egg"])]


def test_every_sheet_with_a_header_is_read(load):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes on this file"])
    for name in ("Spring", "Summer"):
        sheet = book.create_sheet(name)
        sheet.append(["ID", "Title", "Steps", "Date"])
        sheet.append([7, name, "Boil._x000D_\nCool.", datetime(2024, 5, 1)])
    book.save(file)
    batch = load("a.xlsx", file.getvalue())
    assert batch.places == ["a.xlsx, sheet Spring, row 2", "a.xlsx, sheet Summer, row 2"]
    record = batch.records[0]
    assert (record.id, record.directions) == ("7", ["Boil.", "Cool."])
    assert record.posted_at == datetime(2024, 5, 1, tzinfo=UTC)


def test_parquet(load):
    posted, file = datetime(2024, 5, 1, tzinfo=UTC), io.BytesIO()
    first = {"RecipeId": 7.0, "Name": "Soup", "DatePublished": posted, "Steps": ["Boil.", None]}
    first |= {"RecipeIngredientParts": ["eggs", "salt"], "RecipeIngredientQuantities": ["2", None]}
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([first, {}]), file)
    batch = load("a.parquet", file.getvalue())
    (record,) = batch.records
    assert (record.id, record.posted_at) == ("7", posted)
    assert (record.ingredients, record.directions) == (["2 eggs", "salt"], ["Boil."])
    assert [str(rejection) for rejection in batch.rejections] == [
        "a.parquet, row 2: it has no title"
    ]
    with pytest.raises(UnreadableFileError, match="Parquet"):
        load("a.parquet", file.getvalue()[:-20])


def parquet(**columns):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table(columns), file)
    return file.getvalue()


def test_parquet_from_pandas_has_nanoseconds_and_an_index(load):
    date = pyarrow.array([1714554000123456789], pyarrow.timestamp("ns", "Asia/Tokyo"))
    (record,) = load("a.parquet", parquet(title=["Soup"], date=date, __index_level_0__=[4])).records
    assert record.posted_at == datetime(2024, 5, 1, 9, 0, 0, 123456, tzinfo=UTC)


def test_a_parquet_map_pairs_names_with_amounts(load):
    amounts = pyarrow.array([[("eggs", "2")]], pyarrow.map_(pyarrow.string(), pyarrow.string()))
    (record,) = load("a.parquet", parquet(title=["Flan"], ingredients=amounts)).records
    assert record.ingredients == ["2 eggs"]


def test_parquet_with_unknown_columns_is_not_read_as_titles_alone(load):
    content = parquet(title=["Soup"], stuff=["1 leek"])
    with pytest.raises(UnreadableFileError, match="--map ingredients=COLUMN"):
        load("a.parquet", content)
    (record,) = load("a.parquet", content, mapping={"ingredients": "stuff"}).records
    assert record.ingredients == ["1 leek"]


def test_a_table_as_mysql_prints_it(load):
    text = 'title\tingredients\tsteps\nSoup \\(^o^)/\t2 eggs\\n1 leek\t["Boil.\\nEat."]\n'
    [soup] = load("a.tsv", text).records
    assert soup.title == "Soup \\(^o^)/"
    assert (soup.ingredients, soup.directions) == (["2 eggs", "1 leek"], ["Boil.", "Eat."])
