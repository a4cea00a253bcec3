"""The table exists already. When a delivery is due is now its job's to know."""

import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("api", "0002_hand_over_tables")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Webhook",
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
                        ("url", models.CharField(max_length=2000, verbose_name="Address")),
                        ("secret", models.CharField(max_length=100)),
                        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("paused", models.BooleanField(default=False)),
                        ("delivered", models.BigIntegerField()),
                        ("delivered_at", models.DateTimeField(blank=True, null=True)),
                        ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                        ("failures", models.PositiveIntegerField(default=0)),
                        ("error", models.TextField(blank=True)),
                    ],
                ),
            ]
        ),
        migrations.RemoveField("webhook", "due_at"),
    ]
