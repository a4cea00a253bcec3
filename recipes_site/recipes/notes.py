"""What the readers said about a place in a file, kept so that a page can translate it."""

import re

import msgspec
from django.utils.translation import gettext, gettext_noop

from recipes_site.errors import printable
from recipes_site.recipes.readers.errors import Message

# How the readers' places end.
_PLACES = {
    r", line (?P<number>\d+)$": gettext_noop(", line %(number)s"),
    r", recipe (?P<number>\d+)$": gettext_noop(", recipe %(number)s"),
    r", sheet (?P<sheet>[^/]*), row (?P<number>\d+)$": gettext_noop(
        ", sheet %(sheet)s, row %(number)s"
    ),
    r", row (?P<number>\d+)$": gettext_noop(", row %(number)s"),
}


class Note(msgspec.Struct):
    where: str
    template: str
    values: dict[str, str]

    @property
    def place(self) -> str:
        return _translated_place(self.where)

    @property
    def cause(self) -> str:
        return gettext(self.template) % {
            name: _translated_place(value) if name == "place" else value
            for name, value in self.values.items()
        }


def note_of(place: str, cause: str) -> Note:
    if not isinstance(cause, Message):  # the system's own words
        return Note(printable(place), "%(text)s", {"text": printable(cause)})
    values = {name: printable(str(value)) for name, value in cause.values.items()}
    return Note(printable(place), cause.template, values)


def _translated_place(place: str) -> str:
    for pattern, template in _PLACES.items():
        if found := re.search(pattern, place):
            return place[: found.start()] + gettext(template) % found.groupdict()
    return place
