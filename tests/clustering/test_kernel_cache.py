import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import clustering

SOURCES = {
    "__init__": "",
    "constants": "STEP = 1",
    "helper": """
from clustering import (
    constants,
)
from clustering.jit import inlined
step = inlined(lambda: constants.STEP)
""",
    "counting": """
from clustering.helper import step
from clustering.jit import kernel
@kernel
def count():
    return step()
""",
}
RUN = "from clustering.counting import count; print(count(), len(count.stats.cache_hits))"


@pytest.mark.parametrize("variable", ["NUMBA_CACHE_DIR", "XDG_CACHE_HOME"])
def test_a_kernel_follows_a_constant_two_files_away_and_leaves_nothing_behind(tmp_path, variable):
    (package := tmp_path / "clustering").mkdir()
    for name in ("dispatching.py", "jit.py", "kernel_cache.py"):
        shutil.copy(Path(clustering.__file__).with_name(name), package)
    for name, text in SOURCES.items():
        (package / f"{name}.py").write_text(text)
    (package / "__pycache__").touch()  # as in a read-only installation, nothing can be put there
    env = os.environ | {"NUMBA_CACHE_DIR": ""} | {variable: str(tmp_path / "volume")}

    def value_and_cache_hits():
        return subprocess.check_output([sys.executable, "-c", RUN], cwd=tmp_path, env=env).split()

    assert value_and_cache_hits() == [b"1", b"0"]
    (package / "unrelated.py").write_text("")
    assert value_and_cache_hits() == [b"1", b"1"]
    (package / "constants.py").write_text("STEP = 2")
    assert value_and_cache_hits() == [b"2", b"0"]
    assert sorted(path.suffix for path in (tmp_path / "volume").rglob("*.nb?")) == [".nbc", ".nbi"]
