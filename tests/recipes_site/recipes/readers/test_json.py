import json

import pytest

from recipes_site.recipes.readers import UnreadableFileError, limits

A, B = ({"title": title, "ingredients": ["卵"]} for title in ("Crème", "卵焼き"))
LINES = "".join(json.dumps(recipe, ensure_ascii=False) + "\r\n" for recipe in (A, B))


def titles(batch):
    return [record.title for record in batch.records]


def test_bad_lines_are_placed_and_the_rest_are_read(load):
    lines = [b'{"title": "A"}', b"", b'{"title": ', b"7", b'{"title": "\xff"}', b"[" * 100_000]
    lines += [b"x" * (limits.RECORD_BYTES + 5), b'{"title": "B\\ud83d", "author": NaN}']
    batch = load("a.jsonl", b"\n".join(lines))
    assert (titles(batch), batch.places) == (
        ["A", "B\ufffd"],
        ["a.jsonl, line 1", "a.jsonl, line 8"],
    )
    causes = ["not valid", "not an object", "--encoding", "nested", "16 MiB"]
    for line, (rejection, cause) in enumerate(zip(batch.rejections, causes, strict=True), 3):
        assert rejection.place == f"a.jsonl, line {line}"
        assert cause in rejection.cause


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a"])
@pytest.mark.parametrize(
    "text", [LINES, json.dumps([A, B], ensure_ascii=False, indent=1)], ids=["lines", "array"]
)
def test_content_decides_between_lines_and_a_document(load, text, name, encoding):
    assert titles(load(name, text.encode(encoding))) == ["Crème", "卵焼き"]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_another_encoding_can_be_named(load, name):
    content = json.dumps(B, ensure_ascii=False).encode("cp932")
    assert titles(load(name, content, encoding="cp932")) == ["卵焼き"]


@pytest.mark.parametrize(
    "document",
    [
        {"name": "My export", "recipes": [A, B]},
        {"data": {"count": 2, "results": [A, B]}},
        {"a1": A, "b2": B},
        {
            "@graph": [
                {"@type": "WebSite", "name": "Site"},
                *({"@type": "Recipe", **r} for r in (A, B)),
            ]
        },
    ],
)
def test_wrapped_recipes(load, document):
    batch = load("a.json", json.dumps(document))
    assert (titles(batch), batch.rejections) == (["Crème", "卵焼き"], [])


def test_keys_of_a_mapping_are_ids(load):
    batch = load("a.json", json.dumps({"a1": A, "b2": {**B, "id": 9}}))
    assert [record.id for record in batch.records] == ["a1", "9"]


def test_a_document_may_be_larger_than_a_record(load):
    assert len(load("a.json", json.dumps([{**A, "photo": "x" * limits.MIB}] * 20)).records) == 20


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: "[" * 100_000, "64 levels"),
        (lambda: json.dumps([{"title": "x" * 17 * limits.MIB}]), "16 MiB"),
        (lambda: '[{"title": "A"} oops]', "not valid.*oops"),
        (lambda: json.dumps(B, ensure_ascii=False).encode("cp932"), "--encoding"),
        (lambda: '{"alembic_version": [], "recipes": []}', "Mealie backup"),
        (lambda: '[{"id": ' + "9" * 9000 + "}]", "too many digits"),
        (lambda: "", "empty"),
    ],
)
def test_refusals(load, make, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        load("a.json", make())


def test_a_mapped_column_that_no_row_has_is_refused(load):
    with pytest.raises(UnreadableFileError, match="'cook'"):
        load("a.jsonl", LINES, mapping={"author": "cook"})


LEEKS = [{"title": title, "ingredients": ["1 leek"]} for title in ("Soup", "Pie")]


@pytest.mark.parametrize(
    "document",
    [
        {"tags": ["winter"], "posts": LEEKS},
        {"status": "ok", "response": {"entries": LEEKS}},
        {"title": {"0": "Soup", "1": "Pie"}, "ingredients": {"0": ["1 leek"], "1": ["1 leek"]}},
        {"columns": list(LEEKS[0]), "data": [list(each.values()) for each in LEEKS]},
    ],
    ids=["any key", "nested", "pandas", "pandas split"],
)
def test_lists_as_sites_and_pandas_write_them(load, document):
    assert load("a.json", json.dumps(document)).records == load("b.json", json.dumps(LEEKS)).records


def test_the_related_recipes_of_a_recipe_are_not_read(load):
    document = {"ingredients": ["1 egg"], "related": LEEKS, "title": "Flan"}
    assert [each.title for each in load("a.json", json.dumps(document)).records] == ["Flan"]
