"""Guards on what is proposed. The written posts were fitted to, so these only catch a fall."""

import pytest

import niban
from benchmarks.data.spam import WRITTEN, Site, lines_of
from food_db.dictionary import load_dictionary
from recipes_site.detection.options import Options
from recipes_site.detection.pipeline import detect
from tests.support.moderation import DEMO


@pytest.mark.parametrize("language", ["en", "ja"])
def test_spam_is_proposed_and_honest_posts_are_not(language):
    site = Site(lines_of(WRITTEN))
    found = detect(site.analysis, site.posts, load_dictionary(), Options())
    figures = site.figures(found.cases(site.posts))
    assert figures[f"{language} recall"] >= 0.92
    assert figures[f"{language} worst"] >= 0.75
    assert figures[f"{language} false alarms"] <= 0.02


def test_the_demo_shows_each_kind_and_accuses_no_honest_recipe():
    folder = DEMO[0].parent
    found = niban.scan(sorted(folder.glob("*.jsonl")))
    assert {case.kind for case in found.cases} >= {"farm", "ring", "serial", "promotion"}
    answers = (line.split("\t") for line in (folder / "answers.tsv").read_text().splitlines())
    honest = {id for id, _, kind in answers if kind == "honest"}
    assert len(honest) > 300
    assert honest.isdisjoint(found.proposed)
