"""The snippet analyzer: text into words and terms."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from clustering.snippet.languages import Stems, guess_language, vague_terms
from clustering.snippet.model import Snippet
from clustering.snippet.urls import split_url

Tokenizer = Callable[[str], Iterable[tuple[str, str]]]
"""Splits a sentence into (word as written, term) pairs. A stop word's term is ""."""

_SAMPLE_TEXTS, _SAMPLE_CHARACTERS = 40, 200
# \w leaves out the vowel marks of Arabic and Devanagari.
_LETTERS = r"[\w\u064b-\u065f\u0900-\u0963]++"
# "B-52", "Rice's" and "example.com" are one word each.
_WORD = rf"(?:\w-)?{_LETTERS}(?:['’.]{_LETTERS})*+"
_SENTENCE_END = re.compile(r"""[,;:!?|()\[\]{}<>"“”«»·•/\n、。「」『』【】–—]|\.+|-\s""")
_WORD_OR_END = re.compile(f"({_WORD})|{_SENTENCE_END.pattern}")
_TITLE_SEPARATOR = re.compile(r"\s[-–—|]+\s|:\s")
_JAPANESE = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_ESCAPED_AMPERSAND = re.compile("&(?:amp;)+")


class Text(NamedTuple):
    written: str
    words: tuple[str, ...]
    terms: tuple[str | None, ...]
    """The term of each word: "" for a stop word, None where a sentence ends."""
    vocabulary: set[str]

    def followed_by(self, other: "Text") -> "Text":
        return Text(
            f"{self.written}\n{other.written}",
            (*self.words, "", *other.words),
            (*self.terms, None, *other.terms),
            self.vocabulary | other.vocabulary,
        )

    def quote(self, first: int, last: int) -> str:
        """The text from one word to another, as it is written."""
        start = end = 0
        for position, word in enumerate(self.words[: last + 1]):
            found = self.written.find(word, end)
            if found < 0:  # the tokenizer respelled it
                return "".join(self.words[first : last + 1])
            if position == first:
                start = found
            end = found + len(word)
        return " ".join(self.written[start:end].split())


class Analyzer:
    """Reads texts of one language, plus Japanese when it is given a tokenizer.

    Without a language, it is guessed from texts spread evenly over `sample`.
    """

    def __init__(
        self, sample: Sequence[str], language: str | None, tokenizer: Tokenizer | None
    ) -> None:
        step = len(sample) // _SAMPLE_TEXTS + 1
        language = language or guess_language(text[:_SAMPLE_CHARACTERS] for text in sample[::step])
        self._term_of = Stems(language).__getitem__
        self._tokenizer = tokenizer
        self.vague = vague_terms(language)

    def read(self, text: str) -> Text:
        if "&" in text:  # search engines escape their excerpts, often twice
            text = html.unescape(_ESCAPED_AMPERSAND.sub("&", text))
        text = unicodedata.normalize("NFKC", text)
        if self._tokenizer and _JAPANESE.search(text):
            words, terms = zip(*_tokens(text, self._tokenizer), strict=True)
        else:
            words = tuple(_WORD_OR_END.findall(text))
            terms = tuple(map(self._term_of, words))
        return Text(text, words, terms, set(filter(None, terms)))


def _tokens(text: str, tokenizer: Tokenizer) -> Iterator[tuple[str, str | None]]:
    for sentence in filter(None, _SENTENCE_END.split(text)):
        yield from tokenizer(sentence)
        yield "", None


def title_without_site(snippet: Snippet) -> str:
    """Drop "Wikipedia, the free encyclopedia" from a title: the site of a page is not its topic."""
    parts = _TITLE_SEPARATOR.split(snippet.title)
    if len(parts) == 1:
        return snippet.title
    site = max((split_url(snippet.url).hostname or "").split(".")[-3:-1], key=len, default="")
    kept = [part for part in parts if site not in part.lower().replace(" ", "")]
    return "\n".join(kept or parts)
