"""Clients that search, check drafts and decide cases, each as fast as it is answered."""

import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import Any, NamedTuple

import httpx
import numpy as np

CLIENTS = 50
_SAVE_EVERY = 0.25  # seconds
_SHARES = {"search": 6, "check": 3, "decide": 1}


class Work(NamedTuple):
    queries: Sequence[str]
    drafts: Sequence[dict[str, Any]]
    cases: list[int]  # each is decided once


def load(client: httpx.Client, work: Work, goes_on: Callable[[], bool]) -> dict[str, float]:
    """How often each action was done and failed, and how long it took."""
    outcomes: dict[str, list[tuple[float, bool]]] = defaultdict(list)

    def visit(seed: int) -> None:
        rng = random.Random(seed)
        while goes_on():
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
        figures |= _summary(action, times) | {f"{action}: errors": sum(errors)}
    return figures


def save(client: httpx.Client, work: Work, goes_on: Callable[[], bool]) -> dict[str, float]:
    """One client, which adds a recipe and pauses, so that it meets each lock on the recipes."""
    times: list[float] = []
    for number in count():
        start, draft = time.perf_counter(), work.drafts[-1 - number % len(work.drafts)]
        client.put(f"/api/v1/recipes/saved-{time.time_ns()}", json=draft).raise_for_status()
        times.append(1000 * (time.perf_counter() - start))
        if not goes_on():
            break
        time.sleep(_SAVE_EVERY)
    return _summary("save", times)


def _summary(action: str, times: Sequence[float]) -> dict[str, float]:
    spread = zip(("p50", "p99", "longest"), np.percentile(times, [50, 99, 100]), strict=True)
    return {f"{action}: done": len(times)} | {f"{action}: {name} ms": ms for name, ms in spread}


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
