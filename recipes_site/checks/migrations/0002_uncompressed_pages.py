"""PostgreSQL would try to compress each page and block, and then move it to another table."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def store_uncompressed(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    if editor.connection.vendor == "postgresql":
        editor.execute("ALTER TABLE checks_signatureblock ALTER signatures SET STORAGE PLAIN")
        editor.execute(
            "ALTER TABLE checks_page ALTER listed SET STORAGE PLAIN, "
            "ALTER crowd SET STORAGE EXTERNAL"
        )


class Migration(migrations.Migration):
    dependencies = [("checks", "0001_initial")]
    operations = [migrations.RunPython(store_uncompressed, migrations.RunPython.noop)]
