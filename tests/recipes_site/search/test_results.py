import random

import pytest

from recipes_site.errors import UserError
from recipes_site.moderation.decisions import case_dismiss, case_hide
from recipes_site.moderation.models import Case
from recipes_site.search.hits.filters import Filters
from recipes_site.search.results import recipes_search


def listed(results):
    versions = [version for group in results.groups for version in group.versions]
    return [pk for version in versions for pk in results.unfolded(version.pks)]


def test_every_hit_is_listed_once_and_the_totals_agree(reposted):
    for query in ("onion", "豚肉 玉ねぎ", "curry", "quince", "-egg"):
        results = recipes_search(query, language="ja")
        pks = listed(results)
        assert results.total == len(pks) == len(set(pks)) > 0
        assert sorted(pks) == sorted(results.unfolded(results.ranked.tolist()))
        assert len({group.label("ja") for group in results.groups}) == len(results.groups)
        for group in results.groups:
            versions = group.versions
            assert group.total == sum(len(results.unfolded(v.pks)) for v in versions)
            assert len({version.label("ja") for version in versions}) == len(versions)


def test_the_same_search_gives_the_same_groups_in_either_language(demo):
    def groups(query, language):
        results = recipes_search(query, language=language)
        return {g.key: {v.key: set(v.pks) for v in g.versions} for g in results.groups}

    assert groups("onion", "en") == groups("Onions!", "en") == groups("玉ねぎ", "ja")


def test_the_readers_language_comes_first(add, grouped):
    add("Eggplant curry", "なすのカレー", "Eggplant salad", "なすのグラタン")
    english, japanese = grouped("eggplant", "en"), grouped("eggplant", "ja")
    assert list(english) == ["curry", "salad", "gratin"]
    assert list(japanese) == ["カレー", "グラタン", "サラダ"]
    assert english["curry"] == japanese["カレー"][::-1] == ["Eggplant curry", "なすのカレー"]


def test_recipes_about_the_query_rank_first(add):
    named, main, garnish = add("Leek soup: leek", "Soup: leek, milk", "Soup: milk, leek")
    assert recipes_search("leek", language="en").ranked.tolist() == [named.pk, main.pk, garnish.pk]


def test_a_post_without_real_steps_ranks_after_recipes(add):
    [recipe] = add("Soup: milk, leek", directions=["Simmer the leek in the milk."])
    [teaser] = add("Leek soup: leek, milk", directions=["See my blog for the full recipe!"])
    results = recipes_search("leek", language="en")
    assert results.ranked.tolist() == listed(results) == [recipe.pk, teaser.pk]


def test_every_recipe_of_a_version_lists_the_foods_that_name_it(add):
    rng = random.Random(0)
    foods = ["egg", "ham", "corn", "tofu", "kale", "vegetables", "ginger", "ground ginger", "salt"]
    lists = [rng.sample(foods, 3) for _ in range(200)] + [["ginger", "ground ginger"]] * 20
    recipes = add(*(f"{rng.choice(foods)} soup: leek, {', '.join(own)}" for own in lists))
    listing = {recipe.pk: recipe.ingredients for recipe in recipes}
    versions = recipes_search("leek", language="en").groups[0].versions
    assert sum(version.total for version in versions if version.foods) > 200
    for version in versions:
        names = {food.en for food in version.foods}
        assert all(names <= set(listing[pk]) for pk in version.pks)
        assert names != {"ginger", "ground ginger"}
        assert names.isdisjoint({"vegetable", "salt", "leek"})


def test_versions_are_named_by_what_sets_them_apart(add):
    add(*["Egg slaw: cabbage, egg, salt"] * 8, *["Corn slaw: cabbage, corn, ham, salt"] * 7)
    results = recipes_search("cabbage", language="en")
    versions = results.groups[0].versions
    assert [(v.label("en"), v.label("ja"), v.total) for v in versions] == [
        ("with egg", "卵", 8),
        ("with corn and ham", "とうもろこし・ハム", 7),
    ]


def test_only_a_search_for_a_dish_opens_it(add):
    add("Curry: rice", "Salad: rice", "Soup: rice", "Fried rice: rice")
    opens = {q: recipes_search(q, language="en").asked_dish is not None for q in ("curry", "rice")}
    assert opens == {"curry": True, "rice": False}


def test_copies_fold_under_one_that_is_a_hit(reposted):
    original, second, third = (recipe.pk for recipe in reposted)
    assert recipes_search("quince", language="en").copies == {original: [second, third]}
    results = recipes_search("quince persian", language="en")
    assert (results.ranked.tolist(), results.copies) == ([third], {})


@pytest.mark.parametrize(("decide", "left"), [(case_hide, 1), (case_dismiss, 3)])
def test_a_decision_shows_at_once(reposted, moderator, decide, left):
    assert recipes_search("quince", language="en").n_folded == 2
    case = Case.objects.get(keeper=reposted[0])
    decide(case=case, version=case.version, user=moderator)
    results = recipes_search("quince", language="en")
    assert (results.total, results.n_folded) == (left, 0)


def test_past_the_limit_the_latest_hits_are_grouped(add):
    recipes = add(*["Leek soup"] * 4)
    results = recipes_search("leek", language="en", limit=3)
    assert results.is_partial
    assert set(listed(results)) == {recipe.pk for recipe in recipes[1:]}
    assert not recipes_search("leek", language="en", limit=4).is_partial


def test_each_filter_leaves_as_many_hits_as_it_promises(demo):
    results = recipes_search("onion", language="en")
    for kind, choices in results.choices.items():
        assert choices
        for concept, total in choices[:3]:
            filters = Filters(**{kind: (concept.en,)})
            assert recipes_search("onion", language="en", filters=filters).total == total
    concept, total = results.choices["ingredient"][0]
    without = recipes_search("onion", language="en", filters=Filters(without=(concept.en,)))
    # What is made from the food is left out too.
    assert 0 < without.total <= results.total - total
    assert concept not in [choice.concept for choice in without.choices["ingredient"]]


def test_an_unknown_filter_is_named(db):
    with pytest.raises(UserError, match="zorblat"):
        recipes_search("onion", language="en", filters=Filters(method=("zorblat",)))
