from clustering.snippet.phrases import find_phrases
from clustering.snippet.text import Analyzer


def phrases(*texts, known=()):
    analyzer = Analyzer([], "english", None)
    found = find_phrases([analyzer.read(text) for text in texts], 2, known)
    return {" ".join(sorted(phrase.terms)): phrase.documents for phrase in found}


def test_a_pair_matches_across_a_gap_and_in_either_order():
    assert phrases("John Smith", "John Quincy Smith", "Smith John")["john smith"] == {0, 1, 2}


def test_a_pair_does_not_reach_far_or_across_sentences():
    found = phrases("John Smith", "John Smith", "John red green blue Smith", "John. Smith")
    assert found["john smith"] == {0, 1}


def test_a_pair_that_is_never_adjacent_is_valid_only_when_known():
    texts = ("John Quincy Smith", "John Maynard Smith")
    assert phrases(*texts).keys() == {"john", "smith"}
    assert phrases(*texts, known={("john", "smith")}) == {"john smith": {0, 1}}


def test_pairs_merge_into_a_longer_phrase_that_replaces_its_fragments():
    found = phrases("red bean soup", "red bean soup", "red bean soup", "soup", "soup")
    assert found == {"bean red soup": {0, 1, 2}, "soup": {0, 1, 2, 3, 4}}


def test_a_longer_phrase_may_miss_words():
    assert phrases("red bean soup", "red azuki bean dessert soup")["bean red soup"] == {0, 1}


def test_repeating_a_phrase_in_one_document_is_not_sharing_it():
    assert phrases("bean soup, bean soup", "cake") == {}
