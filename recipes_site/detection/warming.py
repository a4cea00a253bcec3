"""Compiling detection's kernels in another process, while this one compiles the analyzer's.

Numba compiles on one core, so on a first start the two halves would otherwise take turns.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from os import environ, pathsep
from pathlib import Path

import numpy as np
from numba.core import event

from clustering.jit import FirstCompilation
from clustering.ragged import Ragged
from clustering.threads import thread_count
from food_db.analysis import Analysis
from food_db.dictionary import load_dictionary
from recipes_site.detection.options import Options
from recipes_site.detection.pipeline import detect
from recipes_site.detection.posts import posts_of

_RECIPES = 8


@contextmanager
def detection_compiled_aside() -> Iterator[None]:
    """Only if the block compiles anything. What the other process leaves undone is done on use."""
    helpers: list[subprocess.Popen[bytes]] = []

    def start() -> None:
        # Inside a server such as uWSGI, the executable is that server.
        if thread_count() > 1 and Path(sys.executable).name.startswith("python"):
            command, path = [sys.executable, "-P", "-m", __name__], pathsep.join(sys.path)
            quiet, variables = subprocess.DEVNULL, environ | {"PYTHONPATH": path}
            helpers.append(subprocess.Popen(command, stdin=quiet, stderr=quiet, env=variables))

    try:
        with event.install_listener("numba:compile", FirstCompilation(start)):
            yield
        for helper in helpers:
            helper.wait()
    finally:
        for helper in helpers:
            helper.kill()
            helper.wait()


def _detect_among_blanks() -> None:
    """Alike recipes whose every value is 0. Real ones would need the analyzer."""
    offsets, dtypes = np.arange(_RECIPES + 1), (field.values.dtype for field in Analysis.unpack([]))
    analysis = Analysis(*(Ragged(offsets, np.zeros(_RECIPES, dtype)) for dtype in dtypes))
    detect(analysis, posts_of([(None, "", None)] * _RECIPES), load_dictionary(), Options())


if __name__ == "__main__":
    _detect_among_blanks()
