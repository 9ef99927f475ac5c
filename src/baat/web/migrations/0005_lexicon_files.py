import json
from pathlib import PurePosixPath
from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

from baat.corpus import Tagset
from baat.errors import InputError
from baat.formats.lexicons.reading import read_lexicon


def make_files(apps: Any, editor: Any) -> None:
    """Until now, an entry named its file in ``details``, and a change held the affixes."""
    for project in apps.get_model("web", "Project").objects.all():
        for change in project.changes.filter(screen="affixes").order_by("pk"):
            affixes = change.details["morphology"]["affixes"]
            tags = {tag for affix in affixes for tag in (*affix["tags"], *affix["stem"])}
            values = {"morphology": change.details["morphology"], "size": len(affixes)}
            _file(project, "affixes", change.details["file"], tags, **values)
        _lexicons(apps, project)
    editor.connection.check_constraints()  # PostgreSQL alters no table that has checks waiting.


def _lexicons(apps: Any, project: Any) -> None:
    """The lexicon stays exactly as it was."""
    entries = project.lexicon.filter(details__has_key="file")
    live = project.lexicon.filter(removed=False, status="accepted")
    known = {row[:2]: row for row in live.values_list("word", "tag", "weight", "kind")}
    imports = project.jobs.filter(task="import_lexicon").order_by("pk")
    states = dict(imports.values_list("arguments__file", "state"))
    removals = project.jobs.filter(task="forget_lexicon")
    forgotten = set(removals.filter(state="done").values_list("arguments__file", flat=True))
    removals.exclude(state="done").delete()  # That task is gone. The file can be removed again.
    in_use = set(entries.filter(removed=False).values_list("details__file", flat=True))
    typed = apps.get_model("web", "Revision").objects.filter(
        change__project=project, change__kind="add_entries", change__state="done"
    )
    model = project.lexicon.model
    for name in [*states, *sorted(in_use - states.keys())]:
        if name not in in_use and (states[name] != "done" or name in forgotten):
            continue
        rows = entries.filter(details__file=name).exclude(pk__in=typed.values("row"))
        stored = set(rows.values_list("word", "tag"))
        # An import saved only the entries that the lexicon lacked. The others are the file's too.
        listed = set() if name in forgotten else _listed(project, name)
        shared = [known[pair] for pair in sorted(listed - stored) if pair in known]
        tags = {tag for _word, tag, *_rest in [*stored, *shared]}
        file = _file(project, "lexicon", name, tags, size=len(stored) + len(shared))
        rows.update(file=file, listed_tag=models.F("tag"))
        model.objects.bulk_create(
            model(
                project=project,
                file=file,
                word=word,
                tag=tag,
                listed_tag=tag,
                weight=weight,
                kind=kind,
            )
            for word, tag, weight, kind in shared
        )
        if states.get(name) in ("queued", "running"):  # Its job will read it again.
            file.ready, file.removed = False, True
            file.save()


def _listed(project: Any, name: str) -> set[tuple[str, str]]:
    """The words and tags in an upload, unless it is missing or no longer fits the tagset."""
    state = project.tagset_json and json.loads(project.tagset_json)
    tagset = Tagset.from_state(state) if state else Tagset.built_in("upos")
    try:
        return {entry[:2] for entry in read_lexicon(settings.WORKSPACE.uploads / name, tagset)}
    except InputError:
        return set()


def _file(project: Any, kind: str, file: str, tags: set[str], **values: Any) -> Any:
    return project.lexicon_files.create(
        name=PurePosixPath(file).name,
        kind=kind,
        file=file,
        tags={tag: tag for tag in sorted(tags)},
        ready=True,
        **values,
    )


class Migration(migrations.Migration):
    dependencies = [
        ("web", "0004_removed_documents"),
    ]

    operations = [
        migrations.AddField(
            model_name="lexiconentry",
            name="listed_tag",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AlterField(
            model_name="lexiconentry",
            name="status",
            field=models.CharField(
                choices=[
                    ("proposed", "Proposed"),
                    ("accepted", "Accepted"),
                    ("rejected", "Rejected"),
                    ("withdrawn", "Removed"),
                ],
                default="accepted",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="LexiconFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("removed", models.BooleanField(default=False)),
                ("name", models.CharField(max_length=255)),
                (
                    "kind",
                    models.CharField(
                        choices=[("lexicon", "Lexicon"), ("affixes", "Affixes")], max_length=10
                    ),
                ),
                ("file", models.CharField(max_length=300)),
                ("tags", models.JSONField(default=dict)),
                ("morphology", models.JSONField(default=dict)),
                ("size", models.PositiveIntegerField(default=0)),
                ("ready", models.BooleanField(default=False)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lexicon_files",
                        to="web.project",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="lexiconentry",
            name="file",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="entries",
                to="web.lexiconfile",
            ),
        ),
        migrations.AddIndex(
            model_name="lexiconentry",
            index=models.Index(
                fields=["project", "word", "tag", "file", "status", "removed"], name="entry_order"
            ),
        ),
        migrations.AddIndex(
            model_name="lexiconentry",
            index=models.Index(fields=["project", "file", "listed_tag"], name="entry_source"),
        ),
        migrations.RunPython(make_files),
    ]
