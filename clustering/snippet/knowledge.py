"""The two knowledge bases. They are JSON files: plain data, safe to load from anywhere."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import combinations, pairwise
from pathlib import Path
from typing import Self

import msgspec

from clustering.snippet.markup import parse_page, text_of
from clustering.snippet.phrases import pair_of
from clustering.snippet.text import Analyzer, Tokenizer
from clustering.snippet.urls import is_web_url, page_key, resolve

TEXTS_PER_PAGE = 5
MAX_CHARACTERS = 200
PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
# Menus say "Home" and "Next" of every page.
_LINKS = "//a[@href][not(ancestor::nav or ancestor::footer)]"
_OWN_ADDRESS = "//link[@rel='canonical']/@href | //meta[@property='og:url']/@content"


class Stored(msgspec.Struct, frozen=True, tag=True):
    def save(self, path: Path) -> None:
        """Replace the file in one step, so that a reader never sees half of it."""
        draft = path.with_name(f".{path.name}.draft")
        draft.write_bytes(msgspec.json.encode(self, order="deterministic"))
        draft.replace(path)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return msgspec.json.decode(path.read_bytes(), type=cls)
        except msgspec.DecodeError as error:
            raise ValueError(f"{path} is not a {cls.__name__} file: {error}") from error


class AnchorTexts(Stored, frozen=True):
    """What pages call the pages that they link to."""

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


class CategoryRanks(Stored, frozen=True):
    """Terms and pairs, ranked by how well they mark a category."""

    ranks: dict[str, float]
    """From 0 to 1, for each term and each pair of adjacent terms (sorted, with a space between)."""

    @classmethod
    def build(
        cls,
        texts: Iterable[tuple[str, str]],
        *,
        language: str | None = None,
        tokenizer: Tokenizer | None = None,
    ) -> Self:
        """Rank by category-centred TF-IDF, from (category, text) pairs.

        A category may be a path such as "Desserts/Cakes"; deeper ones are more specific and
        count for more. What only one text holds is left out.
        """
        texts = list(texts)
        analyzer = Analyzer([text for _, text in texts], language, tokenizer)
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for category, text in texts:
            terms = [term for term in analyzer.read(text).terms if term != ""]
            pairs = {" ".join(pair_of(a, b)) for a, b in pairwise(terms) if a and b}
            for entry in pairs.union(filter(None, terms)):
                counts[entry][category] += 1

        depths = {category: category.strip("/").count("/") + 1 for category, _ in texts}
        scores = {
            entry: math.log((1 + len(depths)) / len(found))
            * max((1 + math.log(n)) * math.sqrt(depths[category]) for category, n in found.items())
            for entry, found in counts.items()
            if found.total() > 1
        }
        top = max(scores.values(), default=1)
        return cls({entry: round(score / top, 4) for entry, score in scores.items()})

    def __contains__(self, pair: object) -> bool:
        """Whether the two terms of a sorted pair were seen side by side."""
        return isinstance(pair, tuple) and " ".join(pair) in self.ranks

    def rank(self, terms: Collection[str]) -> float:
        """A phrase ranks as its best term or pair; 0 when all are unknown."""
        entries = [*terms, *map(" ".join, combinations(sorted(terms), 2))]
        return max((self.ranks.get(entry, 0.0) for entry in entries), default=0.0)
