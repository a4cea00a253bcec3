from django.db import connection

from food_db.concepts import Category, Concept
from food_db.dictionary import Dictionary
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.services import recipes_delete
from recipes_site.search.fulltext import EVERYTHING
from recipes_site.search.matching import find_hits, query_matches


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


def test_entries_from_a_larger_dictionary_can_still_be_read(add):
    add("Leek soup: 1 leek, 1 zorblat")
    small = Dictionary([Concept(Category.DISH, "salad", "サラダ")])
    digests = find_hits(EVERYTHING, small, None).digests
    assert (len(digests.foods.values), len(digests.concepts.values)) == (1, 0)
