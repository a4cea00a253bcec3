"""Time every feature through every interface, in both languages, at two sizes, beside its peer.

It needs Linux and the extras `dev` and `benchmarks`. Everything runs on SQLite under TMPDIR.
"""

import random
from argparse import ArgumentParser
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import api, commands, corpora, library, pages, startup
from benchmarks.speed.figures import LANGUAGES, SCALES, Figures, print_figures
from benchmarks.speed.workload import Workload

# These run on each workload. The pages and the API change its site, so they follow the commands.
INTERFACES = {"commands": commands, "pages": pages, "api": api, "library": library}
SECTIONS = ("startup", *INTERFACES, "corpora")
_REHEARSAL_SIZE = 500


def run(sections: list[str], size: int, seed: int, folder: Path) -> None:
    if "startup" in sections:
        startup.measure(seed, folder)
    if "commands" in sections:  # most are timed only once, so their kernels are compiled first
        list(commands.measure(Workload("ja", _REHEARSAL_SIZE, seed, folder)))
    workloads = {
        (language, scale): Workload(language, scale * size, seed, folder)
        for language, scale in product(LANGUAGES, SCALES)
    }
    for name, interface in INTERFACES.items():
        if name not in sections:
            continue
        figures: Figures = {}
        for key, workload in workloads.items():
            for feature, cost in interface.measure(workload):
                figures.setdefault(feature, {})[key] = cost
        print_figures(interface.TITLE, figures, size)
    if "corpora" in sections:
        corpora.measure(folder)


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--size", type=int, default=3000, help="the smaller size (%(default)s)")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="default: fresh")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"there is no section {min(unknown)}; choose from {', '.join(SECTIONS)}")
    if args.size < 1000:
        parser.error("--size must be at least 1000, so that there are enough cases to decide")
    print(f"Recipes are generated with --seed {args.seed}.")
    with TemporaryDirectory(prefix="niban-benchmark-") as folder:
        run(args.sections or SECTIONS, args.size, args.seed, Path(folder))


if __name__ == "__main__":
    main()
