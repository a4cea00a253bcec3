"""The site as a WSGI application, for servers other than `niban serve`."""

from django.core.wsgi import get_wsgi_application

from recipes_site import bootstrap

bootstrap.load_django()
bootstrap.migrate()
application = get_wsgi_application()

from recipes_site.warming import warm_up  # noqa: E402 (it needs the models)

warm_up()
