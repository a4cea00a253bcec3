"""The job runner keeps the claims."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("runs", "0002_uncompressed_blobs")]

    operations = [
        migrations.RemoveField("shard", "alive_at"),
        migrations.RemoveField("shard", "attempts"),
        migrations.RemoveField("shard", "state"),
        migrations.AddField("shard", "is_done", models.BooleanField(default=False)),
    ]
