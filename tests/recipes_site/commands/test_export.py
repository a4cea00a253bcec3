import csv
import io
import json
from datetime import UTC, datetime

import pytest

from recipes_site.recipes.models import Recipe
from recipes_site.recipes.services import recipes_delete

AWKWARD = [
    "=1+1",
    "'quoted'",
    '- a, "b"; c',
    "two\nlines\r\nand a\ttab",
    "<b>bold</b> &amp; more",
    '["a list"]',
    "＝全角 ﾅｽ 🍆\u2028x",
    " padded ",
    "NA",
    "007",
]


def stored():
    rows = Recipe.objects.order_by("pk").values()
    return [{k: v for k, v in row.items() if k not in ("id", "added_by_id")} for row in rows]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "jsonld"])
def test_export_then_import_loses_nothing(call, make_recipe, tmp_path, suffix):
    posted = datetime(2024, 5, 1, 1, 2, 3, 4, tzinfo=UTC)
    for text in AWKWARD:
        lists = dict.fromkeys(["ingredients", "directions", "comments", "links"], [text, "b"])  # noqa: RUF024
        make_recipe(text, id=text, author=text, description=text, url=text, **lists)
    make_recipe("Before", id="1", posted_at=posted, status="private")
    make_recipe("After", id="1", ingredients=["2 leeks"], posted_at=posted, status="private")
    make_recipe("Elsewhere", id="1", source="other", status="draft")
    before, path = stored(), tmp_path / f"export.{suffix}"
    path.write_text(call("export", "--format", suffix).out, "utf-8", newline="")

    assert call("import", path).out.startswith("0 added, 0 updated")
    recipes_delete(pks=Recipe.objects.values_list("pk", flat=True))
    call("import", path)
    assert stored() == before


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "jsonld"])
def test_what_moderators_hid_arrives_hidden(call, make_recipe, tmp_path, suffix):
    make_recipe("Curry", id="shown")
    make_recipe("Curry", id="hidden")
    Recipe.objects.filter(site_id="hidden").update(hidden=True)
    path = tmp_path / f"export.{suffix}"
    path.write_text(call("export", "--format", suffix).out, "utf-8", newline="")

    call("import", path, "--source", "new")
    arrived = Recipe.objects.filter(source="new")
    assert dict(arrived.values_list("site_id", "hidden")) == {"shown": False, "hidden": True}


def test_a_retouched_recipe_keeps_its_age(call, make_recipe, tmp_path):
    posted = datetime(2015, 5, 1, 1, 2, tzinfo=UTC)
    for title in ("Curry", "Curry!"):
        make_recipe(title, id="1", posted_at=posted)
    (tmp_path / "a.jsonl").write_text(call("export").out, "utf-8")
    call("import", tmp_path / "a.jsonl", "--source", "new")
    assert Recipe.objects.get(source="new").content_at == posted


def test_export_is_in_import_order(call, make_recipe):
    for name, title in [("z", "Curry"), ("a", "Soup"), ("z", "Curry rice")]:
        make_recipe(title, id=name)
    lines = map(json.loads, call("export").out.splitlines())
    assert [(line["id"], line["title"]) for line in lines] == [("z", "Curry rice"), ("a", "Soup")]


def test_no_cell_is_a_formula(call, make_recipe):
    make_recipe("=1+1", id="-2", author="@x", description="+3", ingredients=["=A1"])
    _, row = csv.reader(io.StringIO(call("export", "--format", "csv").out))
    assert row[:3] == ["'-2", "'=1+1", '["=A1"]']
    assert not any(cell.startswith(tuple("=+-@")) for cell in row)


def test_an_empty_site_exports_nothing(call):
    assert call("export").out == ""
    assert json.loads(call("export", "--format", "jsonld").out)["@graph"] == []
