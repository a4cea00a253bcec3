import json

import pytest

from recipes_site.recipes.models import EarlierVersion, Import, Recipe
from recipes_site.recipes.record import Record
from recipes_site.recipes.services import author_erase, recipes_save
from recipes_site.recipes.versions import earlier_texts

CURRY = {"title": "Curry", "ingredients": ["1 onion"], "directions": ["Simmer."], "author": "ann"}
SOUP = {"title": "味噌汁", "ingredients": ["豆腐 半丁"], "directions": ["煮る。"]}


@pytest.fixture
def load(call, write_jsonl):
    def load(*rows):
        call("import", write_jsonl(rows), "--replace")
        return Import.objects.latest("pk").pk

    return load


def test_an_undo_leaves_the_site_as_it_was(call, load):
    load(CURRY | {"id": "1", "posted_at": "2015-06"})
    before = call("export").out
    number = load(SOUP | {"id": "1", "status": "draft", "posted_at": "2020-01-02"}, SOUP, CURRY)
    assert "2 removed, 1 restored" in call("imports", "--undo", number, "--dry-run").out
    assert call("imports", "--undo", number).out.startswith("2 removed, 1 restored, 0 edited")
    assert call("export").out == before
    assert json.loads(call("search", "--json", "onion").out)["total"] == 1
    assert json.loads(call("search", "--json", "豆腐").out)["total"] == 0
    assert "2 added, 1 updated, undone\trecipes.jsonl" in call("imports").out
    assert "undone already" in call("imports", "--undo", number, status=1).err


def test_later_edits_stand(call, load):
    load(CURRY | {"id": "1"}, CURRY | {"id": "2"})
    number = load(*(CURRY | {"id": id, "title": "Stew", "url": "x"} for id in "123"))
    edits = [CURRY | {"id": "1", "title": "Mine"}, {"id": "3", "title": "Stew", "status": "draft"}]
    load(*edits, {"id": "2", "title": "Stew", "status": "private"})
    assert "0 removed, 0 restored, 3 edited since" in call("imports", "--undo", number).out
    assert list(Recipe.objects.order_by("pk").values_list("title", "url", "status")) == [
        ("Mine", "", "published"),
        ("Curry", "", "private"),
        ("Stew", "x", "draft"),
    ]


def test_undoing_in_any_order_brings_back_nothing_that_was_undone(call, load):
    load(CURRY | {"id": "1"})
    for number in [load(CURRY | {"id": "1", "title": title}) for title in ("Second", "Third")]:
        call("imports", "--undo", number)
    assert Recipe.objects.values_list("title", "edited_at").get() == ("Curry", None)


def test_erasure_reaches_a_text_that_another_author_replaced(call, load):
    load(CURRY | {"id": "1"})
    number = load(SOUP | {"id": "1", "author": "bob"})
    author_erase(author="ann")
    assert list(EarlierVersion.objects.values_list("author", "values")) == [("", {})]
    call("imports", "--undo", number)
    assert Recipe.objects.get().author == "bob"


def test_steps_after_the_ingredients_are_no_edit(load):
    load(CURRY | {"id": "1", "directions": []})
    load(CURRY | {"id": "1"})
    assert Recipe.objects.get().edited_at is None
    [(pk, _)] = recipes_save(records=[Record(id="1", title="Stew")])
    assert [text.directions for text in earlier_texts([pk])[pk]] == [[], ["Simmer."]]
    assert Recipe.objects.get().edited_at is not None
