"""Markup and formulas in every field that people write, followed through every page and export."""

import csv
import io
import json
from collections import Counter, deque
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

import lxml.html
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import resolve

from food_db.concepts import Category
from food_db.edits.edit import Edit
from recipes_site.api.tokens import token_create
from recipes_site.dictionary.services import edits_save
from recipes_site.moderation.decisions import author_exempt, case_add_note
from recipes_site.uploads.services import upload_create
from tests.support.jobs import work_once
from tests.support.moderation import NASU, STEW, STEW_TWEAK, THIN, case_of

# It leaves an attribute, a title, a text area and a script, and opens an element of its own.
MARKUP = """=1+1 "' pwned=1 ></title></textarea></script><pwned>"""
VISITS_PER_KIND = 3
MUST_SHOW_IT = {
    *("search:results", "search:recipe", "search:compare", "checks:check", "uploads:detail"),
    *("moderation:queue", "moderation:case", "moderation:author", "moderation:authors"),
    *("moderation:history", "moderation:decision", "moderation:fold", "moderation:trial"),
    *("runs:cluster", "dictionary:concept", "api:tokens"),
}


def hostile(content):
    return {
        "title": MARKUP + content["title"],
        "ingredients": [f"{content['ingredients'][0]} {MARKUP}", *content["ingredients"][1:]],
        "directions": [MARKUP + content["directions"][0], *content["directions"][1:]],
        "description": MARKUP,
        "comments": [MARKUP],
        "url": "javascript:pwned()",
    }


def assert_inert_page(response):
    assert "unsafe" not in response["Content-Security-Policy"]
    page = lxml.html.fromstring(response.content)
    assert not page.xpath("//pwned | //*[@pwned]"), response.request
    assert not [link for *_, link, _ in page.iterlinks() if link.strip().startswith("javascript")]
    return page


def assert_inert_table(text):
    cells = [cell for row in csv.reader(io.StringIO(text)) for cell in row]
    assert any("<pwned>" in cell for cell in cells)
    assert not [cell for cell in cells if cell.startswith("=")]


def walk(client, starts):
    """Follow links, to a few pages for each route and set of parameters."""
    waiting, seen, visits = deque(starts), set(starts), Counter()
    while waiting:
        parts = urlsplit(url := waiting.popleft())
        route = resolve(parts.path).view_name
        visits[kind := (route, *sorted(parse_qs(parts.query)))] += 1
        if visits[kind] > VISITS_PER_KIND:
            continue
        response = client.get(url, follow=True)
        assert response.status_code == 200, url
        yield route, response
        if response["Content-Type"].startswith("text/html"):
            for link in lxml.html.fromstring(response.content).xpath("//a/@href"):
                if (target := urljoin(url, link)).startswith("/") and target not in seen:
                    seen.add(target)
                    waiting.append(target)


def test_hostile_text_stays_text(admin_client, admin_user, post, recluster, call):
    def plant(number, content):
        name = f"{MARKUP}{number}"
        return post(name, hostile(content), day=number, author=MARKUP, source=MARKUP)

    first, second, *_ = map(plant, range(1, 7), [STEW, STEW, STEW_TWEAK, NASU, NASU, THIN])
    run = recluster()
    plant(7, STEW)
    trial = recluster(trial=True)
    case_add_note(case=case_of(first), user=admin_user, note=MARKUP)
    author_exempt(source=MARKUP, author=MARKUP + "2", user=admin_user, note=MARKUP)
    edits_save(edits={1: Edit(Category.INGREDIENT, MARKUP, "ムーンフルーツ")})
    token_create(name=MARKUP, scopes=["read"])
    rows = json.dumps(hostile(STEW) | {MARKUP: 1}) + "\n" + json.dumps({"posted_at": MARKUP})
    upload_create(file=SimpleUploadedFile("<pwned>.jsonl", rows.encode()), user=admin_user)
    work_once("upload")

    starts = [
        *("/", "/api/tokens/", "/dictionary/edits.csv", f"/moderation/trials/{trial.pk}/"),
        *(f"/search/?{urlencode({'q': query})}" for query in ("lamb", "なす", MARKUP)),
        f"/compare/?r={first.pk}&r={second.pk}",
        f"/dictionary/?{urlencode({'q': 'ムーンフルーツ'})}",
        f"/runs/{run.pk}/clusters/0/",
    ]
    draft = {"title": MARKUP, "ingredients": "\n".join(STEW["ingredients"]), "directions": MARKUP}
    showing = set()
    for route, response in [
        ("checks:check", admin_client.post("/check/", draft)),
        *walk(admin_client, starts),
    ]:
        assert response["X-Content-Type-Options"] == "nosniff"
        # The overview's table holds only dates and counts.
        if response["Content-Type"].startswith("text/csv") and "overview" not in route:
            assert_inert_table(response.getvalue().decode("utf-8-sig"))
        elif response["Content-Type"].startswith("text/html"):
            page = assert_inert_page(response)
            if "<pwned>" in page.text_content():
                showing.add(route)
    assert showing >= MUST_SHOW_IT

    for what in ([], ["--cases"], ["--decisions"]):
        assert_inert_table(call("export", "--format=csv", *what).out)
