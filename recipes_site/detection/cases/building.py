"""Verified pairs into cases: a keeper, and the recipes that rehash it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clustering.union_find import component_labels
from recipes_site.detection.findings import CAMPAIGNS, Flag, Kind, Relation, Suspicion
from recipes_site.detection.posts import NO_AUTHOR, Posts


@dataclass(frozen=True, slots=True)
class Member:
    row: int
    score: float
    relation: Relation
    kind: Kind
    # In a serial copier's case, the recipe that it follows.
    original: int | None = None
    suspicion: Suspicion = Suspicion.NONE  # the strongest of its links to older recipes


@dataclass(frozen=True, slots=True)
class Case:
    """A case of one flag is about its keeper alone, and has no members."""

    keeper: int
    kind: Kind
    members: tuple[Member, ...] = ()
    # Whether dates show that the keeper came before every member.
    original_known: bool = False
    # The recipes to hide, which may include the keeper. With none, the case is a lookalike.
    proposed: tuple[int, ...] = ()
    reason: str = ""  # for `explaining.describe_flag`

    @property
    def priority(self) -> float:
        """From 0 to 3: tweaks by another or an unknown author come last, then single posts."""
        if not self.members:
            return 1.0
        return max(member_priority(each.score, each.relation, each.kind) for each in self.members)


def in_queue_order(cases: Iterable[Case]) -> list[Case]:
    """The most pressing first, and among those the largest."""
    return sorted(cases, key=lambda c: (-round(c.priority, 2), -len(c.members), c.keeper, c.kind))


def member_priority(score: float, relation: str, kind: str) -> float:
    return score * 0.999 + 2 * (relation == Relation.COPY or kind in (Kind.SERIES, *CAMPAIGNS))


def build_cases(links: NDArray[np.void], posts: Posts, flags: Sequence[Flag] = ()) -> list[Case]:
    """The duplicate cases, then the campaigns, then a case for each other flag.

    Two recipes bear on each other's cases only through a chain of links, flags' originals, and
    farm or serial flags on one author's posts.
    """
    gathered = [flag for flag in flags if flag.kind in CAMPAIGNS]
    campaigns = list(_campaigns(gathered, posts))
    taken = [flag.row for flag in gathered]
    taken += (case.keeper for case in campaigns if case.kind != Kind.SERIAL)
    free = links[~(np.isin(links["first"], taken) | np.isin(links["second"], taken))]
    singles = [
        Case(flag.row, flag.kind, proposed=(flag.row,), reason=flag.reason)
        for flag in flags
        if flag.kind not in CAMPAIGNS
    ]
    return [*_duplicates(free, posts), *campaigns, *singles]


def _campaigns(flags: Sequence[Flag], posts: Posts) -> Iterator[Case]:
    rings = [(f.row, f.original) for f in flags if f.kind == Kind.RING and f.original is not None]
    ring_of = component_labels(len(posts.times), *np.array(rings, np.int32).reshape(-1, 2).T.copy())
    groups = defaultdict(list)
    rows = posts.oldest_first([flag.row for flag in flags]).tolist()
    age = {row: rank for rank, row in enumerate(rows)}
    for flag in sorted(flags, key=lambda flag: age[flag.row]):
        gathering = ring_of if flag.kind == Kind.RING else posts.authors
        groups[flag.kind, gathering[flag.row]].append(flag)
    return (_campaign(group, posts) for group in groups.values())


def _campaign(oldest_first: list[Flag], posts: Posts) -> Case:
    """Its keeper is the post that began it, or the recipe that that one follows."""
    first, rows = oldest_first[0], [flag.row for flag in oldest_first]
    keeper, kind = first.row if first.original is None else first.original, first.kind
    members = tuple(
        Member(
            flag.row,
            flag.score,
            Relation.COPY if flag.is_copy else Relation.TWEAK,
            kind,
            flag.original if kind == Kind.SERIAL else None,
        )
        for flag in oldest_first
        if flag.row != keeper
    )
    seconds = np.nan_to_num(np.fmax.reduce(times := posts.times[rows]) - np.fmin.reduce(times))
    reason = f"{len(rows)} {len(set(posts.authors[rows].tolist()))} {seconds:.0f}"
    return Case(keeper, kind, members, _follow(members, keeper, posts), tuple(rows), reason)


def _duplicates(links: NDArray[np.void], posts: Posts) -> list[Case]:
    """Each linked recipe is in one case at most. Cases are in the order of their keepers' rows.

    Copies are grouped first. Groups then come together along the best verified links first, but
    only while each is verified against the oldest of them, so that tweaks never chain.
    """
    n_rows, copies = len(posts.times), links[links["is_copy"]]
    linked = np.unique(np.concatenate([links["first"], links["second"]]))
    oldest_first = posts.oldest_first(linked).tolist()
    group_of = component_labels(n_rows, copies["first"], copies["second"])
    groups = defaultdict(list)
    for row, group in zip(oldest_first, group_of[oldest_first].tolist(), strict=True):
        groups[group].append(row)

    copy_scores = np.zeros(n_rows, np.float32)
    for end in ("first", "second"):
        np.maximum.at(copy_scores, copies[end], copies["score"])
    tweak_scores = _best_between_groups(links, group_of)

    age = np.zeros(n_rows, np.int64)
    age[oldest_first] = np.arange(len(oldest_first))
    suspicions, ours, theirs = np.zeros(n_rows, np.uint8), links["first"], links["second"]
    np.maximum.at(suspicions, np.where(age[ours] > age[theirs], ours, theirs), links["suspicion"])

    def member(row: int, score: float, relation: Relation, keeper: int) -> Member:
        kind = _member_kind(posts.authors[keeper], posts.authors[row], relation)
        return Member(row, float(score), relation, kind, suspicion=Suspicion(suspicions[row]))

    cases = []
    for first, joined in _attach(list(groups), tweak_scores).items():
        keeper, *copied = groups[first]
        members = [member(row, copy_scores[row], Relation.COPY, keeper) for row in copied]
        members += (
            member(row, tweak_scores[first][group], Relation.TWEAK, keeper)
            for group in joined[1:]
            for row in groups[group]
        )
        if members:
            cases.append(_case(keeper, members, posts))
    return sorted(cases, key=lambda case: case.keeper)


def _attach(oldest_first: list[int], scores: dict[int, dict[int, float]]) -> dict[int, list[int]]:
    """The groups of each case, by the keeper's group, which comes first among them."""
    age = {group: rank for rank, group in enumerate(oldest_first)}
    keeper_of, joined = {group: group for group in age}, {group: [group] for group in age}
    links = sorted(
        (-score, age[older], age[younger])
        for older in oldest_first
        for younger, score in scores[older].items()
        if age[older] < age[younger]
    )
    for _, *ends in links:
        keeper, other = sorted((keeper_of[oldest_first[end]] for end in ends), key=age.__getitem__)
        if keeper != other and all(group in scores[keeper] for group in joined[other]):
            keeper_of.update(dict.fromkeys(joined[other], keeper))
            joined[keeper] += joined.pop(other)
    return joined


def _member_kind(keeper_author: int, author: int, relation: Relation) -> Kind:
    if NO_AUTHOR in (keeper_author, author):
        return Kind.UNATTRIBUTED
    if author != keeper_author:
        return Kind.COPY
    return Kind.REPOST if relation == Relation.COPY else Kind.SERIES


def _case(keeper: int, members: list[Member], posts: Posts) -> Case:
    members.sort(key=lambda member: (member.relation != Relation.COPY, -member.score, member.row))
    kind = commonest_kind(Counter(member.kind for member in members))
    proposed = tuple(member.row for member in members if member.suspicion)
    return Case(keeper, Kind(kind), tuple(members), _follow(members, keeper, posts), proposed)


def commonest_kind(counts: Mapping[str, int]) -> str:
    """The kind of a duplicate case, from how many of its members have each."""
    return max(Kind, key=lambda kind: counts.get(kind, 0))


def _follow(members: Sequence[Member], keeper: int, posts: Posts) -> bool:
    originals = [keeper if member.original is None else member.original for member in members]
    return bool(posts.precedes(originals, [member.row for member in members]).all())


def _best_between_groups(
    links: NDArray[np.void], group_of: NDArray[np.int32]
) -> dict[int, dict[int, float]]:
    across = np.sort(links[group_of[links["first"]] != group_of[links["second"]]], order="score")
    best: dict[int, dict[int, float]] = defaultdict(dict)
    ends = group_of[across["first"]].tolist(), group_of[across["second"]].tolist()
    for first, second, score in zip(*ends, across["score"].tolist(), strict=True):
        best[first][second] = best[second][first] = score
    return best
