"""A throwaway site on loopback: PostgreSQL, Redis, and niban's own processes."""

import json
import os
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import httpx
import psutil
import psycopg
import yaml

from tests.support.command import PROGRAM
from tests.support.compose import ROOT
from tests.support.programs import free_port, running, wait_until
from tests.support.servers import postgres_server, redis_server


@dataclass
class Usage:
    seconds: float = 0
    # These two are over all of niban's processes. PostgreSQL's and Redis's are not among them.
    cpu_seconds: float = 0
    peak_bytes: int = 0


class Stack:
    def __init__(self, folder: Path, database_url: str, broker_url: str) -> None:
        self.folder, self.database_url = folder, database_url
        self.env = {name: v for name, v in os.environ.items() if not name.startswith("NIBAN_")} | {
            "NIBAN_HOME": str(folder / "home"),
            "NIBAN_LOG_LEVEL": "info",
            "DATABASE_URL": database_url,
            "CELERY_BROKER_URL": broker_url,
        }

    def niban(self, *arguments: object) -> str:
        command = [*PROGRAM, *map(str, arguments)]
        return subprocess.check_output(command, env=self.env, encoding="utf-8")

    def sql(self, query: str) -> list[tuple[Any, ...]]:
        with psycopg.connect(self.database_url, autocommit=True) as database:
            cursor = database.execute(query)
            return cursor.fetchall() if cursor.description else []

    def shards_done(self) -> list[dict[str, Any]]:
        lines = "".join(log.read_text() for log in self.folder.glob("worker*.log")).splitlines()
        return [json.loads(line) for line in lines if '"shard done"' in line]

    def background(
        self, name: str, *arguments: object, ready: Callable[[], bool] = lambda: True
    ) -> AbstractContextManager[subprocess.Popen]:
        command = [*PROGRAM, *map(str, arguments)]
        return running(command, log=self.folder / f"{name}.log", ready=ready, env=self.env)

    @contextmanager
    def worker(self, number: int) -> Iterator[None]:
        """A worker of one process, kept to one CPU, so that its kernels run on one thread."""
        cpus, log = sorted(os.sched_getaffinity(0)), self.folder / f"worker{number}.log"
        with self.background(log.stem, "worker", "--concurrency=1") as process:
            os.sched_setaffinity(process.pid, [cpus[number % len(cpus)]])
            wait_until(lambda: "ready." in log.read_text())
            yield

    @contextmanager
    def site(self, token: str) -> Iterator[httpx.Client]:
        port = free_port()
        client = httpx.Client(
            base_url=f"http://127.0.0.1:{port}",
            headers={"Authorization": f"Bearer {token}"},
            limits=httpx.Limits(max_keepalive_connections=None),
            timeout=120,
            trust_env=False,
        )

        def is_ready() -> bool:
            with suppress(httpx.ConnectError):
                return client.get("/readyz").is_success
            return False

        with client, self.background("serve", "serve", "--port", port, ready=is_ready):
            yield client


@contextmanager
def throwaway_stack(folder: Path) -> Iterator[Stack]:
    """PostgreSQL has the settings that docker-compose.yml gives it."""
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    settings = " ".join(services["postgres"]["command"])
    with postgres_server(settings) as postgres, redis_server(folder, free_port()) as broker_url:
        yield Stack(folder, postgres.create_database(), broker_url)


@contextmanager
def measured() -> Iterator[Usage]:
    """Samples twice a second. Memory is PSS, so pages that processes share count once."""
    usage, over = Usage(), threading.Event()
    before = {pid: cpu for pid, cpu, _ in _sample()}
    latest = dict(before)

    def watch() -> None:
        while not over.wait(0.5):
            sample = list(_sample())
            latest.update((pid, cpu) for pid, cpu, _ in sample)
            usage.peak_bytes = max(usage.peak_bytes, sum(size for *_, size in sample))

    watcher, start = threading.Thread(target=watch), time.perf_counter()
    watcher.start()
    try:
        yield usage
    finally:
        usage.seconds = time.perf_counter() - start
        over.set()
        watcher.join()
        usage.cpu_seconds = sum(latest.values()) - sum(before.values())


def _sample() -> Iterator[tuple[int, float, int]]:
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if process.cmdline()[: len(PROGRAM)] == PROGRAM:
                yield process.pid, sum(process.cpu_times()[:2]), process.memory_full_info().pss
