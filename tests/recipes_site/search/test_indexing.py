from django.db import connection

from food_db.dictionary import Dictionary, load_dictionary
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.services import recipes_delete
from recipes_site.search.browsing.cards import load_cards
from recipes_site.search.hits.filters import Filters
from recipes_site.search.hits.matching import query_matches
from recipes_site.search.hits.query import parse_query
from recipes_site.search.index import fulltext
from recipes_site.search.results import recipes_search
from recipes_site.search.vocabulary import Vocabulary, site_vocabulary


def test_an_edit_is_searchable_at_once(make_recipe, titles):
    make_recipe("Soup", id="a", ingredients=["1 leek"])
    assert (titles("leek"), titles("carrot")) == ({"Soup"}, set())
    make_recipe("Soup", id="a", ingredients=["1 carrot"])
    assert (titles("leek"), titles("carrot")) == (set(), {"Soup"})


def test_a_deleted_recipe_leaves_the_index(add, titles):
    gone, _ = add("Leek soup", "Leek pie")
    assert len(titles("leek")) == 2
    recipes_delete(pks=[gone.pk])
    assert titles("leek") == {"Leek pie"}
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM search_document WHERE rowid = %s", [gone.pk])
        assert cursor.fetchone() == (0,)


def test_a_run_of_a_query_covers_hidden_recipes_but_no_drafts(add):
    shown, hidden = add("Leek soup", "Leek pie")
    add("Leek tart", status="draft")
    Recipe.objects.filter(pk=hidden.pk).update(hidden=True)
    assert query_matches("leeks") == ([shown.pk, hidden.pk], [site_dictionary().terms["food:leek"]])


def test_a_match_counts_however_old_unless_it_is_hidden(add, monkeypatch):
    monkeypatch.setattr(fulltext, "_SAMPLE", 1)
    _, hidden, _ = add("Leek soup", "Fig pie", "Carrot cake")
    Recipe.objects.filter(pk=hidden.pk).update(hidden=True)
    queries = [parse_query(word, site_vocabulary()) for word in ("leek", "fig", "carrot", "quince")]
    assert [fulltext.has_visible(q.expression) for q in queries] == [True, False, True, False]


def test_a_search_is_right_before_the_reanalysis_that_follows_an_upgrade(make_recipes, monkeypatch):
    def answer():
        found = recipes_search("leek -quince", language="en", filters=Filters(("potato",)))
        cards = load_cards(found.ranked.tolist(), {}, "en", found.listed.vocabulary).values()
        return [g.label("en") for g in found.groups], {c.recipe.title: c.foods for c in cards}

    def save(title, *ingredients):
        make_recipes([{"title": title, "ingredients": ["1 leek", *ingredients]}])

    save("Salad", "2 potatoes", "1 fig")
    save("Pie")
    upgraded = Dictionary(c for c in reversed(site_dictionary().concepts) if c.en != "fig")
    monkeypatch.setattr("recipes_site.recipes.dictionary._dictionary_at", lambda _: upgraded)
    assert answer() == (["salad"], {"Salad": ["leek", "potato"]})

    save("Soup", "2 potatoes")
    labels, foods = answer()
    assert sorted(labels) == ["salad", "soup"]
    assert foods == {"Salad": ["leek", "potato"], "Soup": ["leek", "potato"]}


def test_each_shipped_concept_has_a_token_of_its_own():
    dictionary = load_dictionary()
    assert len(set(Vocabulary(dictionary).tokens.tolist())) == len(dictionary)
