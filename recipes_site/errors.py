"""The one kind of error that is shown to people instead of logged."""

_LONGEST = 1000


class UserError(Exception):
    """Something the user can put right. The message says what is wrong, and where."""


def printable(text: str) -> str:
    """A message may quote bytes of the file that a database cannot hold."""
    return "".join(each if each.isprintable() else " " for each in text[:_LONGEST])
