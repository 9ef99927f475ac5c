"""The project setting for marks that are letters or tone."""

import io
import zipfile

import toy
from django.core.files.base import ContentFile

from baat.web.core.background import jobs
from baat.web.core.project import documents, taggers


def declare(manager, marks):
    form = {"name": "Dan", "direction": "ltr", "held_out_percent": 0, "marks": marks}
    assert manager.post("settings/", form).status_code == 302
    manager.project.refresh_from_db()


def forms(sentences):
    return [word["form"] for sentence in sentences for word in sentence.words]


def test_marks_apply_to_texts_added_afterwards_and_can_be_undone(project, person, add):
    manager, before = person("manager"), add("=ka ta:n")
    declare(manager, "o:=  =")
    assert forms(add("=ko mi:", name="b.txt")) == ["=ko", "mi:"]
    assert forms(before) == forms(project.sentences)[:5] == ["=", "ka", "ta", ":", "n"]
    assert 'value="= a: a="' in manager.get("settings/").text
    manager.reverse("undo", "settings")
    project.refresh_from_db()
    assert project.marks == []


def test_the_tagger_is_trained_again_with_new_marks(project, person, add, run_jobs):
    add(toy.corpus(20), "gold")
    declare(person("manager"), "=")
    assert run_jobs() == []
    assert taggers.current(project, wait=True).tag("=ka")[0].words == ["=ka"]


def test_a_paratext_project_brings_its_letters(project, person):
    declare(person("manager"), "/")
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("Settings.xml", "<ScriptureText/>")
        archive.writestr("a.ldml", "<ldml><exemplarCharacters>[a-z=]</exemplarCharacters></ldml>")
        archive.writestr("41MAT.SFM", "\\id MAT\n\\c 1\n\\v 1 =ka /o\n")
    documents.add(project, "bible", [ContentFile(content.getvalue(), "p.zip")])
    jobs.run_next()
    project.refresh_from_db()
    assert (project.marks, forms(project.sentences)) == (["/", "="], ["=ka", "/o"])
