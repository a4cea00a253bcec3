"""Log lines that hold neither recipe text nor secrets: JSON, or plain text on a terminal."""

import json
import logging
import re
import sys
import traceback
from collections.abc import Iterator
from datetime import UTC, datetime

from django.db import OperationalError

_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


class Formatter(logging.Formatter):
    """A record's `fields`, given as `extra={"fields": {...}}`, become keys of its line."""

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        heading = {"time": time, "level": record.levelname, "logger": record.name}
        message, fields = _message(record), getattr(record, "fields", {})
        error = record.exc_info[1] if record.exc_info else None
        trace = {"traceback": "".join(_traceback(error)).rstrip()} if error else {}
        if sys.stderr.isatty():
            pairs = (f"{name}={value}" for name, value in fields.items())
            line = "\n".join([" ".join([*heading.values(), message, *pairs]), *trace.values()])
        else:
            line = json.dumps(heading | {"message": message} | fields | trace, default=str)
        return _CREDENTIALS.sub("***@", line)


def _message(record: logging.LogRecord) -> str:
    # Celery quotes a task's error in its message as well.
    if isinstance(record.args, dict) and "exc" in record.args and record.exc_info:
        return str(record.msg) % (record.args | {"exc": type(record.exc_info[1]).__name__})
    return record.getMessage()


def _traceback(error: BaseException) -> Iterator[str]:
    """Where it was raised, and its type. Most errors' messages can quote the data at fault."""
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link and link not in chain:
        chain.append(link)
        link = link.__cause__ or (None if link.__suppress_context__ else link.__context__)
    for each in reversed(chain):
        yield "Traceback (most recent call last):\n"
        yield from traceback.format_tb(each.__traceback__)
        yield f"{type(each).__name__}{_cause(each)}\n"


def _cause(error: BaseException) -> str:
    """What the system or the database server said. Only the latter's later lines quote rows."""
    if isinstance(error, OperationalError):
        return ": " + str(error).partition("\n")[0]
    return f": {error.strerror}" if isinstance(error, OSError) and error.strerror else ""
