"""Requests counted by the minute, for all of a machine's processes.

The counts have a file of their own, since on SQLite a write to the site's database would wait for
any import.
"""

import sqlite3
import threading
import time
from contextlib import suppress
from functools import cache
from math import ceil
from pathlib import Path
from tempfile import gettempdir

from django.conf import settings
from django.utils.crypto import salted_hmac

WINDOW_SECONDS = 60

_SET_UP = """
    PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY;
    CREATE TABLE IF NOT EXISTS counts (who TEXT PRIMARY KEY, ends REAL, requests INTEGER);
    CREATE INDEX IF NOT EXISTS by_end ON counts (ends);
"""
_COUNT = """
    INSERT INTO counts VALUES (?, ?, 1) ON CONFLICT (who) DO UPDATE SET requests = requests + 1
"""
_lock = threading.Lock()


def rate_spend(who: str, limit: int) -> int:
    """Count a request. Past `limit` a minute, gives the seconds to wait, and otherwise 0."""
    now, who = time.time(), _keyed(who)
    # A full disk must not stop the site from being read.
    with suppress(sqlite3.Error, OSError), _lock, _counts() as counts:
        counts.execute("DELETE FROM counts WHERE ends <= ?", [now])
        counts.execute(_COUNT, [who, now + WINDOW_SECONDS])
        [(ends, requests)] = counts.execute(
            "SELECT ends, requests FROM counts WHERE who = ?", [who]
        )
        return ceil(ends - now) if requests > limit else 0
    return 0


@cache
def _counts() -> sqlite3.Connection:
    # With PostgreSQL and a key of its own, a site has no home.
    folder = settings.NIBAN_HOME if settings.NIBAN_HOME.is_dir() else Path(gettempdir())
    path = folder / f"rates-{_keyed('')}.sqlite3"
    path.touch(mode=0o600)
    counts = sqlite3.connect(path, check_same_thread=False)
    counts.executescript(_SET_UP)
    return counts


def _keyed(text: str) -> str:
    """So that no visitor's address is written down."""
    return salted_hmac("rates", text).hexdigest()[:20]
