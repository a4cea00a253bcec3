import json
from urllib.parse import urljoin

import pytest
from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext

from recipes_site.recipes.models import Recipe
from recipes_site.search.results import recipes_search


@pytest.fixture
def get(client, db):
    def get(address, status=200, **parameters):
        response = client.get(urljoin("/search/", address), parameters or None)
        assert response.status_code == status
        return BeautifulSoup(response.content, "lxml")

    return get


def texts(page, selector):
    return [" ".join(element.text.split()) for element in page.select(selector)]


def walk(get, address):
    """The recipes on every page from `address` on, opening each section that has more."""
    page, found = get(address), []
    for section in page.select(".section"):
        if more := section.select_one(".more"):
            found += walk(get, more["href"])
        else:
            found += [link["href"] for link in section.select(".hit a[href^='/recipes/']")]
    following = page.select_one("a[rel=next]")
    return found + (walk(get, following["href"]) if following else [])


@pytest.mark.parametrize("view", ["dishes", "dishes&unfold=1", "list"])
def test_the_pages_hold_as_many_recipes_as_the_heading_says(get, reposted, view):
    total = recipes_search("onion", language="en").total
    found = walk(get, f"/search/?q=onion&view={view}")
    assert len(found) == len(set(found)) == total
    assert texts(get("/search/", q="onion"), "h1") == [f"{total} recipes for “onion”"]


def test_a_dish_opens_onto_its_versions(get, add):
    add(*["Tuna curry: tuna"] * 8, *["Lamb curry: lamb"] * 7, "Curry udon")
    page = get("/search/", q="curry")
    assert texts(page, ".opened") == ["Curry 15"]
    assert texts(page, ".section > header h3") == ["With tuna 8", "With lamb 7"]
    assert texts(get(page.select_one(".trail a")["href"]), ".section h2")[0] == "Curry 15"


@pytest.mark.parametrize(
    ("address", "said", "n_hits"),
    [
        ("group=gone&version=gone&page=99&view=x", ["group"], 2),
        ("group=soup&version=gone", ["version"], 1),
        ("view=topics&group=gone", ["group"], 2),
        ("group=soups", [], 1),
    ],
)
def test_an_address_that_has_gone_stale_says_so(get, add, address, said, n_hits):
    add("Leek soup", "Leek pie")
    page = get(f"?q=leek&{address}")
    assert [text.split()[1] for text in texts(page, ".notice")] == said
    assert len(page.select(".hit")) == n_hits


@pytest.mark.parametrize("view", ["dishes", "topics", "list"])
def test_an_address_gives_every_reader_the_same_page(get, client, demo, view):
    def seen(reader, **parameters):
        client.cookies["django_language"] = reader
        page = get("/search/", q="onion", view=view, **parameters)
        return [link["href"] for link in page.select(".chooser a")], texts(page, "h1, .section")

    assert seen("en")[0] == seen("ja")[0]
    assert seen("en", lang="ja") == seen("ja", lang="ja")
    assert seen("en", lang="ja")[1][0] == seen("ja")[1][0] != seen("en")[1][0]


def test_one_visitors_parameters_reach_no_other(get, add):
    add(*["Leek soup"] * 30)
    get("?q=leek&view=list&secret=1")
    assert get("?q=leek&view=list").select_one("a[rel=next]")["href"] == "?q=leek&view=list&page=2"


def test_new_words_keep_the_filters_and_the_view(get, add):
    add("Leek soup: ham")
    page = get("/search/", q="leek", view="list", without="egg", group="soup", page="2")
    kept = {field["name"]: field["value"] for field in page.select(".search-box [type=hidden]")}
    assert kept == {"view": "list", "without": "egg", "lang": "en"}


def test_inside_a_dish_the_filters_count_it_and_stay_in_it(get, add):
    add(*["Soup: leek, ham"] * 2, "Soup: leek, egg", *["Pie: leek, ham"] * 4, "Pie: leek")
    page = get("/search/", q="leek", group="soup")
    assert texts(page, ".filters a[href*='ingredient=ham']") == ["ham 2"]
    for choice, count in (("ingredient=ham", 2), ("without=ham", 1)):
        [link] = page.select(f".filters a[href*='{choice}']")
        filtered = get(link["href"])
        assert texts(filtered, ".opened") == [f"Soup {count}"]
        assert texts(get(filtered.select_one(".chip.chosen")["href"]), ".opened") == ["Soup 3"]


def test_a_filter_is_added_and_removed_by_links(get, add):
    add("Leek soup: ham", "Leek pie: egg")
    [without] = get("/search/", q="leek").select(".filters a[href*='without=ham']")
    page = get(without["href"])
    assert texts(page, ".hit h3") == ["Leek pie"]
    assert len(get(page.select_one(".chip.chosen")["href"]).select(".hit")) == 2


def test_queries_do_not_grow_with_the_hits(get, demo, add):
    add("Quince jam", "Quince pie")
    counts = []
    for query in ("quince", "salt"):
        with CaptureQueriesContext(connection) as queries:
            get("/search/", q=query)
        counts.append(len(queries))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("state", [{"hidden": True}, {"status": "draft"}, {"status": "private"}])
def test_what_is_not_visible_appears_nowhere(get, client, add, state):
    shown, secret = add("Leek soup: leek, milk", "Quince soup: quince, leek, milk")
    Recipe.objects.filter(pk=secret.pk).update(**state)
    for address in ("/", "/search/?q=soup", "/search/?q=quinse", f"/recipes/{shown.pk}/"):
        assert "quince" not in get(address).text.lower()
    assert texts(get("/search/", q="soup"), "h1") == ["1 recipe for “soup”"]
    assert client.get("/search/suggestions/?q=quin").json() == {"suggestions": []}
    get(f"/recipes/{secret.pk}/", status=404)
    get("/compare/", status=404, r=[shown.pk, secret.pk])


def test_one_setting_puts_every_page_behind_a_login(client, settings, add, visitor):
    first, second = (recipe.pk for recipe in add("Leek soup", "Leek pie"))
    settings.SEARCH_NEEDS_LOGIN = True
    pages = ["/", "/search/?q=leek", "/search/suggestions/?q=le", f"/recipes/{first}/"]
    pages.append(f"/compare/?r={first}&r={second}")
    assert all("/login/" in client.get(page)["Location"] for page in pages)
    client.force_login(visitor)
    assert {client.get(page).status_code for page in pages} == {200}


def test_a_recipe_has_json_ld_and_its_text_stays_text(get, make_recipe):
    title = "</script><b>Leek</b> soup"
    recipe = make_recipe(title, ingredients=["1 leek"], directions=["Boil."], url="javascript:x")
    page = get(f"/recipes/{recipe.pk}/")
    assert json.loads(page.select_one("script[type='application/ld+json']").text) == {
        "@context": "https://schema.org",
        "@type": "Recipe",
        "name": title,
        "recipeIngredient": ["1 leek"],
        "recipeInstructions": [{"@type": "HowToStep", "text": "Boil."}],
    }
    assert not page.select("b, a[href^=javascript]")
    for query in ("<b>leek</b>", "<b>leke</b> soup"):
        assert not get("/search/", q=query).select("b")


def test_similar_recipes_say_how_they_differ(get, add):
    own, *_ = add(
        "Leek soup: leek, potato, milk",
        "Leek soup with ham: leek, potato, ham",
        "Leek pie: leek, potato, milk",
    )
    page = get(f"/recipes/{own.pk}/")
    assert texts(page, ".hit h3") == ["Leek soup with ham"]
    assert (texts(page, ".added dd"), texts(page, ".omitted dd")) == (["ham"], ["milk"])


@pytest.mark.parametrize(
    ("foods", "said"),
    [
        ("100 g feta, 1 leek, 1 egg", "Adds feta Leaves out ricotta"),
        ("100 g ricotta, 1 leek, 1 egg", "Same ingredients"),
        ("50 g ricotta, 1 leek, 1 egg", "Same ingredients in other amounts"),
        ("100 g ricotta, 1 leek, egg yolk", "Nearly the same ingredients"),
        ("100 g ricotta, 1 leek, 1 egg, 2 zorblats", "Adds 2 zorblats"),
        ("ricotta, leek, egg, ham, corn, tofu, kale, fig, pear", "2 more"),
    ],
)
def test_only_the_same_ingredients_are_called_so(get, add, foods, said):
    own, _ = add("Toast: 100 g ricotta, 1 leek, 1 egg", f"Toast: {foods}")
    [difference] = get(f"/recipes/{own.pk}/").select(".difference")
    assert " ".join(difference.stripped_strings).endswith(said)


def test_a_recipes_copies_are_not_offered_as_similar(get, reposted):
    assert "Best quince stew" not in get(f"/recipes/{reposted[0].pk}/").text


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/compare/?r=1&r=1", 400),
        ("/compare/?r=1&r=2&r=3&r=4&r=5", 400),
        ("/compare/?r=1&r=x", 404),
        (f"/recipes/{10**30}/", 404),
        (f"/search/?q={'a' * 301}", 400),
        ("/search/?q=a&method=zorblat", 400),
        ("/search/?q=+", 302),
    ],
)
def test_a_bad_address_gets_a_clear_answer(get, address, status):
    get(address, status=status)
