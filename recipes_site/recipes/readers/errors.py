"""The ways in which reading fails."""

from typing import Self

from recipes_site.errors import UserError


class Message(str):
    """English text that keeps its template and values, so that a page can translate it.

    `advice` names options of the command line, and pages leave it out.
    """

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, advice: str = "", **values: object) -> Self:
        text = template % values if values else template
        message = super().__new__(cls, f"{text}; {advice}" if advice else text)
        message.template, message.values = template, values
        return message


def without_advice(cause: str) -> str:
    return cause.template % cause.values if isinstance(cause, Message) else cause


class UnreadableFileError(UserError):
    """A file cannot be read as a whole. The message names the file and the cause."""

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(name, cause)
        self.name, self.cause = name, cause

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}"


class UnknownFormatError(UnreadableFileError):
    """A file is of no format that holds recipes."""


class UnpackLimitError(UnreadableFileError):
    """An archive is past a limit, so that none of its other files is read either."""


class BadRecordError(ValueError):
    """One record cannot be used."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause)
        self.cause = cause
