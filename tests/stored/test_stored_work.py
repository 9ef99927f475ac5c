"""Models, sheets and workspaces as 0.1.0 wrote them. Never write these files again."""

import json
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

import baat
from baat import translation
from baat.annotation.interview.sheets import read_answers, resume
from baat.collection.diacritics import Restorer
from baat.distribution.vectors import Vectors
from baat.formats.task_sheets import read_sheet
from baat.induction import read_names
from baat.storage import InputFile

HERE = Path(__file__).parent
TEXT = HERE / "format1-text.txt"
LINES = TEXT.read_text(encoding="utf-8").splitlines()

# Django is set up once in a process, and for one workspace.
VISIT = """
import sys
from pathlib import Path
from baat.web.server import opened
from baat.web.workspace import Workspace

with opened(Workspace("workspace", accounts=True)):
    from django.test import Client
    from baat.web.backups import write_backup
    from baat.web.models import User

    write_backup(Path("again.zip"))
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get(username="manager"))
    for page in "", "review/", "history/", "texts/", "catalogue/1/", "tasks/1/":
        assert client.get(f"/p/1/{page}").status_code == 200, page
    for name in "corpus", "tagger":
        Path(name).write_bytes(client.get(f"/p/1/download/{name}/").getvalue())
"""


def test_a_diacritics_model_restores_as_it_did():
    written = "\n".join(LINES[:3])
    bare = written.translate(str.maketrans("ɓɗŋɛɔ", "bdneo"))
    assert Restorer.load(HERE / "format1-diacritics.baat").restore(bare) == written != bare


def test_induced_classes_tag_as_they_did_and_take_names_from_their_sheet(tmp_path):
    classes = baat.load(HERE / "format1-classes.baat")
    assert classes.tag(LINES[0])[0].tags == ["C1", "C2", "C3", "C1", "C2", "C4"]
    sheet = (HERE / "format1-classes.csv").read_bytes()
    (tmp_path / "named.csv").write_bytes(sheet.replace(b"la bi,", b"la bi,DET"))
    assert read_names(tmp_path / "named.csv", classes) == {"C2": "DET"}


def test_a_phrase_translator_translates_as_it_did():
    translator = translation.load(HERE / "format1-phrase.baat")
    made = translator.translate(["L'nɔwɛti dɛlɛri l'dareŋɔ !", "Yxfjjv wɔmetu Byjxbj !"])
    assert made == ["Ɓɔneɓɛbi bi boɓɛnagi naduwosɛ bi!", "Yxfjjv wawosowa Byjxbj!"]
    assert ("wɔmetu", "wawosowa") in [entry[:2] for entry in translator.dictionary()]


def test_vectors_keep_their_neighbours():
    vectors = Vectors.load(HERE / "format1-vectors.vec")
    assert vectors.matrix.shape == (27, 4)
    assert vectors.near("la", 1)[0] == ("Meno", pytest.approx(0.94, abs=0.005))


def test_interview_sheets_still_point_at_their_words():
    interview = baat.Interview(TEXT)
    assert len(resume(interview, HERE / "format1-answers.tsv")) == 4
    answers = {interview.text.forms[word]: tag for word, tag in interview.answers.items()}
    assert answers == {"tɔmikay": "PUNCT", "Sitɔ": "DET", "ŋageoon": "NOUN"}
    assert len(read_answers(interview, HERE / "format1-questions.xlsx")) == 6


def test_a_translators_sheet_keeps_its_ids():
    (line,) = read_sheet(InputFile.at(HERE / "format1-task.xlsx"))
    assert (line.item, line.source, line.translation) == (1, "Il est parti.", "Dem na.")


def contents(backup):
    """Every file, and every cell by its table, row and column."""
    found = {}
    with ZipFile(backup) as archive:
        for name in archive.namelist():
            if name.startswith(("uploads/", "taggers/")):
                found[name] = archive.read(name)
            elif name.startswith("tables/"):
                columns, *rows = map(json.loads, archive.read(name).splitlines())
                for row in (dict(zip(columns, it, strict=True)) for it in rows):
                    found |= {(name, row["id"], column): it for column, it in row.items()}
    return found


@pytest.mark.parametrize("stored", ["workspace", "backup"])
def test_a_workspace_opens_whole(tmp_path, stored):
    backup = HERE / "format1-backup.zip"
    if stored == "backup":
        restore = [sys.executable, "-m", "baat", "restore", backup, "workspace"]
        subprocess.run(restore, cwd=tmp_path, check=True)
    else:
        with ZipFile(HERE / "format1-workspace.zip") as archive:
            archive.extractall(tmp_path / "workspace")
    subprocess.run([sys.executable, "-c", VISIT], cwd=tmp_path, check=True)

    before, after = contents(backup), contents(tmp_path / "again.zip")
    assert len(before) > 1000
    assert {key: after.get(key) for key in before} == before
    gold = baat.read(tmp_path / "corpus")
    assert gold.texts()[:25] == LINES[:25]
    assert baat.evaluate(baat.load(tmp_path / "tagger"), gold.select(range(25))).accuracy > 0.9


def test_a_backup_with_an_impossible_number_restores_nothing(tmp_path):
    with ZipFile(HERE / "format1-backup.zip") as old, ZipFile(tmp_path / "bad.zip", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"\n[1,", b"\n[%d," % 10**30))
    restore = [sys.executable, "-m", "baat", "restore", "bad.zip", "workspace"]
    errors = subprocess.run(restore, cwd=tmp_path, capture_output=True, text=True).stderr
    assert errors == "Error: bad.zip: this is damaged, or is not a backup of baat's.\n"
    assert not (tmp_path / "workspace").exists()
