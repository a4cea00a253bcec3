"""The job runner keeps the claims."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("uploads", "0002_site_time_zone")]

    operations = [
        migrations.RemoveField("upload", "attempts"),
        migrations.RenameField("upload", "due_at", "changed_at"),
    ]
