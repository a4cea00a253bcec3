import csv
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from food_db.analyzer import analyze
from food_db.concepts import Category
from food_db.dictionary import load_dictionary
from food_db.edits.edit import Edit
from food_db.edits.merging import EditedDictionary
from food_db.promotion.signs import Sign
from recipes_site.detection.cases.advertising import describe_promotion
from recipes_site.detection.flags.promotion import promotion_flags
from recipes_site.recipes.readers import ReadOptions
from recipes_site.recipes.readers.converter import Converter
from recipes_site.recipes.record import Record
from tests.support.detecting import CRUMBLE, Detected

SOUP = Record(
    title="豚汁",
    ingredients=["豚肉 100g", "大根 5cm", "味噌 大さじ2"],
    directions=["豚肉と大根を切って炒める。", "水を加えて10分煮て、味噌を溶く。"],
)
ADVERT = "Use code PLUM20 for 20% off at fruitbox.example"


def reasons(posts, dictionary=None):
    """Of each post's promotion flag, or None."""
    dictionary = dictionary or load_dictionary()
    analysis = analyze(posts, dictionary)
    flags = promotion_flags(analysis, dictionary, np.zeros(len(posts), np.uint8))
    return list(map({flag.row: flag.reason for flag in flags}.get, range(len(posts))))


def with_step(text):
    post = CRUMBLE if text.isascii() else SOUP
    return replace(post, directions=[*post.directions, text])


def listing(**lists):
    return EditedDictionary(Edit(Category.PROMOTION, en, added=each) for en, each in lists.items())


def test_advertisements_are_told_from_what_honest_cooks_write():
    lines = Path(__file__).with_name("passages.tsv").read_text("utf-8").splitlines()
    rows = csv.reader(lines[2:], delimiter="\t", quoting=csv.QUOTE_NONE)
    wanted = {text: want == "spam" for want, text in rows}
    for place in (with_step, lambda text: replace(CRUMBLE, description=text)):
        found = reasons(list(map(place, wanted)))
        assert dict(zip(wanted, map(bool, found), strict=True)) == wanted


def test_every_field_is_read_and_named():
    posts = [
        replace(CRUMBLE, title=ADVERT),
        replace(CRUMBLE, description=ADVERT),
        replace(CRUMBLE, ingredients=["6 plums", f"1 cup oats ({ADVERT})"]),
        with_step(ADVERT),
        replace(CRUMBLE, comments=[ADVERT]),  # which someone else wrote
    ]
    assert [reason and reason.split()[:2] for reason in reasons(posts)] == [
        ["TITLE", "1"],
        ["DESCRIPTION", "1"],
        ["INGREDIENT", "2"],
        ["STEP", "4"],
        None,
    ]


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ('I use <a href="https://pans.example/?aff=7">this pan</a>.', "LINK 1 REFERRAL_LINK"),
        ('<a href="https://pans.example/">Click here</a> to see.', "STEP 2 LINK CLICK"),
        ('Adapted from <a href="https://nan.example/pie">my aunt</a>.', None),
        ('<a href="https://www.site.example/2?aff=7">Click here</a> to see.', None),
    ],
)
def test_a_link_counts_after_its_html_is_stripped(html, reason):
    row = {"title": "Plums", "directions": ["Stew the plums.", html], "url": "https://site.example"}
    assert reasons([Converter(ReadOptions()).record(row)]) == [reason]


def test_an_advertisement_that_is_no_recipe_makes_one_case():
    post = Record(title="Cheap loans", directions=["No credit check! Call 202-555-0143 now."])
    [case] = Detected([CRUMBLE, post]).cases
    assert (case.kind, list(case.proposed)) == ("promotion", [1])
    assert describe_promotion(case.reason).startswith("it names no food or dish; in or near step 1")


def test_a_post_in_another_language_is_not_called_no_recipe():
    post = Record(title="Sayur asem", directions=["Rebus semua bahan sampai empuk, lalu sajikan."])
    assert Detected([CRUMBLE, post]).cases == []


def test_the_evidence_in_both_languages():
    [reason] = reasons([with_step("Order now: whisks (dot) example")])
    assert describe_promotion(reason) == (
        "in or near step 4, it has a link, disguised spelling and talk of buying or selling"
    )
    assert (
        describe_promotion(reason, "ja")
        == "手順4やその周辺にリンク、表記の偽装、購入・販売の案内がある"
    )
    for sign in Sign(Sign.CREDIT - 1):
        assert not describe_promotion(f"LINK 1 {sign.name}", "ja").isascii()


def test_a_light_cue_is_not_named_as_a_trade():
    [reason] = reasons([with_step("Order now for great results: whisks.example")])
    assert "WORDING" in reason
    assert "CURES" not in reason


@pytest.mark.parametrize(
    ("entry", "text", "other"),
    [
        ("pans.zzz", "Adapted from m.pans.zzz today.", "Adapted from saucepans.zzz today."),
        ("https://pans.example/a", "Adapted from pans [dot] example, halved.", "From pan.example."),
        ("store", "I got this at the app store.", "Keep it stored away."),
        ("ゾルブ水", "ぞるぶ水を使います。", "ゾルブを使います。"),
    ],
)
def test_what_a_site_watches(entry, text, other):
    posts = [with_step(text), with_step(other)]
    watched, spared = reasons(posts, listing(watched=(entry,)))
    assert ("WATCHED" in watched, spared, reasons(posts)) == (True, None, [None, None])


def test_what_a_site_allows():
    texts = ["Order now at shop.ours.example", "Join our giveaway: link in bio", ADVERT]
    posts = list(map(with_step, texts))
    assert all(reasons(posts))
    allowing = listing(allowed=("ours.example", "join our giveaway"))
    assert list(map(bool, reasons(posts, allowing))) == [False, False, True]


def test_an_advertisement_is_found_after_any_amount_of_odd_text():
    fillers = ["a.", "1 ", "@a", "x dot ", "〇", "ー1", "$1,"]
    assert all(reasons([with_step(f"{filler * 2000} {ADVERT}") for filler in fillers]))
