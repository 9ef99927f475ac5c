from collections.abc import Sequence
from typing import Any

from django.db import migrations, models
from django.db.models import Q

import baat.web.models
from baat.corpus.misc import value_of_key

IN_MISC = ("mseg", "mgloss", "mpos", "gloss")
LINES = ("mseg", "mgloss", "mpos", "lemma", "feats")


def describe_lines(apps: Any, schema_editor: Any) -> None:
    """Fill the new columns for the sentences that came with lemmas, features or morphemes."""
    database = schema_editor.connection.alias
    sentences = apps.get_model("web", "Sentence").objects.using(database)
    revisions = apps.get_model("web", "Revision").objects.using(database)
    ids = list(sentences.filter(_mentions("words", [*LINES, "gloss"])).values_list("pk", flat=True))
    for start in range(0, len(ids), 500):
        for pk, words in sentences.filter(pk__in=ids[start : start + 500]).values_list(
            "pk", "words"
        ):
            columns = {"words": words} if _read_misc(words) else {}
            to_analyse = [word for word in words if any(map(str.isalnum, word["form"]))]
            unfinished = [any(line not in word for word in to_analyse) for line in LINES]
            sentences.filter(pk=pk).update(
                unfinished_lines=sum(flag << bit for bit, flag in enumerate(unfinished)),
                analysed=any(word.get(line) for word in words for line in LINES[:-1]),
                **columns,
            )
    # Undo compares a sentence with its revisions, so they must change in the same way.
    earlier = revisions.filter(_mentions("before", IN_MISC), model="sentence")
    for pk in list(earlier.values_list("pk", flat=True)):
        revision = revisions.get(pk=pk)
        _read_misc(revision.before["words"] + revision.after["words"])
        revision.save(update_fields=["before", "after"])


def _mentions(column: str, lines: Sequence[str]) -> Q:
    return Q(*((f"{column}__icontains", line) for line in lines), _connector=Q.OR)


def _read_misc(words: list[dict[str, Any]]) -> bool:
    """Give the words the analyses that stand in their MISC. Return whether there were any."""
    found = False
    for word in words:
        for line in IN_MISC:
            if value := "misc" in word and value_of_key(word["misc"], line):
                word[line] = value
                found = True
    return found


class Migration(migrations.Migration):
    dependencies = [
        ("web", "0008_marks_that_are_letters"),
    ]

    operations = [
        migrations.AddField(
            model_name="project",
            name="lines",
            field=models.JSONField(default=baat.web.models._only_tags),
        ),
        migrations.AddField(
            model_name="sentence",
            name="analysed",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="sentence",
            name="unfinished_lines",
            field=models.PositiveSmallIntegerField(default=31),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(
                condition=models.Q(("removed", False)),
                fields=["project", "position", "reviewed", "unfinished_lines", "removed"],
                name="sentence_lines",
            ),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(
                condition=models.Q(("analysed", True)),
                fields=["project", "position"],
                name="sentence_analysed",
            ),
        ),
        migrations.AddField(
            model_name="taggerversion",
            name="gives_tags",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="taggerversion",
            name="analysis_scores",
            field=models.JSONField(default=dict),
        ),
        migrations.RunPython(describe_lines, migrations.RunPython.noop),
    ]
