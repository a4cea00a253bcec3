"""Probes, metrics and logs."""

import json
import logging

import pytest
from django.db import IntegrityError, OperationalError
from prometheus_client.parser import text_string_to_metric_families

from recipes_site.celery import app
from recipes_site.operations.logs import Formatter

TEXT = "grandmothers-stew"


def samples(response):
    families = text_string_to_metric_families(response.content.decode())
    return {(s.name, *s.labels.values()): s.value for each in families for s in each.samples}


@pytest.mark.parametrize(("token", "sent"), [("", "Bearer "), ("right", "Bearer wrong")])
def test_metrics_are_not_public(moderator_client, settings, token, sent):
    settings.METRICS_TOKEN = token
    assert moderator_client.get("/metrics", headers={"authorization": sent}).status_code == 401


def test_metrics_describe_the_site(client, settings, case):
    settings.METRICS_TOKEN = "right"
    client.get("/search/", {"q": TEXT})
    response = client.get("/metrics", headers={"authorization": "Bearer right"})
    found = samples(response)
    assert found["niban_recipes",] == 3
    assert found["niban_cases", "open"] == found["niban_runs", "published"] == 1
    assert found["niban_runs", "failed"] == 0
    assert found["niban_published_run_seconds", "groups"] > 0
    assert found["niban_request_seconds_count", "search:results", "200"] >= 1
    assert TEXT not in response.content.decode()


@pytest.fixture
def logged(caplog):
    caplog.set_level(logging.INFO, "recipes_site")
    return lambda: [json.loads(Formatter().format(record)) for record in caplog.records]


def test_a_request_is_logged_without_its_query(client, db, logged):
    client.get("/search/", {"q": TEXT})
    [line] = logged()
    assert (line["route"], line["status"], line["level"]) == ("search:results", 200, "INFO")
    assert TEXT not in str(line)


def test_a_failed_task_is_logged_with_its_place_but_not_its_data(logged):
    @app.task(name="tests.crash")
    def crash():
        try:
            int(TEXT)
        except ValueError as error:
            raise IntegrityError(f"Failing row contains ({TEXT})") from error

    crash.apply()
    [line] = logged()
    assert "tests.crash" in line["message"]
    assert all(part in line["traceback"] for part in ("int(TEXT)", "ValueError", "IntegrityError"))
    assert TEXT not in str(line)


def test_an_outage_is_logged_with_its_cause_but_no_password(logged):
    error = OperationalError(f"disk full\nCONTEXT: COPY recipes_recipe, line 1: {TEXT}")
    logging.getLogger("recipes_site").error("%s is down", "redis://:p@ss@host/0", exc_info=error)
    [line] = logged()
    assert line["message"] == "redis://***@host/0 is down"
    assert line["traceback"].endswith("OperationalError: disk full")
