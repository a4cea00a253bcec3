import subprocess

import numba
import pytest

from recipes_site.detection import warming


@pytest.fixture
def helpers(monkeypatch):
    started = []

    class Recorded(subprocess.Popen):
        def __init__(self, *args, **options):
            super().__init__(*args, **options)
            started.append(self)

    monkeypatch.setattr(warming, "thread_count", lambda: 2)
    monkeypatch.setattr(subprocess, "Popen", Recorded)
    return started


def compile_something():
    return numba.njit(lambda: 1)()


def test_one_helper_does_its_work_and_only_beside_a_compilation(helpers):
    with warming.detection_compiled_aside():
        assert not helpers
        compile_something()
        compile_something()
    assert [helper.returncode for helper in helpers] == [0]


def test_a_failure_does_not_wait_for_the_helper(helpers):
    with pytest.raises(ZeroDivisionError), warming.detection_compiled_aside():
        compile_something() / 0
    assert [helper.returncode != 0 for helper in helpers] == [True]
