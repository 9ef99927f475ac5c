import django.db.models.deletion
import django.db.models.manager
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("parallel", "0002_machine_drafts"),
        ("web", "0003_undo_and_refused_edits"),
    ]

    operations = [
        migrations.AlterModelManagers(
            name="alignment",
            managers=[
                ("present", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AlterModelManagers(
            name="language",
            managers=[
                ("present", django.db.models.manager.Manager()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="language",
            name="one_language",
        ),
        migrations.RemoveConstraint(
            model_name="segment",
            name="one_per_pivot",
        ),
        migrations.AddField(
            model_name="alignment",
            name="removed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="alignment",
            name="version",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="bead",
            name="source_segment",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="beads_from",
                to="parallel.segment",
            ),
        ),
        migrations.AddField(
            model_name="bead",
            name="target_segment",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="beads_to",
                to="parallel.segment",
            ),
        ),
        migrations.AddField(
            model_name="language",
            name="removed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="language",
            name="version",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="segment",
            name="folded",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="segment",
            name="original",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="linked",
                to="parallel.segment",
            ),
        ),
        migrations.AddField(
            model_name="segment",
            name="place",
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddIndex(
            model_name="segment",
            index=models.Index(fields=["language", "pivot"], name="segment_language"),
        ),
        migrations.AddIndex(
            model_name="segment",
            index=models.Index(fields=["source", "place"], name="segment_place"),
        ),
        migrations.AddConstraint(
            model_name="language",
            constraint=models.UniqueConstraint(
                condition=models.Q(("removed", False)),
                fields=("project", "code"),
                name="one_language",
            ),
        ),
    ]
