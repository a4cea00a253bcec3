"""A busy site: grouped pages a second, and what a flood of costly searches does to the rest.

    python -m benchmarks.load RECIPES... [--beside OTHER/bin/niban] [--postgresql]

Each program gets a new site of the same English recipes, and is measured over loopback.
"""

import json
import os
import random
import re
import subprocess
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import httpx
import numpy as np
import psutil

from tests.support.command import PROGRAM
from tests.support.programs import free_port, is_listening, running
from tests.support.servers import postgres_server

COOKS, FLOODERS, SAVES_A_SECOND, QUERIES = 8, 24, 2, 200
_PASSWORD = "only for a benchmark"
_STAPLES = ["salt", "sugar", "butter", "egg", "flour", "water", "onion", "pepper", "garlic", "oil"]

Figures = dict[str, float]


class Client:
    """Lighter than httpx, since it shares the machine with the site."""

    def __init__(self, port: int, headers: dict[str, str]) -> None:
        self.connection, self.headers = HTTPConnection("127.0.0.1", port, timeout=120), headers

    def send(self, path: str, body: object = None, method: str = "POST") -> tuple[int, bytes]:
        sent = None if body is None else json.dumps(body).encode()
        self.connection.request(method if sent else "GET", path, sent, self.headers)
        response = self.connection.getresponse()
        return response.status, response.read()

    def ask(self, path: str, body: object = None, method: str = "POST") -> bytes:
        status, answer = self.send(path, body, method)
        if status >= 300:
            raise RuntimeError(f"{path}: {status} {answer[:200]!r}")
        return answer


class Site:
    def __init__(self, niban: Callable[..., str], port: int, process: psutil.Process) -> None:
        self.port, self.process = port, process
        scopes = ("--scope", "check", "read", "write", "decide")
        token = niban("token", "create", "load", *scopes, "--user", "momo", "--rate", "100000")
        self.bearer = {"Authorization": f"Bearer {token.split()[-1]}"}
        lines = niban("export").split("\n")[:-1]
        self.recipes: list[dict[str, Any]] = list(map(json.loads, lines[:: len(lines) // 2000 + 1]))

    def login(self) -> dict[str, str]:
        with httpx.Client(base_url=f"http://127.0.0.1:{self.port}", trust_env=False) as browser:
            page = browser.get("/moderation/", follow_redirects=True)
            form = {"csrfmiddlewaretoken": browser.cookies["csrftoken"], "username": "momo"}
            browser.post(page.url, data=form | {"password": _PASSWORD})
            return {"Cookie": f"sessionid={browser.cookies['sessionid']}"}

    def draft(self, number: int) -> dict[str, Any]:
        """A recipe that copies none: one's title, another's list and a third's steps."""
        parts = enumerate(("title", "ingredients", "directions"), 3 * number)
        return {name: self.recipes[at % len(self.recipes)][name] for at, name in parts}

    def queries(self) -> list[str]:
        """The commonest words of the titles, and pairs of them, in a seeded order."""
        titles = [re.findall("[a-z]{4,}", each["title"].lower()) for each in self.recipes]
        words = Counter(word for title in titles for word in title)
        pairs = Counter(" ".join(title[-2:]) for title in titles if len(title) > 1)
        found = [text for texts in (words, pairs) for text, _ in texts.most_common(QUERIES // 2)]
        return random.Random(0).sample(found, len(found))

    def megabytes(self) -> float:
        processes = [self.process, *self.process.children(recursive=True)]
        return sum(each.memory_full_info().pss for each in processes) / 1e6


@contextmanager
def new_site(program: list[str], files: list[Path], database_url: str) -> Iterator[Site]:
    with tempfile.TemporaryDirectory(prefix="niban-benchmark-") as home:
        env = {name: value for name, value in os.environ.items() if not name.startswith("NIBAN_")}
        env |= {"NIBAN_HOME": home, "DATABASE_URL": database_url, "CELERY_BROKER_URL": ""}

        def niban(*arguments: object, input: str = "") -> str:
            line = [*program, *map(str, arguments)]
            return subprocess.check_output(line, env=env, encoding="utf-8", input=input)

        niban("import", *files)
        niban("recluster")
        niban("adduser", "momo", "--role", "admin", "--password-stdin", input=_PASSWORD)
        port, log = free_port(), Path(home, "serve.log")
        line = [*program, "serve", "--port", str(port), "--trusted-proxy", "127.0.0.1"]
        with running(line, log=log, ready=lambda: is_listening(port), env=env) as process:
            yield Site(niban, port, psutil.Process(process.pid))


def grouped_pages(site: Site, seconds: float) -> Figures:
    """Logged-in cooks on a Zipf mix, while recipes are saved. The first third is not counted."""
    queries, cookie, api = site.queries(), site.login(), Client(site.port, site.bearer)
    weights, began = [1 / rank for rank in range(1, len(queries) + 1)], time.monotonic()
    start, end = began + seconds / 2, began + 1.5 * seconds

    def search(seed: int) -> int:
        client, rng, pages = Client(site.port, cookie), random.Random(seed), 0
        while time.monotonic() < end:
            client.ask("/search/?" + urlencode({"q": rng.choices(queries, weights)[0]}))
            pages += start <= time.monotonic() < end
        return pages

    with ThreadPoolExecutor(COOKS) as pool:
        pages = pool.map(search, range(COOKS))
        for number in range(int((end - began) * SAVES_A_SECOND)):
            time.sleep(max(began + number / SAVES_A_SECOND - time.monotonic(), 0))
            api.ask(f"/api/v1/recipes/new-{number}", site.draft(number), "PUT")
        return {"grouped pages a second": sum(pages) / seconds}


def under_flood(site: Site, seconds: float) -> Figures:
    """Each flooder has an address of its own, never repeats a search, and never waits."""
    numbers, api = count(1000), Client(site.port, site.bearer)
    cases = json.loads(api.ask("/api/v1/cases?limit=100"))["items"]

    def decide() -> None:
        url = f"/api/v1/cases/{cases.pop()['id']}"
        version = json.loads(api.ask(url))["version"]
        api.ask(f"{url}/decisions", {"action": "dismiss", "version": version})

    def flood(address: int, end: float) -> int:
        client, answered = Client(site.port, {"X-Forwarded-For": f"192.0.2.{address}"}), 0
        while time.monotonic() < end:
            number = next(numbers)
            query = {"q": f"{_STAPLES[number % len(_STAPLES)]} -x{number}"}
            answered += client.send(f"/search/?{urlencode(query)}")[0] == 200
        return answered

    actions = {
        "check": lambda: api.ask("/api/v1/checks", site.draft(next(numbers))),
        "decision": decide,
        "probe": lambda: api.ask("/healthz"),
    }
    figures = {f"{name}, idle, p90 ms": ms for name, ms in _timed(actions, seconds).items()}
    figures["memory before the flood, MB"] = site.megabytes()
    with ThreadPoolExecutor(FLOODERS) as pool:
        answered = pool.map(flood, range(FLOODERS), [time.monotonic() + seconds + 1] * FLOODERS)
        time.sleep(1)
        figures |= {f"{name}, flooded, p90 ms": ms for name, ms in _timed(actions, seconds).items()}
        figures["costly searches answered"] = sum(answered)
    return figures | {"memory after the flood, MB": site.megabytes()}


def _timed(actions: dict[str, Callable[[], object]], seconds: float, rounds: int = 50) -> Figures:
    times, start = {name: list[float]() for name in actions}, time.monotonic()
    for number in range(rounds):
        time.sleep(max(start + seconds * number / rounds - time.monotonic(), 0))
        if time.monotonic() > start + seconds:
            break
        for name, action in actions.items():
            began = time.perf_counter()
            action()
            times[name].append(1000 * (time.perf_counter() - began))
    return {name: float(np.percentile(each, 90)) for name, each in times.items()}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--beside", help="another version's `niban` command")
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--seconds", type=float, default=20, help="of each measurement")
    args, columns = parser.parse_args(), []
    with postgres_server() if args.postgresql else nullcontext() as postgres:
        for program in [PROGRAM, [args.beside]] if args.beside else [PROGRAM]:
            url = postgres.create_database() if postgres else ""
            with new_site(program, args.files, url) as site:
                columns.append(grouped_pages(site, args.seconds) | under_flood(site, args.seconds))
    print(f"| | this |{' beside |' * bool(args.beside)}\n|---|{'---|' * len(columns)}")
    for name in columns[0]:
        print(f"| {name} |", *(f"{column[name]:,.1f} |" for column in columns))


if __name__ == "__main__":
    main()
