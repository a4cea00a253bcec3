import pytest

from recipes_site.recipes.readers import read
from tests.support.moderation import DEMO


@pytest.fixture
def demo_recipes(make_recipes):
    return make_recipes(
        [record for file in DEMO for batch in read(file) for record in batch.records]
    )
