"""The site's settings, cut off from any real installation on this machine."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    ours = name.startswith("NIBAN_") and not name.startswith("NIBAN_TEST_")
    if ours or name in ("DATABASE_URL", "CELERY_BROKER_URL"):
        del os.environ[name]
os.environ["NIBAN_HOME"] = tempfile.mkdtemp(prefix="niban-test-")
atexit.register(shutil.rmtree, os.environ["NIBAN_HOME"], ignore_errors=True)

from recipes_site.settings import *  # noqa: E402, F403
from recipes_site.settings import DATABASES, NIBAN_HOME  # noqa: E402

SECRET_KEY = "for tests only"
VISITOR_RATE = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise every test client indexes all the static files first.
WHITENOISE_AUTOREFRESH = True

# A file, as in production: threads then have their own connections and real locks.
DATABASES["default"]["TEST"] = {"NAME": str(NIBAN_HOME / "test.sqlite3")}
DATABASES["default"]["CONN_MAX_AGE"] = 0
DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous = OFF"
