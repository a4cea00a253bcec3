import json
from collections import Counter
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recipes_site.recipes.readers import ReadOptions
from recipes_site.recipes.readers.converter import Converter
from recipes_site.recipes.readers.errors import BadRecordError
from recipes_site.recipes.record import FIELDS, Record, assign_ids


def convert(row, **options):
    return Converter(ReadOptions(**options)).record(row)


def outcome(row):
    try:
        return convert(row)
    except BadRecordError:
        return None


PIECES = ["egg", "卵", " ", "\u3000", "\n", "\r", "\0", "&", "&amp;", "<", "</b>", "\ud83d", "[1]"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
VALUES = st.one_of(TEXTS, st.lists(TEXTS, max_size=2), st.sampled_from([None, 0, 1.0, [2], {}]))


@settings(derandomize=True, max_examples=400, deadline=None)
@given(TEXTS, st.dictionaries(st.sampled_from([*FIELDS, "amounts"]), VALUES, max_size=2))
def test_the_direct_route_agrees_with_the_forgiving_one(title, rest):
    row = {"title": f"Soup{title}", **rest}
    assert outcome(row) == outcome({key.upper(): value for key, value in row.items()})


def test_missing_tells_absent_fields_from_empty_ones():
    record = convert({"id": 7, "title": "Soup", "author": None, "directions": []})
    assert (record.id, record.author, record.directions) == ("7", "", [])
    assert record.missing == set(FIELDS) - {"id", "title", "author", "directions", "links"}


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("a, b. c\r\n\r\nd", ["a, b. c", "d"]),
        ('["a", "b\\nc"]', ["a", "b", "c"]),
        ("['a', \"b's\"]", ["a", "b's"]),
        ("['a' 'b'\n 'c']", ["a", "b", "c"]),
        ('c("a", NA,\n"b")', ["a", "b"]),
        ('{"a, b",c}', ["a, b", "c"]),
        ("[A] 塩\n[B] 酢 [小さじ1]", ["[A] 塩", "[B] 酢 [小さじ1]"]),
        ('"Hot" oil', ['"Hot" oil']),
        (
            ["<A>しょうゆ", "<B>みそ", "M&M's &notes; <90"],
            ["<A>しょうゆ", "<B>みそ", "M&M's &notes; <90"],
        ),
        ("<ul><li>a &amp;amp; <b>b</b></li><li>c<br>d</li></ul>", ["a & b", "c", "d"]),
        (["a\0b\ud83d"], ["ab\ufffd"]),
        (
            [{"name": "flour", "amount": 2.0, "unit": "cups", "comment": "sifted"}],
            ["2 cups flour sifted"],
        ),
        ([{"name": "なす", "quantity": "2本"}], ["なす 2本"]),
        ([{"step": 1, "description": "Boil."}, {"number": 2, "step": "Cool."}], ["Boil.", "Cool."]),
        ([{"name": "Sauce", "items": ["oil"]}], ["Sauce", "oil"]),
        ({"なす": "2本", "salt": "1 tsp"}, ["なす 2本", "1 tsp salt"]),
        ({"1": "Boil.", "2": "Cool."}, ["Boil.", "Cool."]),
    ],
)
def test_list_values(value, expected):
    assert convert({"title": "Soup", "ingredients": value}).ingredients == expected


def test_other_names_and_numbered_columns():
    row = {
        "レシピ名": "煮物",
        "材料2": "塩",
        "材料1": "なす",
        "分量1": "2本",
        "分量2": "",
        "Step 1": "煮る",
    }
    record = convert(row | {"Author Name": "Ann", "AuthorId": 5, "公開状態": "非公開"})
    assert (record.ingredients, record.directions) == (["なす 2本", "塩"], ["煮る"])
    assert (record.title, record.author, record.status) == ("煮物", "5", "private")


def test_a_mapping_replaces_the_usual_column_or_ignores_it():
    row = {"title": "Mr", "Plat": "Soup", "status": "spicy"}
    record = convert(row, mapping={"title": "plat", "status": ""})
    assert (record.title, record.status) == ("Soup", "published")
    with pytest.raises(BadRecordError, match="status is 'spicy'"):
        convert(row)


def test_published_is_a_flag_or_a_date():
    flagged = convert({"title": "Soup", "published": False})
    assert (flagged.status, "status" in flagged.missing) == ("private", False)
    dated = convert({"title": "Soup", "published": "2024-05-01"})
    assert dated.posted_at == datetime(2024, 5, 1, tzinfo=UTC)


def test_a_flag_beside_a_date_still_keeps_a_recipe_private():
    record = convert({"title": "Soup", "published": False, "created_at": "2024-05-01"})
    assert (record.status, record.posted_at) == ("private", datetime(2024, 5, 1, tzinfo=UTC))


def test_only_an_own_export_gives_a_source_and_keeps_its_markup():
    row = {"title": "<b>A</b> &amp; B", "directions": ["a\nb"], "source": "Gran"}
    assert (convert(row).source, convert(row).title) == (None, "A & B")
    own = convert(row | {"niban_source": "shop"})
    assert (own.source, own.title, own.directions) == ("shop", row["title"], ["a\nb"])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (["Soup"], "not an object"),
        ({"title": " "}, "no title"),
        ({"plat": "Soup"}, "--map title="),
        ({"title": "Soup", "id": "x" * 256}, "255 characters"),
        ({"title": "Soup", "directions": ["x" * 1_000_000]}, "1,000,000 characters"),
        ({"title": "Soup", "directions": json.loads("[" * 70 + "]" * 70)}, "64 levels"),
    ],
)
def test_rejections(row, cause):
    with pytest.raises(BadRecordError, match=cause):
        convert(row)


def test_made_ids_are_stable_and_keep_identical_recipes_apart():
    def ids(*batches):
        seen, records = Counter(), [[Record(title=title) for title in batch] for batch in batches]
        for batch in records:
            assign_ids(batch, seen)
        return [record.id for batch in records for record in batch]

    first = ids("AAB")
    assert len(set(first)) == 3
    assert ids("BA", "A") == [first[2], first[0], first[1]]
