"""Text as typed, less its markup, outer blanks and what a database cannot hold."""

import html
import re
from html.entities import html5
from html.parser import HTMLParser
from urllib.parse import urlsplit

from recipes_site.recipes.readers.errors import BadRecordError, Message

_BLOCKS = "p|div|br|hr|li|ul|ol|dl|dt|dd|h[1-6]|tr|table|tbody|thead|section|blockquote|figure|pre"
_TAGS = (
    rf"{_BLOCKS}|a|b|i|u|s|em|strong|span|font|small|big|sub|sup|mark|img|td|th|center|figcaption|"
    r"script|style|iframe|html|body|article|code|label|input|del|ins|ruby|rt|rp|[a-z]+:[a-z]+"
)
_BLOCK = re.compile(_BLOCKS)
# Cooks mark groups of ingredients with <A> and <B>: only a closing or a void tag proves HTML.
_HTML = re.compile(rf"</(?:{_TAGS})>|<(?:br|hr|li|img|a(?= href=)|(?-i:p))(?:\s[^<>]*)?/?>", re.I)
# A "<" that opens no tag is the cook's own, as in "<90 °C" and "<たれ>".
_NOT_A_TAG = re.compile(rf"<(?!/?(?:{_TAGS})(?:\s[^<>]*)?/?>|!--[^<>]*-->)", re.I)
_ENTITY = re.compile(r"&(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z0-9]{2,31};)")
_ESCAPE_LAYERS = 3  # sites escape text that is already escaped
_LINE_BREAK = re.compile(r"\r\n?|\n")
_UNDECODED = re.compile("[\udc80-\udcff]")
_SURROGATE = re.compile("[\ud800-\udfff]")

NOT_DECODED = Message(
    "it has bytes that are not text in the file's encoding", "name that with --encoding"
)


def is_plain(text: str) -> bool:
    """Whether `plain_lines` would change nothing but outer blanks."""
    if "\n" in text or "\r" in text or "\0" in text or "<" in text:
        return False
    if "&" in text and _ENTITY.search(text):
        return False
    return not _has_surrogate(text)


def storable(text: str) -> str:
    """Without NULs, and with U+FFFD for half of a character, such as an emoji cut short."""
    if _has_surrogate(text):
        if _UNDECODED.search(text):
            raise BadRecordError(NOT_DECODED)
        text = _SURROGATE.sub("\ufffd", text)
    return text.replace("\0", "")


def plain_lines(text: str, links: list[str] | None = None) -> list[str]:
    """The trimmed lines that are not empty. An HTML block ends a line too.

    The targets of its links are added to `links`.
    """
    text = storable(text)
    if "&" in text:
        for _ in range(_ESCAPE_LAYERS):
            text = _ENTITY.sub(_character, text)
    if "<" in text and _HTML.search(text):
        parser = _TextOfHTML([] if links is None else links)
        parser.feed(_NOT_A_TAG.sub("&lt;", text.replace("&", "&amp;")))
        parser.close()
        text = "".join(parser.pieces)
    lines = _LINE_BREAK.split(text) if "\r" in text else text.split("\n")
    return list(filter(None, map(str.strip, lines)))


def outward(links: list[str], own: str) -> list[str]:
    """The links to other hosts than that of the recipe's `own` address, once each."""
    return [link for link in dict.fromkeys(links) if _host(link) not in ("", _host(own))]


class _TextOfHTML(HTMLParser):
    def __init__(self, links: list[str]) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._links, self._in_code = links, False

    def handle_data(self, data: str) -> None:
        if not self._in_code:
            self.pieces.append(data)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_code = tag in ("script", "style")
        if tag == "a":
            self._links.append("".join((dict(attrs).get("href") or "").split()))
        elif _BLOCK.fullmatch(tag):
            self.pieces.append("\n")

    def handle_endtag(self, tag: str) -> None:
        self._in_code = False
        self.pieces.append("\n" if _BLOCK.fullmatch(tag) else " " * (tag in ("td", "th")))


def _host(address: str) -> str:
    try:
        return (urlsplit(address).hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def _has_surrogate(text: str) -> bool:
    """Encoding finds one several times sooner than a search."""
    return not text.isascii() and len(text.encode("utf-32-le", "ignore")) < 4 * len(text)


def _character(entity: re.Match[str]) -> str:
    # html.unescape alone would read the start of "&notes;" as the entity for "not".
    return html.unescape(entity[0]) if entity[1][0] == "#" else html5.get(entity[1], entity[0])
