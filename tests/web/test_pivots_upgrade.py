"""A workspace of schema 0002 whose pivots disagree with its links comes right on upgrade."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pytest

STORED = Path(__file__).parents[1] / "stored"
EXPORT = """
import json
from baat.web.server import opened
from baat.web.workspace import Workspace
with opened(Workspace("workspace", accounts=True)):
    from baat.web.models import Project
    from baat.web.parallel.core.exporting import Selection
    project = Project.objects.get(pk=1)
    def pairs(*codes):
        languages = (project.languages.get(code=code) for code in codes)
        return [row[1:] for row in Selection(project, *languages).rows()]
    found = {f"{code}-wo": pairs(code, "wo") for code in ("en", "fr")}
    found["fula.tsv"] = [row.text for row in project.sources.get(title="fula.tsv").sentences]
print(json.dumps(found))
"""
# What that release left when the first en-fr pair was split and its first half confirmed: the
# French sentence moved to the English one, and the Wolof stayed with the rejected joined text.
SPLIT = """
UPDATE parallel_bead SET removed = 1, confirmed = 0 WHERE id = 1;
INSERT INTO parallel_bead
    (version, removed, position, source, target, confidence, confirmed, alignment_id)
    VALUES (1, 0, 0, '[1]', '[8]', 0, 1, 1), (1, 0, 2, '[2]', '[]', 0, 0, 1);
UPDATE parallel_segment SET pivot_id = 1 WHERE id = 8;
"""


def test_wrong_pivots_are_derived_again(tmp_path):
    with ZipFile(STORED / "schema2-workspace.zip") as archive:
        archive.extractall(tmp_path / "workspace")
    with closing(sqlite3.connect(tmp_path / "workspace" / "baat.sqlite3")) as database:
        database.executescript(SPLIT)
    found = json.loads(subprocess.check_output([sys.executable, "-c", EXPORT], cwd=tmp_path))
    french, wolof = found["fr-wo"][0]
    assert (french[:18], wolof[:13]) == ("La pluie est venue", "Taw bi ñëw na")
    assert found["en-wo"][0] == ["The rain came.", wolof]
    assert len(found["en-wo"]) == 5
    assert found["fula.tsv"] == [
        "Une chèvre les a suivis.",
        "Personne ne voulait rentrer.",
        "Le marché est loin.",
    ]


@pytest.mark.postgresql
def test_a_backup_with_a_parallel_corpus_is_restored_into_postgresql(tmp_path, new_database):
    """Its tables refer to others that are filled later."""
    restore = [sys.executable, "-m", "baat", "restore", STORED / "schema2-backup.zip", "workspace"]
    done = subprocess.run([*restore, *new_database()], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
