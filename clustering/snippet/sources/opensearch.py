"""A search engine that speaks OpenSearch 1.1, with results in RSS or Atom."""

import io
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import feedparser
import lxml.etree

from clustering.snippet.markup import plain_text
from clustering.snippet.model import Snippet
from clustering.snippet.sources.gathering import SourceError
from clustering.snippet.sources.remote import Connection, RemoteSource, paged
from clustering.snippet.urls import resolve

_PARAMETER = re.compile(r"\{([^{}?]+)(\??)\}")
_DEFAULTS = {"language": "*", "inputEncoding": "UTF-8", "outputEncoding": "UTF-8"}
_FEED_TYPES = ("application/atom+xml", "application/rss+xml")


@dataclass(frozen=True)
class _Template:
    text: str
    index_offset: int = 1
    page_offset: int = 1

    def fill(self, query: str, count: int, n_pages: int, n_results: int) -> str:
        values = _DEFAULTS | {
            "searchTerms": quote(query, safe=""),
            "count": str(count),
            "startIndex": str(self.index_offset + n_results),
            "startPage": str(self.page_offset + n_pages),
        }

        def value(parameter: re.Match[str]) -> str:
            name, optional = parameter.groups()
            if name not in values and not optional:
                raise SourceError(f"needs the parameter {name}, which is not OpenSearch's own")
            return values.get(name, "")

        return _PARAMETER.sub(value, self.text)


@dataclass(frozen=True)
class OpenSearch(RemoteSource):
    """`url` is a template with {searchTerms}, or the address of a description document."""

    def search(self, query: str, limit: int) -> Iterator[Snippet]:
        with closing(Connection(self.timeout)) as connection:
            is_template = "{searchTerms" in self.url
            template = _Template(self.url) if is_template else _described(connection.get(self.url))

            def read_page(n_pages: int, n_results: int) -> list[Snippet]:
                if n_pages and "{start" not in template.text:
                    return []
                url = template.fill(query, limit, n_pages, n_results)
                return _entries(connection.get(url), url)

            yield from paged(read_page)


def _described(document: bytes) -> _Template:
    try:
        root = lxml.etree.fromstring(document, lxml.etree.XMLParser(resolve_entities=False))
        for url in root.iterfind("{*}Url[@template]"):
            is_results = "results" in (url.get("rel") or "results").split()
            if is_results and url.get("type", "").startswith(_FEED_TYPES):
                offsets = int(url.get("indexOffset", 1)), int(url.get("pageOffset", 1))
                return _Template(url.get("template"), *offsets)
    except (lxml.etree.XMLSyntaxError, ValueError) as error:
        raise SourceError("did not answer with an OpenSearch description") from error
    raise SourceError("describes no results in RSS or Atom")


def _entries(document: bytes, address: str) -> list[Snippet]:
    # Given bytes rather than a stream, feedparser would first try them as a file's name.
    feed = feedparser.parse(io.BytesIO(document), sanitize_html=False)
    if not feed.get("version"):
        raise SourceError("did not answer with RSS or Atom")
    snippets = []
    for entry in feed.entries:
        url = resolve(address, entry["link"]) if entry.get("link") else ""
        excerpt = entry.get("summary_detail") or next(iter(entry.get("content", [])), None)
        snippets.append(Snippet(url, _text(entry.get("title_detail")), _text(excerpt), url))
    return snippets


def _text(field: Any) -> str:
    if not field:
        return ""
    return plain_text(field["value"]) if "html" in field["type"] else field["value"]
