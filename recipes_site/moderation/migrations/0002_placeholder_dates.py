from importlib import import_module
from typing import Any

from django.db import migrations


def forget_placeholders(apps: Any, editor: Any) -> None:
    dates = import_module("recipes_site.recipes.migrations.0002_posted_precision")
    cases = apps.get_model("moderation", "Case").objects
    cases.filter(dates.is_placeholder("posted_at")).update(posted_at=None)


class Migration(migrations.Migration):
    dependencies = [("moderation", "0001_initial"), ("recipes", "0002_posted_precision")]

    operations = [migrations.RunPython(forget_placeholders, migrations.RunPython.noop)]
