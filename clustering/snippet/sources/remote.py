"""What the HTTP sources share: one deadline, a size limit, and paging."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import httpx

from clustering.snippet.model import Snippet
from clustering.snippet.sources.gathering import SourceError, too_slow
from clustering.snippet.urls import is_web_url

MAX_MEGABYTES = 5
MAX_PAGES = 10


@dataclass(frozen=True)
class RemoteSource:
    name: str
    url: str
    timeout: float = 5.0

    def __post_init__(self) -> None:
        if not is_web_url(self.url):
            raise ValueError(f"The address of {self.name} must start with http:// or https://.")
        if not 0 < self.timeout < float("inf"):
            raise ValueError(f"The timeout of {self.name} must be a positive number of seconds.")


class RefusedError(SourceError):
    """The answer was 403 Forbidden."""


class Connection:
    """The requests of one search, which share its timeout. Redirects are not followed."""

    def __init__(self, timeout: float) -> None:
        self._timeout, self._deadline = timeout, time.monotonic() + timeout
        self._client = httpx.Client(headers={"User-Agent": "niban"})

    def close(self) -> None:
        self._client.close()

    def get(self, url: str | httpx.URL) -> bytes:
        try:
            with self._client.stream("GET", url, timeout=self._time_left()) as response:
                if not response.is_success:
                    kind = RefusedError if response.status_code == 403 else SourceError
                    reason = httpx.codes.get_reason_phrase(response.status_code)
                    raise kind(f"answered {response.status_code} {reason}".strip())
                body = bytearray()
                for chunk in response.iter_bytes():
                    self._time_left()
                    body += chunk
                    if len(body) > MAX_MEGABYTES << 20:
                        raise SourceError(f"sent more than {MAX_MEGABYTES} MB")
                return bytes(body)
        except httpx.TimeoutException as error:
            raise SourceError(too_slow(self._timeout)) from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise SourceError(f"could not be reached ({type(error).__name__})") from error

    def _time_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise SourceError(too_slow(self._timeout))
        return left


def paged(read_page: Callable[[int, int], list[Snippet]]) -> Iterator[Snippet]:
    """Call `read_page(pages read, results read)` until a page brings nothing new.

    A result without a web address is dropped, so that every `url` is safe as a link.
    """
    seen: set[str] = set()
    n_results = 0
    for n_pages in range(MAX_PAGES):
        page = read_page(n_pages, n_results)
        n_results += len(page)
        new = [snippet for snippet in page if snippet.url not in seen and is_web_url(snippet.url)]
        if not new:
            return
        seen.update(snippet.url for snippet in new)
        yield from new
