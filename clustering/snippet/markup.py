"""HTML into a tree or into plain text."""

from typing import Any

import lxml.etree
from bs4 import UnicodeDammit

_BLOCKS = ("br", "div", "h1", "h2", "h3", "h4", "li", "p", "td")


def parse_page(content: bytes) -> Any:
    """The root element, or None when there is none."""
    text = UnicodeDammit(content, user_encodings=["utf-8"], is_html=True).unicode_markup or ""
    return lxml.etree.HTML(text.encode(), lxml.etree.HTMLParser(encoding="utf-8"))


def text_of(element: Any) -> str:
    """The words that a reader sees. The element's scripts and styles are removed."""
    lxml.etree.strip_elements(element, "script", "style", with_tail=False)
    for block in element.iterdescendants(*_BLOCKS):
        block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
    return " ".join("".join(element.itertext()).split())


def plain_text(markup: str) -> str:
    root = parse_page(markup.encode(errors="replace"))
    return "" if root is None else text_of(root)
