from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from django.utils import timezone

from food_db.analyzer import analyze, analyze_and_read
from recipes_site.errors import UserError
from recipes_site.recipes import preparing, services
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe, StoredAnalysis
from recipes_site.recipes.record import Record
from recipes_site.recipes.selectors import analysis_load
from recipes_site.recipes.services import (
    author_erase,
    recipes_delete,
    recipes_reanalyze,
    recipes_save,
)

pytestmark = pytest.mark.django_db

MAY = datetime(2024, 5, 1, tzinfo=UTC)
SOUP = {"id": "a", "ingredients": ["tofu 100 g", "miso 1 tbsp"], "posted_at": MAY}


def test_a_new_recipe_dates_from_its_posting(make_recipe, saves):
    recipe = make_recipe("味噌汁", **SOUP)
    assert (recipe.title, recipe.ingredients) == ("味噌汁", SOUP["ingredients"])
    assert (recipe.content_at, recipe.edited_at, recipe.hidden) == (MAY, None, False)
    [call] = saves
    assert (call.pks, call.added, call.changed) == ([recipe.pk], {recipe.pk}, set())
    assert analyze([recipe], site_dictionary()).pack() == [bytes(recipe.analysis.packed)]


def test_an_edit_that_copies_nothing_keeps_the_recipes_age(make_recipe, saves):
    old, start = make_recipe(**SOUP), timezone.now()
    new = make_recipe("Beef curry", **SOUP)
    assert (new.pk, new.posted_at) == (old.pk, MAY)
    assert (new.content_at, new.edited_at >= start) == (MAY, True)
    assert new.content_hash != old.content_hash
    assert saves[-1].changed == {old.pk}
    assert [bytes(new.analysis.packed)] == analyze([new], site_dictionary()).pack()
    assert make_recipe("Beef curry", **SOUP, author="u1").content_at == new.content_at


@pytest.mark.parametrize("edit", [{"title": "MISO　 ｓｏｕｐ"}, {"comments": ["Lovely"]}])
def test_a_cosmetic_edit_leaves_the_content_old(make_recipe, saves, edit):
    old, new = make_recipe(**SOUP), make_recipe(**SOUP | edit)
    assert (new.content_at, new.content_hash) == (MAY, old.content_hash)
    assert (saves[-1].pks, saves[-1].changed) == ([old.pk], set())


def test_saving_the_same_again_writes_nothing(make_recipe, saves):
    assert make_recipe(**SOUP) == make_recipe(**SOUP)
    assert len(saves) == 1


def test_only_published_recipes_that_are_not_hidden_are_visible(make_recipe):
    shown, hidden = make_recipe(), make_recipe(**SOUP)
    make_recipe(status="draft")
    make_recipe(status="private")
    Recipe.objects.filter(pk=hidden.pk).update(hidden=True)
    make_recipe("Edited since", **SOUP)
    assert list(Recipe.objects.visible()) == [shown]


def test_sources_keep_equal_ids_apart(make_recipe):
    assert make_recipe(id="1").pk != make_recipe(id="1", source="other").pk


def test_primary_keys_ascend_and_are_not_reused(make_recipes):
    first, second = make_recipes([{"title": "z"}, {"title": "a"}])
    recipes_delete(pks=[second.pk])
    [third] = make_recipes([{"title": "m"}])
    assert first.pk < second.pk < third.pk


def test_one_id_twice_is_refused():
    with pytest.raises(UserError, match="same id"):
        recipes_save(records=[Record(id="a", title="x"), Record(id="a", title="y")])


def test_a_failing_indexer_undoes_the_batch(make_recipe, add_indexer):
    add_indexer(store=lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        make_recipe()
    assert not Recipe.objects.exists()


def test_a_write_during_the_analysis_is_not_lost(make_recipe, monkeypatch):
    def analyze_while_another_saves(*arguments):
        monkeypatch.undo()
        make_recipe(id="a", author="u1")
        return analyze_and_read(*arguments)

    monkeypatch.setattr(preparing, "analyze_and_read", analyze_while_another_saves)
    recipe = make_recipe("Curry", id="a", missing=frozenset(["author"]))
    assert (recipe.title, recipe.author, Recipe.objects.count()) == ("Curry", "u1", 1)


def test_stale_analyses_are_made_again(make_recipes, saves):
    curry, soup, gone = make_recipes([{"title": t} for t in ("Curry", "Miso soup", "Pizza")])
    recipes_delete(pks=[gone.pk])
    StoredAnalysis.objects.filter(pk=soup.pk).update(dictionary_version="old", packed=b"")
    expected = analyze([soup, curry], site_dictionary()).pack()

    pks, analysis = analysis_load([soup.pk, gone.pk, curry.pk])
    assert (pks, analysis.pack()) == ([soup.pk, curry.pk], expected)

    assert [recipes_reanalyze(pks=[curry.pk]), recipes_reanalyze(), recipes_reanalyze()] == [
        0,
        1,
        0,
    ]
    assert bytes(StoredAnalysis.objects.get(pk=soup.pk).packed) == expected[0]
    assert (saves[-1].pks, saves[-1].changed) == ([soup.pk], set())


def test_erasing_an_author_is_announced_while_the_recipes_exist(make_recipe, add_indexer):
    theirs = make_recipe(author="u1")
    kept = {make_recipe(author="u2").pk, make_recipe(author="u1", source="other").pk}
    seen = []
    add_indexer(remove=lambda pks: seen.extend(Recipe.objects.filter(pk__in=pks)))
    assert author_erase(author="u1") == 1
    assert seen == [theirs]
    assert set(StoredAnalysis.objects.values_list("pk", flat=True)) == kept


def test_recipes_without_an_author_cannot_be_erased_as_one(make_recipe):
    make_recipe()
    with pytest.raises(UserError):
        author_erase(author="")


def test_an_analysis_is_not_stored_if_the_dictionary_changed_meanwhile(make_recipe, monkeypatch):
    make_recipe()
    StoredAnalysis.objects.update(dictionary_version="old")
    dictionaries = iter([site_dictionary(), SimpleNamespace(version="edited")])
    monkeypatch.setattr(services, "site_dictionary", lambda: next(dictionaries))
    assert recipes_reanalyze() == 0
    assert StoredAnalysis.objects.get().dictionary_version == "old"
