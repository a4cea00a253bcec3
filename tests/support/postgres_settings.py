"""The test settings on PostgreSQL. A fixture starts the server and fills in where it is."""

from tests.support.settings import *  # noqa: F403
from tests.support.settings import NIBAN_HOME

# Until then the host is a folder with no socket in it, so that no real server can be reached.
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": "niban",
        "HOST": str(NIBAN_HOME),
        "DISABLE_SERVER_SIDE_CURSORS": True,  # as in the site's settings
    }
}
