import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("parallel", "0001_initial"),
        ("web", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="TranslationModel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.CharField(max_length=100)),
                ("pairs", models.PositiveIntegerField()),
                ("created", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.AddField(
            model_name="segment",
            name="post_edited",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="taskitem",
            name="machine_draft",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddIndex(
            model_name="segment",
            index=models.Index(
                condition=models.Q(("post_edited", True)),
                fields=["source", "language"],
                name="post_edited",
            ),
        ),
        migrations.AddField(
            model_name="translationmodel",
            name="language",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="parallel.language",
            ),
        ),
        migrations.AddField(
            model_name="translationmodel",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="translation_models",
                to="web.project",
            ),
        ),
        migrations.AddField(
            model_name="translationmodel",
            name="target",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="parallel.language",
            ),
        ),
        migrations.AddConstraint(
            model_name="translationmodel",
            constraint=models.UniqueConstraint(
                fields=("language", "target"), name="one_translation_model"
            ),
        ),
    ]
