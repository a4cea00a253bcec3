"""An installation on SQLite, driven from outside: by whole processes, and through HTTP."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from shutil import copytree
from statistics import median
from tempfile import mkdtemp
from typing import TypeVar

import httpx

from benchmarks.harness.measuring import best_time
from benchmarks.harness.stack import Stack
from benchmarks.speed.figures import Cost
from tests.support.command import PROGRAM

T = TypeVar("T")

REQUESTS = 7
_LAUNCHER = [sys.executable, "-S", "-I", str(Path(__file__).with_name("launcher.py"))]
_SCOPES = ("search", "check", "read", "write", "decide", "run", "erase")


class Site(Stack):
    def __init__(self, parent: Path) -> None:
        super().__init__(Path(mkdtemp(dir=parent)), database_url="", broker_url="")
        self.env |= {"NIBAN_LOG_LEVEL": "warning", "NIBAN_VISITOR_RATE": "0"}

    def niban(self, *arguments: object) -> str:
        """A command's output. Its messages are shown only if it fails."""
        return self._output(*PROGRAM, *arguments)

    def command_cost(self, *arguments: object, repeats: int = 1) -> Cost:
        return self.python_cost(*PROGRAM[1:], *arguments, repeats=repeats)

    def python_cost(self, *arguments: object, repeats: int = 1) -> Cost:
        """The time and memory of the quickest of several whole processes."""
        runs = (self._output(*_LAUNCHER, sys.executable, *arguments) for _ in range(repeats))
        return min(Cost(float(seconds), int(peak)) for seconds, peak in map(str.split, runs))

    def _output(self, *parts: object) -> str:
        command = list(map(str, parts))
        done = subprocess.run(command, env=self.env, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise SystemExit(f"{' '.join(command)[:500]} failed:\n{done.stderr}")
        return done.stdout

    @cached_property
    def _secrets(self) -> tuple[str, str]:
        """An admin's password and token."""
        password = self.niban("adduser", "admin", "--role=admin").split()[-1]
        options = ("--user=admin", "--rate=99999", "--scope", *_SCOPES)
        return password, self.niban("token", "create", "benchmark", *options).strip()

    @contextmanager
    def serving(self, language: str) -> Iterator[httpx.Client]:
        """A client that is logged in as an admin, and carries their token."""
        password, token = self._secrets
        with self.site(token) as client:
            client.follow_redirects = True
            client.event_hooks["response"] = [_refuse_errors]
            client.get("/login/")
            login = {"username": "admin", "password": password}
            client.post("/login/", data=login, headers={"X-CSRFToken": client.cookies["csrftoken"]})
            client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
            client.headers["Accept-Language"] = language
            yield client


def empty_site(parent: Path) -> Site:
    """One whose database is set up already, which no measurement should include."""
    site = Site(parent)
    copytree(_migrated(parent).env["NIBAN_HOME"], site.env["NIBAN_HOME"])
    return site


@cache
def _migrated(parent: Path) -> Site:
    site = Site(parent)
    site.niban("export")
    return site


def _refuse_errors(response: httpx.Response) -> None:
    if response.is_error or response.headers.get("Location", "").startswith("/login/"):
        body = response.read().decode(errors="replace")[:500]
        raise SystemExit(f"{response.url} answered {response.status_code}: {body}")


def request_cost(send: Callable[[T], object], arguments: Iterable[T]) -> Cost:
    """The median time of one request for each of the arguments."""
    return Cost(median(best_time(lambda each=each: send(each), 1)[0] for each in arguments))


def job_cost(
    client: httpx.Client, start: Callable[[], str], is_working: Callable[[httpx.Response], bool]
) -> Cost:
    """From the start of a background job until it is over. `start` gives the address to watch."""
    began, url = time.perf_counter(), start()
    while is_working(client.get(url)):
        time.sleep(0.05)
    return Cost(time.perf_counter() - began)


def unseen(query: str) -> list[str]:
    """Punctuation changes no hit, but makes queries that the cache has not seen."""
    return [query + " !" * number for number in range(1, REQUESTS + 1)]
