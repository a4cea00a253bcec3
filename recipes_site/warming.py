"""Loading, or on first use compiling, the kernels before a visitor needs them."""

import threading

from recipes_site.checks import warming as checks
from recipes_site.search.results import recipes_search

_SEARCH, _HITS = "-なす", 200

warming_up = threading.Event()


def warm_up() -> None:
    results = recipes_search(_SEARCH, language="en", limit=_HITS)
    for group in results.groups[:1]:
        results.versions(group)
    # This comes last because it closes the connection.
    checks.warm_up()


def warm_up_in_background() -> None:
    def work() -> None:
        try:
            warm_up()
        finally:
            warming_up.clear()

    warming_up.set()
    threading.Thread(target=work, name="warm-up", daemon=True).start()
