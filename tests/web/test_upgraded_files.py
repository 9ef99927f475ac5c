"""The texts and lexicon files of a released workspace can be removed and put back."""

import json
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

PROGRAM = """
import json
from baat.web.server import opened
from baat.web.workspace import Workspace

with opened(Workspace("workspace", accounts=True)):
    from django.test import Client
    from baat.web.core.project import lexicons
    from baat.web.models import Project, User

    client, project = Client(SERVER_NAME="localhost"), Project.objects.get(pk=1)
    client.force_login(User.objects.get(username="manager"))
    sentences = project.sentences.count()
    client.post("/p/1/texts/3/put-back/")
    found = {"put back": project.sentences.count() - sentences}
    for file in project.lexicon_files.order_by("pk"):
        before = set(lexicons.accepted(project).values_list("word", "tag"))
        client.post(f"/p/1/lexicon/files/{file.pk}/remove/")
        after = set(lexicons.accepted(project).values_list("word", "tag"))
        found[file.name] = sorted(map("/".join, before - after))
    print(json.dumps(found | {"affixes": len(lexicons.affixes(project).affixes)}))
"""


def test_each_file_takes_only_its_own_entries_with_it(tmp_path):
    with ZipFile(Path(__file__).parents[1] / "stored/schema2-workspace.zip") as archive:
        archive.extractall(tmp_path / "workspace")
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=tmp_path)
    assert json.loads(printed) == {
        "put back": 2,
        "affixes.toml": [],
        "first.tsv": ["la/DET", "ɓaŋŋ/IDEO"],
        "second.tsv": ["bi/DET", "ci/ADP", "la/PRON", "waaw/INTJ"],
        "affixes": 0,
    }
