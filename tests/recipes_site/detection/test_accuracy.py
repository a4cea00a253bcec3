"""Guards on what is proposed. The written posts were fitted to, so these only catch a fall."""

from collections import Counter

import pytest

from benchmarks.data.spam import WRITTEN, Site, lines_of
from food_db.dictionary import load_dictionary
from recipes_site.detection.options import Options
from recipes_site.detection.pipeline import detect
from tests.support.moderation import DEMO


def cases_of(site):
    return detect(site.analysis, site.posts, load_dictionary(), Options()).cases(site.posts)


@pytest.mark.parametrize("language", ["en", "ja"])
def test_spam_is_proposed_and_honest_posts_are_not(language):
    site = Site(lines_of(WRITTEN))
    figures = site.figures(cases_of(site))
    assert figures[f"{language} recall"] >= 0.92
    assert figures[f"{language} worst"] >= 0.75
    assert figures[f"{language} false alarms"] <= 0.02


def test_the_demo_shows_each_kind_and_accuses_no_honest_recipe():
    folder = DEMO[0].parent
    site = Site([line for path in sorted(folder.glob("*.jsonl")) for line in lines_of(path)])
    cases = [case for case in cases_of(site) if case.proposed]
    assert Counter(case.kind for case in cases).keys() >= {"farm", "ring", "serial", "promotion"}
    answers = (line.split("\t") for line in (folder / "answers.tsv").read_text().splitlines())
    honest = {site.rows[id] for id, _, kind in answers if kind == "honest"}
    assert len(honest) > 300
    assert not honest & {row for case in cases for row in case.proposed}
