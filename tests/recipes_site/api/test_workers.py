"""A real server and worker, which share PostgreSQL and Redis but no folder."""

import json

import httpx
from standardwebhooks import Webhook

from tests.support.data import PASSWORD
from tests.support.programs import wait_until


def test_a_file_leads_to_a_case_a_decision_and_a_webhook(
    niban, postgres_url, redis_url, receiver, curry, tmp_path
):
    niban.env |= {"DATABASE_URL": postgres_url, "CELERY_BROKER_URL": redis_url}
    niban("adduser", "ada", "--role", "admin", "--password-stdin", input=PASSWORD)
    token = niban("token", "create", "site", "--scope", "read", "decide", "--user", "ada").stdout
    headers = {"authorization": f"Bearer {token.strip()}"}
    with (
        niban.serving() as url,
        httpx.Client(base_url=url, headers=headers, follow_redirects=True, timeout=60) as site,
    ):

        def submit(path, files=None, **fields):
            site.get(path.removesuffix("confirm/"))
            fields["csrfmiddlewaretoken"] = site.cookies["csrftoken"]
            return site.post(path, data=fields, files=files).raise_for_status()

        niban.env["NIBAN_HOME"] = str(tmp_path / "elsewhere")
        with niban.background("worker", "--concurrency", 1):
            submit("/login/", username="ada", password=PASSWORD)
            page = submit("/api/webhooks/", url=receiver.url).text
            secret = page.partition("<code>")[2].partition("</code>")[0]

            lines = "\n".join(json.dumps(curry | {"id": name}) for name in "ab")
            upload = submit("/uploads/", files={"file": ("a.jsonl", lines)}).url.path
            wait_until(lambda: 'id="confirm"' in site.get(upload).text, seconds=240)
            submit(f"{upload}confirm/", version=2)
            (case,) = wait_until(lambda: site.get("/api/v1/cases").json()["items"], seconds=240)

            decision = {"action": "hide", "version": case["version"]}
            site.post(f"/api/v1/cases/{case['id']}/decisions", json=decision).raise_for_status()
            (request,) = wait_until(lambda: receiver.requests)
    event = Webhook(secret).verify(request.body, dict(request.headers))
    assert (event["type"], event["data"]["id"]) == ("recipe.hidden", "b")
