import pytest
from django.core.cache import cache
from django.db import connection
from django.utils import translation
from hypothesis import HealthCheck, settings

pytest_plugins = [
    "tests.support.api",
    "tests.support.browser",
    "tests.support.command",
    "tests.support.data",
    "tests.support.databases",
    "tests.support.indexing",
    "tests.support.moderation",
    "tests.support.runs",
    "tests.support.servers",
    "tests.support.webhooks",
]

settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")

DATABASE_FIXTURES = {"db", "transactional_db", "live_server", "niban", "switch_database"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests that `make test-postgres` runs again."""
    for item in items:
        if DATABASE_FIXTURES & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("database")


def pytest_make_parametrize_id(val, argname):
    """Bytes stay out of ids: gzip and zip hold the time, and all workers must collect one list."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def empty_search_index(request):
    """Django's flush after a transactional test misses the full-text table, which has no model."""
    marked = any(mark.kwargs.get("transaction") for mark in request.node.iter_markers("django_db"))
    commits = marked or {"transactional_db", "live_server"} & set(request.fixturenames)
    if commits:
        request.getfixturevalue("transactional_db")
    yield
    if commits:
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM search_document")


@pytest.fixture(autouse=True)
def forget_requests():
    """A request leaves its language active, and its results in the cache."""
    yield
    translation.deactivate()
    cache.clear()
