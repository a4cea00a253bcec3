from django.db import migrations

import recipes_site.db


class Migration(migrations.Migration):
    dependencies = [
        ("recipes", "0002_posted_precision"),
    ]

    operations = [
        migrations.AddField(
            model_name="recipe",
            name="links",
            field=recipes_site.db.BulkJSONField(blank=True, default=list),
        ),
    ]
