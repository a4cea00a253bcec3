"""A database of the test's own, in place of the one that tests share."""

import dj_database_url
import pytest
from django.contrib.contenttypes.models import ContentType
from django.db import connection


@pytest.fixture
def switch_database(django_db_setup, django_db_blocker, monkeypatch):
    """switch_database(URL or SQLite file) is where this process works until the test ends."""

    def disconnect():
        connection.close()
        ContentType.objects.clear_cache()

    def switch(place):
        disconnect()
        given = dj_database_url.parse(place) if isinstance(place, str) else {"NAME": str(place)}
        for key in given.keys() & {"NAME", "PORT"}:
            monkeypatch.setitem(connection.settings_dict, key, given[key])

    with django_db_blocker.unblock():
        yield switch
        disconnect()


@pytest.fixture
def new_database(switch_database, tmp_path, request):
    """Switches to a database without tables, and gives its URL or file."""
    is_sqlite = connection.vendor == "sqlite"
    place = tmp_path / "niban.sqlite3" if is_sqlite else request.getfixturevalue("postgres_url")
    switch_database(place)
    return place
