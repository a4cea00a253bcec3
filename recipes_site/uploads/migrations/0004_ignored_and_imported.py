import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("recipes", "0004_imports_and_versions"),
        ("uploads", "0003_uploads_are_jobs"),
    ]

    operations = [
        migrations.AddField(
            model_name="upload",
            name="ignored",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="upload",
            name="imported",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="recipes.import",
            ),
        ),
        migrations.AlterField(
            model_name="upload",
            name="state",
            field=models.CharField(
                choices=[
                    ("reading", "Reading"),
                    ("previewed", "Not imported yet"),
                    ("importing", "Importing"),
                    ("done", "Imported"),
                    ("undoing", "Undoing"),
                    ("discarded", "Discarded"),
                ],
                default="reading",
                max_length=16,
            ),
        ),
    ]
