"""The first grouped page of a search, beside BisectingKMeans on the same hits."""

from math import isqrt
from typing import Any

import httpx
import msgspec
from sklearn.cluster import BisectingKMeans

from benchmarks.data.corpora import tfidf
from benchmarks.peers.engine import at_its_best
from benchmarks.speed.figures import Cost
from benchmarks.speed.site import Site, request_cost, unseen


def search_cost(
    client: httpx.Client, site: Site, query: str, recipes: list[dict[str, Any]]
) -> tuple[int, Cost]:
    """The number of hits, and the page's cost. The peer only clusters a ready matrix."""
    cost = request_cost(lambda text: client.get("/search/", params={"q": text}), unseen(query))
    groups = msgspec.json.decode(site.niban("search", "--json", query))["groups"]
    hits = {hit for group in groups for hit in group["ids"]}
    matrix = tfidf([recipe for recipe in recipes if recipe["id"] in hits])
    # The paper makes 98 clusters of 5,284 hits and 230 of 28,525.
    peer = BisectingKMeans(isqrt(round(1.83 * len(hits))), random_state=0)
    return len(hits), cost.beside("BisectingKMeans", at_its_best(lambda: peer.fit(matrix)))
