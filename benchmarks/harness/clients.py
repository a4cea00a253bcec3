"""Clients that search, check drafts and decide cases, each as fast as it is answered."""

import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import httpx
import numpy as np

CLIENTS = 50
_MOST_SECONDS = 60
_SHARES = {"search": 6, "check": 3, "decide": 1}


class Work(NamedTuple):
    queries: Sequence[str]
    drafts: Sequence[dict[str, Any]]
    cases: list[int]  # each is decided once


def load(client: httpx.Client, work: Work, goes_on: Callable[[], bool]) -> dict[str, float]:
    """How often each action was done and failed, and how long it took."""
    deadline = time.monotonic() + _MOST_SECONDS
    outcomes: dict[str, list[tuple[float, bool]]] = defaultdict(list)

    def visit(seed: int) -> None:
        rng = random.Random(seed)
        while goes_on() and time.monotonic() < deadline:
            [action] = rng.choices(list(_SHARES), list(_SHARES.values()))
            start, failed = time.perf_counter(), False
            try:
                if not _act(client, action, work, rng):
                    continue
            except httpx.HTTPError as error:
                print(f"{action}: {error}", file=sys.stderr)
                failed = True
            outcomes[action].append((1000 * (time.perf_counter() - start), failed))

    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(visit, range(CLIENTS)))
    figures: dict[str, float] = {}
    for action, results in sorted(outcomes.items()):
        times, errors = zip(*results, strict=True)
        median, slow = np.percentile(times, [50, 99])
        found = {"done": len(times), "errors": sum(errors), "p50 ms": median, "p99 ms": slow}
        figures |= {f"{CLIENTS} clients, {action}: {name}": n for name, n in found.items()}
    return figures


def _act(client: httpx.Client, action: str, work: Work, rng: random.Random) -> bool:
    """False when there is no case left to decide."""
    if action == "search":
        client.get("/api/v1/search", params={"q": rng.choice(work.queries)}).raise_for_status()
    elif action == "check":
        client.post("/api/v1/checks", json=rng.choice(work.drafts)).raise_for_status()
    else:
        try:
            url = f"/api/v1/cases/{work.cases.pop()}"
        except IndexError:
            return False
        version = client.get(url).raise_for_status().json()["version"]
        decision = {"action": rng.choice(["hide", "dismiss"]), "version": version}
        client.post(f"{url}/decisions", json=decision).raise_for_status()
    return True
