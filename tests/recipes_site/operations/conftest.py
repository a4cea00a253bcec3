import pytest
from django.db import connection

from recipes_site.recipes.readers import read
from tests.support.moderation import DEMO


@pytest.fixture
def demo_recipes(make_recipes):
    return make_recipes(
        [record for file in DEMO for batch in read(file) for record in batch.records]
    )


@pytest.fixture
def niban_here(niban, transactional_db, request, settings):
    """The real command, on the test's own database."""
    niban.env["NIBAN_SECRET_KEY"] = settings.SECRET_KEY
    if connection.vendor == "sqlite":
        niban.home.mkdir()
        (niban.home / "niban.sqlite3").symlink_to(connection.settings_dict["NAME"])
    else:
        postgres = request.getfixturevalue("postgres")
        niban.env["DATABASE_URL"] = postgres.url(connection.settings_dict["NAME"])
    return niban
