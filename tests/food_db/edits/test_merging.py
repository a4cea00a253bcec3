"""Edits that were valid when they were made, against a shipped dictionary that has moved on."""

from food_db.concepts import Category
from food_db.dictionary import load_dictionary
from food_db.edits.edit import Edit
from food_db.edits.merging import EditedDictionary
from food_db.explain import explain

FOOD = Category.INGREDIENT


def read(text, dictionary):
    return [concept.en for concept in explain(text, dictionary).concepts]


def test_without_edits_it_is_the_shipped_dictionary():
    assert EditedDictionary([]).version == load_dictionary().version


def test_an_edit_whose_concept_has_gone_is_left_out():
    merged = EditedDictionary([Edit(FOOD, "dodo", added=("dronte",))])
    assert merged.concepts == load_dictionary().concepts
    assert [problem.keys for problem in merged.problems] == [("food:dodo",)]


def test_a_broader_concept_that_has_gone_gives_way_to_the_shipped_one():
    merged = EditedDictionary(
        [
            Edit(FOOD, "pork", broader="dodo", added=("oinker",)),
            Edit(FOOD, "zorb", "ゾルブ", broader="dodo"),
        ]
    )
    assert [merged.find(key).broader for key in ("food:pork", "food:zorb")] == ["meat", ""]
    assert read("1 lb oinker and zorb", merged) == ["pork", "zorb"]
    assert len(merged.problems) == 2


def test_a_cycle_is_broken_at_the_edit():
    merged = EditedDictionary([Edit(FOOD, "meat", broader="pork")])
    assert [merged.find(key).broader for key in ("food:meat", "food:pork")] == ["", "meat"]
    assert "meat → pork → meat" in merged.problems[0].text()


def test_an_own_concept_that_now_ships_becomes_an_edit_of_it():
    merged = EditedDictionary([Edit(FOOD, "pork", "ブーちゃん", added=("oinker",))])
    assert (len(merged), merged.problems) == (len(load_dictionary()), [])
    assert read("ブーちゃん 100g", merged) == read("1 lb oinker", merged) == ["pork"]


def test_a_removed_concept_that_now_ships_is_back():
    merged = EditedDictionary([Edit(FOOD, "pork", "豚", retired=True)])
    assert merged.version == load_dictionary().version


def test_the_sites_spelling_beats_one_that_an_upgrade_gave_to_another_concept():
    merged = EditedDictionary([Edit(FOOD, "pork", added=("aubergines",))])
    assert read("2 aubergines", merged) == ["pork"]
    assert [problem.keys for problem in merged.problems] == [("food:pork", "food:eggplant")]
