from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


def mark_undone(apps: Any, editor: Any) -> None:
    changes = apps.get_model("web", "Change").objects
    changes.filter(pk__in=changes.exclude(undoes=None).values("undoes")).update(state="undone")
    editor.connection.check_constraints()  # PostgreSQL alters no table that has checks waiting.


class Migration(migrations.Migration):
    dependencies = [
        ("web", "0002_expected_accuracy"),
    ]

    operations = [
        migrations.AddField(
            model_name="batch",
            name="removed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="batch",
            name="version",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="change",
            name="state",
            field=models.CharField(
                choices=[("done", "Done"), ("undone", "Undone"), ("kept", "Kept")],
                default="done",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="document",
            name="version",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="project",
            name="version",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AlterField(
            model_name="change",
            name="screen",
            field=models.CharField(max_length=40),
        ),
        migrations.AlterField(
            model_name="change",
            name="undoes",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="reversals",
                to="web.change",
            ),
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("location", models.TextField()),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="receipts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("user", "key"), name="one_receipt")
                ],
            },
        ),
        migrations.CreateModel(
            name="RefusedEdit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("url", models.TextField()),
                ("project_name", models.CharField(blank=True, max_length=100)),
                ("body", models.TextField()),
                ("status", models.PositiveSmallIntegerField()),
                ("reason", models.TextField()),
                ("current", models.TextField(blank=True)),
                ("override", models.JSONField(null=True)),
                ("decided", models.BooleanField(default=False)),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="refused_edits",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("user", "key"), name="one_refusal")
                ],
            },
        ),
        migrations.RunPython(mark_undone),
    ]
