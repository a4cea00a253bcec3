import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from recipes_site.lab import forms
from recipes_site.lab.models import Experiment, Source
from recipes_site.lab.plot import plot_sizes
from tests.support.browser import PHONE, assert_accessible

FEED = b"""<rss version="2.0"><channel><title>t</title>
<item><title>Chicken coop plans</title><link>https://example.com/feed</link></item></channel></rss>"""


@pytest.fixture
def engines():
    """A search engine's address. Its paths: /web/search, /feed, /slow/search; others fail."""
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            path = self.path.partition("?")[0]
            if path == "/slow/search":
                over.wait(10)
                return
            found = [{"url": "https://example.com/web", "title": "Chicken coop", "content": "Hens"}]
            body = {"/web/search": json.dumps({"results": found}).encode(), "/feed": FEED}.get(path)
            self.send_response(200 if body else 500)
            self.end_headers()
            self.wfile.write(body or b"")

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        over.set()
        server.shutdown()


def test_a_search_is_compared_in_all_modes(experiment, work, moderator_client, by_dish):
    url = experiment.get_absolute_url()
    assert "live.js" in moderator_client.get(url).text
    work()
    page = moderator_client.get(url)
    assert "12 documents" in page.text
    assert "Number of clusters: 3" in page.text
    assert page.text.count("<polyline") == 5
    assert "live.js" not in page.text
    download = moderator_client.get(reverse("lab:download", args=[experiment.trials.first().pk]))
    assert {frozenset(each["ids"]) for each in download.json()["clusters"]} == by_dish


def test_more_trials_are_added_up_to_a_limit(experiment, work, post_lab):
    url = experiment.get_absolute_url()
    post_lab(url, mode="ccc")
    assert experiment.trials.count() == 5  # the documents are not read yet
    work()
    post_lab(url, mode="ccc", **{"ccc-threshold": 1})
    assert work() == ["cluster"]
    assert experiment.trials.last().summary["n_left_over"] == 12
    post_lab(url)
    assert experiment.trials.count() == 6


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"query": ""}, "Type a search, or choose a file."),
        ({"with_site": ""}, "Choose where to search."),
        ({"mode": []}, "Choose at least one mode."),
        ({"ccc-threshold": "2"}, "less than or equal to 1"),
        ({"partition-terms": "dictionary"}, "soft or combined"),
        ({"file": SimpleUploadedFile("a.txt", b"tofu")}, "The file is over 0 MiB"),
    ],
)
def test_a_bad_form_starts_nothing(fields, message, post_lab, monkeypatch):
    monkeypatch.setattr(forms, "MAX_MIB", 0)
    assert message in post_lab(**{"query": "tofu", "with_site": "on"} | fields).text
    assert not Experiment.objects.exists()


def test_a_files_text_stays_text(post_lab, work, moderator_client):
    row = {"title": "<blink>x</blink>", "snippet": "tofu", "url": "javascript:alert(1)"}
    content = f"{json.dumps(row)}\n{json.dumps(row)}\nbroken\0\n".encode()
    url = post_lab(file=SimpleUploadedFile("s.jsonl", content)).url
    work()
    text = moderator_client.get(url).text
    assert "&lt;blink&gt;x" in text
    assert "javascript:" not in text
    assert "s.jsonl, line 3" in text


def test_only_its_owner_or_an_admin_deletes_an_experiment(
    experiment, make_user, client, admin_user
):
    url = reverse("lab:delete", args=[experiment.pk])
    client.force_login(make_user("other", "moderator"))
    assert client.post(url).status_code == 403
    client.force_login(admin_user)
    assert client.get(url).status_code == 405
    client.post(url)
    assert not Experiment.objects.exists()


def test_a_source_needs_a_web_address(admin_client):
    fields = {"name": "a", "kind": "searxng", "url": "example.com", "categories": "x", "timeout": 1}
    assert "must start with http" in admin_client.post("/admin/lab/source/add/", fields).text
    assert not Source.objects.exists()


def test_sources_are_merged_and_the_failing_ones_named(
    transactional_db, engines, make_recipes, dishes, post_lab, work, moderator_client
):
    make_recipes(dishes)
    sources = [
        Source.objects.create(name="Web", kind="searxng", url=f"{engines}/web"),
        Source.objects.create(
            name="Feed", kind="opensearch", url=engines + "/feed?q={searchTerms}"
        ),
        Source.objects.create(name="Slow", kind="searxng", url=f"{engines}/slow", timeout=0.3),
        Source.objects.create(name="Broken", kind="searxng", url=f"{engines}/broken"),
    ]
    url = post_lab(
        query="chicken", with_site="on", sources=[s.pk for s in sources], mode="snippet"
    ).url
    work()
    experiment = Experiment.objects.get()
    assert experiment.n_documents == 14
    assert {each["where"]: each["values"]["text"] for each in experiment.problems} == {
        "Slow": "did not finish within 0.3 s",
        "Broken": "answered 500 Internal Server Error",
    }
    text = moderator_client.get(url).text
    assert "Chicken coop plans" in text
    assert "did not finish within 0.3 s" in text


def test_the_plot_spans_round_numbers():
    plot = plot_sizes({1: [(1, 2500), (40, 1)], 2: []})
    assert [tick.value for tick in plot.ranks] == [1, 2, 5, 10, 20, 50]
    assert [tick.value for tick in plot.sizes] == [1, 10, 100, 1000, 10_000]
    assert [line.points for line in plot.lines] == ["58,42 384,212"]
    assert plot_sizes({1: [(1, 1)]}).lines[0].points == "58,212"


def test_a_moderator_follows_an_upload_on_a_phone(open_page, moderator, work, dishes, write_jsonl):
    page = open_page(moderator, viewport=PHONE, locale="ja")
    page.goto("/lab/")
    assert_accessible(page)
    page.get_by_label("またはファイル").set_input_files(write_jsonl(dishes))
    page.get_by_role("button", name="モードを比較する").click()
    page.get_by_role("status").wait_for()
    work()
    page.get_by_role("heading", name="別のパラメーターを試す").wait_for()
    assert page.locator(".lab-column").count() == 5
    assert "カレー" in page.locator(".lab-column").nth(1).inner_text()
    assert_accessible(page)


def test_a_trees_clusters_are_counted_at_its_leaves(experiment, work, post_lab):
    work()
    options = {"bisection-n_clusters": 12, "bisection-tree": "on"}
    post_lab(experiment.get_absolute_url(), mode="bisection", **options)
    work()
    summary = experiment.trials.last().summary
    assert summary["n_clusters"] == summary["curve"][-1][0] == 12 > len(summary["entries"])
