"""Runs that are carried out on the spot, with no worker."""

from dataclasses import replace

import pytest

from tests.support.jobs import work_once


def execute_waiting_shards(*, until=None):
    """Work in the test's own thread until no run is left, or one reaches the stage `until`."""
    from recipes_site.runs.models import Shard

    while Shard.objects.exclude(run__stage=until).exists() and work_once("shard"):
        pass


@pytest.fixture
def recluster(db):
    """recluster(trial=False, query="", match=None, **fields of Options) gives the finished run."""
    from recipes_site.runs.selectors import site_options
    from recipes_site.runs.services import run_start

    def recluster(*, trial=False, query="", match=None, **options):
        options = replace(site_options(), **options)
        run = run_start(options=options, trial=trial, query=query, match=match)
        execute_waiting_shards()
        run.refresh_from_db()
        assert run.has_results, run.error
        return run

    return recluster
