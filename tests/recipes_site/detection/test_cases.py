import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from recipes_site.detection.cases.building import Case, Member, build_cases
from recipes_site.detection.findings import LINK, Kind, Relation
from recipes_site.detection.posts import Posts

COPY, TWEAK, UNDATED = True, False, np.nan


def cases(links, times):
    posts = Posts(np.ones(len(times), np.int32), np.array(times, float), *np.zeros((2, len(times))))
    return build_cases(np.array([(*link, 1) for link in links], LINK), posts)


def shape(links, times):
    return {case.keeper: sorted(m.row for m in case.members) for case in cases(links, times)}


def test_copies_chain_and_the_oldest_is_kept():
    assert shape([(0, 1, 1, COPY), (1, 2, 1, COPY)], [3, 2, 1]) == {2: [0, 1]}


def test_tweaks_do_not_chain():
    assert shape([(0, 1, 0.9, TWEAK), (1, 2, 0.9, TWEAK)], [1, 2, 3]) == {0: [1]}


def test_a_whole_group_joins_its_best_keeper():
    links = [(0, 2, 0.6, TWEAK), (1, 3, 0.9, TWEAK), (2, 3, 1, COPY)]
    assert shape(links, [1, 2, 3, 4]) == {1: [2, 3]}


def test_a_weak_link_does_not_part_a_strong_one():
    assert shape([(0, 1, 0.5, TWEAK), (1, 2, 0.99, TWEAK)], [1, 2, 3]) == {1: [2]}


def test_the_dated_recipe_is_kept_but_is_no_known_original():
    for times, keeper in [([UNDATED, 5], 1), ([5, UNDATED], 0), ([UNDATED] * 2, 0), ([5, 5], 0)]:
        [case] = cases([(0, 1, 1, COPY)], times)
        assert (case.keeper, case.original_known) == (keeper, False)
    assert cases([(0, 1, 1, COPY)], [5, 4])[0].original_known


def test_another_authors_tweak_ranks_last():
    def case(score, relation, kind):
        return Case(0, kind, (Member(1, score, relation, kind),))

    ranked = [
        case(0.9, Relation.COPY, Kind.COPY),
        case(0.5, Relation.TWEAK, Kind.SERIES),
        Case(0, Kind.THIN),
        case(1.0, Relation.TWEAK, Kind.COPY),
    ]
    assert sorted(ranked, key=lambda case: -case.priority) == ranked


ROWS = st.integers(0, 7)
LINKS = st.tuples(ROWS, ROWS, st.sampled_from([0.5, 0.75, 1]), st.booleans())


@given(
    st.lists(LINKS.filter(lambda link: link[0] < link[1]), unique_by=lambda link: link[:2]),
    st.lists(st.sampled_from([1, 2, 3, UNDATED]), min_size=8, max_size=8),
)
def test_each_recipe_is_in_one_case_at_most_and_with_its_copies(links, times):
    found = shape(links, times)
    placed = [(row, keeper) for keeper, rows in found.items() for row in (keeper, *rows)]
    keeper_of = dict(placed)
    assert len(keeper_of) == len(placed)
    assert all(keeper_of[first] == keeper_of[second] for first, second, _, copy in links if copy)
    assert shape(links[::-1], times) == found
