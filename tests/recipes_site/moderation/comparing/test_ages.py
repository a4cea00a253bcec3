"""An original of May 1st and its copy of May 5th, and the edits that come after both."""

import pytest

from recipes_site.recipes.models import Recipe
from tests.support.jobs import work_once
from tests.support.moderation import NASU, STEW, case_of

RETITLED = STEW | {"title": "Lamb and barley stew!"}
RETOLD = STEW | {
    "directions": [
        "Sear the lamb for 8 minutes.",
        "Add sliced leeks, carrots and turnip, and stir.",
        "Tip in stock, barley and herbs, then simmer gently for 95 minutes.",
    ]
}


@pytest.mark.parametrize(
    ("texts", "keeper"),
    [
        ([STEW, RETITLED], "old"),
        ([STEW, RETOLD], "old"),
        ([NASU, STEW], "new"),
        ([NASU, STEW, RETITLED], "new"),
        ([RETOLD, STEW], "new"),
    ],
)
def test_an_edit_costs_the_age_only_if_it_made_the_two_alike(texts, keeper, post, recluster):
    new = post("new", day=5, author="bob")
    for text in texts:
        post("old", text)
    work_once("check")
    assert case_of(new).keeper.site_id == keeper
    post("old", texts[-1], comments=["Lovely."])
    recluster()
    assert case_of(new).keeper.site_id == keeper


def test_a_retouched_recipe_keeps_its_age_but_not_one_replaced_bit_by_bit(post):
    def age():
        return Recipe.objects.get().content_at

    posted, steps = post("a").posted_at, STEW["directions"]
    post("a", directions=[step.replace("only ", "") for step in steps])
    assert age() == posted
    for count in (1, 2, 3):
        post("a", directions=RETOLD["directions"][:count] + steps[count:])
    assert age() > posted
