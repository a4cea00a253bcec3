"""Import, runs, search and concurrent clients on PostgreSQL, Redis and two workers.

    python -m benchmarks.scale --recipes 212000 2120000

Each size gets a throwaway site under TMPDIR, with generated recipes and the real corpora mixed in.
It needs Linux and the `dev` extra. docs/scale.md describes each measurement.
"""

import gzip
import sys
import time
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Any

import httpx

from benchmarks.data.corpora import ENGLISH, data_path
from benchmarks.generator import COPY_KINDS, generate, json_line
from benchmarks.harness.clients import CLIENTS, Work, load, save
from benchmarks.harness.measuring import best_time, print_table
from benchmarks.harness.stack import Stack, Usage, measured, throwaway_stack
from food_db.analyzer import analyze_ingredients
from food_db.dictionary import load_dictionary

REAL = (*ENGLISH, "ja-rakuten.jsonl.gz")
STAGES = ("selection", "analysis", "groups", "clusters", "candidates", "verification", "results")
PARALLEL_STAGES = ("analysis", "clusters", "candidates", "verification")
# The numbers of hits of the paper's two searches. The query that comes nearest stands for each.
PAPER_HITS = (5_284, 28_525)
QUERIES = [
    *("onion", "garlic", "chicken", "tomato", "lemon", "potato", "carrot", "bacon", "spinach"),
    *("shrimp", "salmon", "eggplant", "tofu", "pumpkin", "leek", "lamb", "curry", "okra", "fig"),
    *("豚肉 玉ねぎ", "にんじん", "キャベツ", "大根", "ごぼう", "肉じゃが", "麻婆豆腐", "親子丼"),
]
_DRAFT_FIELDS = ("title", "ingredients", "directions")
_DRAFTS, _FOODS_TRIED = 5000, 10

Figures = dict[str, float]


def write_corpus(path: Path, size: int) -> tuple[dict[str, str], list[dict[str, Any]]]:
    """At most half of it is real. Returns each planted copy's original, and drafts to check."""
    real = [
        line for name in REAL for line in gzip.decompress(data_path(name).read_bytes()).splitlines()
    ]
    n_real, generated, planted = min(len(real), size // 2), generate(), {}
    with path.open("wb") as file:
        for row in range(size):
            if (taken := row * n_real // size) < (row + 1) * n_real // size:
                file.write(real[taken * len(real) // n_real] + b"\n")
                continue
            record, original, kind = next(generated)
            file.write(json_line(record))
            if kind in COPY_KINDS:
                planted[str(record.id)] = original
    later = (each.record for each in islice(generated, _DRAFTS))
    return planted, [{key: getattr(record, key) for key in _DRAFT_FIELDS} for record in later]


def recall(stack: Stack, planted: dict[str, str]) -> float:
    """The percentage of planted copies that are in one case with their original."""
    cases = defaultdict(set)
    seats = (
        "SELECT site_id, case_id FROM moderation_member JOIN recipes_recipe r ON r.id = recipe_id"
    )
    for recipe, case in stack.sql(f"{seats} WHERE state IN ('keeper', 'pending')"):
        cases[recipe].add(case)
    return 100 * mean(bool(cases[copy] & cases[first]) for copy, first in planted.items())


def recluster(stack: Stack, *options: str) -> Figures:
    """The seconds of each stage."""
    stack.niban("recluster", *options)
    [(timings,)] = stack.sql("SELECT timings FROM runs_run ORDER BY id DESC LIMIT 1")
    return timings


def foods_near(share: float, drafts: list[dict[str, Any]]) -> list[str]:
    """The foods that are listed in about this share of the generated recipes."""
    dictionary = load_dictionary()
    listed = analyze_ingredients([draft["ingredients"] for draft in drafts], dictionary)
    uses = Counter(term for term in listed.values["term"].tolist() if term < len(dictionary))
    nearest = sorted(uses, key=lambda term: abs(uses[term] - share * len(drafts)))
    return [dictionary[term].en for term in nearest[:_FOODS_TRIED]]


def search_figures(client: httpx.Client, size: int, drafts: list[dict[str, Any]]) -> Figures:
    def hits(query: str) -> int:
        found = client.get("/api/v1/search", params={"q": query, "limit": 1})
        return found.raise_for_status().json()["total"]

    def milliseconds(query: str) -> float:
        start = time.perf_counter()
        client.get("/search/", params={"q": query}).raise_for_status()
        return 1000 * (time.perf_counter() - start)

    foods = [food for wanted in PAPER_HITS for food in foods_near(wanted / size, drafts)]
    totals = {query: hits(query) for query in [*QUERIES, *foods]}
    figures: Figures = {}
    for wanted in PAPER_HITS:
        query = min(totals, key=lambda query: abs(totals[query] - wanted))
        figures[f"search near {wanted:,} hits: hits"] = totals[query]
        # Punctuation changes no hit, but makes a query that the cache has not seen.
        times = [milliseconds(query + " !" * number) for number in range(1, 6)]
        figures[f"search near {wanted:,} hits: ms"] = median(times)
    return figures


def shard_figures(stack: Stack) -> Figures:
    """A stage takes at least its longest shard, however many workers there are."""
    shards = stack.shards_done()
    return {
        f"longest shard, {stage}: s": max(s["seconds"] for s in shards if s["stage"] == stage)
        for stage in PARALLEL_STAGES
    }


def open_cases(stack: Stack) -> list[int]:
    # A case of nothing but other authors' tweaks would rightly refuse to be hidden as a whole.
    copies = "moderation_member WHERE state = 'pending' AND relation = 'copy'"
    return [pk for (pk,) in stack.sql(f"SELECT DISTINCT case_id FROM {copies} LIMIT 5000")]


def run_with(
    stack: Stack, name: str, *visitors: Callable[[Callable[[], bool]], Figures]
) -> tuple[Figures, Figures]:
    """A run's stages, and what `visitors` meet from its last stage until its cases are updated."""
    ending = "SELECT 1 FROM runs_run WHERE cases_due OR state = 'running' AND stage = 'results'"
    with ThreadPoolExecutor() as pool:
        run = pool.submit(recluster, stack)
        while not (run.done() or stack.sql(ending)):
            time.sleep(0.2)
        start = time.perf_counter()
        met = list(pool.map(lambda visit: visit(lambda: not run.done()), visitors))
    figures = {f"{name}, {what}": value for each in met for what, value in each.items()}
    return run.result(), figures | {f"{name}: s": time.perf_counter() - start}


def _usage(name: str, usage: Usage) -> Figures:
    return {
        f"{name}: s": usage.seconds,
        f"{name}: niban's CPU s": usage.cpu_seconds,
        f"{name}: peak GiB": usage.peak_bytes / 2**30,
    }


def measure(size: int, folder: Path) -> Iterator[Figures]:
    planted, drafts = write_corpus(corpus := folder / "recipes.jsonl", size)
    with throwaway_stack(folder) as stack, ExitStack() as processes:
        stack.niban("adduser", "moderator", "--role=moderator")
        scopes = ("--scope", "search", "check", "read", "write", "decide")
        token = stack.niban("token", "create", "load", "--user=moderator", "--rate=99999", *scopes)
        with measured() as importing:
            stack.niban("import", corpus)
        yield _usage("import", importing)
        # Autovacuum would otherwise do this in the middle of a later measurement.
        vacuuming, _ = best_time(partial(stack.sql, "VACUUM ANALYZE"), repeats=1)
        yield {"vacuum after the import: s": vacuuming}
        processes.enter_context(stack.worker(0))
        processes.enter_context(stack.background("beat", "beat"))
        client = processes.enter_context(stack.site(token.strip()))
        with stack.worker(1):
            saving = partial(save, client, Work(QUERIES, drafts, []))
            with measured() as running:
                first, waits = run_with(stack, "first publishing", saving)
            yield _usage("run", running) | {f"run, {stage}: s": first[stage] for stage in STAGES}
            yield waits | shard_figures(stack)
            yield {"recall of planted copies: %": recall(stack, planted)}
            [(stored,)] = stack.sql("SELECT pg_database_size(current_database())")
            yield {"database: GiB": stored / 2**30} | search_figures(client, size, drafts)
            visiting = partial(load, client, Work(QUERIES, drafts, open_cases(stack)))
            with measured() as loaded:
                _, clients = run_with(stack, f"publishing, {CLIENTS} clients", visiting, saving)
            yield clients | _usage("run with clients", loaded)
            # Again, since watching the memory takes CPU time that one worker would not miss.
            two = recluster(stack, "--trial")
        one = recluster(stack, "--trial")
    alone, paired = (sum(run[stage] for stage in PARALLEL_STAGES) for run in (one, two))
    yield {
        "parallel stages, one worker: s": alone,
        "parallel stages, two workers: s": paired,
        "two workers against one": alone / paired,
        "other stages of a trial, one worker: s": sum(one.values()) - alone,
    }


def compile_kernels() -> None:
    """A small site on SQLite, so that no measurement includes compiling."""
    with TemporaryDirectory() as folder:
        write_corpus(corpus := Path(folder, "recipes.jsonl"), 500)
        alone = Stack(Path(folder), database_url="", broker_url="")
        alone.niban("import", corpus)
        # A fixed number of groups takes the kernels that cut a large group.
        alone.niban("recluster", "--n-groups=5")
        with alone.site(token="none"):
            pass


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--recipes", type=int, nargs="+", default=[30_000], metavar="N")
    sizes = parser.parse_args().recipes
    results: list[Figures] = []
    compile_kernels()
    for size in sizes:
        with TemporaryDirectory(prefix="niban-scale-") as folder:
            results.append({})
            for figures in measure(size, Path(folder)):
                results[-1] |= figures
                for name, value in figures.items():
                    print(f"{size:,} recipes; {name} {value:,.3f}", file=sys.stderr)
    columns = {f"{size:,}": figures for size, figures in zip(sizes, results, strict=True)}
    first, last = results[0], results[-1]
    if first is not last:
        columns["ratio"] = {name: last.get(name, 0) / first[name] for name in first if first[name]}
    rows = [[name, *(column.get(name, "") for column in columns.values())] for name in first]
    print_table("Recipes", ["figure", *columns], rows)


if __name__ == "__main__":
    main()
