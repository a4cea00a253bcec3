import pytest

from recipes_site.dictionary.reanalysis import reanalysis_step
from recipes_site.dictionary.services import edits_save


@pytest.fixture
def edit(db):
    return lambda *edits, revert=(): edits_save(edits=dict(enumerate(edits, 1)), revert=revert)


@pytest.fixture
def catch_up(db):
    """Does the background job in the test's own thread."""

    def catch_up():
        while reanalysis_step():
            pass

    return catch_up
