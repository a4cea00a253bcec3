"""`niban.open`: a stored site, for the Python calls that need one."""

import os
import sys
from pathlib import Path

from recipes_site.errors import UserError
from recipes_site.home import home_path


def open(home: str | os.PathLike[str] | None = None) -> Path:
    """Set Django up for the site in `home`, as a command does, and return that folder.

    The default is NIBAN_HOME. Django's settings belong to the process, so it opens one site only.
    """
    from django.conf import settings

    from recipes_site import bootstrap

    wanted = home_path() if home is None else Path(home).expanduser().resolve()
    if settings.configured and getattr(settings, "NIBAN_HOME", None) != wanted:
        raise UserError(f"cannot open {wanted}: this process has another Django site open")
    os.environ["NIBAN_HOME"] = str(wanted)
    if "ipykernel" in sys.modules:
        # A notebook's cells run inside an event loop, where Django refuses queries.
        os.environ.setdefault("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
    bootstrap.load_django()
    with bootstrap.database_errors_explained():
        bootstrap.migrate()
    return wanted
