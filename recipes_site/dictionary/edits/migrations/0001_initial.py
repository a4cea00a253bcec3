import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="PastEdits",
            fields=[
                ("version", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("edits", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="SiteEdits",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stamp", models.UUIDField(default=uuid.uuid4)),
                ("edits", models.JSONField(default=list)),
            ],
        ),
    ]
