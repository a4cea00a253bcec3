from itertools import islice

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from benchmarks.generator import generate
from recipes_site.checks.drafts import drafts_check
from recipes_site.checks.models import Page, Signature
from recipes_site.detection.checking.verdicts import MOST_MATCHES
from recipes_site.detection.flags.thin import Thin
from recipes_site.detection.options import Sensitivity
from recipes_site.recipes.models import Recipe
from recipes_site.recipes.record import Record
from recipes_site.recipes.services import author_erase
from recipes_site.runs.results import run_findings
from recipes_site.runs.services import options_update

pytestmark = pytest.mark.django_db


def check(record, **options):
    [found] = drafts_check([record], **options)
    return found


def matched(found):
    return [match.recipe.site_id for match in found.matches if match.relation]


def test_each_verdict_before_any_run(make_recipes, stew, mapo, repost, tweak):
    make_recipes([stew])
    thin = Record(title="Curry", ingredients=["1 box curry roux"], directions=["See my blog."])
    found = drafts_check([repost(), tweak, thin, replace(mapo, id=None)])
    assert [each.verdict for each in found] == ["copy", "tweak", "thin", "clear"]
    assert list(map(matched, found)) == [["stew"], ["stew"], [], []]
    evidence = found[0].matches[0].evidence
    assert (evidence.shared_ingredients, evidence.wording, evidence.same_author) == (8, 1, False)
    assert evidence.days_later > 0
    assert found[0].run is None


def test_an_empty_site_and_empty_drafts(stew):
    assert drafts_check([]) == []
    assert [each.verdict for each in drafts_check([stew, Record(title="?")])] == ["clear", "clear"]


def test_a_check_only_reads(make_recipes, stew, repost):
    make_recipes([stew])
    with CaptureQueriesContext(connection) as queries:
        assert check(repost()).verdict == "copy"
    assert {query["sql"].split()[0] for query in queries} - {"WITH"} == {"SELECT"}


def test_an_edit_does_not_match_itself_and_keeps_the_fields_it_lacks(make_recipes, stew, repost):
    make_recipes([stew])
    assert check(stew).matches == []
    assert check(stew, source="elsewhere").verdict == "copy"
    make_recipes([repost(id="again")])
    retitled = Record(id="again", title="Soup", missing=frozenset({"ingredients", "directions"}))
    assert matched(check(retitled)) == ["stew"]


@pytest.mark.parametrize("status", ["draft", "private"])
def test_only_published_recipes_match(make_recipes, stew, repost, status):
    for now, matches in ((status, 0), ("published", 1), (status, 0)):
        make_recipes([replace(stew, status=now)])
        assert len(check(repost()).matches) == matches


def test_a_hidden_recipe_still_matches(make_recipes, stew, repost):
    make_recipes([stew])
    Recipe.objects.update(hidden=True)
    assert check(repost()).matches[0].recipe.hidden


def test_keys_follow_edits_and_erasure(make_recipes, stew, mapo, repost):
    make_recipes([stew])
    make_recipes([replace(mapo, id="stew")])
    assert check(repost()).verdict == "clear"
    assert check(replace(mapo, posted_at=None)).verdict == "copy"
    author_erase(author=mapo.author)
    assert not Page.objects.exists()
    assert not Signature.objects.exists()


def test_the_original_leads_its_reposts(make_recipes, stew, repost):
    later = stew.posted_at.replace(year=2025)
    make_recipes([repost(id="undated"), repost(id="later", posted_at=later), stew])
    assert matched(check(repost())) == ["stew", "later", "undated"]


def test_a_flood_hides_no_neighbour(make_recipes, stew, repost, tweak):
    make_recipes([*(repost(id=f"r{number}") for number in range(300)), replace(tweak, id="tweak")])
    found = check(stew)
    assert len(found.matches) <= MOST_MATCHES
    assert (matched(found)[0], matched(found)[-1]) == ("r0", "tweak")
    assert matched(check(tweak))[0] == "tweak"


def test_no_steps_is_thin_unless_the_source_has_none(make_recipes, stew, mapo):
    stepless = replace(mapo, directions=[])
    make_recipes([stew])
    assert check(stepless).thin == Thin.NO_STEPS
    make_recipes([{"title": f"Soup {number}", "ingredients": ["salt"]} for number in range(30)])
    assert check(stepless).verdict == "clear"


def test_equipment_is_tagged_by_the_site_options(stew):
    draft = replace(stew, directions=[*stew.directions, "Finish it in the air fryer."])
    assert [concept.en for concept in check(draft).equipment] == ["air fryer"]
    options_update(equipment=())
    assert check(draft).equipment == []


def test_links_and_scores_are_those_of_the_published_run(make_recipes, recluster):
    options_update(sensitivity=Sensitivity.STRICT)
    records = [each.record for each in islice(generate(), 500)]
    make_recipes(records)
    run = recluster()
    expected = {
        (records[first].id, records[second].id): (pytest.approx(score, abs=1e-5), is_copy)
        for first, second, score, is_copy, _ in run_findings(run).links.tolist()
    }
    checks = drafts_check(records)
    found = {
        (match.recipe.site_id, each.draft.id): (match.score, match.relation == "copy")
        for each in checks
        for match in each.matches
        if match.relation and int(match.recipe.site_id[1:]) < int(each.draft.id[1:])
    }
    assert len(expected) > 10
    assert found == expected
    assert [each.thin for each in checks] == run_findings(run).thin.tolist()
    assert checks[0].run == run
