"""A throwaway site inside the benchmark's own process."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from recipes_site import bootstrap


@contextmanager
def installation() -> Iterator[None]:
    """Start Django on a throwaway site. The models can be imported only inside."""
    with tempfile.TemporaryDirectory(prefix="niban-benchmark-") as home:
        url = os.environ.get("BENCHMARK_DATABASE_URL", "")
        os.environ.update(NIBAN_HOME=home, DATABASE_URL=url, CELERY_BROKER_URL="")
        bootstrap.load_django()
        bootstrap.migrate()
        yield
