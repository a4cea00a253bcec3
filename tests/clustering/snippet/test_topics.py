import os
import random
import re
import subprocess
import sys
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.data.ambient import ambient, subtopic_f1, topics
from clustering.snippet import LANGUAGES, Snippet, Topic, cluster_snippets

JAGUAR = {
    "car1": ("Jaguar sports cars", "The coupe has a V8 engine and leather seats."),
    "car2": ("Used Jaguar sports cars", "A dealer of saloon and coupe models with warranty."),
    "car3": ("Sports cars by Jaguar", "Engine, price and dealer of every saloon."),
    "car4": ("Jaguar XK", "Leather seats, V8 engine, dealer warranty."),
    "cat1": ("The jaguar of the Amazon rainforest", "A spotted predator that hunts caiman."),
    "cat2": ("Amazon rainforest predators", "The jaguar hunts at night; its coat is spotted."),
    "cat3": ("Saving the Amazon rainforest", "The jaguar is a predator that needs habitat."),
    "mac1": ("Mac OS X Jaguar", "Apple released the update in 2002."),
    "mac2": ("Installing Mac OS X", "Jaguar runs on any Apple laptop."),
    "odd": ("Jaguar guitar strings", "Nickel wound."),
}


def jaguar():
    return [Snippet(name, *fields) for name, fields in JAGUAR.items()]


def titled(*titles):
    return [Snippet(str(number), title) for number, title in enumerate(titles)]


def labels(found):
    return [topic.label for topic in found]


def assert_well_formed(found, snippets):
    assert {i for topic in found for i in topic.ids} == {snippet.id for snippet in snippets}
    assert None not in labels(found)[:-1]
    named = [topic for topic in found if topic.label is not None]
    assert len(named) <= 15
    for leftover in found[len(named) :]:
        assert not any(set(leftover.ids) & set(topic.ids) for topic in named)
    families = [(None, named)]
    for parent, siblings in families:
        assert len({topic.label.lower() for topic in siblings}) == len(siblings)
        for topic in siblings:
            assert topic.label.strip()
            assert len(set(topic.ids)) == len(topic.ids) > 1
            if parent:
                assert set(topic.ids) < set(parent.ids)
                assert topic.label.lower() != parent.label.lower()
            families.append((topic, topic.children))


def test_senses_become_topics_and_a_snippet_joins_without_the_label():
    assert cluster_snippets(jaguar(), "jaguar") == [
        Topic("Jaguar sports cars", ("car1", "car2", "car3", "car4")),
        Topic("Amazon rainforest", ("cat1", "cat2", "cat3")),
        Topic("Mac OS", ("mac1", "mac2")),
        Topic(None, ("odd",)),
    ]


def test_max_topics_keeps_the_strongest():
    assert len(cluster_snippets(jaguar(), "jaguar", max_topics=1)) == 2


def test_a_snippet_on_two_themes_is_in_both_topics():
    snippets = titled("lemon tart", "lemon tart", "beef stew", "beef stew", "beef stew, lemon tart")
    found = {topic.label: topic.ids for topic in cluster_snippets(snippets)}
    assert found == {"Lemon tart": ("0", "1", "4"), "Beef stew": ("2", "3", "4")}


def test_narrower_phrases_hang_under_their_topic():
    kinds = ["carrot cake", "sponge cake", "pound cake", "onion soup", "miso soup", "pea soup"]
    found = cluster_snippets(titled(*kinds * 2), max_topics=2)
    assert {topic.label: set(labels(topic.children)) for topic in found} == {
        "Cake": {"Carrot cake", "Sponge cake", "Pound cake"},
        "Soup": {"Onion soup", "Miso soup", "Pea soup"},
    }


@pytest.mark.parametrize(
    ("titles", "label"),
    [
        (["Battle of Iwo Jima", "the Battle of Iwo Jima"], "Battle of Iwo Jima"),
        (["Six Flags tickets", "Six Flags rides"], "Six Flags"),
        (["Salt &amp;amp; Vinegar", "Salt &amp; Vinegar"], "Salt & Vinegar"),
        (["GRAND OPERA", "Grand Opera"], "Grand Opera"),
        (["B-52 history", "B-52 photos"], "B-52"),
        (["Crème brûlée", "Crème brûlée", "creme brulee"], "Crème brûlée"),
        (["Ｍｉｓｏ soup", "Miso soups"], "Miso soup"),
        (["New York hotels", "New York pizza"], "New York"),
    ],
)
def test_labels_read_as_people_write_them(titles, label):
    assert labels(cluster_snippets(titled(*titles, "unrelated"))) == [label, None]


@pytest.mark.parametrize("title", ["Jaguars", "Home page", "2006"])
def test_the_query_filler_and_numbers_are_no_topics(title):
    assert labels(cluster_snippets(titled(title, title, "zebra"), "jaguar")) == [None]


def test_the_name_of_a_site_is_no_topic():
    snippets = [
        Snippet(name, f"{name} - Wikipedia, the free encyclopedia", url="http://en.wikipedia.org/")
        for name in ("Opera", "Camel", "Saturn")
    ]
    assert labels(cluster_snippets(snippets)) == [None]


@pytest.mark.parametrize(
    ("titles", "label"),
    [
        (["die Katzen und der Mond", "eine Katze in der Stadt", "das ist der Hund"], "Katze"),
        (["les chevaux de la ferme", "un cheval dans la rue", "il est de Paris"], "Cheval"),
        (["los gatos de la calle", "el gato en la casa", "es de Madrid"], "Gato"),
        (["книги и журналы", "это книга для нас", "он и она в лесу"], "Книга"),
        (["किताबें और कलम", "यह किताब है", "वह घर में है"], "किताब"),
    ],
)
def test_the_language_is_guessed_for_stop_words_and_stems(titles, label):
    assert cluster_snippets(titled(*titles)) == [Topic(label, ("0", "1")), Topic(None, ("2",))]


def test_twelve_languages_or_more_can_be_named():
    assert len(LANGUAGES) >= 12
    for language in LANGUAGES:
        found = cluster_snippets(titled("Kyoto", "Kyoto", "Osaka"), language=language)
        assert labels(found) == ["Kyoto", None]


def test_japanese_is_read_by_the_callers_tokenizer():
    terms = {"なす": "なす", "茄子": "なす", "味噌汁": "味噌汁", "カレー": "カレー"}

    def tokenizer(sentence):
        return [
            (word, terms.get(word, "")) for word in re.findall("|".join([*terms, "."]), sentence)
        ]

    snippets = titled("なすの味噌汁", "★なすの味噌汁", "茄子で味噌汁", "カレー", "pies", "pie")
    assert cluster_snippets(snippets, tokenizer=tokenizer) == [
        Topic("なすの味噌汁", ("0", "1", "2")),
        Topic("Pie", ("4", "5")),
        Topic(None, ("3",)),
    ]


@pytest.mark.parametrize(
    ("titles", "expected"),
    [
        ([], []),
        (["Miso soup"], [Topic(None, ("0",))]),
        (["", " ", "...", "the"], [Topic(None, ("0", "1", "2", "3"))]),
        (["Miso soup"] * 3, [Topic("Miso soup", ("0", "1", "2"))]),
        (["Miso soup", "", "Miso soup"], [Topic("Miso soup", ("0", "2")), Topic(None, ("1",))]),
    ],
)
def test_empty_single_blank_and_identical_input(titles, expected):
    assert cluster_snippets(titled(*titles)) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [({"max_topics": 0}, "at least 1"), ({"language": "klingon"}, "Choose from arabic")],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        cluster_snippets(jaguar(), **options)


WORDS = ["the", "Of", "cake", "Cakes", "soup", "miso", "Rice's", "7", ",", "-", "&amp;", "\0"]
TEXTS = st.lists(st.sampled_from([*WORDS, "\ud800", "味噌"]), max_size=8).map(" ".join) | st.text()


@settings(max_examples=150)
@given(st.lists(st.tuples(TEXTS, TEXTS, st.sampled_from(["", "http://[", "http://a.b"]))), TEXTS)
def test_any_input_gives_a_well_formed_tree(rows, query):
    snippets = [Snippet(str(number), *row) for number, row in enumerate(rows)]
    assert_well_formed(cluster_snippets(snippets, query), snippets)


def test_the_result_does_not_depend_on_the_hash_seed(shared):
    script = (
        "from benchmarks.data.ambient import *; print([topics(search) for search in ambient()])"
    )
    env = os.environ | {"PYTHONHASHSEED": "1"}
    printed = subprocess.check_output([sys.executable, "-c", script], env=env, text=True)
    assert printed.strip() == str([topics(search) for search in ambient()])


def test_real_results_are_well_formed_in_any_order(shared):
    def unordered(found):
        return [(topic.label, set(topic.ids), unordered(topic.children)) for topic in found]

    for query, snippets, _ in ambient():
        found = cluster_snippets(snippets, query)
        assert_well_formed(found, snippets)
        shuffled = random.Random(0).sample(snippets, len(snippets))
        assert unordered(cluster_snippets(shuffled, query)) == unordered(found)


def test_topics_match_the_subtopics_that_people_judged(shared):
    assert mean(subtopic_f1(search, topics(search)) for search in ambient()) >= 0.78


def test_one_foreign_stop_word_does_not_decide_the_language():
    snippets = [Snippet(str(n), title) for n, title in enumerate(["red car", "blue car", "fox"])]
    assert cluster_snippets(snippets)[0].label == "Car"
