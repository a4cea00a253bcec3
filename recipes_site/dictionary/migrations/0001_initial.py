from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Reanalysis",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.CharField(max_length=64, unique=True)),
                ("position", models.BigIntegerField(default=0)),
                ("redone", models.BigIntegerField(default=0)),
                ("finished", models.BooleanField(default=False)),
            ],
        ),
    ]
