import gzip
import json
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from clustering.snippet import Snippet
from clustering.snippet.sources import OpenSearch, SearXNG, SourceError, gather
from clustering.snippet.urls import page_key

RSS = """<?xml version="1.0" encoding="Shift_JIS"?><rss version="2.0"><channel><title>x</title>
<item><title>味噌汁</title><link>http://a.example/1</link>
<description>&lt;b&gt;Miso&lt;/b&gt; &amp;amp; tofu&lt;script&gt;x()&lt;/script&gt;
</description></item>
<item><title>Trap</title><link>javascript:alert(1)</link></item>
<item><title>No link</title></item></channel></rss>""".encode("cp932")
ATOM = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>1 &lt;b&gt; 2</title>
<link rel="edit" href="/edit"/><link href="/books/{}"/>
<content type="html">&lt;p&gt;One&lt;/p&gt;&lt;p&gt;two&lt;/p&gt;</content></entry></feed>"""


class Handler(BaseHTTPRequestHandler):
    """Answers with what `server.answer(path, query)` gives: a status, or a body or its chunks."""

    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query, keep_blank_values=True))
        self.server.requests.append((url.path, query))
        answer = self.server.answer(url.path, query)
        self.send_response(answer if isinstance(answer, int) else 200)
        self.send_header("Location", "/elsewhere")
        self.send_header("Content-Encoding", "gzip" if isinstance(answer, bytes) else "identity")
        self.end_headers()
        if not isinstance(answer, int):
            with suppress(ConnectionError):
                for chunk in [gzip.compress(answer)] if isinstance(answer, bytes) else answer:
                    self.wfile.write(chunk)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@dataclass
class Local:
    name: str
    results: object
    timeout: float = 5

    def search(self, query, limit):
        return self.results


def pages(*names):
    return [Snippet(name, url=f"http://{name}.example") for name in names]


def ids(gathered):
    return [snippet.id for snippet in gathered.snippets]


def searxng_page(*results, **more):
    return json.dumps({"query": "x", "results": results, "answers": []} | more).encode()


def test_results_are_interleaved_and_agreement_comes_first():
    sources = [Local("one", pages("a", "b", "c")), Local("two", pages("x", "y", "y", "c"))]
    assert ids(gather(sources, "q")) == ["c", "a", "x", "b", "y"]


def test_a_duplicate_keeps_the_first_sources_id_and_gains_a_missing_excerpt():
    own = [Snippet("r1", "Soup", url="https://a.example/1"), Snippet("r2"), Snippet("r3")]
    web = [Snippet("w", "Soup!", "Hot.", "http://www.a.example/1/#top")]
    merged = gather([Local("site", own), Local("web", web, timeout=1)], "q").snippets
    assert merged == [Snippet("r1", "Soup", "Hot.", "https://a.example/1"), *own[1:]]


def test_page_keys_ignore_only_what_does_not_change_the_page():
    assert page_key("HTTP://WWW.A.example:80/x/index.html?b=2&utm_medium=m&a=1#f") == page_key(
        "https://a.example/%78/?a=1&b=2"
    )
    different = ["/x", "/X", "/x?id=1", "/x?id=2", ":8080/x"]
    assert len({page_key(f"http://a.example{rest}") for rest in different}) == len(different)


def test_sources_run_at_the_same_time():
    barrier = threading.Barrier(3, timeout=4)

    def meeting(name):
        barrier.wait()
        yield from pages(name)

    assert ids(gather([Local(name, meeting(name)) for name in "abc"], "q")) == ["a", "b", "c"]


def test_slow_and_broken_sources_are_named_and_not_waited_for():
    release = threading.Event()

    def slow():
        yield from pages("early")
        release.wait(20)
        yield from pages("late")

    def broken():
        yield from ()
        raise KeyError("secret")

    sources = [Local("slow", slow(), 0.2), Local("broken", broken()), Local("good", pages("a"))]
    gathered = gather(sources, "q")
    release.set()
    assert ids(gathered) == ["early", "a"]
    assert gathered.failures == [
        ("slow", "did not finish within 0.2 s"),
        ("broken", "failed with KeyError"),
    ]


def test_searxng_is_paged_up_to_the_limit(server):
    server.answer = lambda _, query: searxng_page(
        {"url": f"http://a.example/{query['pageno']}", "title": "Soup", "content": "Hot."},
        {"url": f"http://b.example/{query['pageno']}", "title": "Bare", "content": None},
        {"url": None, "title": "An answer"},
    )
    source = SearXNG("web", f"{server.url}/searx/", categories="news,books")
    gathered = gather([source], "!!g 味噌 & tofu!", limit=3)
    assert gathered.snippets == [
        Snippet("http://a.example/1", "Soup", "Hot.", "http://a.example/1"),
        Snippet("http://b.example/1", "Bare", "", "http://b.example/1"),
        Snippet("http://a.example/2", "Soup", "Hot.", "http://a.example/2"),
    ]
    sent = {"q": "g 味噌 & tofu!", "categories": "news,books", "format": "json"}
    assert server.requests == [("/searx/search", sent | {"pageno": page}) for page in "12"]


def test_paging_stops_when_a_page_repeats(server):
    server.answer = lambda *_: searxng_page({"url": "http://a.example"})
    assert ids(gather([SearXNG("web", server.url)], "q")) == ["http://a.example"]
    assert len(server.requests) == 2


def test_opensearch_fills_a_template_and_reads_rss(server):
    server.answer = lambda *_: RSS
    template = server.url + "/rss?q={searchTerms}&n={count?}&l={language}&box={geo:box?}"
    gathered = gather([OpenSearch("feed", template)], "a&b={count} 味噌")
    url = "http://a.example/1"
    assert gathered.snippets == [Snippet(url, "味噌汁", "Miso & tofu", url)]
    assert server.requests == [("/rss", {"q": "a&b={count} 味噌", "n": "40", "l": "*", "box": ""})]


def test_opensearch_follows_a_description_and_pages_through_atom(server):
    description = f"""<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
        <Url type="text/html" template="{server.url}/html"/>
        <Url type="application/atom+xml" rel="suggestions" template="{server.url}/suggest"/>
        <Url type="application/atom+xml" indexOffset="0"
          template="{server.url}/atom?q={{searchTerms}}&amp;i={{startIndex}}&amp;p={{startPage?}}"/>
        </OpenSearchDescription>"""
    server.answer = lambda _, query: (ATOM.format(query["i"]) if query else description).encode()
    gathered = gather([OpenSearch("books", f"{server.url}/osd.xml")], "q", limit=2)
    urls = [f"{server.url}/books/{index}" for index in (0, 1)]
    assert gathered.snippets == [Snippet(url, "1 <b> 2", "One two", url) for url in urls]
    assert [query.get("p") for _, query in server.requests] == [None, "1", "2"]


@pytest.mark.parametrize(
    ("kind", "path", "answer", "message"),
    [
        (SearXNG, "", 403, "answered 403 Forbidden; add json to search.formats"),
        (SearXNG, "", 500, "answered 500 Internal Server Error"),
        (SearXNG, "", 302, "answered 302 Found"),
        (SearXNG, "", b"<html>", "did not answer with SearXNG's JSON"),
        (SearXNG, "", b" " * (6 << 20), "sent more than 5 MB"),
        (SearXNG, "", searxng_page(unresponsive_engines=[["bing", "timeout"]]), "bing: timeout"),
        (OpenSearch, "/{searchTerms}", b"<html></html>", "did not answer with RSS or Atom"),
        (OpenSearch, "/{searchTerms}/{x:key}", b"", "needs the parameter x:key"),
        (OpenSearch, "/osd", b"<", "did not answer with an OpenSearch description"),
        (OpenSearch, "/osd", b"<OpenSearchDescription/>", "describes no results in RSS or Atom"),
    ],
    ids=lambda value: "body" if isinstance(value, bytes) else None,
)
def test_a_bad_answer_is_explained(server, kind, path, answer, message):
    server.answer = lambda *_: answer
    [(name, failure)] = gather([kind("remote", server.url + path)], "q").failures
    assert name == "remote"
    assert message in failure
    assert len(server.requests) <= 1


def test_a_refused_connection_does_not_show_the_address():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        source = SearXNG("web", f"http://127.0.0.1:{closed.getsockname()[1]}/?key=secret")
        assert gather([source], "q").failures == [("web", "could not be reached (ConnectError)")]


def test_a_trickling_server_is_hung_up_on(server):
    def trickle():
        for _ in range(100):
            time.sleep(0.05)
            yield b" "

    server.answer = lambda *_: trickle()
    with pytest.raises(SourceError, match=r"did not finish within 0\.3 s"):
        list(SearXNG("web", server.url, timeout=0.3).search("q", 10))


@pytest.mark.parametrize(
    ("url", "timeout", "message"),
    [("ftp://a.example", 1, "must start with http"), ("http://a.example", 0, "positive")],
)
def test_bad_settings_are_refused(url, timeout, message):
    with pytest.raises(ValueError, match=message):
        SearXNG("web", url, timeout)
