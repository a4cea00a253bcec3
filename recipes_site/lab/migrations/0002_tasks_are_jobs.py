"""The job runner keeps the claims."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("lab", "0001_initial")]

    operations = [
        migrations.RemoveField("task", "attempts"),
        migrations.RemoveField("task", "due_at"),
    ]
