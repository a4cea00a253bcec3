from collections import defaultdict

import pytest

from food_db.concepts import Category, Concept, read_table
from food_db.dictionary import Dictionary, DictionaryError, load_dictionary

FOOD = Category.INGREDIENT


def names(dictionary, terms):
    return [dictionary[term].en for term in terms]


def test_every_concept_has_both_names():
    concepts = load_dictionary().concepts
    assert len(concepts) >= 1500
    assert [concept for concept in concepts if not (concept.en and concept.ja)] == []


def test_no_spelling_names_two_concepts_of_one_kind():
    dictionary, owners = load_dictionary(), defaultdict(set)
    for slot, term in zip(dictionary.lexicon.slots, dictionary.lexicon.concepts, strict=True):
        owners[slot, dictionary[term].category.namespace].add(dictionary[term].en)
    assert [owner for owner in owners.values() if len(owner) > 1] == []


def test_every_shelf_is_a_food():
    terms = load_dictionary().terms
    assert [row for row in read_table("shelves") if f"food:{row['en']}" not in terms] == []


def test_every_source_and_every_avoided_food_is_a_food():
    dictionary = load_dictionary()
    named = [name for concept in dictionary.concepts for name in concept.made_from]
    named += (name for row in read_table("avoided") for name in row["foods"].split("|"))
    assert [name for name in named if f"food:{name}" not in dictionary.terms] == []


@pytest.mark.parametrize(
    ("key", "broader"), [("food:pork belly", "pork"), ("dish:keema curry", "curry")]
)
def test_broader_concepts(key, broader):
    dictionary = load_dictionary()
    assert broader in names(dictionary, dictionary.lineage(dictionary.terms[key])[1:])


def test_weights_are_inherited_and_a_family_stops_below_a_shelf():
    dictionary = Dictionary(
        [
            Concept(FOOD, "vegetable", "野菜"),
            Concept(FOOD, "onion", "玉ねぎ", "vegetable", density=0.5, piece=200),
            Concept(FOOD, "pearl onion", "小玉ねぎ", "onion", piece=20),
        ]
    )
    pearl = dictionary.traits[2]
    assert (pearl["density"], pearl["piece"], pearl["family"]) == (0.5, 20, 1)
    assert dictionary.kinds_of(["food:onion"]).tolist() == [False, True, True]


@pytest.mark.parametrize(
    ("concepts", "message"),
    [
        ([Concept(FOOD, "a", "あ", "b"), Concept(FOOD, "b", "い", "a")], "kind of itself"),
        ([Concept(FOOD, "a", "あ", "b")], "unknown"),
        ([Concept(FOOD, "a", "あ"), Concept(Category.SEASONING, "a", "い")], "Two concepts"),
    ],
)
def test_a_broken_dictionary_is_refused(concepts, message):
    with pytest.raises(DictionaryError, match=message):
        Dictionary(concepts)


def test_the_version_follows_the_content():
    def version(*spellings):
        return Dictionary([Concept(FOOD, "leek", "リーキ", spellings=spellings)]).version

    assert version() == version() != version("poireau")
