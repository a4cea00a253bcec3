"""Serve the site. With no CELERY_BROKER_URL, background jobs run inside this process."""

import signal
import sys
from argparse import ArgumentParser, Namespace

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from waitress.server import create_server

from clustering.threads import thread_count
from recipes_site.accounts.models import User
from recipes_site.bootstrap import load_django
from recipes_site.db import MAP_PAGES
from recipes_site.errors import UserError
from recipes_site.home import LOOPBACK
from recipes_site.jobs.workers import ensure_workers
from recipes_site.serving.searchers import collect_promptly, searchers_start
from recipes_site.serving.visitors import MOST_PAUSES, MOST_SEARCHES
from recipes_site.warming import warm_up

# Most only wait. Those beyond what visitors can occupy are for logins, tokens and probes.
THREADS = MOST_SEARCHES + MOST_PAUSES + 8
_MOST_SEARCHERS_BY_DEFAULT = 16


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on (%(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="0 takes any free one (%(default)s)")
    parser.add_argument(
        "--searchers",
        type=int,
        default=min(thread_count(), _MOST_SEARCHERS_BY_DEFAULT),
        metavar="N",
        help="processes that answer searches; 0 answers them in the server's own (%(default)s)",
    )
    parser.add_argument(
        "--trusted-proxy",
        metavar="ADDRESS",
        help="the reverse proxy whose X-Forwarded-For names the visitor; * for any peer",
    )


def run(args: Namespace) -> None:
    if args.host not in LOOPBACK and not settings.SITE_URL:
        raise UserError(
            f"to listen on {args.host}, set NIBAN_URL to the address that visitors use, "
            "such as https://niban.example.com."
        )
    if not 0 <= args.port <= 65535:
        raise UserError("--port must be between 0 and 65535.")
    if args.searchers < 0:
        raise UserError("--searchers cannot be negative.")
    host = f"[{args.host}]" if ":" in args.host else args.host.replace("localhost", "127.0.0.1")
    proxy = {"trusted_proxy": args.trusted_proxy, "trusted_proxy_headers": {"x-forwarded-for"}}
    application = get_wsgi_application()
    # Before listening, so that no request waits for a compilation.
    warm_up()
    if args.searchers and sys.platform == "linux":  # elsewhere, forking is not safe
        searchers_start(args.searchers, load_django)
    else:
        collect_promptly()
    _share_connections()
    try:
        server = create_server(
            application,
            listen=f"{host}:{args.port}",
            threads=THREADS,
            connection_limit=1000,
            asyncore_use_poll=True,
            ident="niban",
            max_request_body_size=settings.MAX_REQUEST_BYTES,
            # TLS ends at the proxy in front.
            url_scheme="https" if settings.HTTPS else "http",
            **(proxy if args.trusted_proxy else {}),
        )
    except (OSError, ValueError) as error:
        raise UserError(f"cannot listen on {host}:{args.port}: {error}") from error

    ensure_workers()
    if not User.objects.filter(is_active=True).exists():
        print("There is no login yet: run `niban adduser NAME --role admin`.", file=sys.stderr)
    port = getattr(server, "effective_port", args.port)
    # As a container's first process, Python would otherwise ignore the request to stop.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    print(f"Serving on http://{host}:{port}/ (Ctrl-C stops it)", file=sys.stderr)
    server.run()


def _share_connections() -> None:
    """Or each thread would keep one of PostgreSQL's hundred, or a large cache of SQLite's pages."""
    connection.close()
    if connection.vendor == "sqlite":
        connection.settings_dict["OPTIONS"]["init_command"] += (
            f"; {MAP_PAGES}; PRAGMA cache_size = -2048"
        )
    else:
        pool = {"min_size": 2, "max_size": THREADS, "max_idle": 30, "reconnect_timeout": 2}
        connection.settings_dict["OPTIONS"]["pool"] = pool | {"timeout": 5}
        connection.settings_dict["CONN_MAX_AGE"] = 0
