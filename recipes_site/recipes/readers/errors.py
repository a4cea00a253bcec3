"""The ways in which reading fails."""

from recipes_site.errors import UserError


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
    """One record cannot be used. The message is the cause."""
