import json
from importlib import resources

import pytest

from recipes_site.recipes.models import Recipe
from recipes_site.search.results import recipes_search


@pytest.fixture
def titles(db):
    """titles(query): the set of titles that it finds."""

    def titles(query, **options):
        results = recipes_search(query, language="en", **options)
        pks = results.unfolded(results.ranked.tolist())
        return set(Recipe.objects.filter(pk__in=pks).values_list("title", flat=True))

    return titles


@pytest.fixture
def grouped(db):
    """grouped(query): the titles under each label, in order."""

    def grouped(query, language="en"):
        results = recipes_search(query, language=language)
        title = dict(Recipe.objects.values_list("pk", "title"))
        return {
            group.label(language): [title[pk] for pk in group.pks.tolist()]
            for group in results.groups
        }

    return grouped


@pytest.fixture
def add(make_recipes):
    """add("Title: food, food", ...) gives the stored recipes."""

    def add(*lines, **fields):
        parts = (line.partition(": ") for line in lines)
        return make_recipes(
            {"title": title, "ingredients": foods.split(", ") if foods else [], **fields}
            for title, _, foods in parts
        )

    return add


@pytest.fixture
def demo(make_recipes):
    files = (resources.files("recipes_site") / "demo" / f"recipes-{x}.jsonl" for x in ("en", "ja"))
    rows = [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]
    return make_recipes({k: v for k, v in row.items() if k != "posted_at"} for row in rows)


@pytest.fixture
def reposted(make_recipes, recluster, demo):
    """A recipe and two verified copies of it, among the demo's."""
    recipe = {
        "ingredients": [
            "400 g quince",
            "2 lamb shanks",
            "1 tsp sumac",
            "30 g barberries",
            "1 leek",
        ],
        "directions": [
            "Brown the lamb shanks hard in a heavy pot, then lift them out onto a warm plate.",
            "Soften the leek with the sumac, return the lamb and simmer for 90 minutes.",
            "Tuck in the quince and barberries and cook until the fruit turns rosy.",
        ],
    }
    names = ["Quince stew", "Best quince stew", "Persian lamb supper"]
    recipes = make_recipes({"title": name, "author": "ann", **recipe} for name in names)
    recluster()
    return recipes
