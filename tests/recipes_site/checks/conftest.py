from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from recipes_site.recipes.record import Record
from tests.support.jobs import work_off


@pytest.fixture
def stew():
    return Record(
        id="stew",
        title="Smoky lentil stew",
        ingredients=[
            "250 g lentils",
            "2 carrots",
            "1 onion",
            "120 g bacon",
            "400 g tomatoes",
            "900 ml chicken broth",
            "2 tsp paprika",
            "1 tbsp olive oil",
        ],
        directions=[
            "Fry the bacon in the olive oil for 4 minutes, until its edges curl.",
            "Dice the onion and the carrots, and soften them in the fat with the paprika.",
            "Add the lentils, tomatoes and broth, and simmer for 35 minutes with the lid ajar.",
        ],
        author="ann",
        posted_at=datetime(2024, 5, 1, tzinfo=UTC),
    )


@pytest.fixture
def repost(stew):
    """repost(**fields) is the stew under another title, by another author."""
    fields = {"id": None, "title": "Best ever winter soup", "author": "bob", "posted_at": None}
    return lambda **changes: replace(stew, **fields | changes)


@pytest.fixture
def tweak(stew, repost):
    ingredients = [*stew.ingredients[:3], "200 g mushrooms", *stew.ingredients[4:], "1 tsp cumin"]
    directions = [step.replace("bacon", "mushrooms") for step in stew.directions]
    return repost(ingredients=ingredients, directions=directions)


@pytest.fixture
def mapo():
    return Record(
        id="mapo",
        title="麻婆茄子",
        ingredients=[
            "なす 3本",
            "豚ひき肉 150g",
            "長ねぎ 1本",
            "豆板醤 小さじ1",
            "味噌 大さじ1",
            "片栗粉 小さじ2",
        ],
        directions=[
            "なすを乱切りにして、多めの油で3分炒めて取り出す。",
            "ひき肉と長ねぎを炒め、豆板醤と味噌を加える。",
            "なすを戻して2分煮たら、片栗粉でとろみをつける。",
        ],
        author="はな",
        posted_at=datetime(2023, 8, 1, tzinfo=UTC),
    )


@pytest.fixture
def work(db):
    """Does what the workers would, and gives the number of batches."""
    return lambda: work_off("check")
