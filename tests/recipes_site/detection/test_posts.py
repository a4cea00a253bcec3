from datetime import UTC, datetime
from itertools import permutations

import pytest

from recipes_site.detection.posts import Post, posts_of


def post(time, precision="time", source="a", author="ann"):
    time = time and datetime.fromisoformat(time).replace(tzinfo=UTC)
    return Post(source, author, time, time, precision)


PROVEN = [
    (post("2024-05-01T10:00"), post("2024-05-01T10:01")),
    (post("2024-05-01T10:00", "local"), post("2024-05-01T10:01", "local")),
    (post("2024-05-01", "day"), post("2024-05-02", "day")),
    (post("2023-02-01", "month"), post("2023-03-01", "day")),
    (post("2023-01-01", "year"), post("2024-01-01", "year")),
    (post("2024-05-01", "day"), post("2024-05-03T10:00")),
    (post("2024-05-01T10:00", "local"), post("2024-05-02T01:00")),
]
UNPROVEN = [
    (post("2024-05-01", "day"), post("2024-05-01T10:00")),
    (post("2024-05-01", "day"), post("2024-05-01T10:00", "local")),
    (post("2024-05-01", "day"), post("2024-05-02T07:00")),
    (post("2024-05-01", "day"), post("2024-05-01", "day")),
    (post("2024-01-01", "year"), post("2024-12-31", "day")),
    (post("2024-05-01T03:00"), post("2024-05-01T10:00", "local")),
    (post("2024-05-01T03:00", "local"), post("2024-05-01T10:00", "local", source="b")),
    (post("2024-05-01T10:00"), post(None)),
]


@pytest.mark.parametrize("pair", PROVEN)
def test_a_proven_order_is_claimed_and_kept(pair):
    posts = posts_of(pair[::-1])
    assert posts.precedes([1, 0], [0, 1]).tolist() == [True, False]
    assert posts.oldest_first([0, 1]).tolist() == [1, 0]


@pytest.mark.parametrize("pair", UNPROVEN)
def test_no_other_order_is_claimed(pair):
    assert not posts_of(pair).precedes([0, 1], [1, 0]).any()


def test_an_edit_has_an_exact_time_however_vague_the_posting():
    edited = post("2024-05-01T10:00")._replace(posted_at=None, posted_precision="year")
    assert posts_of([edited, post("2024-05-01T11:00")]).precedes(0, 1)


def test_in_doubt_the_exactly_dated_and_the_named_come_first():
    ranked = post("2024-05-01T10:00"), post("2024-05-01", "day"), post(None), post(None, author="")
    for imported in permutations(ranked):
        assert tuple(imported[row] for row in posts_of(imported).oldest_first(range(4))) == ranked
