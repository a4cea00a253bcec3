"""Recipes that are plainly copies or tweaks of each other, and the cases that they make."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

DEMO = sorted((Path(__file__).parents[2] / "recipes_site" / "demo").glob("recipes-*.jsonl"))

STEW = {
    "title": "Lamb and barley stew",
    "ingredients": [
        "700 g lamb shoulder",
        "120 g pearl barley",
        "3 carrots",
        "2 leeks",
        "1 turnip",
        "900 ml beef stock",
        "2 bay leaves",
        "1 tsp thyme",
    ],
    "directions": [
        "Brown the lamb in a heavy pot for 8 minutes, turning it only twice.",
        "Slice the leeks, carrots and turnip, and stir them through the hot fat.",
        "Pour in the stock, add the barley, bay leaves and thyme, and simmer for 95 minutes.",
    ],
}
STEW_TWEAK = STEW | {
    "title": "Lamb and barley stew with celery",
    "ingredients": [line.replace("1 turnip", "2 stalks celery") for line in STEW["ingredients"]],
    "directions": [step.replace("turnip", "celery") for step in STEW["directions"]],
}
NASU = {
    "title": "なすの味噌炒め",
    "ingredients": ["なす 3本", "ピーマン 2個", "豚バラ肉 150g", "味噌 大さじ2", "みりん 大さじ1"],
    "directions": [
        "なすとピーマンは乱切りにして、水に5分さらす。",
        "フライパンで豚バラ肉をカリッとするまで炒め、なすを加えて4分炒める。",
        "味噌とみりんを混ぜて回し入れ、照りが出るまでからめる。",
    ],
}
THIN = {"title": "Plain sponge", "ingredients": ["200 g flour", "3 eggs"], "directions": ["Enjoy!"]}


def case_of(recipe, **filters):
    """The newest case that a recipe is or was in."""
    from recipes_site.moderation.models import Case

    return Case.objects.filter(members__recipe=recipe, **filters).latest("pk")


def states(case):
    return dict(case.members.values_list("recipe__site_id", "state"))


def hidden_ids():
    from recipes_site.recipes.models import Recipe

    return set(Recipe.objects.filter(hidden=True).values_list("site_id", flat=True))


def assert_up_to_date():
    """Planning the whole site again changes nothing."""
    from recipes_site.moderation.cases.updating import cases_update_all
    from recipes_site.moderation.models import Case, Fold, Member

    def snapshot():
        return [list(model.objects.order_by("pk").values()) for model in (Case, Member, Fold)]

    before = snapshot()
    cases_update_all()
    for table, earlier in zip(snapshot(), before, strict=True):
        assert [row for row in table if row not in earlier] == [
            r for r in earlier if r not in table
        ]


def link(first, *others, is_copy=True, suspicion=3):
    """As a check would."""
    from recipes_site.moderation.findings import findings_add
    from recipes_site.moderation.planning.graph import Link

    findings_add(
        read={recipe.pk: recipe.content_hash for recipe in (first, *others)},
        links=[Link(first.pk, other.pk, 0.9, is_copy, suspicion) for other in others],
    )


def decide(action, case, user, **options):
    """Act on the case as it now is."""
    case.refresh_from_db()
    decision = action(case=case, version=case.version, user=user, **options)
    case.refresh_from_db()
    return decision


@pytest.fixture
def post(make_recipe):
    """post(id, content, day, author): a recipe posted on that day of May 2024."""

    def post(id, content=STEW, day=1, author="ann", **fields):
        posted_at = day and datetime(2024, 5, day, tzinfo=UTC)
        return make_recipe(
            **content | {"id": id, "author": author, "posted_at": posted_at} | fields
        )

    return post


@pytest.fixture
def stews(post, recluster):
    """One open case: the keeper a, and its reposts b and c."""
    recipes = [post(id, day=day) for day, id in enumerate("abc", 1)]
    recluster()
    return recipes


@pytest.fixture
def case(stews):
    return case_of(stews[0])


@pytest.fixture
def colleague(make_user):
    return make_user("kenji", "moderator")
