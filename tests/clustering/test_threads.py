import threading
import time

import pytest

from clustering.threads import map_ranges, map_threads, thread_count


def test_items_run_side_by_side_and_come_back_in_order():
    second_is_done = threading.Event()

    def work(item):
        if item == "first":
            assert second_is_done.wait(10)
        second_is_done.set()
        return item

    assert map_threads(work, iter(["first", "second"]), threads=2) == ["first", "second"]


@pytest.mark.parametrize("threads", [None, 1, 3])
def test_ranges_cover_the_length(threads):
    assert map_ranges(range, 10, threads, step=4) == [range(4), range(4, 8), range(8, 10)]
    assert map_ranges(range, 0, threads) == []


def test_an_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        map_threads(lambda item: 1 / item, [1, 0], threads=2)


def test_zero_threads_are_refused():
    with pytest.raises(ValueError, match="at least 1"):
        thread_count(0)


def test_items_are_made_only_a_little_ahead_of_the_work():
    done, backlogs = [], []

    def items():
        for number in range(200):
            backlogs.append(number - len(done))
            yield number

    map_threads(lambda number: (time.sleep(0.001), done.append(number)), items(), threads=2)
    assert len(done) == 200
    assert max(backlogs) <= 8
