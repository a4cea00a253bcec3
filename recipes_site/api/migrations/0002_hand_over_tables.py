"""Webhooks and erasures have apps of their own, which take these tables over."""

from django.db import migrations

TABLES = {
    "Erasure": "erasure_erasure",
    "Tombstone": "erasure_tombstone",
    "Webhook": "webhooks_webhook",
}


class Migration(migrations.Migration):
    dependencies = [("api", "0001_initial")]

    operations = [
        migrations.SeparateDatabaseAndState(
            database_operations=[migrations.AlterModelTable(name, table)],
            state_operations=[migrations.DeleteModel(name)],
        )
        for name, table in TABLES.items()
    ]
