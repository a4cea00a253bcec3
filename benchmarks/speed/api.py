"""The JSON API, through HTTP."""

from collections.abc import Iterable
from urllib.parse import quote

import httpx

from benchmarks.speed.figures import Cost, Measured
from benchmarks.speed.site import REQUESTS, job_cost, request_cost, unseen
from benchmarks.speed.workload import Workload, fields

TITLE = f"The API, through HTTP: the median of {REQUESTS} requests, or one whole job"
_BATCH = 100


def measure(work: Workload) -> Measured:
    with work.site.serving(work.language) as client:
        client.base_url = client.base_url.join("/api/v1")
        yield from _reading(client, work)
        yield from _deciding(client)
        yield from _referring(client, work)
        yield from _writing(client, work)


def _reading(client: httpx.Client, work: Workload) -> Measured:
    searches = [f"/search?q={quote(query)}" for query in unseen(work.query)]
    yield "GET /search", request_cost(client.get, searches)
    group = quote(client.get(searches[0]).json()["items"][0]["key"])
    hits = (f"/search/hits?q={quote(query)}&group={group}" for query in unseen(work.query))
    yield "GET /search/hits", request_cost(client.get, hits)
    for url in ("/recipes", "/recipes/g1", "/cases", "/runs"):
        yield f"GET {url}", request_cost(client.get, [url] * REQUESTS)
    drafts = [fields(draft) | {"id": None} for draft in work.drafts[:REQUESTS]]
    yield "POST /checks", request_cost(lambda draft: client.post("/checks", json=draft), drafts)


def _deciding(client: httpx.Client) -> Measured:
    cases = client.get("/cases", params={"status": "open", "limit": REQUESTS}).json()["items"]
    members = (f"/cases/{case['id']}/members" for case in cases)
    yield "GET /cases/{id}/members", request_cost(client.get, members)
    undoings = []

    def dismiss(case: dict[str, int]) -> None:
        decision = {"action": "dismiss", "version": case["version"]}
        made = client.post(f"/cases/{case['id']}/decisions", json=decision).json()
        undoings.append(f"/decisions/{made['id']}/undo")

    yield "POST /cases/{id}/decisions", request_cost(dismiss, cases)
    yield "POST /decisions/{id}/undo", request_cost(client.post, undoings)
    for url in ("/events", "/decisions"):
        yield f"GET {url}", request_cost(client.get, [url] * REQUESTS)


def _referring(client: httpx.Client, work: Workload) -> Measured:
    def posting(url: str, bodies: Iterable[object]) -> tuple[str, Cost]:
        return f"POST {url}", request_cost(lambda body: client.post(url, json=body), list(bodies))

    ids = [record.id for record in work.records[-REQUESTS:]]
    yield posting("/reports", ({"id": id, "reason": "A copy"} for id in ids))
    yield "GET /authors", request_cost(client.get, ["/authors"] * REQUESTS)
    yield posting("/decisions", ({"action": "hide", "recipes": [{"id": id}]} for id in ids))
    yield posting("/appeals", ({"id": id, "reason": "It is my own"} for id in ids))


def _writing(client: httpx.Client, work: Workload) -> Measured:
    def start(url: str, **body: object) -> str:
        return f"{url}/{client.post(url, json=body).json()['id']}"

    def is_working(response: httpx.Response) -> bool:
        if error := response.json().get("error"):
            raise SystemExit(f"{response.url}: {error}")
        return not response.json()["finished_at"]

    yield "POST /runs", job_cost(client, lambda: start("/runs"), is_working)
    author = work.records[0].author
    yield "POST /erasures", job_cost(client, lambda: start("/erasures", author=author), is_working)
    singles = {f"/recipes/{d.id}?source=api": fields(d) for d in work.drafts[:REQUESTS]}
    yield "PUT /recipes/{id}", request_cost(lambda u: client.put(u, json=singles[u]), singles)
    yield "DELETE /recipes/{id}", request_cost(client.delete, singles)
    batch = {"recipes": list(map(fields, work.drafts[:_BATCH]))}
    urls = (f"/recipes?source=batch{number}" for number in range(REQUESTS))
    yield f"POST /recipes, {_BATCH}", request_cost(lambda u: client.post(u, json=batch), urls)
