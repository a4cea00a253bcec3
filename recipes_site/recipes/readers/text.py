"""Text as typed, less its markup, outer blanks and what a database cannot hold."""

import html
import re
from html.entities import html5

from recipes_site.recipes.readers.errors import BadRecordError, Message

_BLOCKS = "p|div|br|hr|li|ul|ol|dl|dt|dd|h[1-6]|tr|table|tbody|thead|section|blockquote|figure"
_INLINE = "a|b|i|u|s|em|strong|span|font|small|big|sub|sup|mark|img|td|th|center|figcaption"
_ATTRIBUTES = r"(?:\s[^<>]*)?/?>"
# Cooks mark groups of ingredients with <A> and <B>: only a closing or a void tag proves HTML.
_HTML = re.compile(rf"</(?:{_BLOCKS}|{_INLINE})>|<(?:br|hr|li|img|(?-i:p)){_ATTRIBUTES}", re.I)
_BLOCK_TAG = re.compile(rf"</?(?:{_BLOCKS}){_ATTRIBUTES}", re.I)
_INLINE_TAG = re.compile(rf"</?(?:{_INLINE}){_ATTRIBUTES}|<!--[^<>]*-->", re.I)
_CELL_END = re.compile("</t[dh]>", re.I)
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


def plain_lines(text: str) -> list[str]:
    """The trimmed lines that are not empty. An HTML block ends a line too."""
    text = storable(text)
    if "&" in text:
        for _ in range(_ESCAPE_LAYERS):
            text = _ENTITY.sub(_character, text)
    if "<" in text and _HTML.search(text):
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub("\n", _CELL_END.sub(" ", text)))
    lines = _LINE_BREAK.split(text) if "\r" in text else text.split("\n")
    return list(filter(None, map(str.strip, lines)))


def _has_surrogate(text: str) -> bool:
    """Encoding finds one several times sooner than a search."""
    return not text.isascii() and len(text.encode("utf-32-le", "ignore")) < 4 * len(text)


def _character(entity: re.Match[str]) -> str:
    # html.unescape alone would read the start of "&notes;" as the entity for "not".
    return html.unescape(entity[0]) if entity[1][0] == "#" else html5.get(entity[1], entity[0])
