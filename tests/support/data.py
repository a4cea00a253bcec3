"""Users, stored recipes and input files."""

import itertools
import json
from pathlib import Path

import pytest

PASSWORD = "correct horse battery"


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and labels beside the checkout."""
    folder = Path(__file__).resolve().parents[3] / "shared"
    if not folder.is_dir():
        pytest.skip("there is no ../shared folder beside the checkout")
    return folder


@pytest.fixture
def make_user(db):
    from recipes_site.accounts.services import user_create

    return lambda name, role: user_create(username=name, role=role, password=PASSWORD)


@pytest.fixture
def visitor(make_user):
    return make_user("vera", "visitor")


@pytest.fixture
def moderator(make_user):
    return make_user("momo", "moderator")


@pytest.fixture
def admin_user(make_user):
    """Replaces pytest-django's, so its `admin_client` works too."""
    return make_user("ada", "admin")


@pytest.fixture
def moderator_client(client, moderator):
    client.force_login(moderator)
    return client


@pytest.fixture
def make_recipes(db):
    """make_recipes(dicts or Records, source=...) saves through the services and gives the rows.

    A recipe with the id of a stored one replaces it.
    """
    from recipes_site.recipes.models import DEFAULT_SOURCE, Recipe
    from recipes_site.recipes.record import Record
    from recipes_site.recipes.services import recipes_save

    numbers = itertools.count(1)

    def make_recipes(recipes, source=DEFAULT_SOURCE):
        records = [
            recipe if isinstance(recipe, Record) else Record(**{"id": f"n{next(numbers)}"} | recipe)
            for recipe in recipes
        ]
        pks = [saved.pk for saved in recipes_save(records=records, source=source)]
        stored = Recipe.objects.in_bulk(pks)
        return [stored[pk] for pk in pks]

    return make_recipes


@pytest.fixture
def make_recipe(make_recipes):
    """make_recipe(title, ingredients=[...], ...) takes the fields of a Record."""

    def make_recipe(title="Miso soup", *, source="default", **fields):
        return make_recipes([{"title": title, **fields}], source)[0]

    return make_recipe


@pytest.fixture
def write_jsonl(tmp_path):
    def write_jsonl(rows, name="recipes.jsonl"):
        lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        (tmp_path / name).write_text("".join(lines), "utf-8")
        return tmp_path / name

    return write_jsonl
