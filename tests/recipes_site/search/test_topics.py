import pytest
from django.http import QueryDict

from recipes_site.recipes.models import Recipe
from recipes_site.search.grouping import topics
from recipes_site.search.results import recipes_search
from recipes_site.search.views.address import Address
from recipes_site.search.views.listing import build_listing

TITLES = ["Chicken curry", "Chicken noodle soup", "鶏肉の照り焼き"]


@pytest.fixture
def listing(make_recipes):
    rows = [{"title": title, "author": str(n)} for title in TITLES for n in range(4)]
    make_recipes([*rows, {"title": "Chicken Kyiv"}, {"title": "Lamb curry"}])

    def listing(query=""):
        address = Address.read(QueryDict(f"q=chicken&view=topics&{query.lstrip('?')}"))
        results = recipes_search(address.q, language=address.first_language)
        return build_listing(results, address, None, "en")

    return listing


def titles(listing):
    return [card.recipe.title for section in listing.sections for card in section.cards]


def test_hits_are_listed_by_topic_and_a_topic_opens(listing):
    outline = listing().outline
    assert sorted(link.total for link in outline[:-1]) == [4, 4, 4]
    opened = {link.label: titles(listing(link.url)) for link in outline}
    assert opened.pop("Other topics") == ["Chicken Kyiv"]
    assert sorted(opened.values()) == [[title] * 4 for title in TITLES]


def test_topics_in_the_language_of_the_address_come_first(listing):
    assert listing().outline[0].label.isascii()
    assert listing("lang=ja").outline[0].label == "鶏肉の照り焼き"


def test_a_damaged_knowledge_base_is_logged_and_done_without(
    listing, tmp_path, monkeypatch, caplog
):
    before = listing().outline
    monkeypatch.setenv("NIBAN_HOME", str(tmp_path))
    (tmp_path / "knowledge").mkdir()
    (tmp_path / "knowledge" / "anchors.json").write_text("{")
    assert listing().outline == before
    assert "niban knowledge anchors" in caplog.text


def test_a_topic_that_is_gone_gives_way_to_all(listing):
    assert listing("group=gone").sections == listing().sections


def test_hits_past_the_limit_are_left_over_and_hidden_ones_absent(listing, monkeypatch):
    monkeypatch.setattr(topics, "MAX_TITLES", 1)
    Recipe.objects.filter(title="Chicken Kyiv").update(hidden=True)
    assert [(link.label, link.total) for link in listing().outline] == [("Other topics", 12)]
