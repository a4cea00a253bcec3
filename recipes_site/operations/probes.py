"""Whether the services that niban needs answer."""

from django.conf import settings
from django.db import Error, connection
from kombu.exceptions import OperationalError

from recipes_site.celery import broker_connection


def database_error() -> str | None:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error as error:
        return str(error).partition("\n")[0]
    return None


def broker_error() -> str | None:
    if not settings.HAS_BROKER:
        return None
    try:
        with broker_connection():
            return None
    except OperationalError as error:
        return str(error)
