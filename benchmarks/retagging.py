"""How long the workbench takes to import a large lexicon and to move a corpus to another tagset.

Run it as ``python -m benchmarks.retagging lexicon 200000`` or ``... words 1000000``. The words are
random, because the time depends only on how many there are.
"""

import random
import string
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from baat.corpus import UPOS
from baat.web.workspace import Workspace

SENTENCE_LENGTH = 20


@contextmanager
def measured(name: str) -> Iterator[None]:
    import resource  # Windows lacks it, and ``python -m benchmarks`` imports every module.

    start = time.process_time()
    yield
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    print(f"{name}: {time.process_time() - start:.2f} CPU seconds, peak {peak:,} MB", flush=True)


def word() -> str:
    return "".join(random.choices(string.ascii_lowercase, k=8))


def lexicon(client: Any, project: Any, entries: int) -> None:
    from django.core.files.uploadedfile import SimpleUploadedFile

    from baat.web.core.background import jobs

    table = "word,tag\n" + "".join(f"{word()},{random.choice(UPOS)}\n" for _ in range(entries))
    file = SimpleUploadedFile("words.csv", table.encode())
    client.post("/p/1/lexicon/upload/", {"kind": "lexicon", "uploads": file})
    with measured("Import"):
        jobs.run_next()
    for page in "", "", f"?page={entries // 100}", "?q=abc", "proposals/":
        with measured(f"lexicon/{page}"):
            assert client.get(f"/p/1/lexicon/{page}").status_code == 200
    with measured("Remove an entry"):
        entry = f"{project.lexicon.last().pk} 1"
        client.post("/p/1/lexicon/edit/", {"action": "remove", "entry": entry})
    move(client, project)
    with measured("Remove the file"):
        client.post("/p/1/lexicon/files/1/remove/")


def words(client: Any, project: Any, count: int) -> None:
    from baat.web.models import Sentence

    def sentence(position: int) -> Any:
        tags = random.choices(UPOS, k=SENTENCE_LENGTH)
        tagged = [{"form": word(), "tag": tag, "source": "imported"} for tag in tags]
        row = Sentence(project=project, document=document, position=position, words=tagged)
        return row.derived()

    document = project.documents.create(name="Gold", kind="gold", ready=True)
    for start in range(0, count // SENTENCE_LENGTH, 500):
        Sentence.objects.bulk_create(map(sentence, range(start, start + 500)))
    for action in "remove", "put-back":
        with measured(f"Text, {action}"):
            client.post(f"/p/1/texts/{document.pk}/{action}/")
    move(client, project)


def move(client: Any, project: Any) -> None:
    """Rename every tag, and undo that."""
    from baat.web.core.project import tagsets

    form = {"was": UPOS, "tag": [f"{tag}2" for tag in UPOS], "stamp": tagsets.stamp(project)}
    form |= dict.fromkeys(["description", "examples", "upos"], [""] * len(UPOS))
    with measured("Rename every tag"):
        assert client.post("/p/1/tagset/", form).status_code == 302
    with measured("History"):
        assert client.get("/p/1/history/").status_code == 200
    with measured("Undo"):
        assert client.post(f"/p/1/history/{project.changes.last().pk}/undo/").status_code == 302


def main(what: str, count: str) -> None:
    random.seed(1)
    with tempfile.TemporaryDirectory() as folder:
        Workspace(folder, accounts=True).open()
        from django.core.management import call_command
        from django.test import Client

        from baat.web.models import Project, User

        call_command("migrate", verbosity=0)
        client = Client(SERVER_NAME="localhost")
        client.force_login(User.objects.create(username="manager", is_superuser=True))
        benchmark = {"lexicon": lexicon, "words": words}[what]
        benchmark(client, Project.objects.create(name="Random"), int(count))


if __name__ == "__main__":
    main(*sys.argv[1:])
