"""The headline figures, on the real English corpora."""

from pathlib import Path

from benchmarks.data.corpora import DATA, ENGLISH, data_path, english_recipes
from benchmarks.harness.measuring import print_table
from benchmarks.speed.figures import mebibytes, milliseconds
from benchmarks.speed.searching import search_cost
from benchmarks.speed.site import Site, empty_site

# These have about as many hits as the paper's two searches.
_QUERIES = ("potato", "onion")


def measure(folder: Path) -> None:
    if not DATA.exists():
        print(f"\nThe real corpora are left out, since {DATA} is absent.")
        return
    site, files = empty_site(folder), list(map(data_path, ENGLISH))
    peer = ("-m", "benchmarks.peers.minhash")
    costs = {
        "niban scan": site.command_cost("scan", *files, "--output", folder / "cases", repeats=3),
        "rensa": site.python_cost(*peer, "rensa", "en", *files, repeats=3),
        "datasketch": site.python_cost(*peer, "datasketch", "en", *files),
        "niban import": site.command_cost("import", *files),
        "niban recluster": site.command_cost("recluster"),
    }
    scan = costs["niban scan"].seconds
    print_table(
        "The three English corpora. The peers go from the same files to pairs.",
        ["process", "seconds", "peak MiB", "time ÷ scan's"],
        [
            [name, f"{cost.seconds:.2f}", mebibytes(cost.peak_bytes), f"{cost.seconds / scan:.2f}"]
            for name, cost in costs.items()
        ],
    )
    _print_searches(site)


def _print_searches(site: Site) -> None:
    recipes, rows = english_recipes(), []
    with site.serving("en") as client:
        for query in _QUERIES:
            hits, cost = search_cost(client, site, query, recipes)
            times = map(milliseconds, (cost.seconds, cost.peer_seconds))
            rows.append([query, f"{hits:,}", *times, f"{cost.seconds / cost.peer_seconds:.2f}"])
    header = ["query", "hits", "ms", "BisectingKMeans, ms", "time ÷ peer's"]
    print_table("Their first grouped page, through HTTP. The peer only clusters.", header, rows)
