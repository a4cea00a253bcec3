"""The site as a WSGI application, for servers other than `niban serve`."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from recipes_site import bootstrap

bootstrap.load_django()
bootstrap.migrate()
_site = get_wsgi_application()

from recipes_site.warming import warm_up  # noqa: E402 (it needs the models)

warm_up()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    # TLS ends at the proxy in front. Taken for http, a request would be redirected to itself.
    if settings.HTTPS:
        environ["wsgi.url_scheme"] = "https"
    return _site(environ, start_response)
