import numpy as np
import pytest

from food_db.analyzer import analyze
from food_db.dictionary import Dictionary, load_dictionary
from recipes_site.detection import clusters
from recipes_site.detection.flags.thin import Thin
from recipes_site.detection.options import Options, SecondStage, Sensitivity
from recipes_site.detection.pipeline import detect
from recipes_site.detection.posts import posts_of
from recipes_site.errors import UserError
from recipes_site.recipes.models import Recipe, StoredAnalysis
from recipes_site.recipes.services import recipes_delete
from recipes_site.runs import blobs, selectors, services
from recipes_site.runs.models import Stage
from recipes_site.runs.results import run_findings, run_layout
from recipes_site.runs.selectors import published_statistics, recipe_placement, run_up_to_date


@pytest.mark.parametrize(
    ("shard_size", "options"),
    [
        (25_000, {}),
        (150, {}),
        (100, {"n_groups": 2, "alpha": 3.0, "min_gain": 0.5, "sensitivity": Sensitivity.BROAD}),
        (150, {"second_stage": SecondStage.CCC}),
        (150, {"second_stage": SecondStage.STREAMING, "min_similarity": 0.3}),
        (100, {"second_stage": SecondStage.PARTITION, "max_size": 4, "n_groups": 2}),
    ],
)
def test_a_run_finds_what_a_scan_finds(
    shard_size, options, demo_records, make_recipes, recluster, monkeypatch
):
    monkeypatch.setattr(services, "SHARD_SIZE", shard_size)
    monkeypatch.setattr(clusters, "LARGE_GROUP", 20)
    monkeypatch.setattr(blobs, "_ROW_BYTES", 1 << 16)
    stored = make_recipes(demo_records)
    run = recluster(**options)

    dictionary = load_dictionary()
    posts = posts_of(
        (r.source, r.author, r.posted_at, r.posted_at, r.posted_precision) for r in demo_records
    )
    scan = detect(analyze(demo_records, dictionary), posts, dictionary, Options(**options))
    found, layout = run_findings(run), run_layout(run)
    assert len(scan.links) > 50
    assert found.pks.tolist() == [recipe.pk for recipe in stored]
    np.testing.assert_equal(found.links, scan.links)
    assert found.flags == scan.flags
    np.testing.assert_equal(found.equipment, scan.equipment)
    np.testing.assert_equal(layout.dishes, scan.clustering.dishes)
    np.testing.assert_equal(layout.clusters, scan.clustering.close.clusters)
    np.testing.assert_equal(layout.cluster_groups[layout.clusters], scan.clustering.close.groups)
    np.testing.assert_equal(published_statistics(), scan.profiles.statistics)


def test_an_empty_site_has_an_empty_run(recluster):
    run = recluster()
    assert set(run.counts.values()) == {0}
    assert run.timings.keys() == set(Stage.values)
    assert run_up_to_date(run, [1]) == set()


def test_hidden_recipes_are_read_but_not_drafts_or_private_ones(make_recipes, recluster):
    statuses = ["published", "draft", "private", "published"]
    shown, _, _, hidden = make_recipes([{"title": "Soup", "status": s} for s in statuses])
    Recipe.objects.filter(pk=hidden.pk).update(hidden=True)
    assert run_findings(recluster()).pks.tolist() == [shown.pk, hidden.pk]


def test_stale_analyses_are_redone(recipes, recluster):
    StoredAnalysis.objects.update(dictionary_version="old", packed=b"")
    run = recluster()
    assert run.counts["copies"] == 1
    assert {a.dictionary_version for a in StoredAnalysis.objects.all()} == {run.dictionary_version}


def test_a_recipe_deleted_before_it_is_read_is_left_out(recipes, recluster, before_work):
    before_work(Stage.ANALYSIS, lambda: recipes_delete(pks=[recipes[1].pk]))
    assert run_findings(recluster()).pks.tolist() == [recipes[0].pk, recipes[2].pk]


def test_writes_after_the_reading_are_told_apart(make_recipes, recluster, before_work):
    soups = [{"id": str(n), "title": f"Soup {n}"} for n in range(5)]
    stored = make_recipes(soups)

    def write():
        make_recipes([soups[1] | {"title": "Stew"}, soups[2] | {"comments": ["Nice"]}])
        make_recipes([soups[3] | {"status": "private"}, {"title": "New"}])
        recipes_delete(pks=[stored[4].pk])

    before_work(Stage.GROUPS, write)
    assert run_up_to_date(recluster(), range(stored[-1].pk + 9)) == {stored[0].pk, stored[2].pk}


def test_placement_names_the_dish_and_what_sets_the_cluster_apart(make_recipes, recluster):
    curries = make_recipes(
        {"title": "Curry", "ingredients": ["1 onion", food]} for food in ["shrimp", "lamb"] * 8
    )
    assert recipe_placement(curries[0].pk) is None
    recluster()
    shrimp, lamb = (recipe_placement(recipe.pk) for recipe in curries[:2])
    assert (shrimp.dish.en, shrimp.group, shrimp.cluster_size) == ("curry", lamb.group, 8)
    assert [[term.en for term in p.terms] for p in (shrimp, lamb)] == [["shrimp"], ["lamb"]]
    assert recipe_placement(curries[-1].pk + 1) is None


def test_a_query_run_reads_its_hits_and_ignores_its_own_terms(make_recipes, recluster):
    curries = make_recipes(
        {"title": "Curry", "ingredients": ["1 onion", food]} for food in ["shrimp", "lamb"] * 8
    )
    hits = [recipe.pk for recipe in curries[:1:-1]]
    terms = [load_dictionary().terms["food:shrimp"]]
    run = recluster(query="shrimp", match=lambda query: (hits, terms))
    assert run_findings(run).pks.tolist() == sorted(hits)
    assert recipe_placement(curries[2].pk, run).terms == []
    assert selectors.published_run() is None


def test_a_query_without_hits_is_refused(recluster):
    with pytest.raises(UserError, match="No recipe matches “okra”"):
        recluster(query="okra", match=lambda query: ([], []))


def test_a_querys_few_hits_from_a_stepless_source_are_not_thin(make_recipes, recipes, recluster):
    stepless = make_recipes({"title": f"Salad {n}", "ingredients": ["lettuce"]} for n in range(30))
    recluster()
    run = recluster(query="q", match=lambda query: ([recipes[0].pk, stepless[0].pk], []))
    assert run_findings(run).thin.tolist() == [Thin.NO, Thin.NO]


def test_statistics_outlive_added_concepts_but_not_moved_ones(recipes, recluster, monkeypatch):
    recluster()
    concepts = load_dictionary().concepts
    added = type(concepts[0])(concepts[0].category, "moon pie soup", "月のスープ")
    monkeypatch.setattr(selectors, "site_dictionary", lambda: Dictionary([*concepts, added]))
    assert published_statistics() is not None
    monkeypatch.setattr(selectors, "site_dictionary", lambda: Dictionary([added, *concepts]))
    assert published_statistics() is None
    assert recipe_placement(recipes[2].pk).dish.ja == "麻婆茄子"
