"""Whether the services that niban needs answer, and have room."""

from pathlib import Path
from tempfile import TemporaryFile

from django.conf import settings
from django.db import Error, connection, transaction
from kombu.exceptions import OperationalError

from recipes_site.celery import broker_connection

_PROBE_BYTES = 1 << 20
# With this little memory, the series goes to a temporary file, of about a megabyte.
_POSTGRESQL_PROBE = "SET LOCAL work_mem = '64kB'; SELECT count(*) FROM generate_series(1, 75000)"


def database_error() -> str | None:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error as error:
        return str(error).partition("\n")[0]
    return None


def storage_error() -> str | None:
    """Why the database could store nothing more. A full one still answers, so this writes."""
    if connection.vendor == "sqlite":
        return folder_error(Path(connection.settings_dict["NAME"]).parent)
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            # Hosted servers turn read-only as their disk fills.
            if cursor.execute("SHOW transaction_read_only").fetchone()[0] == "on":
                return "it is read-only"
            cursor.execute(_POSTGRESQL_PROBE)
    except Error as error:
        return str(error).partition("\n")[0]
    return None


def folder_error(folder: Path) -> str | None:
    try:
        with TemporaryFile(dir=folder) as file:
            file.write(bytes(_PROBE_BYTES))
    except OSError as error:
        return error.strerror
    return None


def broker_error() -> str | None:
    if not settings.HAS_BROKER:
        return None
    try:
        with broker_connection():
            return None
    except OperationalError as error:
        return str(error)
