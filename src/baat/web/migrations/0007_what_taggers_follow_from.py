from typing import Any

from django.db import migrations, models


def name_the_bibles(apps: Any, editor: Any) -> None:
    """A first tagger came from the latest Bible that its project had, unless it came from pairs."""
    for version in apps.get_model("web", "TaggerVersion").objects.filter(bootstrapped=True):
        project = version.project
        bibles = project.documents.filter(kind="bible", ready=True, created__lt=version.created)
        bible = bibles.filter(removed=False).last()
        if not bible and not project.jobs.filter(task="bootstrap_from_pairs").exists():
            bible = bibles.last()
        if bible:
            version.sources = {"web.document": [bible.pk]}
            version.save(update_fields=["sources"])
    editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("web", "0006_tagset_drafts"),
    ]

    operations = [
        migrations.AddField(
            model_name="taggerversion",
            name="digest",
            field=models.CharField(default="", max_length=100),
        ),
        migrations.AddField(
            model_name="taggerversion",
            name="interval",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="taggerversion",
            name="sources",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="taggerversion",
            name="stamp",
            field=models.JSONField(default=list),
        ),
        migrations.RunPython(name_the_bibles, migrations.RunPython.noop),
    ]
