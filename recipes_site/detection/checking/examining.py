"""Judging some recipes, stored or not, in as much of the site as bears on them."""

from bisect import bisect
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic

import numpy as np
from numpy.typing import NDArray

from clustering.ragged import Ragged, offsets_of
from food_db.analysis import Analysis
from food_db.analyzer import analyze
from recipes_site.detection.candidates.neighbours import worth_verifying
from recipes_site.detection.candidates.sketches import sketches_of
from recipes_site.detection.checking.site import Prepared, R, Site, prepare
from recipes_site.detection.context.campaigns import (
    FEWEST_FOLLOWING,
    LAST_POSTS,
    SERIAL_WINDOW,
    variations,
)
from recipes_site.detection.context.formulas import MOST_PEERS, SAME_WAVE
from recipes_site.detection.context.judging import chances_of, judge
from recipes_site.detection.context.matches import by_other_authors, match_pairs
from recipes_site.detection.context.surroundings import Surroundings, step_bits
from recipes_site.detection.findings import TAKEN, Flag
from recipes_site.detection.flags.flagging import excuse_stepless, flag_posts, stepless_rows
from recipes_site.detection.posts import post_of, posts_of
from recipes_site.detection.profiles.weighing import weighed_portions


@dataclass(frozen=True)
class Examination(Generic[R]):
    """Recipes are known by their rows in `prepared`, which are in import order."""

    prepared: Prepared[R]
    subjects: list[int]
    matches: NDArray[np.void]  # MATCH, of the subjects
    links: NDArray[np.void]  # LINK, of the subjects
    flags: list[Flag]  # of the subjects, and of the campaigns around them


def examine(
    subjects: Sequence[R], stored_as: Sequence[int | None], site: Site[R]
) -> Examination[R]:
    """Most recipes follow nobody, and need no more than their candidates and nearby posts."""
    part = _Part(subjects, stored_as, site)
    around, chances = part.look()
    if part.add_more_posts(around, chances):
        around, chances = part.look()
    if involved := part.involved(chances):
        part.add_candidates_of(involved)
        around, chances = part.look()
    matches, prepared = part.matches, part.prepared
    doubtful = matches[(chances > 0) & ~np.isin(matches["suspicion"], TAKEN)]
    links, campaigns = judge(matches, part.with_clusters(around, doubtful["earlier"]), site.options)

    rows = [prepared.rows[subject.pk] for subject in subjects]
    stored = dict(zip(rows, stored_as, strict=True))
    flags = flag_posts(prepared.analysis, prepared.profiles.portions, site.dictionary, site.options)
    flags = [flag for flag in flags if flag.row in stored]
    excused = [row for row in stepless_rows(flags) if site.is_among_stepless(stored[row])]
    is_subject = part.marks(subject.pk for subject in subjects)
    return Examination(
        prepared,
        rows,
        matches[is_subject[matches["earlier"]] | is_subject[matches["later"]]],
        links[is_subject[links["first"]] | is_subject[links["second"]]],
        excuse_stepless(flags, excused) + campaigns,
    )


class _Part(Generic[R]):
    """The part of a site that has been read so far. Its recipes are known by primary key."""

    prepared: Prepared[R]
    matches: NDArray[np.void]

    def __init__(
        self, subjects: Sequence[R], stored_as: Sequence[int | None], site: Site[R]
    ) -> None:
        self.site, self.recipes = site, {subject.pk: subject for subject in subjects}
        self.stored_as = dict(zip(self.recipes, stored_as, strict=True))
        self.all_nearby = {
            subject.pk: site.nearby_posts(subject, stored)
            for subject, stored in zip(subjects, stored_as, strict=True)
            if subject.author
        }
        self.nearby = {
            pk: pks[max(at - LAST_POSTS, 0) : at + LAST_POSTS]
            for pk, pks in self.all_nearby.items()
            for at in [bisect(pks, self.stored_as[pk] or pk)]
        }
        self.pairs = set[tuple[int, int]]()
        self._add_pairs(list(self.recipes), analyze(subjects, site.dictionary))

    def add_more_posts(self, around: Surroundings, chances: NDArray[np.float64]) -> bool:
        """Of the authors whose subject varies a post of theirs, or may follow someone else's."""
        if self.nearby == self.all_nearby:
            return False
        lines, before = around.timelines, self.nearby.copy()
        varied = lines.values[np.concatenate(variations(lines, around)[:2])]
        following = self.matches["later"][(chances > 0) & self.matches["is_ordered"]]
        suspects = {self.prepared.recipes[row].pk for row in (*varied, *following)}
        self.nearby |= {pk: self.all_nearby[pk] for pk in suspects & self.nearby.keys()}
        return self.nearby != before

    def add_candidates_of(self, pks: list[int]) -> None:
        self._add_pairs(pks, self.prepared.analysis.take([self.prepared.rows[pk] for pk in pks]))

    def _add_pairs(self, pks: list[int], analysis: Analysis) -> None:
        found = self.site.candidates(analysis, [self.stored_as.get(pk, pk) for pk in pks])
        for pk, others in zip(pks, found, strict=True):
            self.pairs.update((min(pk, other), max(pk, other)) for other in others)

    def look(self) -> tuple[Surroundings, NDArray[np.float64]]:
        """Match the pairs. Without the close clusters, their chances are the most they can be."""
        site = self.site
        wanted = {pk for pks in (*self.pairs, *self.nearby.values()) for pk in pks}
        self.recipes |= {recipe.pk: recipe for recipe in site.recipes(wanted - self.recipes.keys())}
        in_order = sorted(self.recipes.values(), key=lambda r: self.stored_as.get(r.pk) or r.pk)
        self.prepared = prepared = prepare(in_order, site.dictionary, site.statistics)
        analysis, portions = prepared.analysis, prepared.profiles.portions
        sketches = sketches_of(portions, analysis.wordings)
        present = (pair for pair in sorted(self.pairs) if self.recipes.keys() >= set(pair))
        pairs = worth_verifying(portions, sketches, np.sort(prepared.pairs(present)))
        self.matches = match_pairs(prepared.profiles, prepared.posts, pairs, site.options)
        self._put_new_drafts_last()
        around = Surroundings(
            prepared.posts,
            portions,
            sketches,
            step_bits(analysis.flows),
            analysis.disguise,
            self.marks(r.pk for r in self._in_waves(self.matches) if site.is_by_new_account(r)),
            np.zeros(len(in_order), np.int32),
            _ragged(map(self._timeline, self.nearby)),
            _ragged([[]]),
        )
        return around, chances_of(self.matches, around)

    def involved(self, chances: NDArray[np.float64]) -> list[int]:
        """The stored recipes whose own matches bear on the subjects'."""
        recipes, possible = self.prepared.recipes, self.matches[chances > 0]
        followers = {recipes[row].pk for row in possible["later"].tolist()}
        doubtful = possible["later"][~np.isin(possible["suspicion"], TAKEN)].tolist()
        found = [*(recipes[row] for row in doubtful), *self._in_waves(possible)]
        for pk in followers & self.nearby.keys():
            if len(timeline := self._timeline(pk)) >= FEWEST_FOLLOWING:
                at = timeline.index(self.prepared.rows[pk])
                window = timeline[max(at + 1 - SERIAL_WINDOW, 0) : at + SERIAL_WINDOW]
                found += (recipes[row] for row in window)
        return sorted({recipe.pk for recipe in found} - self.stored_as.keys())

    def with_clusters(self, around: Surroundings, rows: NDArray[np.int32]) -> Surroundings:
        """The surroundings, with the close clusters of `rows` read and added at the end."""
        prepared, site = self.prepared, self.site
        clusters = {
            row: site.close_cluster(self.stored_as.get(pk) or pk)[:MOST_PEERS]
            for row in set(rows.tolist())
            for pk in [prepared.recipes[row].pk]
        }
        if not any(clusters.values()):
            return around
        added = list(
            site.recipes({pk for pks in clusters.values() for pk in pks} - prepared.rows.keys())
        )
        row_of = prepared.rows | {r.pk: row for row, r in enumerate(added, len(prepared.rows))}
        analysis = analyze(added, site.dictionary)
        portions = weighed_portions(analysis.foods, site.dictionary, prepared.profiles.statistics)
        labels = np.zeros(len(row_of), np.int32)
        labels[list(clusters)] = 1 + np.arange(len(clusters))
        members = ([row_of[pk] for pk in pks if pk in row_of] for pks in clusters.values())
        return Surroundings(
            posts_of(map(post_of, [*prepared.recipes, *added])),
            Ragged.concatenate([around.portions, portions]),
            np.vstack([around.sketches, sketches_of(portions, analysis.wordings)]),
            np.append(around.steps, step_bits(analysis.flows)),
            np.append(around.disguise, analysis.disguise),
            np.append(around.by_new_account, np.zeros(len(added), np.bool_)),
            labels,
            around.timelines,
            _ragged([[], *members]),
        )

    def marks(self, pks: Iterable[int]) -> NDArray[np.bool_]:
        marked = np.zeros(len(self.prepared.rows), np.bool_)
        marked[[self.prepared.rows[pk] for pk in pks]] = True
        return marked

    def _put_new_drafts_last(self) -> None:
        """What is stored was there before them, unless the times prove otherwise."""
        matches, is_new = (
            self.matches,
            self.marks(p for p, s in self.stored_as.items() if s is None),
        )
        turned = is_new[matches["earlier"]] & ~matches["is_ordered"]
        matches["earlier"][turned], matches["later"][turned] = (
            matches["later"][turned],
            matches["earlier"][turned],
        )

    def _in_waves(self, matches: NDArray[np.void]) -> Collection[R]:
        """The recipes that match another author's of the same few days, as in a ring."""
        posts, ends = self.prepared.posts, np.array([matches["earlier"], matches["later"]])
        close = np.ptp(posts.times[ends], axis=0) <= SAME_WAVE
        rows = np.unique(ends[:, close & by_other_authors(matches, posts)])
        return [self.prepared.recipes[row] for row in rows.tolist()]

    def _timeline(self, pk: int) -> list[int]:
        rows, times = self.prepared.rows, np.nan_to_num(self.prepared.posts.times, nan=-np.inf)
        own = (rows[each] for each in (pk, *self.nearby[pk]) if each in rows)
        return sorted(own, key=lambda row: (times[row], row))


def _ragged(rows: Iterable[list[int]]) -> Ragged:
    lists = list(rows)
    values = np.array([value for each in lists for value in each], np.int32)
    return Ragged(offsets_of(list(map(len, lists))), values)
