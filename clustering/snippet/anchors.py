"""The anchor-text knowledge base: what pages call the pages that they link to."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from clustering.snippet.markup import parse_page, text_of
from clustering.snippet.stored import Stored
from clustering.snippet.urls import is_web_url, page_key, resolve

TEXTS_PER_PAGE = 5
MAX_CHARACTERS = 200
PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
# Menus say "Home" and "Next" of every page.
_LINKS = "//a[@href][not(ancestor::nav or ancestor::footer)]"
_OWN_ADDRESS = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"


class AnchorTexts(Stored, frozen=True):
    texts: dict[str, list[str]]
    """The commonest link texts for each page, by `page_key`."""

    @classmethod
    def build(cls, folder: Path, base_url: str = "") -> Self:
        """Read every HTML file under a folder.

        A page's address is the canonical one that it declares, or else its path under
        `base_url`. Without either, only its absolute links count.
        """
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for path in sorted(folder.rglob("*")):
            if path.suffix.lower() in PAGE_SUFFIXES and path.is_file():
                address = f"{base_url.rstrip('/')}/{path.relative_to(folder).as_posix()}"
                # One vote a page, however often it repeats a link.
                for target, text in dict.fromkeys(_links(path.read_bytes(), address)):
                    counts[target][text] += 1
        return cls(
            {
                target: [text for text, _ in found.most_common(TEXTS_PER_PAGE)]
                for target, found in counts.items()
            }
        )

    def texts_for(self, url: str) -> list[str]:
        return self.texts.get(page_key(url), [])


def _links(content: bytes, address: str) -> Iterator[tuple[str, str]]:
    page = parse_page(content)
    if page is None:
        return
    address = resolve(address, page.xpath(f"string({_OWN_ADDRESS})"))
    base = resolve(address, page.xpath("string(//base/@href)"))
    for link in page.xpath(_LINKS):
        target = resolve(base, link.get("href"))
        text = text_of(link) or link.xpath("normalize-space(.//img/@alt)")
        if text and is_web_url(target) and page_key(target) != page_key(address):
            yield page_key(target), text[:MAX_CHARACTERS]
