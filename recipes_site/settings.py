"""Django settings. docs/deploying.md lists the environment variables that they read."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import dj_database_url
from csp.constants import NONE, SELF

from recipes_site.errors import UserError
from recipes_site.home import home_path, stored_secret_key

PACKAGE_DIR = Path(__file__).resolve().parent
NIBAN_HOME = home_path()

DEBUG = False
SECRET_KEY = os.environ.get("NIBAN_SECRET_KEY") or stored_secret_key()

INSTALLED_APPS = [
    "recipes_site.accounts",
    "recipes_site.jobs",
    "recipes_site.dictionary.edits",
    "recipes_site.recipes",
    "recipes_site.dictionary",
    "recipes_site.runs",
    "recipes_site.moderation",
    "recipes_site.checks",
    "recipes_site.search",
    "recipes_site.uploads",
    "recipes_site.lab",
    "recipes_site.api",
    "recipes_site.webhooks",
    "recipes_site.erasure",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "recipes_site.operations.requests.observe_requests",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "recipes_site.urls"

# Database

DATABASE_URL = os.environ.get("DATABASE_URL", "")
if DATABASE_URL.startswith(("postgres://", "postgresql://")):
    try:
        _database: dict[str, Any] = dict(
            dj_database_url.parse(DATABASE_URL, conn_max_age=600, conn_health_checks=True)
        )
    except ValueError as error:
        raise UserError(f"DATABASE_URL: {error}") from error
    _database.setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
    # They outlast their transaction, which a pooler such as PgBouncer does not allow for.
    _database["DISABLE_SERVER_SIDE_CURSORS"] = True
elif DATABASE_URL:
    raise UserError("DATABASE_URL must start with postgresql://. Unset it to use SQLite.")
else:
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": NIBAN_HOME / "niban.sqlite3",
        "CONN_MAX_AGE": 600,
        "OPTIONS": {
            # A transaction that starts as a reader cannot wait for the write lock; this one can.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": (
                "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA cache_size = -65536"
            ),
        },
    }
DATABASES = {"default": _database}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Jobs. Their state is in the database, so Celery stores no results.

HAS_BROKER = bool(os.environ.get("CELERY_BROKER_URL"))
CELERY_BROKER_URL = os.environ.get("CELERY_BROKER_URL") or "memory://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS = {} if HAS_BROKER else {"polling_interval": 0.05}
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# It concerns late acknowledgement, which no task uses. Left unset, it is warned about.
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = True
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_TASK_QUEUES = {lane: {"exchange": lane, "routing_key": lane} for lane in ("quick", "long")}
CELERY_TASK_DEFAULT_QUEUE = "quick"
CELERY_BEAT_SCHEDULE = {"tick": {"task": "jobs.tick", "schedule": 5, "options": {"expires": 10}}}

# Where the site is reached, and what follows for security

SITE_URL = os.environ.get("NIBAN_URL", "").rstrip("/")
_site = urlsplit(SITE_URL)
if SITE_URL and (_site.scheme not in ("http", "https") or not _site.hostname or _site.path):
    raise UserError("NIBAN_URL must look like https://niban.example.com, with no path.")
HTTPS = _site.scheme == "https"

ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [_site.hostname])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = HTTPS
SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if HTTPS else 0

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}

# `serve` refuses a larger request. Django keeps its own limit of 2.5 MB on all but the files in it.
MAX_REQUEST_BYTES = 256 * 1024 * 1024

# Logins

_search_access = os.environ.get("NIBAN_SEARCH_ACCESS") or "public"
if _search_access not in ("public", "login"):
    raise UserError("NIBAN_SEARCH_ACCESS must be public or login.")
SEARCH_NEEDS_LOGIN = _search_access == "login"

_visitor_rate = os.environ.get("NIBAN_VISITOR_RATE") or "300"
if not _visitor_rate.isdecimal():
    raise UserError("NIBAN_VISITOR_RATE must be a number of requests a minute, or 0 for no limit.")
VISITOR_RATE = int(_visitor_rate)

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "accounts:login"
LOGIN_REDIRECT_URL = "/"
LOGOUT_REDIRECT_URL = "accounts:login"

AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# By name and address together, so that a stranger cannot lock a moderator out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

# Pages

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # The wheel carries the templates inside the package; a checkout has them beside it.
        "DIRS": [PACKAGE_DIR / "templates", PACKAGE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "recipes_site.accounts.expiry.unsent_note",
            ],
            "libraries": {"paging": "recipes_site.paging"},
        },
    }
]

# Static files are served from the installed packages, so there is no collectstatic step.
STATIC_URL = "/static/"
STATICFILES_DIRS = [PACKAGE_DIR / "static"]
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ja", "日本語")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"
LOCALE_PATHS = [PACKAGE_DIR / "locale"]

TIME_ZONE = os.environ.get("NIBAN_TIME_ZONE") or "UTC"
try:
    ZoneInfo(TIME_ZONE)
except (KeyError, ValueError, OSError) as error:
    raise UserError(f"NIBAN_TIME_ZONE: {TIME_ZONE!r} is not a zone like Asia/Tokyo.") from error

# Monitoring

METRICS_TOKEN = os.environ.get("NIBAN_METRICS_TOKEN", "")

_log_level = (os.environ.get("NIBAN_LOG_LEVEL") or "warning").upper()
if _log_level not in ("INFO", "WARNING", "ERROR"):
    raise UserError("NIBAN_LOG_LEVEL must be info, warning or error.")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"safe": {"()": "recipes_site.operations.logs.Formatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "safe"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "recipes_site": {"level": _log_level},
        # It says when a worker is ready.
        "celery.apps.worker": {"level": "INFO"},
        "django": {"handlers": [], "level": "WARNING"},
        # It warns of every 404.
        "django.request": {"level": "ERROR"},
        # It warns whenever a request waits for a thread.
        "waitress.queue": {"level": "ERROR"},
    },
}
