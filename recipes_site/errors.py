"""The one kind of error that is shown to people instead of logged."""


class UserError(Exception):
    """Something the user can put right. The message says what is wrong, and where."""
