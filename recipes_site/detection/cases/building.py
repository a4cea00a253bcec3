"""Verified pairs into cases: a keeper, and the recipes that rehash it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustering.union_find import component_labels
from recipes_site.detection.findings import CAMPAIGNS, Flag, Kind, Relation, Suspicion
from recipes_site.detection.posts import NO_AUTHOR, Posts

_DOUBT = 0.98
# Cooks do meet by chance, and a change may make a variant, such as one with less salt.
_DOUBTFUL = (Suspicion.FORMULA, Suspicion.ADAPTED, Suspicion.REVISED)


@dataclass(frozen=True, slots=True)
class Member:
    row: int
    score: float
    relation: Relation
    kind: Kind
    # The recipe that it follows, in a serial copier's case and wherever that is not the keeper.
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
        proposed = set(self.proposed)
        members = [each for each in self.members if each.row in proposed] or self.members
        best = max(member_priority(each.score, each.relation, each.kind) for each in members)
        # What can be hidden whole at a glance comes before what must be read.
        needs_reading = self.kind not in CAMPAIGNS and any(
            each.relation == Relation.TWEAK or each.suspicion in _DOUBTFUL for each in members
        )
        return best * (_DOUBT if needs_reading else 1)


class Suspect(NamedTuple):
    """A recipe's most telling link to an older one."""

    original: int
    score: float
    is_copy: bool
    suspicion: Suspicion


def in_queue_order(cases: Iterable[Case]) -> list[Case]:
    """The most pressing first, and then those that propose most. Lookalikes come last."""

    def place(case: Case) -> tuple[bool, float, int, int, int, str, int]:
        sizes = -len(case.proposed), -len(case.members)
        # Two serial copiers may have one keeper.
        ties = case.keeper, case.kind, min((each.row for each in case.members), default=0)
        return not case.proposed, -round(case.priority, 2), *sizes, *ties

    return sorted(cases, key=place)


def member_priority(score: float, relation: str, kind: str) -> float:
    return score * 0.999 + 2 * (relation == Relation.COPY or kind in (Kind.SERIES, *CAMPAIGNS))


def build_cases(
    links: NDArray[np.void],
    posts: Posts,
    flags: Sequence[Flag] = (),
    cleared: Set[int] = frozenset(),
) -> list[Case]:
    """The duplicate cases, then the campaigns, then a case for each other flag.

    A campaign stands for its posts' other flags, until a moderator has `cleared` them of it.

    Two recipes bear on each other's cases only through a chain of links, flags' originals, and
    farm or serial flags on one author's posts.
    """
    gathered = [flag for flag in flags if flag.kind in CAMPAIGNS]
    campaigns = _with_copiers(list(_campaigns(gathered, posts)), links, posts)
    taken = [row for case in campaigns for row in case.proposed]
    covered = {flag.row for flag in gathered} - cleared
    taken += (case.keeper for case in campaigns if case.kind != Kind.SERIAL)
    free = links[~(np.isin(links["first"], taken) | np.isin(links["second"], taken))]
    singles = [
        Case(flag.row, flag.kind, proposed=(flag.row,), reason=flag.reason)
        for flag in flags
        if flag.kind not in CAMPAIGNS and flag.row not in covered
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
    times, authors = posts.times[rows], len(np.unique(posts.authors[rows]))
    seconds = np.ptp(times)
    reason = campaign_reason(len(rows), authors, seconds)
    return Case(keeper, kind, members, _follow(members, keeper, posts), tuple(rows), reason)


def campaign_reason(posts: int, authors: int, seconds: float) -> str:
    """`seconds` lie between its first post and its last. They are NaN if any is undated."""
    return f"{posts} {authors} {seconds:.0f}"


def _with_copiers(campaigns: list[Case], links: NDArray[np.void], posts: Posts) -> list[Case]:
    """Whoever else took a farm's or a ring's recipe joins its case, the only one that it is in."""
    place_of = {
        row: place
        for place, case in enumerate(campaigns)
        for row in (case.keeper, *case.proposed)
        if case.kind != Kind.SERIAL
    }
    taken, copiers = {row for case in campaigns for row in case.proposed}, defaultdict(list)
    for row, (original, score, is_copy, why) in _suspects(links, posts).items() if place_of else ():
        if original in place_of and row not in taken and row not in place_of:
            place = place_of[row] = place_of[original]
            relation = Relation.COPY if is_copy else Relation.TWEAK
            kind = _member_kind(posts.authors[original], posts.authors[row], relation)
            named = None if original == campaigns[place].keeper else original
            copiers[place].append(Member(row, score, relation, kind, named, why))
    return [
        replace(
            case,
            members=(*case.members, *copiers[place]),
            proposed=(*case.proposed, *(member.row for member in copiers[place])),
        )
        for place, case in enumerate(campaigns)
    ]


def _suspects(links: NDArray[np.void], posts: Posts) -> dict[int, Suspect]:
    """Oldest first. Each follows the oldest recipe among its links of the strongest suspicion."""
    links = links[links["suspicion"] > 0]
    age = np.argsort(posts.oldest_first(np.arange(len(posts.times))))
    ends = np.array([links["first"], links["second"]])
    older, younger = np.where(age[ends[0]] < age[ends[1]], ends, ends[::-1])
    order = np.lexsort((age[older], ~links["suspicion"], age[younger]))
    best = order[np.unique(age[younger[order]], return_index=True)[1]]
    return {
        row: Suspect(original, score, is_copy, Suspicion(why))
        for row, original, (_, _, score, is_copy, why) in zip(
            younger[best].tolist(), older[best].tolist(), links[best].tolist(), strict=True
        )
    }


def _duplicates(links: NDArray[np.void], posts: Posts) -> list[Case]:
    """Each linked recipe is in one case at most. Cases are in the order of their keepers' rows.

    Copies are grouped first, and a group that begins with a suspect goes with its original. Others
    come together along the best links, but only while each is verified against the oldest of them,
    so that tweaks never chain.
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

    suspects, roots = _suspects(links, posts), dict[int, int]()
    for row, follower in suspects.items():
        roots[row] = roots.get(follower.original, follower.original)
    parents = {
        group: int(group_of[suspect.original])
        for group, rows in groups.items()
        if (suspect := suspects.get(rows[0])) and suspect.suspicion > Suspicion.ALIKE
    }

    def member(row: int, group: int, first: int) -> Member:
        keeper, suspect = groups[first][0], suspects.get(row)
        original: int | None = None
        if group == first:
            score, relation = float(copy_scores[row]), Relation.COPY
        elif group in tweak_scores[first]:
            score, relation = tweak_scores[first][group], Relation.TWEAK
        else:
            original, score, *_ = suspects[groups[group][0]]
            relation = Relation.TWEAK
        if (
            suspect
            and suspect.suspicion > Suspicion.ALIKE
            and (original is not None or roots[row] != keeper)
        ):
            original, score = suspect.original, suspect.score
            relation = Relation.COPY if suspect.is_copy else Relation.TWEAK
        kind = _member_kind(
            posts.authors[keeper if original is None else original], posts.authors[row], relation
        )
        return Member(
            row, score, relation, kind, original, suspect.suspicion if suspect else Suspicion.NONE
        )

    cases = []
    for first, joined in _attach(list(groups), parents, tweak_scores).items():
        keeper = groups[first][0]
        members = [
            member(row, group, first) for group in joined for row in groups[group] if row != keeper
        ]
        if members:
            cases.append(_case(keeper, members, posts))
    return sorted(cases, key=lambda case: case.keeper)


def _attach(
    oldest_first: list[int], parents: dict[int, int], scores: dict[int, dict[int, float]]
) -> dict[int, list[int]]:
    """The groups of each case, by the keeper's group, which comes first among them."""
    age = {group: rank for rank, group in enumerate(oldest_first)}
    keeper_of, joined = {group: group for group in age}, {group: [group] for group in age}
    for group, parent in parents.items():
        keeper_of[group] = keeper_of[parent]
        joined[keeper_of[parent]] += joined.pop(group)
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
    members.sort(
        key=lambda member: (
            not member.suspicion,
            member.relation != Relation.COPY,
            -member.score,
            member.row,
        )
    )
    suspects = [member for member in members if member.suspicion]
    kind = commonest_kind(Counter(member.kind for member in suspects or members))
    proposed = tuple(member.row for member in suspects)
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
