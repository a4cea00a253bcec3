"""`niban scan` and `import` against MinHash libraries, as whole processes on the same files.

python -m benchmarks.scan [--peers rensa datasketch]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.corpora import ENGLISH, data_path
from benchmarks.labelled import DEMO
from benchmarks.measuring import print_table
from benchmarks.minhash_peers import PEERS

NIBAN = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


def run(command: list[str], repeats: int = 1) -> tuple[float, float]:
    """The shortest wall time in seconds, and the peak memory of that run in GiB."""
    results = []
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"{' '.join(command)} failed")
        results.append((time.perf_counter() - start, usage.ru_maxrss / 2**20))
    return min(results)


def print_corpora(peers: list[str], output: Path) -> None:
    files = [str(data_path(name)) for name in ENGLISH]
    ours, memory = run([*NIBAN, "scan", *files, "--output", str(output)], 3)
    rows: list[list[object]] = [["niban scan", ours, memory, 1.0]]
    # The first import also compiles the kernels that only it uses.
    imports = []
    for home in ("first", "second"):
        os.environ["NIBAN_HOME"] = str(output.with_name(home))
        imports.append(run([*NIBAN, "import", *files]))
    for name, (seconds, memory) in {
        "niban import": min(imports),
        "niban recluster": run([*NIBAN, "recluster"], 2),
    }.items():
        rows.append([name, seconds, memory, seconds / ours])
    for peer in peers:
        command = [sys.executable, "-m", "benchmarks.minhash_peers", peer, *files]
        seconds, memory = run(command, 1 if peer == "datasketch" else 3)
        rows.append([peer, seconds, memory, seconds / ours])
    print_table("The three English corpora", ["program", "seconds", "GiB", "time / scan"], rows)


def print_reposts(folder: Path, output: Path) -> None:
    recipes = map(json.loads, (DEMO / "recipes-en.jsonl").read_bytes().splitlines())
    recipe = max(recipes, key=lambda recipe: len(recipe["ingredients"]))
    path, rows = folder / "reposts.jsonl", []
    for count in (2, 20, 5_000, 50_000):
        posts = (recipe | {"id": n, "title": f"{recipe['title']} {n}"} for n in range(count))
        path.write_text("\n".join(map(json.dumps, posts)), "utf-8")
        seconds, memory = run([*NIBAN, "scan", str(path), "--output", str(output)], 2)
        sizes = [1 + len(json.loads(line)["members"]) for line in output.read_bytes().splitlines()]
        rows.append([count, len(sizes), max(sizes), seconds, memory])
    print_table("Reposts of one recipe", ["posts", "cases", "largest", "seconds", "GiB"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    for name in ("DATABASE_URL", "CELERY_BROKER_URL"):
        os.environ.pop(name, None)
    with tempfile.TemporaryDirectory() as folder:
        print_corpora(parser.parse_args().peers, Path(folder, "cases.jsonl"))
        print_reposts(Path(folder), Path(folder, "cases.jsonl"))
