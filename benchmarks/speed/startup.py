"""What the commands cost before there is any work to speak of."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness.measuring import print_table
from benchmarks.speed.figures import LANGUAGES, mebibytes, milliseconds
from benchmarks.speed.site import Site
from benchmarks.speed.targets import Target
from benchmarks.speed.workload import Workload
from tests.support.command import PROGRAM

MOST_FOR_SCAN = 1.5
_REPEATS = 5
_IMPORTS = "import django, numpy, numba"
_HEAVY = ("celery", "django", "MeCab", "numba", "numpy", "pyarrow", "scipy.sparse", "sklearn")
_NEEDS = {
    ("--help",): set(),
    ("analyze", "2 eggplants"): {"numba", "numpy"},
    ("analyze", "麻婆茄子の作り方"): {"numba", "numpy", "MeCab"},
}


def measure(seed: int, folder: Path) -> Iterator[Target]:
    site = Site(folder)
    floor = site.python_cost("-c", _IMPORTS, repeats=_REPEATS)
    rows = [[_IMPORTS, milliseconds(floor.seconds), mebibytes(floor.peak_bytes), "", ""]]

    def add_row(name: str, *arguments: object) -> tuple[float, set[str]]:
        cost, loaded = site.command_cost(*arguments, repeats=_REPEATS), _loaded(site, arguments)
        ratio = cost.seconds / floor.seconds
        figures = [milliseconds(cost.seconds), mebibytes(cost.peak_bytes), f"{ratio:.2f}"]
        rows.append([name, *figures, ", ".join(sorted(loaded))])
        return ratio, loaded

    for arguments, needed in _NEEDS.items():
        name = " ".join(["niban", *arguments])
        spare = add_row(name, *arguments)[1] - needed
        measured = f"also loads {', '.join(sorted(spare))}" if spare else "nothing spare"
        yield Target(f"{name} loads no more than it needs", measured, not spare)
    for language in LANGUAGES:
        name = f"niban scan, 100 recipes ({language})"
        ratio, _ = add_row(name, "scan", Workload(language, 100, seed, folder).file)
        aim = f"{name}: at most {MOST_FOR_SCAN}x importing Django, NumPy and Numba"
        yield Target(aim, f"{ratio:.2f}x", ratio <= MOST_FOR_SCAN)
    header = ["process", "ms", "peak MiB", "time ÷ the imports'", "heavy libraries"]
    print_table(f"Starting up, at the best of {_REPEATS} runs.", header, rows)


def _loaded(site: Site, arguments: tuple[object, ...]) -> set[str]:
    command, env = [*PROGRAM, *map(str, arguments)], site.env | {"PYTHONPROFILEIMPORTTIME": "1"}
    log = subprocess.run(command, env=env, check=True, capture_output=True, encoding="utf-8").stderr
    return {name for name in _HEAVY if re.search(rf"\| +{re.escape(name)}\b", log)}
