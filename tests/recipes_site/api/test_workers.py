"""Real processes on PostgreSQL."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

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


def test_two_moderators_on_two_web_processes_decide_each_case_once(
    niban, postgres_url, secure_receiver
):
    niban.env |= {"DATABASE_URL": postgres_url, "SSL_CERT_FILE": secure_receiver.certificate}
    names, ids = ("ada", "kenji"), [f"r{number}" for number in range(8)]
    for name in names:
        niban("adduser", name, "--role", "admin", "--password-stdin", input=PASSWORD)
    token = niban("token", "create", "site", "--scope", "read", "write").stdout.strip()
    with ExitStack() as stack:
        urls = [stack.enter_context(niban.serving()) for _ in names]
        headers = {"authorization": f"Bearer {token}"}
        sites = [
            stack.enter_context(httpx.Client(base_url=url, headers=headers, timeout=60))
            for url in urls
        ]
        pool = stack.enter_context(ThreadPoolExecutor(2))

        def submit(site, path, **fields):
            return site.post(path, data=fields | {"csrfmiddlewaretoken": site.cookies["csrftoken"]})

        def together(action):
            return list(pool.map(action, sites))

        for site, name in zip(sites, names, strict=True):
            site.get("/login/")
            submit(site, "/login/", username=name, password=PASSWORD)
        submit(sites[0], "/api/webhooks/", url=secure_receiver.url)
        for id in ids:
            sites[0].put(f"/api/v1/recipes/{id}", json={"title": id})
            report = {"id": id, "reason": "Spam"}
            answers = together(lambda site, body=report: site.post("/api/v1/reports", json=body))
            assert answers[0].json() == answers[1].json()

        handed = together(lambda site: submit(site, "/moderation/next/").headers["location"])
        assert len(set(handed)) == 2
        for case in sites[0].get("/api/v1/cases", params={"kind": "report"}).json()["items"]:
            path, fields = httpx.URL(case["page"]).path, {"version": case["version"]}
            answers = together(partial(submit, path=path, action="hide", **fields))
            assert sorted(answer.status_code for answer in answers) == [302, 409]
        wait_until(lambda: len(secure_receiver.requests) >= len(ids))
        events = sites[1].get("/api/v1/events").json()["items"]
    assert [event["data"]["id"] for event in events] == ids
    assert [json.loads(request.body) for request in secure_receiver.requests] == events
