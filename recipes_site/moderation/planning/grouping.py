"""Detection's cases, regrouped where a decision contradicts them."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recipes_site.detection.cases.building import Case, Member, build_cases
from recipes_site.detection.findings import CAMPAIGNS, LINK, Suspicion
from recipes_site.detection.posts import Post, posts_of
from recipes_site.moderation.choices import DUPLICATE_KINDS
from recipes_site.moderation.planning.graph import Flags, LinkGraph
from recipes_site.moderation.planning.rulings import CaseDecision, Facts, Rulings

_BEFORE_ANY_DATE, _A_LONG_TIME = -1e13, 1e8


class Grouping(NamedTuple):
    cases: list[Case]  # with primary keys for rows
    regrouped: set[int]  # the recipes of the cases that a decision contradicted


def group_recipes(
    graph: LinkGraph, flags: Flags, facts: Mapping[int, Facts], rulings: Rulings
) -> Grouping:
    """Hidden and dismissed members stay where they are, so most decisions regroup nothing.

    A hidden recipe loses its age when it would be a keeper. A dismissed one loses its links
    to the case when it would be a keeper, or could be in another case. `graph` is used up.
    """
    demoted, regrouped, applied = set[int](), set[int](), set[CaseDecision]()
    # What was held against a copy stands when its keeper is demoted.
    suspicions: dict[int, Suspicion] = {}
    while True:
        cases, is_done = _build(graph, flags, facts, rulings, demoted), True
        for case in (case for case in cases if case.kind in DUPLICATE_KINDS):
            keeper, recipes = case.keeper, {case.keeper, *(m.row for m in case.members)}
            apart = rulings.dismissed_with(keeper, recipes)
            if keeper not in demoted and _gives_way(case, facts, rulings):
                demoted |= {recipe for recipe in recipes if facts[recipe].hidden}
                suspicions |= {m.row: m.suspicion for m in case.members if m.suspicion}
            elif apart and (
                keeper in rulings.cleared or any(graph.near(r) - recipes for r in apart)
            ):
                dismissals = rulings.dismissals_of(keeper)
                # With none left to apply, a third recipe has joined a dismissed pair again.
                cuts = [dismissals[key] for key in dismissals if key not in applied]
                for cleared, named in cuts or [(apart, recipes - apart)]:
                    graph.cut_out(cleared, among=named)
                    regrouped |= named
                applied |= dismissals.keys()
            else:
                continue
            regrouped |= recipes
            is_done = False
        if is_done:
            kept = (c for c in cases if c.kind not in DUPLICATE_KINDS or c.keeper not in demoted)
            return Grouping([_suspecting(case, suspicions) for case in kept], regrouped)


def follows(
    originals: Sequence[int], recipes: Sequence[int], facts: Mapping[int, Facts]
) -> NDArray[np.bool_]:
    """Whether the times prove that each of `recipes` came after its original."""
    rows = {pk: row for row, pk in enumerate({*originals, *recipes})}
    posts = posts_of(facts[pk][: len(Post._fields)] for pk in rows)
    return posts.precedes([rows[pk] for pk in originals], [rows[pk] for pk in recipes])


def _gives_way(case: Case, facts: Mapping[int, Facts], rulings: Rulings) -> bool:
    """Hidden spam stays the keeper of its copies, unless one of them may be the original."""
    if not facts[case.keeper].hidden:
        return False
    verdict = rulings.verdicts.get(case.keeper)
    if not (verdict and verdict.hides_spam):
        return True
    visible = [member.row for member in case.members if not facts[member.row].hidden]
    spared = [recipe for recipe in visible if recipe <= verdict.last_recipe]
    return (
        verdict.original in visible or not follows([case.keeper] * len(spared), spared, facts).all()
    )


def _suspecting(case: Case, suspicions: Mapping[int, Suspicion]) -> Case:
    if case.kind not in DUPLICATE_KINDS or not any(m.row in suspicions for m in case.members):
        return case
    members = [
        replace(m, suspicion=m.suspicion or suspicions.get(m.row, m.suspicion))
        for m in case.members
    ]
    return replace(
        case, members=tuple(members), proposed=tuple(m.row for m in members if m.suspicion)
    )


def _build(
    graph: LinkGraph,
    flags: Flags,
    facts: Mapping[int, Facts],
    rulings: Rulings,
    demoted: Set[int],
) -> list[Case]:
    """`build_cases` in primary keys, with chosen keepers the oldest and `demoted` the newest."""
    pks, chosen = sorted(facts), rulings.chosen
    rows = {pk: row for row, pk in enumerate(pks)}
    posts = posts_of(facts[pk][: len(Post._fields)] for pk in pks)
    for pk in chosen.keys() - {pk for pk, kind in flags if kind in CAMPAIGNS}:
        posts.times[rows[pk]] = _BEFORE_ANY_DATE - chosen[pk] * _A_LONG_TIME
    posts.times[[rows[pk] for pk in demoted]] = np.inf
    links = np.array([(rows[a], rows[b], *rest) for a, b, *rest in graph], LINK)
    by_row = [
        flag._replace(row=rows[flag.row], original=flag.original and rows[flag.original])
        for _, flag in sorted(flags.items())
    ]

    def member(m: Member) -> Member:
        original = None if m.original is None else pks[m.original]
        return Member(pks[m.row], m.score, m.relation, m.kind, original, m.suspicion)

    return [
        replace(
            case,
            keeper=pks[case.keeper],
            members=tuple(map(member, case.members)),
            proposed=tuple(pks[row] for row in case.proposed),
        )
        for case in build_cases(links, posts, by_row, {rows[pk] for pk in rulings.cleared})
    ]
