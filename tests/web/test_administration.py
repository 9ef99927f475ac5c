"""Serving, backing up and restoring from Python."""

import json
import logging
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.conf import settings

import baat
from baat.errors import InputError
from benchmarks.visitor import Visitor

STORED = Path(__file__).parents[1] / "stored" / "format1-backup.zip"

# A user's script has no `if __name__ == "__main__"`.
SCRIPT = """
import sys
import baat

baat.restore(sys.argv[1], "old")
baat.backup("old", "old.zip")
assert "django" not in sys.modules
baat.serve("new", port=0, browser=False)
"""


def usernames(backup):
    with ZipFile(backup) as archive, archive.open("tables/web_user.jsonl") as table:
        columns, *rows = map(json.loads, table)
    return {row[columns.index("username")] for row in rows}


def test_each_call_uses_the_workspace_that_it_names(person, tmp_path):
    """This process has a workspace of its own, which is neither of the others."""
    person("viewer", "only-here")
    own = settings.WORKSPACE
    restored = baat.restore(STORED, tmp_path / "restored")
    assert usernames(baat.backup(own.folder, tmp_path / "own.zip", database=own.database)) == {
        "only-here"
    }
    assert usernames(baat.backup(restored, tmp_path / "again.zip")) == usernames(STORED)


def test_a_second_workspace_cannot_be_served(tmp_path):
    with pytest.raises(InputError, match="Start Python again"):
        baat.serve(tmp_path / "other", port=0, browser=False)
    assert list(tmp_path.iterdir()) == []


def test_errors_and_notes_reach_the_caller(tmp_path, caplog):
    with pytest.raises(InputError, match="`database=` takes"):
        baat.restore(STORED, tmp_path / "refused", database="nonsense")
    assert list(tmp_path.iterdir()) == []
    with ZipFile(STORED) as whole, ZipFile(tmp_path / "part.zip", "w") as part:
        for name in whole.namelist():
            if not name.startswith("uploads/"):
                part.writestr(name, whole.read(name))
    with caplog.at_level(logging.WARNING, "baat"):
        baat.restore(tmp_path / "part.zip", tmp_path / "restored")
    assert "The backup lacks" in caplog.text


def test_a_plain_script_can_restore_back_up_and_serve(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT, encoding="utf-8")
    command = [sys.executable, "script.py", STORED]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as script:
        try:
            visitor = Visitor(script.stdout.readline().strip())
            home = visitor.submit("/new/", name="Toy", tagset="upos")
            visitor.upload(home, "text", "Xale bi dem na.", "text.txt")
            assert visitor.finish_jobs(home) == []
            assert len(visitor.get(f"{home}api/sentences")["sentences"]) == 1
        finally:
            script.kill()
    assert usernames(tmp_path / "old.zip") == usernames(STORED)
