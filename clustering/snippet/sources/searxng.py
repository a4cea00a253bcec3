"""A SearXNG instance, through its JSON search API."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import httpx
import msgspec

from clustering.snippet.model import Snippet
from clustering.snippet.sources.gathering import SourceError
from clustering.snippet.sources.remote import Connection, RefusedError, RemoteSource, paged

# A word that starts so would pick another engine, language or timeout.
_COMMAND_PREFIX = re.compile(r"(?<!\S)[!:<]+")


class _Result(msgspec.Struct):
    url: str | None = None
    title: str | None = None
    content: str | None = None


class _Answer(msgspec.Struct):
    results: list[_Result]
    unresponsive_engines: list[list[str]] = []


@dataclass(frozen=True)
class SearXNG(RemoteSource):
    """`url` is the instance's root. `categories` is a list such as "general,news,books"."""

    categories: str = "general"

    def search(self, query: str, limit: int) -> Iterator[Snippet]:
        root = httpx.URL(self.url)
        url = root.copy_with(path=root.path.rstrip("/").removesuffix("/search") + "/search")
        url = url.copy_merge_params(
            {"q": _COMMAND_PREFIX.sub("", query), "categories": self.categories, "format": "json"}
        )
        with closing(Connection(self.timeout)) as connection:
            yield from paged(lambda n_pages, _: _read_page(connection, url, n_pages + 1))


def _read_page(connection: Connection, url: httpx.URL, number: int) -> list[Snippet]:
    try:
        body = connection.get(url.copy_set_param("pageno", number))
        answer = msgspec.json.decode(body, type=_Answer)
    except RefusedError as error:
        raise SourceError(f"{error}; add json to search.formats in its settings.yml") from error
    except msgspec.DecodeError as error:
        raise SourceError("did not answer with SearXNG's JSON") from error
    # An instance whose engines all failed still answers 200.
    if number == 1 and not answer.results and answer.unresponsive_engines:
        engines = ", ".join(": ".join(engine) for engine in answer.unresponsive_engines)
        raise SourceError(f"got nothing from its engines ({engines})")
    return [Snippet(r.url, r.title or "", r.content or "", r.url) for r in answer.results if r.url]
