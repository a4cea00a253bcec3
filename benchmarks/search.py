"""The first grouped page of a search, through HTTP, against BisectingKMeans on the same hits.

    python -m benchmarks.search

It imports the English corpora into a throwaway home, runs a re-clustering, and serves the site.
"""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx
import msgspec
from sklearn.cluster import BisectingKMeans
from threadpoolctl import threadpool_limits

from benchmarks.corpora import ENGLISH, data_path, english_recipes, tfidf
from benchmarks.measuring import best_time, print_table

# Queries with about as many hits as the paper's two, and the paper's numbers of clusters.
SEARCHES = {"potato": 98, "onion": 230}
WIDEST = "-quince"
# Each of the server's threads first answers once, so that it has opened its connection.
WARM_UPS, REPEATS = 8, 15
NIBAN = [sys.executable, str(Path(__file__).resolve().parents[1] / "manage.py")]


def niban(*arguments: object) -> bytes:
    return subprocess.run([*NIBAN, *map(str, arguments)], check=True, stdout=subprocess.PIPE).stdout


@contextmanager
def serving() -> Iterator[httpx.Client]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with (
        subprocess.Popen([*NIBAN, "serve", "--port", str(port)]) as server,
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}",
            transport=httpx.HTTPTransport(retries=8),
            timeout=120,
            trust_env=False,
        ) as client,
    ):
        try:
            yield client
        finally:
            server.terminate()


def page_times(client: httpx.Client, query: str) -> tuple[float, float]:
    """The median milliseconds for the first page, uncached, and for the second."""

    def fetch(text: str, page: int) -> float:
        start = time.perf_counter()
        client.get("/search/", params={"q": text, "page": page}).raise_for_status()
        return 1000 * (time.perf_counter() - start)

    # Punctuation changes no hit, but makes a query that the cache has not seen.
    texts = [query + " !" * number for number in range(WARM_UPS + REPEATS)]
    firsts, seconds = ([fetch(text, page) for text in texts] for page in (1, 2))
    return median(firsts[WARM_UPS:]), median(seconds[WARM_UPS:])


def peer_time(query: str, n_clusters: int, recipes: dict[str, dict]) -> tuple[int, float]:
    """The number of hits, and the best milliseconds that clustering their ready matrix takes.

    It is timed on one thread and on all, and the faster counts.
    """
    groups = msgspec.json.decode(niban("search", "--json", query))["groups"]
    matrix = tfidf([recipes[hit] for group in groups for hit in group["ids"]])

    def seconds(threads: int | None) -> float:
        with threadpool_limits(threads):
            return best_time(lambda: BisectingKMeans(n_clusters, random_state=0).fit(matrix))[0]

    return matrix.shape[0], 1000 * min(seconds(1), seconds(None))


def main() -> None:
    recipes = {recipe["id"]: recipe for recipe in english_recipes()}
    with TemporaryDirectory() as home:
        os.environ["NIBAN_HOME"] = home
        for name in ("DATABASE_URL", "CELERY_BROKER_URL", "NIBAN_URL", "NIBAN_SEARCH_ACCESS"):
            os.environ.pop(name, None)
        niban("import", *map(data_path, ENGLISH))
        niban("recluster")
        with serving() as client:
            times = {query: page_times(client, query) for query in [*SEARCHES, WIDEST]}
        rows: list[list[object]] = []
        for query, n_clusters in SEARCHES.items():
            (first, second), (hits, peer) = times[query], peer_time(query, n_clusters, recipes)
            rows.append([query, hits, round(first), round(second), round(peer), first / peer])
    rows.append([WIDEST, "past the limit", *map(round, times[WIDEST]), "", ""])
    header = ["query", "hits", "first page, ms", "next page, ms", "BisectingKMeans, ms", "ratio"]
    print_table("A grouped page through HTTP", header, rows)


if __name__ == "__main__":
    main()
