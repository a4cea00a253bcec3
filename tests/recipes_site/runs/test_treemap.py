from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes_site.runs.treemap import treemap


@given(st.lists(st.integers(1, 100_000), max_size=20))
def test_boxes_share_the_frame_by_size_without_overlapping(sizes):
    boxes = list(treemap(sizes))
    areas = [box.width * box.height for box in boxes]
    assert areas == pytest.approx([100 * 100 * size / sum(sizes) for size in sizes])
    assert all(max(b.x + b.width, b.y + b.height) < 100 + 1e-9 for b in boxes)
    for a, b in combinations(boxes, 2):
        across = min(a.x + a.width, b.x + b.width) - max(a.x, b.x)
        down = min(a.y + a.height, b.y + b.height) - max(a.y, b.y)
        assert min(across, down) < 1e-9
