from typing import Any

import django.db.models.deletion
from django.db import migrations, models

from baat.text.normalisation import fold, plain


def find_translated_originals(apps: Any, editor: Any) -> None:
    """The history tells how each original read when its translation was last written or judged."""
    revisions = apps.get_model("web", "Revision").objects.order_by("pk")
    items = apps.get_model("parallel", "TaskItem").objects.exclude(text="")
    paired_texts = apps.get_model("parallel", "PairedText").objects
    for item in items.select_related("original").iterator():
        last = revisions.filter(model="parallel.taskitem", row=item.pk).last()
        later = (
            last
            and revisions.filter(
                model="parallel.segment", row=item.original_id, pk__gt=last.pk
            ).first()
        )
        item.original_text = later.before["text"] if later else item.original.text
        item.save(update_fields=["original_text"])
        then, now = plain(fold([item.original_text, item.original.text]))
        if item.status == "accepted" and then.split() != now.split():
            paired_texts.get_or_create(segment=item.original, defaults={"text": item.original_text})
    editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("parallel", "0004_derive_pivots"),
    ]

    operations = [
        migrations.AddField(
            model_name="task",
            name="removed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="task",
            name="version",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="taskitem",
            name="from_sheet",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="taskitem",
            name="note",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="taskitem",
            name="original_text",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.CreateModel(
            name="PairedText",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("removed", models.BooleanField(default=False)),
                ("text", models.TextField()),
                (
                    "segment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="paired_text",
                        to="parallel.segment",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.RunPython(find_translated_originals, migrations.RunPython.noop),
    ]
