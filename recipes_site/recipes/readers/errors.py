"""The two ways in which reading fails."""


class UnreadableFileError(Exception):
    """A file cannot be read as a whole. The message names the file and the cause."""


class BadRecordError(ValueError):
    """One record cannot be used. The message is the cause."""
