"""The job runner counts the attempts. Checks that were given up are tried afresh."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("checks", "0002_uncompressed_pages")]

    operations = [
        migrations.RemoveIndex("pending", "pending_turn"),
        # With a default, so that the step can be reversed.
        migrations.AlterField("pending", "attempts", models.PositiveSmallIntegerField(default=0)),
        migrations.RemoveField("pending", "attempts"),
        migrations.AddField("pending", "given_up", models.BooleanField(default=False)),
        migrations.AddIndex(
            "pending", models.Index(fields=["in_bulk", "given_up", "id"], name="pending_turn")
        ),
    ]
