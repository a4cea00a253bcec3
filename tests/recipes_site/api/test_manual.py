import json
import re
from pathlib import Path

MANUAL = (Path(__file__).parents[3] / "docs" / "api.md").read_text("utf-8")
REQUEST = r"^\$ curl (?:-X (\w+) )?\S+/v1(\S+) .*\\\n +--json '(.*)'.*\n(\{.*)?"
NUMBERED = {"case": 0, "appeal": 0}


def test_its_requests_are_answered_as_shown(api):
    requests = re.findall(REQUEST, MANUAL, re.M)
    assert len(requests) == MANUAL.count("$ curl")
    for method, path, body, shown in requests:
        answer = api(f"{method or 'POST'} {path}", body.encode(), status=200 if method else 201)
        assert not shown or answer | NUMBERED == json.loads(shown) | NUMBERED


def test_it_lists_every_operation(client, db):
    table = MANUAL.partition("## Operations")[2].partition("\n## ")[0]
    for path in client.get("/api/v1/openapi.json").json()["paths"]:
        assert re.search(f"[` ]{re.escape(path.removeprefix('/api/v1'))}`", table), path
