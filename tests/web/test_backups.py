"""`baat backup` and `baat restore`, each in a process of its own as Django is set up only once."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
import toy

from baat.formats import render
from baat.web.backups import write_backup
from benchmarks.visitor import Visitor, request_for, until

OLD = """
import sys
from django.core.management import call_command
from django.db import connection
from baat.web.workspace import Workspace
Workspace(sys.argv[1]).open()
call_command("migrate", "web", "0001")
connection.cursor().execute("INSERT INTO auth_group (name) VALUES ('Elders')")
"""


def baat(*arguments, status=0):
    command = [sys.executable, "-m", "baat", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (result.returncode, result.stderr.count("\n")) == (status, 1), result.stderr
    return result.stderr


def members(file):
    with ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rows(file, table):
    columns, *values = map(json.loads, members(file)[f"tables/{table}.jsonl"].splitlines())
    return [dict(zip(columns, row, strict=True)) for row in values]


def begin(server):
    """A project with gold, a tagger and a text, and the text's first sentence."""
    visitor = Visitor(server.link)
    home = visitor.submit("/new/", name="Ŋ'\"\\ %s", tagset="upos")
    visitor.upload(home, "gold", "".join(render(toy.corpus(60))), "gold.conllu")
    visitor.upload(home, "text", "Ñëw na \\N %s.", "ŋ.txt")
    until(lambda: b"download/tagger/" in visitor.send(f"{home}download/"))
    assert visitor.finish_jobs(home) == []
    return visitor, home, visitor.get(f"{home}api/sentences?filter=todo")["sentences"][0]


def tag(visitor, home, sentence, code="VERB"):
    body = request_for(sentence, kind="tag", word=0, tag=code)
    return visitor.save(f"{home}api/edit", **body)["tagged"][0]


def test_a_backup_taken_during_saves_is_of_one_moment(serve, database, tmp_path):
    server, file, stop = serve(*database), tmp_path / "all.zip", threading.Event()
    visitor, home, sentence = begin(server)

    def save(sentence):
        for _ in range(5000):
            sentence = tag(visitor, home, sentence)
            if stop.wait(0.002):
                return

    saver = threading.Thread(target=save, args=[tag(visitor, home, sentence)])
    saver.start()
    try:
        baat("backup", server.workspace, "-o", file, *database)
    finally:
        stop.set()
        saver.join()
    changes = sum(row["version"] - 1 for row in rows(file, "web_sentence"))
    entries = [row for row in rows(file, "web_change") if row["kind"] == "tag"]
    revisions = [row for row in rows(file, "web_revision") if row["model"] == "sentence"]
    assert changes == len(entries) == len(revisions) > 0
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600
    assert {name.partition("/")[0] for name in members(file)} == {
        *("baat.json", "tables", "taggers", "uploads")
    }

    baat("restore", file, tmp_path / "copy")
    copy = Visitor(serve(folder="copy").link)
    assert copy.send(f"{home}download/corpus/") == visitor.send(f"{home}download/corpus/")
    # The download waits for the training that takes in the last saves.
    assert until(lambda: copy.send(f"{home}download/tagger/")).startswith(b"PK")
    assert "not empty" in baat("restore", file, server.workspace, status=1)


@pytest.mark.postgresql
@pytest.mark.parametrize("name", ["format1-backup.zip", "schema2-backup.zip"])
def test_a_released_backup_is_restored_into_postgresql(serve, new_database, tmp_path, name):
    backup, database = Path(__file__).parents[1] / "stored" / name, new_database()
    baat("restore", backup, tmp_path / "sqlite")
    said = baat("restore", backup, tmp_path / "team", *database)
    assert f":{urlsplit(database[1]).password}@" not in said
    first, second = (
        Visitor(serve(folder="sqlite").link),
        Visitor(serve(*database, folder="team").link),
    )
    for path in "/p/1/download/corpus/", "/p/1/lexicon/download/":
        assert first.send(path) == second.send(path)


@pytest.mark.postgresql
def test_from_sqlite_to_postgresql_and_back(serve, new_database, tmp_path):
    first, second, database = tmp_path / "1.zip", tmp_path / "2.zip", new_database()
    visitor, home, sentence = begin(server := serve())
    sentence = tag(visitor, home, sentence)
    gold = visitor.send(f"{home}download/corpus/")
    baat("backup", server.workspace, "-o", first)
    assert "does not use" in baat("backup", server.workspace, "-o", second, *database, status=1)

    broken = spoiled(first, {"tables/web_user.jsonl": b"["})
    assert "damaged" in baat("restore", broken, tmp_path / "team", *database, status=1)
    baat("restore", first, tmp_path / "team", *database)
    assert "not empty" in baat("restore", first, tmp_path / "again", *database, status=1)
    team = Visitor(serve(*database, folder="team").link)
    tag(team, home, sentence, "NOUN")
    assert "--database" in baat("backup", tmp_path / "team", "-o", second, status=1)
    baat("backup", tmp_path / "team", "-o", second, *database)
    assert rows(first, "web_document") == rows(second, "web_document")

    baat("restore", second, tmp_path / "back")
    back = Visitor(serve(folder="back").link)
    assert back.send(f"{home}download/corpus/") == gold
    last = back.get(f"{home}api/history?screen=review")["undo"]
    (undone,) = back.save(f"{home}history/{last}/undo/")["sentences"]
    (sentence,) = back.get(f"{home}api/sentences?ids={undone['id']}")["sentences"]
    assert sentence["words"][0]["tag"] == "VERB"


def test_a_backup_from_before_an_upgrade_is_migrated(tmp_path):
    old, new = tmp_path / "old.zip", tmp_path / "new.zip"
    subprocess.run([sys.executable, "-c", OLD, tmp_path / "old"], check=True, capture_output=True)
    baat("backup", tmp_path / "old", "-o", old)
    baat("restore", old, tmp_path / "new")
    baat("backup", tmp_path / "new", "-o", new)
    before, after = (json.loads(members(it)["baat.json"])["migrations"] for it in (old, new))
    assert len(before) < len(after)
    assert rows(new, "auth_group") == [{"id": 1, "name": "Elders"}]


def spoiled(file, changes):
    with ZipFile(copy := file.with_name("spoiled.zip"), "w") as archive:
        for name, content in (members(file) | changes).items():
            if content is not None:
                archive.writestr(name, content)
    return copy


def test_bad_backups_are_refused_and_leave_nothing(add, tmp_path):
    (row,) = add("Dem na.")
    write_backup(good := tmp_path / "good.zip")
    target, documents = tmp_path / "target", members(good)["tables/web_document.jsonl"]

    def refusal(file):
        message = baat("restore", file, target, status=1)
        assert {it.suffix for it in tmp_path.iterdir()} == {".zip"}
        return message

    newer = json.dumps({"format": 1, "migrations": [["web", "9999_later"]]})
    outside = documents.replace(row.document.file.encode(), b"../../outside")
    for expected, changes in [
        ("not a backup", {"baat.json": None}),
        ("newer baat", {"baat.json": newer}),
        ("leads out", {"uploads/../../../outside": b""}),
        ("leads out", {"tables/web_document.jsonl": outside}),
        ("damaged", {"tables/web_document.jsonl": documents.splitlines()[0]}),
    ]:
        assert expected in refusal(spoiled(good, changes))
    whole = spoiled(good, {}).read_bytes()
    for content in whole[:-100], whole.replace(b"Dem na.", b"Dam na."):
        (tmp_path / "bad.zip").write_bytes(content)
        assert "damaged" in refusal(tmp_path / "bad.zip")


def test_a_backup_replaces_nothing_but_a_backup(baat_command, tmp_path):
    assert "not a workspace" in baat_command("backup", "typo", "-o", "b.zip", status=1).output
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "w").mkdir()
    for name in "w/secret.key", "notes.txt":
        (tmp_path / name).write_text("precious", encoding="utf-8")
        baat_command("backup", "w", "-o", name, status=1)
        assert (tmp_path / name).read_text(encoding="utf-8") == "precious"
