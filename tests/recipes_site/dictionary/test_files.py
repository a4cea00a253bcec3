import csv
import io
import json
import subprocess
import sys

import pytest

from food_db.concepts import Category
from food_db.edits.edit import Edit, EditError
from recipes_site.dictionary.files import edits_from_csv, edits_to_csv

FOOD = Category.INGREDIENT
KINJISO = Edit(FOOD, "kinjiso", "金時草", "vegetable", ("きんじそう", "水前寺菜"), density=0.25)
CLEAN = (
    "class,en,ja,broader,spellings,density\n"
    "ingredient,kinjiso,金時草,vegetable,きんじそう|水前寺菜,0.25\n"
)


def read(data):
    return list(edits_from_csv(io.BytesIO(data)).values())


def test_the_export_is_inert_and_reads_back():
    edits = [
        KINJISO,
        Edit(FOOD, "=cmd()", "'引用'", added=("@a", 'b, "c"'), piece=1200),
        Edit(FOOD, "almond", piece=1.125),
        Edit(FOOD, "pork", broader="", removed=("ポーク",), density=0),
    ]
    text = edits_to_csv([*edits, Edit(FOOD, "gone", "無", retired=True)])
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert not any(cell.startswith(("=", "@", "+", "-")) for cell in cells)
    assert read(text.encode()) == edits


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "cp932", "euc_jp")),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace(",", ";").replace("0.25", "0,25").replace("\n", "\r").encode(),
        ("Our words\n\n" + CLEAN.replace("\n", ",\n,,,\n")).encode(),
        CLEAN.replace("class,en,ja", '"Class", EN ,ja').replace("ingr", "Ingr").encode(),
        CLEAN.replace("きんじそう|水前寺菜", '"きんじそう\n水前寺菜"').encode(),
        CLEAN.replace("class,en", "分類,英語名").replace("ingredient", "食材").encode("cp932"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(data):
    assert read(data) == [KINJISO]


@pytest.mark.parametrize(
    ("density", "piece", "grams"),
    [
        ("0,25", "1.200", 1200),
        ("0.25", "1.200", 1.2),
        ("0.25", "1,200", 1200),
        ("1,125", "1,200", 1.2),
        ("", "1.200,5", 1200.5),
        ("", "0.125", 0.125),
        ("0,25", "1.5", 1.5),
    ],
)
def test_the_other_numbers_of_a_file_tell_its_decimal_mark(density, piece, grams):
    text = f"class;en;density;piece\ningredient;pork;;{piece}\ningredient;beef;{density};\n"
    assert read(text.encode())[0].piece == grams


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "No row names"),
        (b"title,ingredients\nSoup,water", "No row names"),
        (b"PK\x03\x04\0\0\xff\xfe\x81", "not text"),
        (b"class,en,spelings\n", "Line 1: “spelings” is not one of the columns"),
        (b"class,en,EN\n", "Line 1: Two columns"),
        (b'class,en\ndish,"soup\n', "Line 2: a quotation mark"),
        (b"class,en,spellings\ndish,soup,a,b\n", "Line 2: “b” is in no column"),
        (b'class,en,piece\ningredient,pork,"1,200"\n', "Line 2: “1,200” can be read in two"),
        (b"class,en,piece\ningredient,pork,1.200\n", "Line 2: “1.200” can be read in two"),
        (b"class;en;piece\ndish;a;0.5\ndish;b;0,5\ndish;c;1.200\n", "Line 4: “1.200” can be"),
        (b"class,en,piece\ningredient,pork,nan\n", "Line 2: “nan” is not a number"),
        (b"class,en\nfood,pork\n\ndish,\n", "Line 2: “food” is not one.*\nLine 4: The English"),
        pytest.param(b"x" * 5_000_001, "limit of 5 MB", id="large"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(data, message):
    with pytest.raises(EditError, match=message):
        read(data)


def test_analyze_applies_a_file_without_django(tmp_path):
    (tmp_path / "edits.csv").write_text(CLEAN, "utf-8")
    program = (
        "import sys; from recipes_site.cli import main; main(); assert 'django' not in sys.modules"
    )
    arguments = ["analyze", "水前寺菜 1束", "--json", "--dictionary", tmp_path / "edits.csv"]
    printed = subprocess.check_output([sys.executable, "-c", program, *arguments])
    assert [concept["name"] for concept in json.loads(printed)["concepts"]] == ["金時草"]


def test_scan_applies_a_file_or_says_why_not(call, write_jsonl, tmp_path):
    edits, groups = tmp_path / "edits.csv", tmp_path / "groups.jsonl"
    scan = ("scan", write_jsonl([{"title": "Best zorbs"}]), "--dictionary", edits, "--groups")
    edits.write_text("class,en,ja,broader\ndish,zorb,ゾルブ,soup\n", "utf-8")
    call(*scan, groups)
    assert json.loads(groups.read_text())["dish"] == "zorb"
    assert "would be overwritten" in call(*scan, edits, status=1).err

    edits.write_text("class,en,ja,broader\ndish,zorb,ゾルブ,suop\n", "utf-8")
    assert "Line 2: “zorb” is a kind of “suop”" in call(*scan, groups, status=1).err
