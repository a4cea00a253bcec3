"""The test settings on PostgreSQL. A fixture starts the server and fills in where it is."""

from tests.support.settings import *  # noqa: F403

DATABASES = {"default": {"ENGINE": "django.db.backends.postgresql", "NAME": "niban"}}
