"""A run that is under way begins again, since its stages now hand each other other arrays."""

from django.apps.registry import Apps
from django.db import migrations


def restart(apps: Apps, _: object) -> None:
    for run in apps.get_model("runs", "Run").objects.filter(state="running"):
        run.stage, run.dictionary_version, run.counts, run.timings = "selection", "", {}, {}
        run.save()
        run.blobs.exclude(name="work/query").delete()
        run.shards.all().delete()
        run.shards.create(number=0)


class Migration(migrations.Migration):
    dependencies = [("runs", "0003_shards_are_jobs")]

    operations = [migrations.RunPython(restart, migrations.RunPython.noop)]
