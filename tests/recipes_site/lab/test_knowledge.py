import json

import pytest

from clustering.snippet import AnchorTexts, CategoryRanks
from recipes_site.recipes.models import Recipe
from recipes_site.topics import knowledge_path


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("NIBAN_HOME", str(tmp_path))
    knowledge_path("anchors").parent.mkdir()


def test_categories_come_from_the_sites_visible_dishes(call, make_recipes, dishes):
    assert "fewer than two dishes" in call("knowledge", "categories", status=1).err
    make_recipes([*dishes, *({"id": f"spam{n}", "title": "Casino soup"} for n in range(3))])
    Recipe.objects.filter(site_id__startswith="spam").update(hidden=True)
    assert "of 3 categories" in call("knowledge", "categories").err
    ranks = CategoryRanks.load(knowledge_path("categories")).ranks
    assert ranks["soup"] > ranks["chicken"]
    assert "casino" not in ranks


def test_a_knowledge_base_is_used_once_built(call, write_jsonl):
    titles = {"a": "Alpha", "b": "Beta", "c": "Gamma", "d": "Delta"}
    rows = [{"title": t, "snippet": "", "url": f"https://e.com/{id}"} for id, t in titles.items()]
    path = write_jsonl(rows)

    def labels(*options):
        printed = call("cluster", path, "--mode", "snippet", "--json", *options).out
        return [each["label"] for each in json.loads(printed)["clusters"]]

    assert labels() == [None]
    AnchorTexts({"e.com/a": ["miso"], "e.com/b": ["miso"]}).save(knowledge_path("anchors"))
    assert labels() == ["Miso", None]
    assert labels("--no-knowledge") == [None]
    knowledge_path("categories").write_text("[]")
    refusal = call("cluster", path, "--mode", "snippet", status=1).err
    assert "run `niban knowledge categories`" in refusal
