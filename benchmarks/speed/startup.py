"""What the commands cost before there is any work to speak of."""

import re
import subprocess
from pathlib import Path

from benchmarks.harness.measuring import print_table
from benchmarks.speed.figures import LANGUAGES, mebibytes, milliseconds
from benchmarks.speed.site import Site
from benchmarks.speed.workload import Workload
from tests.support.command import PROGRAM

_REPEATS = 5
_IMPORTS = "import django, numpy, numba"
_HEAVY = ("celery", "django", "MeCab", "numba", "numpy", "pyarrow", "scipy.sparse", "sklearn")
_COMMANDS = (("--help",), ("analyze", "2 eggplants"), ("analyze", "麻婆茄子の作り方"))


def measure(seed: int, folder: Path) -> None:
    site = Site(folder)
    floor = site.python_cost("-c", _IMPORTS, repeats=_REPEATS)
    rows = [[_IMPORTS, milliseconds(floor.seconds), mebibytes(floor.peak_bytes), "", ""]]

    def add_row(name: str, *arguments: object) -> None:
        cost, loaded = site.command_cost(*arguments, repeats=_REPEATS), _loaded(site, arguments)
        figures = [milliseconds(cost.seconds), mebibytes(cost.peak_bytes)]
        ratio = cost.seconds / floor.seconds
        rows.append([name, *figures, f"{ratio:.2f}", ", ".join(sorted(loaded))])

    for arguments in _COMMANDS:
        add_row(" ".join(["niban", *arguments]), *arguments)
    for language in LANGUAGES:
        file = Workload(language, 100, seed, folder).file
        add_row(f"niban scan, 100 recipes ({language})", "scan", file)
    header = ["process", "ms", "peak MiB", "time ÷ the imports'", "heavy libraries"]
    print_table(f"Starting up, at the best of {_REPEATS} runs.", header, rows)


def _loaded(site: Site, arguments: tuple[object, ...]) -> set[str]:
    command, env = [*PROGRAM, *map(str, arguments)], site.env | {"PYTHONPROFILEIMPORTTIME": "1"}
    log = subprocess.run(command, env=env, check=True, capture_output=True, encoding="utf-8").stderr
    return {name for name in _HEAVY if re.search(rf"\| +{re.escape(name)}\b", log)}
