import json
from importlib import resources

import pytest

from recipes_site.runs import waiting
from recipes_site.runs.models import Run, State
from recipes_site.runs.services import options_update
from tests.support.runs import execute_waiting_shards


@pytest.fixture
def recluster_command(call, recipes, monkeypatch):
    monkeypatch.setattr(waiting, "ensure_long_worker", execute_waiting_shards)
    return lambda *arguments, **options: call("recluster", *arguments, **options)


def test_with_no_broker_it_publishes_the_cases_that_scan_finds(niban_here, call):
    def outline(case):
        return (
            case["keeper"],
            case["kind"],
            sorted((m["id"], m["relation"]) for m in case["members"]),
        )

    files = [resources.files("recipes_site") / "demo" / f"recipes-{x}.jsonl" for x in ("en", "ja")]
    call("import", *files)
    done = niban_here("recluster")
    assert done.stdout.startswith(f"Run {Run.objects.get().pk}: published\nrecipes: 540;")
    assert done.stderr == ""
    call("scan", *files, "--output", niban_here.folder / "cases.jsonl")
    scanned = map(json.loads, (niban_here.folder / "cases.jsonl").read_bytes().splitlines())
    exported = list(map(json.loads, call("export", "--cases").out.splitlines()))
    assert len(exported) > 30
    assert sorted(map(outline, exported)) == sorted(map(outline, scanned))


def test_options_override_the_sites_settings(recluster_command):
    options_update(alpha=2.0, beta=0.1)
    recluster_command("--beta", "0.7", "--sensitivity", "strict")
    options = Run.objects.get().options
    assert (options.alpha, options.beta, options.sensitivity) == (2.0, 0.7, "strict")


def test_a_trial_counts_what_would_change(recluster_command):
    assert "new cases: 1; gone: 0; changed: 0" in recluster_command("--trial").out
    assert Run.objects.get().state == State.READY


def test_a_query_limits_the_run(recluster_command):
    assert "recipes: 1;" in recluster_command("--query", "ナス").out
    assert "No recipe matches “okra”" in recluster_command("--query", "okra", status=1).err


def test_a_failure_is_reported_with_its_cause(recluster_command):
    error = recluster_command("--equipment", "time machine", status=1).err
    assert "failed while analysing recipes: the dictionary has no equipment" in error


def test_ctrl_c_cancels_the_run(recluster_command, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(waiting, "ensure_long_worker", interrupt)
    recluster_command(status=130)
    assert Run.objects.get().state == State.CANCELLED
