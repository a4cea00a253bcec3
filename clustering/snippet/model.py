"""What goes into snippet clustering and what comes out."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Snippet:
    """One search result, as plain text."""

    id: str
    title: str = ""
    snippet: str = ""
    url: str = ""


@dataclass(frozen=True, slots=True)
class Topic:
    """A labelled cluster. Its ids include its children's; the leftover's label is None."""

    label: str | None
    ids: tuple[str, ...]
    children: tuple["Topic", ...] = ()
