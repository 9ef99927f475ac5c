from typing import Any

from django.db import migrations, models


def mark_sentences(apps: Any, editor: Any) -> None:
    """Only a document that nobody had worked on could be removed, so none has a merged sentence."""
    sentences = apps.get_model("web", "Sentence").objects
    sentences.filter(document__removed=True).update(removed_with_document=True)
    editor.connection.check_constraints()  # PostgreSQL alters no table that has checks waiting.


class Migration(migrations.Migration):
    dependencies = [
        ("web", "0003_undo_and_refused_edits"),
    ]

    operations = [
        migrations.AddField(
            model_name="sentence",
            name="removed_with_document",
            field=models.BooleanField(default=False),
        ),
        migrations.RunPython(mark_sentences),
    ]
