"""How long the team screens take, with a change for each word of the project."""

import random
import time
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import baat
from baat.annotation import editing
from baat.web.workspace import Workspace
from benchmarks.common import masakhapos, timed

SENTENCES, CHANGES, PEOPLE = 4_500, 100_000, 20


def costs(data: Path, folder: str, scale: int) -> dict[str, float]:
    """In CPU seconds."""
    Workspace(folder, accounts=True).open()
    from django.core.management import call_command
    from django.test import Client

    call_command("migrate", verbosity=0)
    project, people = fill(data, scale * SENTENCES, scale * CHANGES)
    client = Client(SERVER_NAME="localhost")
    client.force_login(people[0])
    home = f"/p/{project.pk}/"
    form = {"name": "Largest", "way": "double", "order": "next", "words": 20_000}
    client.get(home + "batches/")
    start = time.process_time()
    client.post(home + "batches/new/", form | {"annotators": [people[1].pk, people[2].pk]})
    rows = {"Assigning 20,000 words to two people": time.process_time() - start}
    batch, chance = project.batches.get(), random.Random(0)
    for copy in batch.annotations.all():
        tags = chance.choices(["NOUN", "VERB"], [19, 1], k=len(copy.words))
        batch.annotations.filter(pk=copy.pk).update(
            words=editing.accept(copy.words, tags), reviewed=True
        )
    pages = {
        "History, newest": "history/",
        "History, oldest": "history/?before=50",
        "History of one person": f"history/?person={people[3].pk}",
        "History of someone with no changes": f"history/?person={people[-1].pk}",
        "History of one sentence": f"history/?sentence={SENTENCES}",
        "History of both": f"history/?sentence={SENTENCES}&person={people[3].pk}",
        "Batches": "batches/",
        "Agreement in that batch": f"batches/{batch.pk}/agreement/",
        "Adjudication, opening": f"batches/{batch.pk}/adjudicate/",
        "Adjudication, next sentence": f"api/batches/{batch.pk}/adjudication",
    }
    for name, page in pages.items():
        response, seconds = timed(partial(client.get, home + page), 3)
        assert response.status_code == 200, page
        rows[name] = seconds
    return rows


def fill(data: Path, sentences: int, changes: int) -> tuple[Any, list[Any]]:
    """Wolof sentences, and changes of one tag each in a short sentence, to keep the file small."""
    from django.db import connection, transaction

    from baat.web.models import Project, Role, Sentence, User

    project = Project.objects.create(name="Wolof")
    document = project.documents.create(name="News", kind="text", ready=True)
    people = [User.objects.create(username=f"p{n}", is_superuser=not n) for n in range(PEOPLE + 1)]
    for person in people:
        project.memberships.create(user=person, role=Role.ANNOTATOR)
    texts = [[{"form": it} for it in s.words] for s in baat.read(masakhapos(data, "wol", "train"))]
    Sentence.objects.bulk_create(
        Sentence(project=project, document=document, position=at, words=words, size=len(words))
        for at, words in enumerate(islice(cycle(texts), sentences))
    )
    state = '{"removed": false, "words": [{"form": "dem", "tag": "%s"}]}'
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %s) "
            "INSERT INTO web_change (project_id, user_id, key, screen, kind, details, tagged, "
            "state, created) "
            "SELECT %s, 1 + i %% %s, i, 'review', 'tag', '{}', 0, 'done', datetime() FROM n",
            [changes, project.pk, PEOPLE],
        )
        cursor.execute(
            "INSERT INTO web_revision (change_id, model, row, before, after) "
            "SELECT id, 'sentence', 1 + id * 7919 %% %s, %s, %s FROM web_change",
            [sentences, state % "NOUN", state % "VERB"],
        )
    return project, people
