import pytest

from recipes_site.search.browsing.corrections import corrected_query
from recipes_site.search.browsing.suggestions import completions


@pytest.fixture
def stock(add):
    add(
        "Chicken curry: chicken, sour cream", "Chicken soup: celery", "Cherry pie", "麻婆茄子: 茄子"
    )
    add("Chickpea salad", "Quince jam", status="private")


@pytest.mark.parametrize(
    ("typed", "first"),
    [("CH", "chicken"), ("chicken ce", "chicken celery"), ("sour c", "sour cream"), ("ﾅ", "なす")],
)
def test_the_commonest_completion_comes_first(stock, typed, first):
    assert completions(typed)[0] == first


def test_a_reading_offers_the_usual_spelling(add):
    add("玉ねぎのソース")
    assert completions("た")[:2] == ["玉ねぎ", "たれ"]


@pytest.mark.parametrize("typed", ["chickp", "cherry cel", "", "!!", "c" * 5000])
def test_nothing_is_offered_that_finds_nothing(stock, typed):
    assert completions(typed) == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("chikcen celrey", "chicken celery"),
        ("チキソ", "チキン"),
        ("quinse", None),
        ("cherry celery", None),
        ("xqzzy", None),
    ],
)
def test_did_you_mean(stock, typed, meant):
    assert corrected_query(typed) == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("caeser salad", "Caesar salad"),
        ("chocolat cake", "chocolate cake"),
        ("ブロコリー", "ブロッコリー"),
        ("cake without peanutz", "cake without peanut"),
        ("caper salad", None),
    ],
)
def test_a_correction_is_the_likely_one_and_finds_far_more(add, typed, meant):
    add(*["Salad: capers", "Chocolate cake", "ブロッコリー炒め"] * 6)
    add("Caesar salad", "Chocolat cake", "ブロコリー炒め")
    assert corrected_query(typed) == meant
