from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("checks", "0003_checks_are_jobs")]
    operations = [
        migrations.RenameModel("Shelf", "Segment"),
        migrations.RemoveConstraint("page", "page_place"),
        migrations.RenameField("page", "shelf", "segment"),
        migrations.RenameField("page", "crowd", "overflow"),
        migrations.AddConstraint(
            "page", models.UniqueConstraint(fields=["segment", "middle"], name="page_place")
        ),
    ]
