from collections import defaultdict
from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

from recipes_site.db import batched, last_pk, skip_pks


def keep_events(apps: Any, schema_editor: Any) -> None:
    """Under their ids, which readers hold as cursors."""
    ruling, old, new = (
        apps.get_model("moderation", name) for name in ("Ruling", "VisibilityChange", "Event")
    )
    hidings = defaultdict(list)
    for source, site_id, *hiding in (
        ruling.objects.filter(role="hidden")
        .order_by("-pk")
        .values_list("source", "site_id", "pk", "decision", "decision__undoing")
    ):
        hidings[source, site_id].append(hiding)

    def event(change: Any) -> Any:
        in_force = (
            pk
            for pk, made, undone in hidings[change.source, change.site_id]
            if made <= change.decision_id and not (undone and undone <= change.decision_id)
        )
        return new(
            type="recipe.hidden" if change.hidden else "recipe.shown",
            at=change.decision.at,
            ruling_id=next(in_force, None) if change.hidden else None,
            **{
                name: getattr(change, name)
                for name in ("id", "decision_id", "source", "site_id", "hidden")
            },
        )

    for changes in batched(old.objects.select_related("decision").iterator()):
        new.objects.bulk_create(map(event, changes))
    if last := last_pk(old):
        skip_pks(new, to=last)


class Migration(migrations.Migration):
    dependencies = [
        ("moderation", "0004_grounds_of_earlier_decisions"),
        ("recipes", "0004_imports_and_versions"),
    ]

    operations = [
        migrations.CreateModel(
            name="Restore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_recipe", models.BigIntegerField()),
                ("last_event", models.BigIntegerField()),
                ("last_decision", models.BigIntegerField()),
                ("skipped_to", models.BigIntegerField()),
                ("restated_to", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Appeal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("reason", models.TextField(blank=True)),
                (
                    "status",
                    models.CharField(
                        choices=[("open", "Open"), ("granted", "Granted"), ("refused", "Refused")],
                        default="open",
                        max_length=16,
                    ),
                ),
                (
                    "against",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="moderation.decision",
                    ),
                ),
                (
                    "decision",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="moderation.decision",
                    ),
                ),
                (
                    "referral",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="appeal",
                        to="moderation.referral",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("recipe.hidden", "A recipe is hidden"),
                            ("recipe.shown", "A recipe is shown again"),
                            ("case.opened", "A case opens"),
                            ("appeal.granted", "An appeal is granted"),
                            ("appeal.refused", "An appeal is refused"),
                            ("appeal.reopened", "The outcome of an appeal is undone"),
                        ],
                        max_length=16,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("appeal", models.BigIntegerField(null=True)),
                ("source", models.TextField(blank=True, db_default="")),
                ("site_id", models.TextField(blank=True, db_default="")),
                ("hidden", models.BooleanField(db_default=False)),
                ("reported", models.BooleanField(db_default=False)),
                ("restated", models.BooleanField(db_default=False)),
                (
                    "case",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="moderation.case",
                    ),
                ),
                (
                    "decision",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to="moderation.decision",
                    ),
                ),
                (
                    "ruling",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="moderation.ruling",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("reason", models.TextField(blank=True)),
                ("reporter", models.TextField(blank=True)),
                (
                    "original",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="recipes.recipe",
                    ),
                ),
                (
                    "referral",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="moderation.referral",
                    ),
                ),
            ],
        ),
        migrations.RunPython(keep_events),
        migrations.DeleteModel(
            name="VisibilityChange",
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["type", "id"], name="event_type"),
        ),
    ]
