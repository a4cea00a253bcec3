"""Recipes in memory, as a check asks for them. Nothing here needs Django."""

from bisect import bisect_left, bisect_right
from collections import abc, defaultdict
from datetime import UTC, datetime

import numpy as np
from msgspec.structs import asdict

from food_db.analysis import Analysis
from food_db.dictionary import Dictionary
from recipes_site.checks.pages import entries_of, only_listed, windows
from recipes_site.detection.candidates.neighbours import most_alike
from recipes_site.detection.candidates.outlines import outlines_of
from recipes_site.detection.checking.site import NEARBY_POSTS
from recipes_site.detection.checking.verdicts import FIRST_DRAFT, Answer, answer_drafts
from recipes_site.detection.clusters import cluster_recipes
from recipes_site.detection.context.surroundings import FEW_POSTS, NEW_FOR, members_of
from recipes_site.detection.flags.flagging import of_stepless_sources
from recipes_site.detection.options import Options
from recipes_site.detection.profiles.portions import portions_of
from recipes_site.detection.profiles.statistics import Statistics
from recipes_site.detection.profiles.weighing import build_profiles
from recipes_site.recipes.record import Record
from recipes_site.scanning.collection import Collection


class Held(Record, kw_only=True):
    pk: int  # its row, counted from 1
    content_at: datetime | None


class MemorySite:
    """A check's `Site`. `records` are those of the collection, row by row."""

    def __init__(
        self,
        records: list[Record],
        collection: Collection,
        dictionary: Dictionary,
        options: Options,
    ) -> None:
        self.dictionary, self.options, self.ids = dictionary, options, collection.ids
        self._records, self._rows = records, collection.records.rows
        analysis = collection.analysis
        profiles = build_profiles(analysis, dictionary)
        self.statistics: Statistics | None = profiles.statistics
        outlines = outlines_of(profiles.portions, analysis.wordings)
        self._sketches = outlines.sketches
        entries = only_listed(entries_of(1 + np.arange(len(records)), outlines.keys))
        self._keys, self._pks = entries["key"].copy(), entries["pk"].astype(np.int64)
        self._clusters = cluster_recipes(analysis, dictionary, options).close.clusters
        self._members = members_of(self._clusters)
        self._stepless = np.flatnonzero(analysis.wordings.lengths() == 0)
        # An undated post may be of any age.
        self._times = np.nan_to_num(collection.posts.times, nan=-np.inf)
        self._oldest = self._times.min(initial=np.inf)
        self._by_author = defaultdict[tuple[str | None, str], list[int]](list)
        for row, record in enumerate(records):
            self._by_author[record.source, record.author].append(row)

    def check(self, draft: Record) -> Answer[Held]:
        row = self._rows.get(draft.id or "")
        content_at = draft.edited_at or draft.posted_at
        if row is not None and _content(draft) == _content(self._records[row]):
            content_at = self._held(row + 1).content_at
        elif row is not None or not content_at:
            content_at = datetime.now(UTC)
        subject = Held(**asdict(draft), pk=FIRST_DRAFT, content_at=content_at)
        return answer_drafts([subject], [None if row is None else row + 1], self)[0]

    def recipes(self, pks: abc.Collection[int]) -> list[Held]:
        return list(map(self._held, pks))

    def candidates(
        self, analysis: Analysis, stored_as: abc.Sequence[int | None]
    ) -> list[list[int]]:
        portions = portions_of(analysis.foods, self.dictionary.traits)
        outlines, found = outlines_of(portions, analysis.wordings), []
        for sketch, keys, itself in zip(outlines.sketches, outlines.keys, stored_as, strict=True):
            near = np.setdiff1d(self._pks[windows(self._keys, keys)], [itself or 0])
            found.append(near[most_alike(sketch, self._sketches[near - 1])].tolist())
        return found

    def close_cluster(self, pk: int) -> list[int]:
        if pk > len(self._records):
            return []
        return (1 + self._members.row(self._clusters[pk - 1])).tolist()

    def nearby_posts(self, recipe: Held, stored_as: int | None) -> list[int]:
        pks = (1 + self._rows_by_author_of(recipe)).tolist()
        start, stop = (side(pks, stored_as or recipe.pk) for side in (bisect_left, bisect_right))
        return pks[:start][-NEARBY_POSTS:] + pks[stop : stop + NEARBY_POSTS]

    def is_by_new_account(self, recipe: Held) -> bool:
        if not (recipe.author and recipe.content_at):
            return False
        since = recipe.content_at.timestamp() - NEW_FOR
        if (self._times[self._rows_by_author_of(recipe)] < since).any():
            return False
        return self._oldest < since or len(self._records) <= FEW_POSTS

    def is_among_stepless(self, stored_as: int | None) -> bool:
        row = stored_as - 1 if stored_as else len(self._records)
        stepless = np.union1d(self._stepless, [row]).tolist()
        return row in of_stepless_sources(stepless, max(row + 1, len(self._records)))

    def _held(self, pk: int) -> Held:
        record = self._records[pk - 1]
        return Held(**asdict(record), pk=pk, content_at=record.edited_at or record.posted_at)

    def _rows_by_author_of(self, recipe: Record) -> np.ndarray:
        return np.array(self._by_author.get((recipe.source, recipe.author), ()), np.int64)


def _content(record: Record) -> list[object]:
    return [record.title, record.ingredients, record.directions]
