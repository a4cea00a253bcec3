"""Campaigns form as their posts arrive, and a draft gets the answer that it would get saved."""

from datetime import datetime

import pytest
from msgspec.structs import replace

from benchmarks.data.spam import WRITTEN, lines_of
from recipes_site.checks.drafts import drafts_check
from recipes_site.moderation.decisions import case_dismiss
from recipes_site.moderation.models import Case
from recipes_site.recipes.record import Record
from tests.support.moderation import decide

FIELDS = ("id", "title", "ingredients", "directions", "author")


def campaign(group, language):
    """What it is taken from, and its posts as they came."""
    lines = sorted(lines_of(WRITTEN), key=lambda line: datetime.fromisoformat(line["posted_at"]))
    records = {
        line["id"]: Record(
            **{name: line[name] for name in FIELDS},
            posted_at=datetime.fromisoformat(line["posted_at"]),
        )
        for line in lines
    }
    posts = [line for line in lines if (line["group"], line["language"]) == (group, language)]
    originals = [records[line["copy_of"]] for line in posts if line["copy_of"]]
    return originals, [records[line["id"]] for line in posts]


def open_cases():
    return {
        (case.kind, *sorted(member.recipe.site_id for member in case.members.filter(proposed=True)))
        for case in Case.objects.filter(status="open")
    }


@pytest.mark.parametrize(("kind", "language"), [("farm", "ja"), ("ring", "en"), ("serial", "ja")])
def test_a_campaign_forms_without_a_run(make_recipes, work, recluster, kind, language):
    originals, posts = campaign(kind, language)
    make_recipes([*originals, posts[0]])
    work()
    for post in posts[1:]:
        [check] = drafts_check([post])
        make_recipes([post])
        work()
        assert check.proposed == any(post.id in case for case in open_cases())
    [(found, *proposed)] = formed = open_cases()
    assert (found, len(proposed) >= len(posts) - 1) == (kind, True)
    assert kind in check.flags
    recluster()
    assert open_cases() == formed


def test_an_undated_farm_claims_no_span(make_recipes, work):
    *posts, last = (replace(post, posted_at=None) for post in campaign("farm", "en")[1])
    make_recipes(posts)
    [check] = drafts_check([last])
    assert check.reasons()[0].endswith("slight variations on a template")


def test_an_original_is_no_copy_of_its_later_copies(make_recipes, stew, repost):
    dated = repost(id="dated", posted_at=stew.posted_at.replace(year=2025))
    make_recipes([stew, dated, repost(id="undated", author="cy")])
    seasoned = replace(stew, ingredients=[*stew.ingredients, "1 tsp cumin"])
    for draft in (stew, replace(stew, title=stew.title + "!"), seasoned):
        [check] = drafts_check([draft])
        assert (check.verdict, check.proposed) == ("clear", False)
        assert [match.is_later for match in check.matches] == [True, True]


def test_an_old_recipe_rewritten_as_a_newer_one_is_its_copy(make_recipes, stew, mapo):
    make_recipes([mapo, stew])
    [check] = drafts_check(
        [replace(mapo, ingredients=stew.ingredients, directions=stew.directions)]
    )
    assert (check.verdict, check.proposed) == ("copy", True)


def test_a_ring_that_advertises_is_one_case_until_it_is_dismissed(make_recipes, work, moderator):
    pitch = "Buy now with the coupon code SAVE50 at https://bit.ly/3cheap"
    posts = [replace(post, description=pitch) for post in campaign("ring", "en")[1]]
    make_recipes(posts)
    work()
    ring = Case.objects.get(status="open")
    assert ring.kind == "ring"
    decide(case_dismiss, ring, moderator)
    assert open_cases() == {("promotion", post.id) for post in posts}
