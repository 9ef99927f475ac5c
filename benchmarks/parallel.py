"""The parallel corpus's pages, saves and exports, with pivots in three languages."""

import json
import random
import secrets
from functools import partial
from pathlib import Path
from typing import Any

from baat.web.workspace import Workspace
from benchmarks.common import timed

PIVOTS, DOCUMENTS, REPEATS = 10_000, 10, 3
CODES = "fr", "wo", "en"
DOMAINS = "news", "law", "religion", "tales"


def _triples(data: Path, count: int) -> list[tuple[str, ...]]:
    """NTREX's news sentences, each cut and joined to the end of another so that all differ."""
    from baat.formats.bitexts import read_bitext

    folder = data / "parallel" / "ntrex"
    english = {it.target: it.source for it in read_bitext(folder / "eng-wol.tsv")}
    french = read_bitext(folder / "fra-wol.tsv")
    real = [(*it[:2], english[it.target]) for it in french if it.target in english]
    choose = random.Random(0).choice

    def spliced(first: str, second: str) -> str:
        return (
            first[: first.find(" ", len(first) // 2)] + second[second.find(" ", len(second) // 2) :]
        )

    return [tuple(map(spliced, choose(real), choose(real))) for _ in range(count)]


def _fill(project: Any, triples: list[tuple[str, ...]]) -> None:
    """Straight into the tables, as an upload of this size would take up the benchmark's time."""
    from django.db import connection, transaction

    from baat.collection.duplicates import duplicate_key
    from baat.web.parallel.core.pivots import POSITION_GAP
    from baat.web.parallel.core.searching import folded

    languages = [project.languages.create(code=code) for code in CODES]
    size, ready = len(triples) // DOCUMENTS, {"ready": True, "licence": "CC0", "status": "done"}
    sources = [
        project.sources.create(
            title=f"Part {it}", domain=DOMAINS[it % 4], language=languages[0], **ready
        )
        for it in range(DOCUMENTS)
    ]
    rows = (
        (
            *(3 * at + side + 1, 3 * at + 1 if side else None, at + 1, language.pk),
            *(sources[at // size].pk, at * POSITION_GAP, at * POSITION_GAP),
            *(len(text.split()), duplicate_key(text), text, folded(text)),
        )
        for at, triple in enumerate(triples)
        for side, (language, text) in enumerate(zip(languages, triple, strict=True))
    )
    with transaction.atomic(), connection.cursor() as cursor:
        pivots = ((it + 1, project.pk) for it in range(len(triples)))
        cursor.executemany("INSERT INTO parallel_pivot (id, project_id) VALUES (%s, %s)", pivots)
        cursor.executemany(
            "INSERT INTO parallel_segment (id, original_id, pivot_id, language_id, source_id,"
            " position, place, words, key, text, folded,"
            " project_id, paragraph, joined, removed, post_edited, version)"
            f" VALUES ({'%s, ' * 11}{project.pk}, 0, 0, 0, 0, 1)",
            rows,
        )


def costs(data: Path, folder: str, scale: int) -> dict[str, float]:
    """In CPU seconds."""
    Workspace(folder, accounts=True).open()
    from django.core.files.base import ContentFile
    from django.core.management import call_command
    from django.test import Client

    from baat.web.core.changes import history
    from baat.web.models import Project, User
    from baat.web.parallel.core import assignments, catalogue
    from baat.web.parallel.models import Alignment, Bead, Task
    from baat.web.parallel.screens.translating import hints

    call_command("migrate", verbosity=0)
    project, user = Project.objects.create(name="News"), User.objects.create_superuser("awa")
    _fill(project, _triples(data, scale * PIVOTS))
    french, wolof, _english = project.languages.order_by("pk")
    client, home, source = (
        Client(SERVER_NAME="localhost"),
        f"/p/{project.pk}/",
        project.sources.last(),
    )
    client.force_login(user)

    def get(path: str) -> int:
        response = client.get(home + path)
        assert response.status_code == 200, path
        return sum(map(len, response))

    def save(path: str, **body: Any) -> None:
        posted = json.dumps(body | {"change": secrets.token_hex(8)})
        assert client.post(home + path, posted, "application/json").status_code == 200, path

    def correct(segment: Any) -> None:
        save(f"api/segments/{segment.pk}", kind="correct", base=segment.text, text="Il est parti.")

    unseen = (data / "parallel" / "udhr" / "fra.txt").read_bytes()
    fresh = catalogue.add(project, user, [ContentFile(unseen, "udhr.txt")], language=french)
    catalogue.import_source(fresh, tie=False)
    task = Task(project=project, translator=user, language=french, target=wolof)
    assign = partial(assignments.assign, task=task, source=fresh, count=100)
    history.apply(project, user, assign, screen="tasks", kind="assign_task")
    items = list(task.items.select_related("original"))
    indexing = timed(lambda: hints.hints_for(items[0], patience=100))[1]
    segments = list(source.sentences[:REPEATS])

    translated = "\n\n".join(f"Kàddu {number}." for number in range(REPEATS))
    other = catalogue.add(
        project, user, [ContentFile(translated.encode(), "wo.txt")], language=wolof
    )
    catalogue.import_source(other, tie=False)
    alignment = Alignment.objects.create(project=project, source=source, target=other, ready=True)
    originals = list(source.sentences.values_list("pk", flat=True)[: 2 * REPEATS])
    beads = Bead.objects.bulk_create(
        Bead(alignment=alignment, position=3 * at, source=originals[2 * at :][:2], target=[row.pk])
        for at, row in enumerate(other.sentences)
    )

    everything = "source=fr&target=wo&licence=CC0&status=done&domain=" + "&domain=".join(DOMAINS)
    pages = {
        "Catalogue": "catalogue/",
        "Proofreading, last page": f"catalogue/{source.pk}/?page=9999",
        "Sentences, last page": f"sentences/?after={3 * (scale * PIVOTS - 30)}",
        "Sentences of one document": f"sentences/?source={source.pk}",
        "Sentences with a common word": "sentences/?q=le",
        "Sentences with an absent word": "sentences/?q=zzz",
        "Sentences with an absent word that has an accent": "sentences/?q=zzé",
        "Sentences missing a language": f"sentences/?lacking={wolof.pk}",
        "Statistics": "statistics/",
        "Export form": "export/",
        "Pairs selected, after the page": f"api/parallel/selected?{everything}&format=tsv",
        "Translator's page": f"tasks/{task.pk}/",
        "History": "history/",
    }
    steps = {name: partial(get, path) for name, path in pages.items()} | {
        "Similar sentences and glosses": lambda: get(f"api/tasks/{task.pk}/{items.pop().pk}"),
        "Translator's save": lambda: save(
            f"api/tasks/{task.pk}/{items.pop().pk}", op="finish", text="Dem na."
        ),
        "Confirming an aligned 2:1 pair": lambda: save(
            f"api/alignments/{alignment.pk}",
            op="confirm",
            bead={"id": beads.pop().pk, "version": 1},
        ),
        "Proofreader's save": lambda: correct(segments.pop()),
    }
    seconds = {name: timed(step, REPEATS)[1] for name, step in steps.items()}
    seconds["Indexing similar sentences, in the background"] = indexing
    for format in "tsv", "tmx", "xliff", "jsonl", "docx", "xlsx", "tsv&split=5":
        export = partial(get, f"export/?{everything}&format={format}")
        seconds[f"Export, {format.replace('&split=5', ' split')}"] = timed(export)[1]
    return seconds
