from dataclasses import replace

import pytest

from food_db.concepts import Category
from food_db.dictionary import load_dictionary
from food_db.edits.edit import Edit, EditError
from food_db.edits.merging import EditedDictionary
from food_db.edits.revising import edit_for, revise
from food_db.explain import explain

FOOD = Category.INGREDIENT
SHIPPED = EditedDictionary([])
ZORB, BLIP = Edit(FOOD, "zorb", "ゾルブ"), Edit(FOOD, "blip", "ブリプ")


def revised(*edits, on=SHIPPED, revert=()):
    return revise(on, dict(enumerate(edits, 1)), revert)


def test_only_the_differences_are_kept():
    pork = SHIPPED.find("food:pork")
    spellings = [s for s in pork.spellings if s != "ポーク"] + ["oinker", "Oinkers", "PORK"]
    edit = edit_for(replace(pork, spellings=tuple(spellings), piece=120))
    assert list(revised(edit).edits.values()) == [
        Edit(FOOD, "pork", added=("oinker",), removed=("ポーク",), piece=120)
    ]


def test_every_shipped_concept_can_be_saved_as_it_is():
    assert revised(*map(edit_for, SHIPPED.concepts)).edits == {}


def test_own_concepts_keep_their_terms():
    first = len(load_dictionary())
    both = revised(ZORB, BLIP)
    without = revised(on=both, revert=[ZORB.key])
    again = revised(Edit(FOOD, "quux", "クックス"), ZORB, on=without)

    assert [d.terms[BLIP.key] for d in (both, without, again)] == [first + 1] * 3
    assert again.terms[ZORB.key] == first
    assert [explain("1 zorb", d).unknown for d in (both, without, again)] == [[], ["zorb"], []]
    assert both.version != without.version


def test_names_are_found_in_any_case_and_a_broader_one_in_japanese():
    result = revised(replace(ZORB, broader="豚肉"), Edit(FOOD, "Beef", broader="ZORB"))
    lineage = result.lineage(result.terms["food:beef"])
    assert [result[term].en for term in lineage] == ["beef", "zorb", "pork", "meat"]


@pytest.mark.parametrize(
    ("edit", "column", "words"),
    [
        (Edit(FOOD, "meat", broader="pork"), "broader", "meat → pork → meat"),
        (Edit(FOOD, "pork", broader="pork"), "broader", "kind of itself"),
        (replace(ZORB, broader="salad"), "broader", "“salad”, which its class does not have"),
        (replace(ZORB, added=("Aubergines",)), "spellings", "both “zorb” and “eggplant”"),
        (replace(ZORB, ja="ナス"), "ja", "both “zorb” and “eggplant”"),
        (replace(ZORB, added=("soy-sauce",)), "spellings", "both “zorb” and “soy sauce”"),
        (replace(ZORB, added=("1/2",)), "spellings", "no letter"),
        (replace(ZORB, en="★"), "en", "no letter"),
        (replace(ZORB, en="a|b"), "en", "no “|”"),
        (replace(ZORB, added=("z" * 101,)), "spellings", "at most 100"),
        (replace(ZORB, ja=""), "en", "needs a Japanese name"),
        (replace(ZORB, density=-1), "density", "between 0 and 5"),
        (Edit(Category.DISH, "salad", piece=3), "piece", "Only ingredients"),
        (Edit(Category.SEASONING, "pork"), "category", "another class"),
        (Edit(FOOD, "pork", removed=("pork",)), "spellings", "no spelling “pork”"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(edit, column, words):
    with pytest.raises(EditError, match=r"^Line 2: ") as refusal:
        revised(BLIP, edit)
    [problem] = refusal.value.problems
    assert problem.column == column
    assert words in problem.text()


def test_a_spelling_can_move_to_another_concept():
    result = revised(
        replace(ZORB, added=("aubergine",)), Edit(FOOD, "eggplant", removed=("Aubergines",))
    )
    assert [concept.en for concept in explain("1 aubergine", result).concepts] == ["zorb"]
    with pytest.raises(EditError, match="cannot spell both"):
        revised(on=result, revert=["food:eggplant"])


def test_a_concept_with_narrower_ones_cannot_be_removed():
    with pytest.raises(EditError, match="“blip” is a kind of “zorb”"):
        revised(on=revised(ZORB, replace(BLIP, broader="zorb")), revert=[ZORB.key])


def test_depth_is_limited():
    chain = [Edit(FOOD, f"z{n}", f"ゾ{n}", f"z{n - 1}" if n else None) for n in range(11)]
    assert len(revised(*chain[:10]).edits) == 10
    with pytest.raises(EditError, match="more than 10 levels"):
        revised(*chain)


def test_what_an_upgrade_broke_does_not_block_other_edits():
    broken = EditedDictionary([Edit(FOOD, "dodo", added=("dronte",)), ZORB])
    assert revised(BLIP, on=broken).problems == broken.problems
    mended = revised(Edit(FOOD, "dodo", "ドードー"), on=broken)
    assert (mended.problems, mended.terms[ZORB.key]) == ([], broken.terms[ZORB.key])
