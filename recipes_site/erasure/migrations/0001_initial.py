"""The tables exist already."""

import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("api", "0002_hand_over_tables")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Erasure",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("finished_at", models.DateTimeField(blank=True, null=True)),
                        ("recipes", models.PositiveIntegerField()),
                        ("pks", models.JSONField()),
                    ],
                ),
                migrations.CreateModel(
                    name="Tombstone",
                    fields=[
                        ("recipe", models.BigIntegerField(primary_key=True, serialize=False)),
                        ("author_digest", models.CharField(db_index=True, max_length=64)),
                        ("site_id", models.TextField()),
                    ],
                ),
            ]
        )
    ]
