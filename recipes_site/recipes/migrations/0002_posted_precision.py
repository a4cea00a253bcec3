from datetime import UTC, datetime, timedelta
from typing import Any

from django.db import migrations, models
from django.db.models import F, Q
from django.db.models.functions import ExtractMinute, ExtractSecond

EPOCHS = (
    *(datetime(year, 1, 1, tzinfo=UTC) for year in (1601, 1753, 1900, 1904, 1970, 1980)),
    *(datetime(1901, 12, 13, tzinfo=UTC), datetime(2038, 1, 19, tzinfo=UTC)),
)


def is_placeholder(field: str) -> Q:
    years = datetime(1600, 1, 1, tzinfo=UTC), datetime(2098, 12, 31, tzinfo=UTC)
    found = Q(**{f"{field}__lt": years[0]}) | Q(**{f"{field}__gt": years[1]})
    for day in EPOCHS:
        found |= Q(**{f"{field}__range": (day - timedelta(days=3), day + timedelta(days=3))})
    return found


def assume_the_least(apps: Any, editor: Any) -> None:
    """Nothing says whether a time named its zone, and any half hour is midnight somewhere."""
    recipes = apps.get_model("recipes", "Recipe").objects
    recipes.filter(is_placeholder("edited_at")).update(edited_at=None, content_at=F("posted_at"))
    recipes.filter(is_placeholder("posted_at")).update(posted_at=None, content_at=F("edited_at"))
    dated = recipes.exclude(posted_at=None)
    dated.update(posted_precision="local")
    dated.alias(
        minute=ExtractMinute("posted_at", tzinfo=UTC), second=ExtractSecond("posted_at", tzinfo=UTC)
    ).filter(minute__in=(0, 30), second=0).update(posted_precision="day")


class Migration(migrations.Migration):
    dependencies = [("recipes", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="recipe",
            name="posted_precision",
            field=models.CharField(db_default="time", default="time", max_length=8),
        ),
        migrations.RunPython(assume_the_least, migrations.RunPython.noop),
    ]
