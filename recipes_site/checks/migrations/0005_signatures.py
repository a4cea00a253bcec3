"""Blocks of 16 packed signatures become a row for each recipe."""

from struct import iter_unpack

from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from recipes_site.db import batched

BLOCK_SIZE, PACKED = 16, "104s128s??"


def unpack_blocks(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    blocks, signature = (apps.get_model("checks", name) for name in ("SignatureBlock", "Signature"))
    rows = (
        signature(block.number * BLOCK_SIZE + place, sketch, keys, stepless)
        for block in blocks.objects.iterator()
        for place, (sketch, keys, present, stepless) in enumerate(
            iter_unpack(PACKED, block.signatures)
        )
        if present
    )
    for batch in batched(rows):
        signature.objects.bulk_create(batch)


class Migration(migrations.Migration):
    dependencies = [("checks", "0004_segments")]
    operations = [
        migrations.CreateModel(
            "Signature",
            [
                ("recipe", models.IntegerField(primary_key=True, serialize=False)),
                ("sketch", models.BinaryField()),
                ("keys", models.BinaryField()),
                ("stepless", models.BooleanField()),
            ],
        ),
        migrations.RunPython(unpack_blocks),
        migrations.DeleteModel("SignatureBlock"),
    ]
