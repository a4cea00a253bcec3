"""Written spam and honest posts, on sites made of real recipes, and what was proposed of them."""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path
from statistics import mean
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from benchmarks.data.corpora import ENGLISH, data_path
from food_db.analysis import Analysis
from food_db.analyzer import analyze
from food_db.dictionary import load_dictionary
from recipes_site.detection.candidates.neighbours import find_candidates
from recipes_site.detection.candidates.outlines import outlines_of
from recipes_site.detection.cases.building import Case
from recipes_site.detection.clusters import cluster_recipes
from recipes_site.detection.context.surroundings import Surroundings, site_surroundings
from recipes_site.detection.options import Options
from recipes_site.detection.posts import Posts, posts_of
from recipes_site.detection.profiles.weighing import Profiles, build_profiles
from recipes_site.recipes.record import Record

# Model-written, with the originals that its copies are taken from.
WRITTEN = Path(__file__).with_name("labels") / "spam.jsonl"
REAL = (*ENGLISH, "en-bbc.jsonl.gz", "ja-steps.jsonl.gz", "ja-makers.jsonl.gz")
_TEXTS = ("title", "description", "ingredients", "directions")
_TEN_YEARS = 10 * 365 * 24 * 60  # minutes

Line = dict[str, Any]


@dataclass
class Site:
    """A written post has a `language`, a `group` and what a moderator would `want` of it."""

    lines: list[Line]

    @cached_property
    def rows(self) -> dict[str, int]:
        return {line["id"]: row for row, line in enumerate(self.lines)}

    @cached_property
    def analysis(self) -> Analysis:
        texts = ({name: line[name] for name in _TEXTS if line.get(name)} for line in self.lines)
        return analyze((Record(**text) for text in texts), load_dictionary())

    @cached_property
    def posts(self) -> Posts:
        return posts_of((None, line.get("author") or "", _time(line)) for line in self.lines)

    @cached_property
    def profiles(self) -> Profiles:
        return build_profiles(self.analysis, load_dictionary())

    def candidates(self, clustered: bool = True) -> tuple[NDArray[np.int32], Surroundings]:
        """The pairs to verify, and their surroundings. Unclustered, each recipe stands alone."""
        analysis, dictionary = self.analysis, load_dictionary()
        clusters = np.arange(len(self.lines), dtype=np.int32)
        if clustered:
            clusters = cluster_recipes(analysis, dictionary, Options()).close.clusters
        portions = self.profiles.portions
        outlines = outlines_of(portions, analysis.wordings)
        around = site_surroundings(
            self.posts, portions, outlines.sketches, analysis.flows, analysis.disguise, clusters
        )
        return find_candidates(outlines, self.posts, clusters), around

    def mistakes(self, cases: Iterable[Case]) -> dict[tuple[str, str, str], list[bool]]:
        """By (language, want, group). A copy is caught only in a case that names its original."""
        proposed, named = set[int](), defaultdict[int, set[int]](set)
        for case in cases:
            proposed.update(case.proposed)
            family = {case.keeper, *(member.row for member in case.members)}
            for member in case.members:
                named[member.row] |= family if member.original is None else {member.original}
        wrong = defaultdict(list)
        for row, line in enumerate(self.lines):
            if line.get("want") in ("spam", "honest"):
                original = self.rows.get(line["copy_of"])
                caught = row in proposed and (original is None or original in named[row])
                key = line["language"], line["want"], line["group"]
                wrong[key].append(caught != (line["want"] == "spam"))
        return wrong

    def figures(self, cases: Sequence[Case]) -> dict[str, float]:
        """In each language: the mean and the lowest recall of the groups, and the false alarms."""
        found, mistakes = {}, self.mistakes(cases).items()
        for language in ("en", "ja"):
            recalls = [1 - mean(wrong) for key, wrong in mistakes if key[:2] == (language, "spam")]
            honest = [
                each for key, wrong in mistakes if key[:2] == (language, "honest") for each in wrong
            ]
            found[f"{language} recall"], found[f"{language} worst"] = mean(recalls), min(recalls)
            found[f"{language} false alarms"] = mean(honest)
        return found


def whole_site() -> Site:
    """The real recipes, and both written sets."""
    return Site(
        [line for path in map(data_path, (*REAL, "spam.jsonl.gz")) for line in lines_of(path)]
        + lines_of(WRITTEN)
    )


def lines_of(path: Path) -> list[Line]:
    data = path.read_bytes()
    return list(
        map(json.loads, (gzip.decompress(data) if path.suffix == ".gz" else data).splitlines())
    )


def _time(line: Line) -> datetime:
    """An undated recipe gets a made-up time, in the ten years from 2012."""
    if not line.get("posted_at"):
        return datetime(2012, 1, 1, tzinfo=UTC) + timedelta(
            minutes=crc32(line["id"].encode()) % _TEN_YEARS
        )
    time = datetime.fromisoformat(line["posted_at"])
    return time if time.tzinfo else time.replace(tzinfo=UTC)
