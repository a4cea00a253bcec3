import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

import recipes_site
from food_db.analyzer import analyze
from food_db.concepts import Category
from food_db.edits.edit import Edit, EditError
from food_db.edits.revising import edit_for
from food_db.text.lexicon import Field
from food_db.unknown import unknown_words
from recipes_site.dictionary import reanalysis
from recipes_site.dictionary.edits.models import PastEdits
from recipes_site.dictionary.models import Reanalysis
from recipes_site.dictionary.reanalysis import reanalysis_progress, reanalysis_step
from recipes_site.recipes.dictionary import site_dictionary
from recipes_site.recipes.models import Recipe, StoredAnalysis
from recipes_site.recipes.selectors import stale_analyses
from recipes_site.recipes.services import recipes_reanalyze
from recipes_site.search.hits.matching import hits_for, query_matches
from recipes_site.search.index.entries import pack

FOOD = Category.INGREDIENT
OINKER = Edit(FOOD, "pork", added=("oinker",))


@pytest.fixture
def redone(add_indexer):
    """The pks that were saved or analysed again."""
    found = []
    add_indexer(store=lambda written, _: found.extend(written.pks))
    return found


def derived():
    analyses = dict(StoredAnalysis.objects.order_by("pk").values_list("pk", "packed"))
    facts, digests = hits_for(list(analyses), site_dictionary())
    return [*map(bytes, analyses.values()), *pack(facts, digests, numbering=0)]


def test_an_edit_redoes_only_the_recipes_that_it_can_affect(make_recipes, edit, catch_up, redone):
    in_title, in_list, in_steps, pork, _ = make_recipes(
        [
            {"title": "Roast oinkers"},
            {"title": "Stew", "ingredients": ["1 lb ＯＩＮＫＥＲ"]},
            {"title": "Hash", "directions": ["Fry the oinker."]},
            {"title": "Pork pie"},
            {"title": "Miso soup"},
        ]
    )
    redone.clear()
    edit(OINKER)
    assert not reanalysis_progress().finished
    assert query_matches("pork")[0] == [pork.pk]

    catch_up()
    assert redone == [in_title.pk, in_list.pk, in_steps.pk]
    assert {in_title.pk, in_list.pk, pork.pk} <= set(query_matches("pork")[0])
    assert reanalysis_progress() == (True, 100, 3)
    assert not stale_analyses(site_dictionary()).exists()
    assert not PastEdits.objects.exists()


def test_a_method_that_a_recipe_only_implies_is_followed(make_recipe, edit, catch_up):
    gratin = make_recipe("Potato gratin")
    edit(
        Edit(Category.METHOD, "zapped", "ザップ"), Edit(Category.METHOD, "baked", broader="zapped")
    )
    catch_up()
    concepts = hits_for([gratin.pk], site_dictionary()).digests.concepts.values
    assert site_dictionary().terms["method:zapped"] in concepts


def test_after_any_edits_all_is_as_if_it_were_redone(make_recipes, edit, catch_up, monkeypatch):
    files = sorted(Path(recipes_site.__file__).with_name("demo").glob("*.jsonl"))
    rows = [json.loads(line) for file in files for line in file.read_text("utf-8").splitlines()]
    fields = ("title", "ingredients", "directions")
    recipes = make_recipes([{name: row.get(name, []) for name in fields} for row in rows[::3]])
    shipped, rng = site_dictionary(), random.Random(0)
    analysis = analyze(recipes, shipped)
    used = [*analysis.titles.values, *analysis.foods.values["term"]]
    used = [shipped[term] for term in used if term < len(shipped)]
    titles = [recipe.title for recipe in recipes]
    words = [word.spelling for word in unknown_words(titles, Field.TITLE, shipped, 40)]
    monkeypatch.setattr(reanalysis, "BATCH_SIZE", 100)

    for _ in range(5):
        before = derived()
        for _ in range(3):
            concept, other, word, own = *rng.sample(used, 2), words.pop(), words.pop()
            peers = [each.en for each in used if each.category == concept.category]
            changed = replace(concept, broader=rng.choice(peers), spellings=(word,))
            undone = rng.sample(sorted(site_dictionary().edits), bool(site_dictionary().edits))
            try:
                edit(edit_for(changed), Edit(other.category, own, own), revert=undone)
            except EditError:
                continue
            # The next edit arrives while this one is half applied.
            reanalysis_step()
        catch_up()
        after = derived()
        StoredAnalysis.objects.update(dictionary_version="unknown")
        recipes_reanalyze()
        assert before != after == derived()


def test_an_upgrade_redoes_everything_and_keeps_the_edits(make_recipes, edit, catch_up, redone):
    edit(OINKER)
    roast, soup = make_recipes([{"title": "Roast oinker"}, {"title": "Miso soup"}])
    catch_up()
    redone.clear()
    # What an earlier release leaves behind.
    StoredAnalysis.objects.update(dictionary_version="earlier", packed=b"")
    Reanalysis.objects.update(version="earlier")
    PastEdits.objects.create(version="earlier", edits=[])

    catch_up()
    assert redone == [roast.pk, soup.pk]
    assert query_matches("pork")[0] == [roast.pk]


def test_reverting_a_half_applied_edit_is_followed(make_recipes, edit, catch_up, monkeypatch):
    make_recipes([{"title": "Roast oinker"}] * 2)
    catch_up()
    monkeypatch.setattr(reanalysis, "BATCH_SIZE", 1)
    edit(OINKER)
    reanalysis_step()
    edit(revert=[OINKER.key])
    catch_up()
    assert query_matches("pork")[0] == []


def test_an_idle_check_is_cheap(make_recipe, edit, catch_up, django_assert_num_queries):
    make_recipe()
    edit(OINKER)
    catch_up()
    dictionary = site_dictionary()
    with django_assert_num_queries(1):
        assert site_dictionary() is dictionary
    with django_assert_num_queries(2):
        assert not reanalysis_step()
    assert Recipe.objects.get().analysis.dictionary_version == dictionary.version


def test_an_edit_queues_the_job_and_a_repeat_changes_nothing(
    edit, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks() as queued:
        assert [edit(OINKER), edit(OINKER)] == [1, 0]
    assert len(queued) == 1
