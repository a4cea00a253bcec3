from django.db import migrations, models

import recipes_site.webhooks.models


class Migration(migrations.Migration):
    dependencies = [
        ("webhooks", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="webhook",
            name="types",
            field=models.JSONField(default=recipes_site.webhooks.models.default_types),
        ),
    ]
