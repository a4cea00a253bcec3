from wsgiref.util import setup_testing_defaults


def test_behind_a_proxy_that_ends_tls_no_request_is_redirected(transactional_db, settings):
    settings.HTTPS = settings.SECURE_SSL_REDIRECT = True
    from recipes_site.wsgi import application

    environ, statuses = {"PATH_INFO": "/login/"}, []
    setup_testing_defaults(environ)
    application(environ, lambda status, headers: statuses.append(status)).close()
    assert statuses == ["200 OK"]
