"""Generated requests, valid and not. NIBAN_TEST_EXAMPLES=1000 makes it a long run."""

import os

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings, strategies
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from recipes_site.api.v1 import api as ninja

EXAMPLES = int(os.environ.get("NIBAN_TEST_EXAMPLES", "10"))
CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.fixture
def known(api, curry_case, hide):
    """Ids that exist, so that requests get past the lookup too."""
    known = {"recipes": "c2", "cases": curry_case["id"], "decisions": hide("c3")["id"]}
    known["runs"] = api("POST /runs", status=202)["id"]
    known["erasures"] = api("POST /erasures", {"author": "nobody"}, status=202)["id"]
    known["appeals"] = api("POST /appeals", {"id": "c3"}, status=201)["appeal"]
    return known


@pytest.fixture
def application(known):
    """As Django's own test client does, keep requests from closing the test's connection."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_no_request_causes_a_server_error(application, api, known):
    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", application)
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) == sum(map(len, ninja.get_openapi_schema()["paths"].values()))
    headers, statuses = {"Authorization": f"Bearer {api.secret}"}, set()

    for operation in operations:
        modes = (
            operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode
        )

        @settings(max_examples=EXAMPLES, suppress_health_check=HealthCheck, phases=[Phase.generate])
        @given(strategies.one_of(*modes), strategies.booleans())
        def send(request, is_known):
            if is_known and request.path_parameters:
                request.path_parameters["id"] = known[request.path.split("/")[3]]
            if is_known and isinstance(request.body, dict) and "id" in request.body:
                request.body["id"] = "c3"
            with transaction.atomic():
                response = request.call(headers=headers)
                transaction.set_rollback(True)
            request.validate_response(response, checks=CHECKS)
            statuses.add(response.status_code)

        send()
    assert statuses >= {200, 202, 404, 422}
