"""docker-compose.yml's own commands and environment, as plain processes on loopback."""

import os
import secrets
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import yaml

from tests.support.command import PROGRAM, Niban
from tests.support.programs import free_port, require_program, running
from tests.support.servers import postgres_server, redis_server

ROOT = Path(__file__).parents[2]


def compose_config(variables):
    command = [require_program("docker-compose"), "config"]
    environment = {"PATH": os.environ["PATH"], **variables}
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


class Compose:
    """The file's services, with their addresses moved to loopback."""

    def __init__(self, folder, postgres, cleanup):
        self.postgres, self.cleanup, self.niban = postgres, cleanup, Niban(folder)
        self.port, self.redis_port = free_port(), free_port()
        self.secrets = {
            "NIBAN_SECRET_KEY": secrets.token_hex(32),
            "NIBAN_METRICS_TOKEN": secrets.token_hex(32),
            "POSTGRES_PASSWORD": postgres.password,
        }
        self.services = yaml.safe_load(compose_config(self.secrets | {"NIBAN_URL": ""}).stdout)[
            "services"
        ]
        self.niban.env = self.environment("web")
        self.redis = cleanup.enter_context(ExitStack())

    def on_loopback(self, text):
        for theirs, ours in {
            "@postgres/": f"@127.0.0.1:{self.postgres.port}/",
            "//redis:6379": f"//127.0.0.1:{self.redis_port}",
            ":8000": f":{self.port}",
            "0.0.0.0": "127.0.0.1",
            "$$": "$",
        }.items():
            text = text.replace(theirs, ours)
        return text

    def environment(self, service):
        given = self.services[service]["environment"]
        return {name: self.on_loopback(value) for name, value in given.items()} | {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "NIBAN_HOME": str(self.niban.home),
            **{name: value for name, value in os.environ.items() if name.startswith("NUMBA_")},
        }

    def start_redis(self):
        self.broker_url = self.redis.enter_context(redis_server(self.niban.folder, self.redis_port))

    def start(self, service, *more):
        command = [*PROGRAM, *map(self.on_loopback, self.services[service]["command"]), *more]
        options = {"env": self.environment(service), "start_new_session": True}
        process = self.cleanup.enter_context(
            running(command, log=self.niban.log(service), **options)
        )

        def kill():
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        self.cleanup.callback(kill)
        return process

    def is_healthy(self, service):
        kind, *words = self.services[service]["healthcheck"]["test"]
        command = [*(["sh", "-c"] if kind == "CMD-SHELL" else []), *map(self.on_loopback, words)]
        done = subprocess.run(command, env=self.environment(service), capture_output=True)
        return done.returncode == 0


@contextmanager
def compose_up(folder):
    """All at once on an empty database, as `docker compose up` starts them."""
    with postgres_server() as postgres, ExitStack() as cleanup:
        compose = Compose(folder, postgres, cleanup)
        compose.database_url = postgres.create_database("niban")
        compose.start_redis()
        compose.start("web", f"--port={compose.port}")
        compose.start("beat")
        # Celery replaces dead processes only every five seconds, so the tests bring spares.
        compose.worker = compose.start("worker", "--concurrency=8")
        yield compose
