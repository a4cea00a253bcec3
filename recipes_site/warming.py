"""Loading, or on first use compiling, the kernels before a visitor needs them."""

import threading

from recipes_site.checks import warming as checks
from recipes_site.search.results import recipes_search

_SEARCH, _HITS = "-なす", 200


def warm_up() -> None:
    recipes_search(_SEARCH, language="en", limit=_HITS)
    # This comes last because it closes the connection.
    checks.warm_up()


def warm_up_in_background() -> None:
    threading.Thread(target=warm_up, name="warm-up", daemon=True).start()
