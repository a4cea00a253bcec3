import pytest

from recipes_site.moderation.decisions import recipes_decide
from recipes_site.recipes import changes
from recipes_site.recipes.models import RecentChange
from recipes_site.recipes.services import recipes_delete
from recipes_site.search.grouping.topics import topics_search
from recipes_site.search.results import NO_FILTERS, recipes_search


def search(text="tofu"):
    return recipes_search(text, language="en")


@pytest.fixture
def soup(make_recipe):
    return make_recipe("Miso soup", id="soup", ingredients=["tofu"])


def test_an_answer_outlives_the_changes_that_do_not_touch_it(soup, make_recipe, moderator):
    before = search()
    toast = make_recipe("Toast", ingredients=["bread"])
    recipes_decide(action="hide", recipes=[toast.pk], user=moderator)
    recipes_delete(pks=[toast.pk])
    assert search() is before


@pytest.mark.parametrize(
    ("change", "total"),
    [
        (lambda soup, save, user: save("Mapo", ingredients=["tofu"]), 2),
        (lambda soup, save, user: save("Miso soup", id="soup", ingredients=["clams"]), 0),
        (lambda soup, save, user: save("Tofu", id="soup", status="private"), 0),
        (lambda soup, save, user: recipes_delete(pks=[soup.pk]), 0),
        (lambda soup, save, user: recipes_decide(action="hide", recipes=[soup.pk], user=user), 0),
    ],
    ids=["added", "edited", "private", "deleted", "hidden"],
)
def test_a_change_shows_at_once(soup, make_recipe, moderator, change, total):
    def totals():
        topics = topics_search("tofu", language="en", filters=NO_FILTERS)
        return search().total, len({pk for topic in topics for pk in topic.pks})

    assert totals() == (1, 1)
    change(soup, make_recipe, moderator)
    make_recipe("Toast", ingredients=["bread"])
    assert totals() == (total, total)


def test_changes_that_are_too_many_or_forgotten_end_every_answer(soup, make_recipe, monkeypatch):
    before = search()
    make_recipe("Toast")
    RecentChange.objects.earliest("pk").delete()
    assert (after := search()) is not before
    monkeypatch.setattr(changes, "MOST_RECIPES", 0)
    make_recipe("Tea")
    assert search() is not after
