"""Finding the programs that some tests need, and running them as throwaway servers."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import pytest

# Below the ports that the system gives to connections, so that none takes a server's port before
# it starts, or while it restarts. Processes count from different places.
_PORTS = count(10_000 + os.getpid() % 100 * 200)


def require_program(name, *, also_in=()):
    """The program's path. Without it the test skips, or fails where all must be installed."""
    folders = os.pathsep.join([*map(str, also_in), os.environ.get("PATH", "")])
    if path := shutil.which(name, path=folders):
        return path
    stop = pytest.fail if os.environ.get("NIBAN_TEST_REQUIRE_PROGRAMS") else pytest.skip
    return stop(f"{name} is not installed")


def free_port():
    while True:
        port = next(_PORTS)
        with suppress(OSError), socket.socket() as probe:
            probe.bind(("127.0.0.1", port))
            return port


def wait_until(condition, *, seconds=60):
    """Poll `condition` until it returns something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"waited {seconds} s in vain")
        time.sleep(0.05)
    return result


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(command, *, log: Path, ready=lambda: True, **options):
    """Run a server until the block ends. Its output goes to `log`."""

    def started():
        assert process.poll() is None, f"{command[0]} exited:\n{log.read_text()}"
        return ready()

    with log.open("w") as output:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options
        )
    try:
        wait_until(started, seconds=240)  # it may have kernels to compile
        yield process
    finally:
        process.terminate()
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
