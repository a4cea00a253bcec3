"""The check before publishing. It stores nothing and takes no lock."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from django.utils import timezone
from msgspec.structs import replace

from food_db.concepts import Concept
from recipes_site.checks.examining import AT_ONCE, Examination, examine
from recipes_site.db import batched
from recipes_site.detection.cases.evidence import Evidence, gather_evidence
from recipes_site.detection.findings import Kind, Relation
from recipes_site.detection.flags.thin import Thin
from recipes_site.detection.options import Options
from recipes_site.detection.verifying.comparison import compare
from recipes_site.recipes.models import DEFAULT_SOURCE, Recipe
from recipes_site.recipes.record import Record
from recipes_site.recipes.revisions import Stored, content_hash, identity, revised
from recipes_site.recipes.selectors import recipes_by_identity
from recipes_site.runs.models import Run
from recipes_site.runs.selectors import current_options, published_run, published_statistics

MOST_MATCHES = 10
# Drafts are numbered from here, so that they come after every stored recipe.
_FIRST_DRAFT = 1 << 62


class Verdict(StrEnum):
    COPY = "copy"
    TWEAK = "tweak"
    THIN = "thin"
    CLEAR = "clear"


@dataclass(frozen=True)
class Match:
    recipe: Recipe
    score: float
    relation: Relation | None  # None for a recipe that is close, but scores too low for a case
    evidence: Evidence  # of the draft, against the recipe


@dataclass(frozen=True)
class Check:
    draft: Record  # for an edit, with the stored values of the fields that it lacked
    matches: list[Match]  # copies first, then by score
    flags: dict[Kind, str]  # the reason of each
    equipment: list[Concept]
    run: Run | None  # whose statistics said what is common on the site

    @property
    def thin(self) -> Thin:
        return Thin[self.flags.get(Kind.THIN, Thin.NO.name)]

    @property
    def verdict(self) -> Verdict:
        if self.matches and (relation := self.matches[0].relation):
            return Verdict(relation)
        return Verdict.THIN if self.thin else Verdict.CLEAR


def drafts_check(records: Sequence[Record], *, source: str = DEFAULT_SOURCE) -> list[Check]:
    """Check each record against the published recipes. `source` is for those that name none.

    A record with the id of a stored recipe is an edit of it, and is not compared with it.
    """
    complete = (record if record.source else replace(record, source=source) for record in records)
    return [check for batch in batched(complete, AT_ONCE) for check in _check(batch)]


def _check(records: list[Record]) -> Iterator[Check]:
    known = recipes_by_identity(identity(record) for record in records if record.id is not None)
    stored = [None if record.id is None else known.get(identity(record)) for record in records]
    drafts = list(map(revised, records, stored))
    subjects = list(map(_as_recipe, range(len(drafts)), drafts, stored))
    options = current_options()
    found = examine(subjects, [old and old.pk for old in stored], options)
    matches = _matches(found, options)
    run = published_run() if published_statistics() else None
    for row, draft in enumerate(drafts):
        flags = {flag.kind: flag.reason for flag in found.flags if flag.row == row}
        yield Check(draft, matches[row], flags, found.equipment[row], run)


def _as_recipe(number: int, draft: Record, stored: Stored | None) -> Recipe:
    """The draft as it would be stored, in the fields that detection reads."""
    content_at = draft.edited_at or draft.posted_at
    is_rewritten = stored and content_hash(draft) != content_hash(stored.record)
    if is_rewritten or not (stored or content_at):
        content_at = timezone.now()
    return Recipe(
        pk=_FIRST_DRAFT + number,
        source=str(draft.source),
        author=draft.author,
        content_at=content_at,
        posted_at=draft.posted_at,
        posted_precision=draft.posted_precision,
        title=draft.title,
        ingredients=draft.ingredients,
        directions=draft.directions,
    )


def _matches(found: Examination, options: Options) -> dict[int, list[Match]]:
    """By the draft's row."""
    batch = found.batch
    scores, _ = options.verifier.judge(compare(batch.profiles, batch.posts, found.pairs))
    score_of = dict(zip(map(tuple, found.pairs.tolist()), scores.tolist(), strict=True))
    relation_of = {
        (other, draft): Relation.COPY if is_copy else Relation.TWEAK
        for other, draft, _, is_copy, _ in found.links.tolist()
    }
    times = np.nan_to_num(batch.posts.times, nan=np.inf)

    def rank(pair: tuple[int, int]) -> tuple[bool, bool, float, float]:
        relation = relation_of.get(pair)
        # Rounded, so that of several reposts the original leads.
        score, time = round(score_of[pair], 2), times[pair[0]]
        return relation is None, relation != Relation.COPY, -score, time

    closest = defaultdict(list)
    for pair in sorted(score_of, key=rank):
        closest[pair[1]].append(pair)
    shown = [pair for pairs in closest.values() for pair in pairs[:MOST_MATCHES]]
    evidence = gather_evidence(
        batch.recipes, batch.analysis, batch.profiles, batch.posts, shown, batch.dictionary
    )
    matches = defaultdict(list)
    for pair, facts in zip(shown, evidence, strict=True):
        other, draft = pair
        matches[draft].append(
            Match(batch.recipes[other], score_of[pair], relation_of.get(pair), facts)
        )
    return matches
