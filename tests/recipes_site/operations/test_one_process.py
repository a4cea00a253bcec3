"""Faults of a site without a broker."""

import resource
import subprocess
from datetime import timedelta

import httpx
import numpy as np
import pytest
from django.db import connection
from django.db.models import F

from recipes_site.jobs.runner import jobs_running
from recipes_site.recipes.models import Recipe
from recipes_site.runs.models import Run, Stage, State
from recipes_site.runs.results import run_findings
from recipes_site.runs.selectors import published_run
from recipes_site.runs.services import run_start
from tests.support.command import PROGRAM
from tests.support.jobs import let_jobs_fall_due
from tests.support.moderation import DEMO
from tests.support.programs import free_port, is_listening, wait_until
from tests.support.runs import execute_waiting_shards


def test_a_run_resumes_after_serve_is_killed(niban_here, demo_recipes, recluster, admin_client):
    earlier, run, port = recluster(), run_start(), free_port()
    execute_waiting_shards(until=Stage.GROUPS)
    cookies = {name: cookie.value for name, cookie in admin_client.cookies.items()}

    def serve():
        return niban_here.background("serve", "--port", port, ready=lambda: is_listening(port))

    def look_a_minute_later():
        Run.objects.update(sent_at=F("sent_at") - timedelta(minutes=1))
        let_jobs_fall_due()
        url = f"http://127.0.0.1:{port}{run.get_absolute_url()}"
        httpx.get(url, cookies=cookies, timeout=60, trust_env=False).raise_for_status()

    with serve() as process:
        look_a_minute_later()
        wait_until(jobs_running().filter(kind="shard").exists)
        process.kill()
    assert Run.objects.get(pk=run.pk).state == State.RUNNING
    assert published_run() == earlier

    with serve():
        look_a_minute_later()
        wait_until(lambda: published_run() == run, seconds=120)
    np.testing.assert_equal(run_findings(run), run_findings(earlier))


@pytest.mark.parametrize(
    ("kibibytes", "cause"), [(64, "temporary file in"), (1024, "cannot use the database")]
)
def test_a_full_disk_stops_an_import_and_loses_nothing(
    niban_here, make_recipe, call, kibibytes, cause
):
    """A limit on the size of files makes writes fail as a full disk does, with no need to mount."""
    if connection.vendor == "postgresql":
        pytest.skip("the limit does not reach the database server")
    stored = make_recipe()
    connection.close()
    done = subprocess.run(
        [*PROGRAM, "import", *DEMO],
        env=niban_here.env,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (kibibytes << 10,) * 2),
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == 1
    assert cause in done.stderr
    assert "Traceback" not in done.stderr
    assert Recipe.objects.filter(pk=stored.pk).exists()
    assert connection.cursor().execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    call("import", *DEMO)
    assert Recipe.objects.count() == 1 + sum(len(file.read_bytes().splitlines()) for file in DEMO)
