"""The pages, through HTTP, as an admin who reads the recipes' language."""

from functools import partial
from typing import Any
from urllib.parse import quote

import httpx
from lxml import html

from benchmarks.speed.figures import Cost, Measured
from benchmarks.speed.searching import search_cost
from benchmarks.speed.site import REQUESTS, job_cost, request_cost, unseen
from benchmarks.speed.workload import Workload, fields
from recipes_site.lab.engine.parameters import MODES

TITLE = f"Pages, through HTTP: the median of {REQUESTS} requests, or a whole job"
_STANDING = {
    "home": "/",
    "recipe": "/recipes/1/",
    "compare": "/compare/?r=1&r=2&r=3",
    "queue": "/moderation/",
    "overview": "/moderation/overview/",
    "authors": "/moderation/authors/",
    "folds": "/moderation/folds/",
    "bulk hide, preview": "/moderation/bulk/hide/",
    "runs": "/runs/",
    "a run's groups": "/runs/1/groups/",
    "a run's group": "/runs/1/groups/0/",
    "a run's cluster": "/runs/1/clusters/0/",
    "dictionary": "/dictionary/",
    "unknown words": "/dictionary/unknown/",
    "metrics": "/metrics",
}


def measure(work: Workload) -> Measured:
    with work.site.serving(work.language) as client:
        yield from _searching(client, work)
        for name, url in _STANDING.items():
            yield name, request_cost(client.get, [url] * REQUESTS)
        yield from _moderating(client, work)
        yield from _jobs(client, work)


def _searching(client: httpx.Client, work: Workload) -> Measured:
    def search(query: str, **options: object) -> None:
        client.get("/search/", params={"q": query, **options})

    queries, recipes = unseen(work.query), list(map(fields, work.records))
    yield "search", search_cost(client, work.site, work.query, recipes)[1]
    yield "search, next page", request_cost(partial(search, page=2), queries)
    yield "search, every recipe", request_cost(search, unseen("-nothing"))
    yield "search, as a list", request_cost(partial(search, view="list"), queries)
    yield "search, by topic", request_cost(partial(search, view="topics"), queries)
    typed = (f"/search/suggestions/?q={quote(r.title[:2])}" for r in work.drafts[:REQUESTS])
    yield "suggestions", request_cost(client.get, typed)


def _moderating(client: httpx.Client, work: Workload) -> Measured:
    cases = client.get("/api/v1/cases", params={"status": "open", "limit": REQUESTS}).json()[
        "items"
    ]
    forms = {
        f"/moderation/cases/{case['id']}/": {"action": "dismiss", "version": case["version"]}
        for case in cases
    }
    yield "case", request_cost(client.get, forms)
    yield (
        "not spam, and the next case",
        request_cost(lambda u: client.post(u, data=forms[u]), forms),
    )
    yield "history", request_cost(client.get, ["/moderation/history/"] * REQUESTS)
    drafts = [
        {"title": draft.title}
        | {name: "\n".join(getattr(draft, name)) for name in ("ingredients", "directions")}
        for draft in work.drafts[:REQUESTS]
    ]
    yield "check", request_cost(lambda draft: client.post("/check/", data=draft), drafts)


def _jobs(client: httpx.Client, work: Workload) -> Measured:
    def job(url: str, **request: Any) -> Cost:
        def start() -> str:
            if not (response := client.post(url, **request)).history:
                raise SystemExit(f"{url} refused its form")
            return str(response.url)

        # A page keeps itself up to date for as long as its job is at work.
        return job_cost(client, start, lambda page: "/live." in page.text)

    def untouched(url: str) -> dict[str, str]:
        """What the page's forms would send as they stand."""
        forms = html.fromstring(client.get(url).text).forms
        return {name: value for form in forms for name, value in form.form_values()}

    yield "a run", job("/runs/new/", data=untouched("/runs/new/"))
    lab = untouched("/lab/") | {"query": work.query, "mode": list(MODES)}
    yield "lab, every mode on a search", min(job("/lab/", data=lab) for _ in range(2))
    upload = {"file": (work.drafts_file.name, work.drafts_file.read_bytes())}
    yield "upload a tenth more, preview", job("/uploads/", files=upload)
    yield "upload a tenth more, import", job("/uploads/1/confirm/", data=untouched("/uploads/1/"))
