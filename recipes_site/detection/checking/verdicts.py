"""The answer for a draft: what it repeats, and whether it would be proposed for hiding."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic

import numpy as np

from food_db.concepts import Concept
from food_db.dictionary import Dictionary
from recipes_site.detection.cases.building import build_cases
from recipes_site.detection.cases.evidence import Evidence, gather_evidence
from recipes_site.detection.cases.explaining import describe_flag, describe_suspicion
from recipes_site.detection.checking.edits import keep_ages
from recipes_site.detection.checking.examining import Examination, examine
from recipes_site.detection.checking.site import R, Site, T
from recipes_site.detection.findings import CAMPAIGNS, Kind, Relation, Suspicion
from recipes_site.detection.flags.equipment import equipment_needed
from recipes_site.detection.flags.thin import Thin

MOST_MATCHES = 10
# Drafts are numbered from here, so that they come after every stored recipe.
FIRST_DRAFT = 1 << 62


class Verdict(StrEnum):
    COPY = "copy"
    TWEAK = "tweak"
    THIN = "thin"
    CLEAR = "clear"


@dataclass(frozen=True)
class Match(Generic[T]):
    recipe: T
    score: float
    relation: Relation | None  # None for a recipe that is close, but scores too low for a case
    evidence: Evidence  # of the draft, against the recipe
    is_later: bool  # the recipe came after the draft, so it says nothing against it
    suspicion: Suspicion  # why the draft is proposed for this match


@dataclass(frozen=True)
class Answer(Generic[T]):
    matches: list[Match[T]]  # first those that count against it: copies, then by score
    flags: dict[Kind, str]  # the reason of each
    equipment: list[Concept]

    @property
    def thin(self) -> Thin:
        return Thin[self.flags.get(Kind.THIN, Thin.NO.name)]

    @property
    def repeated(self) -> Match[T] | None:
        """The earlier recipe that it is a copy of, or else a tweak of."""
        earlier = [match for match in self.matches if match.relation and not match.is_later]
        return min(earlier, key=lambda match: match.relation != Relation.COPY, default=None)

    @property
    def verdict(self) -> Verdict:
        if self.repeated:
            return Verdict(str(self.repeated.relation))
        return Verdict.THIN if self.thin else Verdict.CLEAR

    @property
    def proposed(self) -> bool:
        """Whether a case would propose it for hiding, were it published."""
        return bool(self.flags) or any(match.suspicion for match in self.matches)

    def reasons(self, language: str = "en", dictionary: Dictionary | None = None) -> list[str]:
        """Why it is proposed, in clauses."""
        suspicions = (match.suspicion for match in self.matches if match.suspicion)
        return [
            *(describe_flag(*flag, language, dictionary) for flag in self.flags.items()),
            *dict.fromkeys(describe_suspicion(suspicion, language) for suspicion in suspicions),
        ]


def answer_drafts(
    drafts: Sequence[R], stored_as: Sequence[int | None], site: Site[R]
) -> list[Answer[R]]:
    """`stored_as` has the key of the recipe that each edits. No draft is matched with another."""
    keep_ages(drafts, stored_as, site)
    found, dictionary = examine(drafts, stored_as, site), site.dictionary
    matches, flags = _matches(found), _flags(found)
    needed = equipment_needed(found.prepared.analysis, dictionary, site.options.equipment)
    return [
        Answer(matches[row], flags[row], [dictionary[term] for term in needed.row(row)])
        for row in found.subjects
    ]


def _flags(found: Examination[R]) -> dict[int, dict[Kind, str]]:
    """By row. A campaign's reason comes from all of it."""
    flags, gathered = defaultdict[int, dict[Kind, str]](dict), []
    for flag in found.flags:
        flags[flag.row][flag.kind] = flag.reason
        if flag.kind in CAMPAIGNS:
            gathered.append(flag)
    for case in build_cases(found.links[:0], found.prepared.posts, gathered) if gathered else ():
        for row in case.proposed:
            flags[row][case.kind] = case.reason
    return flags


def _matches(found: Examination[R]) -> dict[int, list[Match[R]]]:
    """By the draft's row."""
    prepared, drafts = found.prepared, set(found.subjects)
    links = {(first, second): rest for first, second, *rest in found.links.tolist()}
    # A serial copier's post is shown with what it follows, however weak that match is alone.
    followed = {(flag.original, flag.row) for flag in found.flags}
    times, closest = np.nan_to_num(prepared.posts.times, nan=np.inf), defaultdict(list)
    for earlier, later, score in found.matches[["earlier", "later", "score"]].tolist():
        other, draft = (earlier, later) if later in drafts else (later, earlier)
        link = links.get((min(earlier, later), max(earlier, later)))
        score, is_copy, why = link or (score, False, 0)
        relation = (Relation.COPY if is_copy else Relation.TWEAK) if link else None
        is_later = other == later
        suspicion = Suspicion.NONE if is_later else Suspicion(why)
        counts = bool(suspicion) or (other, draft) in followed
        # Rounded, so that of several reposts the original leads.
        rank = not counts, not link, is_later, not is_copy, -round(score, 2), times[other], other
        closest[draft].append((rank, other, score, relation, is_later, suspicion))
    shown = [
        (row, *each[1:]) for row, all_ in closest.items() for each in sorted(all_)[:MOST_MATCHES]
    ]
    pairs = [(other, draft) for draft, other, *_ in shown]
    evidence = gather_evidence(
        prepared.recipes,
        prepared.analysis,
        prepared.profiles,
        prepared.posts,
        pairs,
        prepared.dictionary,
    )
    matches = defaultdict(list)
    for (draft, other, score, relation, is_later, why), facts in zip(shown, evidence, strict=True):
        matches[draft].append(Match(prepared.recipes[other], score, relation, facts, is_later, why))
    return matches
