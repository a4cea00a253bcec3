import re
import socket
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.programs import wait_until

fetch = build_opener(ProxyHandler({})).open


def test_a_new_site_serves_pages_and_static_files_and_asks_for_a_login(niban):
    with niban.serving() as url:
        assert "niban adduser" in fetch(f"{url}/login/").read().decode()
        assert fetch(f"{url}/static/niban/site.css").headers.get_content_type() == "text/css"
        assert fetch(f"{url}/healthz").read() == b"ok\n"
    log = niban.log("serve").read_text()
    assert "niban adduser" in log
    assert "Traceback" not in log


def test_a_port_in_use_is_explained(niban):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = niban("serve", "--port", taken.getsockname()[1], status=1)
    assert "Address already in use" in done.stderr


@pytest.mark.parametrize("command", ["worker", "beat"])
def test_celery_commands_need_a_broker(call, command):
    assert "CELERY_BROKER_URL" in call(command, status=1).err


def test_a_worker_answers_the_containers_health_check(niban, redis_url):
    niban.env["CELERY_BROKER_URL"] = redis_url
    with niban.background("worker", "--concurrency", 1):
        name = f"celery@{socket.gethostname()}"
        # The quick lane's process may be ready first, and a ping that comes early is lost.
        wait_until(lambda: f"{name} ready." in niban.log("worker").read_text())
        ping = [sys.executable, "-m", "celery", "inspect", "ping", "-t", "10", "-d", name]
        assert "pong" in subprocess.check_output(ping, env=niban.env, text=True)


def test_the_demo_can_be_run_twice(niban):
    passwords, clustered = [], []
    for _ in range(2):
        with niban.serving("demo"):
            log = niban.log("demo").read_text()
        passwords += re.findall(r"the password (\S+)", log)
        clustered.append("Finding their cases" in log)
    assert clustered == [True, False]
    assert passwords == [passwords[0]] * 2
    ids = [recipe["id"] for recipe in niban.json_lines("export")]
    assert len(ids) == len(set(ids)) >= 400


def test_the_demo_stays_out_of_a_real_site(call, make_recipe):
    make_recipe()
    assert "real recipes" in call("demo", status=1).err
