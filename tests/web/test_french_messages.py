"""The library's errors and notes, as a French reader meets them in the workbench."""

import errno
import logging
import os
import random
import re
from pathlib import Path
from string import Formatter
from tempfile import TemporaryDirectory

import pytest
import toy
from django.conf import settings
from django.core.files.base import ContentFile
from django.utils import translation
from mutations import mutated
from samples import SAMPLES, zipped

import baat
from baat.annotation.interview import Interview
from baat.errors import InputError, system_cause
from baat.extras import optional
from baat.messages import Message, Technical
from baat.progress import track
from baat.web.core.background import jobs
from baat.web.core.pages.languages import LIBRARY, stored, translated
from baat.web.screens.interview import interviews
from tools import translations

CATALOGUE = translations.read(translations.WEB / "locale" / "fr" / "LC_MESSAGES" / "library.po")
FRENCH = {"accept-language": "fr"}
ROUNDS = int(os.environ.get("BAAT_FUZZ", "10"))
ENGLISH = re.compile(r"(?i)\b(the|this|these|and|is|are|has|was|not|with|of|it|your?|line)\b")
FOR_COMMANDS = re.compile(r"--[a-z]|\bpip\b|`baat")
ONLY_IN_COMMANDS = ("rules", "answers", "beads")
"""Samples of files that no page reads."""


@pytest.fixture(autouse=True)
def _in_french():
    with translation.override("fr"):
        yield


@pytest.fixture
def upload_folder():
    with TemporaryDirectory(dir=settings.WORKSPACE.uploads) as folder:
        yield Path(folder)


def assert_french(text):
    ours = re.sub("«.*?»", "", text)  # What is quoted comes from the file.
    assert not ENGLISH.search(ours), text
    assert not FOR_COMMANDS.search(ours), text
    assert str(settings.WORKSPACE.uploads) not in text


def test_every_template_is_translated():
    assert translations.untranslated(CATALOGUE, translations.in_source(LIBRARY)) == []


def test_placeholders_and_typography():
    def fields(template):
        return {field[1:] for field in Formatter().parse(template) if field[1]}

    for message in filter(lambda message: message.id, CATALOGUE):
        assert not message.fuzzy, message.id
        assert fields(message.id) == fields(message.string), message.id
        assert not re.search(
            r"\w'\w|« |[a-z}][:;?!]( |$)| [:;?!»]( |$)", re.sub('".*"', "", message.string)
        ), message.string
        assert_french(re.sub(r"\{.*?\}", "", message.string))


def test_parts_take_french_quotation_marks_and_numbers():
    message = Message("{word!r} has no tag.", word="l'{eau}\u200d")
    message += Message("{count:,} words have such tags.", count=1234)
    assert translated(InputError(message, "a.tsv", 1200)).replace("\xa0", "_") == (
        "a.tsv, ligne 1200_: «_l'{eau}\\u200d_» n’a pas d’étiquette. "
        "1_234 mots ont de telles étiquettes."
    )


@pytest.mark.parametrize("text", ["", "Déjà {traduit} à 100 %s.", "{"])
def test_finished_text_stays_as_it_is(text):
    assert translated(InputError(text)) == text
    assert translated(InputError(text, "a.txt")) == f"a.txt\xa0: {text}".strip(" ")


def test_advice_for_commands_is_left_out_or_replaced():
    problem = Message("this is not a text file.")
    replaced = Technical("Use --encoding.", elsewhere=Message("Save it as UTF-8."))
    with translation.override("en"):
        assert translated(problem + Technical("Use --encoding.")) == "this is not a text file."
        assert translated(problem + replaced) == "this is not a text file. Save it as UTF-8."


@pytest.mark.parametrize(
    ("code", "french"), [(errno.ENOSPC, "le disque est plein"), (errno.EIO, "erreur système 5")]
)
def test_the_systems_errors(code, french):
    assert translated(system_cause(OSError(code, os.strerror(code)))) == french


def test_files_have_the_names_that_people_know(tmp_path):
    folder, empty = settings.WORKSPACE.uploads / "0a1b", "this file is empty."
    places = {folder / "a.zip" / "b.txt": "a.zip/b.txt: ", folder: "", tmp_path / "c": "c: "}
    with translation.override("en"):
        for path, shown in places.items():
            assert translated(InputError(empty, str(path))) == shown + empty
        assert translated(InputError(empty, str(folder / "a.txt")).located) == f"a.txt: {empty}"


def templates_in(part):
    if isinstance(part, dict):
        return {part["template"], *templates_in(list(part["parts"].values()))}
    return set().union(*map(templates_in, part)) if isinstance(part, list) else set()


@pytest.mark.parametrize(
    "name", [name for name in SAMPLES if not name.startswith(ONLY_IN_COMMANDS)]
)
def test_a_damaged_file_is_refused_in_french(name, caplog, upload_folder):
    data, read = SAMPLES[name]
    path, said = upload_folder / name, []
    caplog.set_level(logging.INFO, "baat")
    for content in b"", *(mutated(data, random.Random(f"{name} {n}")) for n in range(ROUNDS)):
        path.write_bytes(content)
        try:
            read(path)
        except InputError as error:
            said.append(error)
    assert said
    for message in said + [record.msg for record in caplog.records if record.name == "baat"]:
        assert all(template in CATALOGUE for template in templates_in(stored(message)) - {""})
        assert_french(translated(message))


@pytest.fixture
def send(person, run_jobs):
    """Upload files in English, and give the job's card as a French reader is sent it."""

    def upload(url, kind, files):
        uploads = [ContentFile(content, name) for name, content in files.items()]
        english = person("manager", headers={"accept-language": "en"})
        assert english.post(url, {"kind": kind, "uploads": uploads}).status_code == 302
        run_jobs()
        (card,) = person("viewer", headers=FRENCH).api("api/jobs")["jobs"]
        return card

    return upload


@pytest.mark.parametrize(
    ("kind", "files", "expected"),
    [
        ("text", {"a.txt": b" \n"}, "a.txt : il n’y a aucun mot ici."),
        ("text", {"a.txt": bytes(range(256)) * 9}, "Si c’en est un, enregistrez-le en UTF-8."),
        ("text", {"a.pdf": b"%PDF-1.4\n1 0 obj\nendobj"}, "a.pdf : ce fichier est endommagé"),
        ("text", {"a.lift": b'<?xml version="1.0"?><lift/>'}, "plutôt comme lexique."),
        (
            "gold",
            {"a.conllu": b"1\tDem" + b"\t_" * 8 + b"\n2\tna\n"},
            "a.conllu, ligne 2 : le format CoNLL-U",
        ),
        ("gold", {"a.txt": b"Dem/VRB na/AUX\nbi/DT ci/ADP\n"}, "dire VERB ? 2 mots ont de telles"),
        ("gold", {"a.xlsx": zipped({"xl/workbook.xml": "<"})}, "a.xlsx : ce classeur est"),
        ("bible", {"a.usx": b"<usx><book code='MAT'>"}, "ligne 1 : ce fichier XML est endommagé"),
        ("bible", {"a.zip": zipped({"x/b.usfm": "\\id MAT\n\\v 1 A."})}, "a.zip/x/b.usfm, ligne 2"),
        ("bible", {"a.txt": b"Dem na.", "b.txt": b"Dem."}, "il n’y a aucun fichier de Bible ici."),
        ("lexicon", {"a.tsv": b"word\ttag\nbi\tDTE\n"}, "a.tsv, ligne 2 : « DTE » n’est pas dans"),
        ("lexicon", {"a.conllu": SAMPLES["gold.conllu"].data}, "plutôt comme texte étiqueté."),
        ("affixes", {"a.toml": b"[[affixes]\n"}, "a.toml, ligne 1 : ce n’est pas du TOML valide."),
    ],
)
def test_a_bad_upload_fails_in_the_readers_language(send, kind, files, expected):
    url = "lexicon/upload/" if kind in ("lexicon", "affixes") else "texts/"
    error = send(url, kind, files)["error"]
    assert expected in error.replace("\xa0", " ")
    assert_french(error)


def test_a_note_follows_the_reader_and_outlasts_its_card(send, person):
    card = send("texts/", "text", {"a.conllu": SAMPLES["gold.conllu"].data})
    note, about_lines = card["notes"]
    assert "étiquettes" in note
    assert_french(note)
    assert_french(about_lines)
    english = person("manager", headers={"accept-language": "en"})
    assert english.api("api/jobs")["jobs"][0]["notes"][0] == (
        "This file's tags were left out. To keep them, add it as tagged text."
    )
    english.api("api/jobs", {"job": card["id"]})
    assert note in person("viewer", headers=FRENCH).get("texts/").text


@pytest.fixture
def card_of(project, person, run_jobs, monkeypatch):
    """Run a function as a job that was begun in English, and give its card in French."""

    def run(work):
        monkeypatch.setitem(jobs.TASKS, "work", jobs.Task(work, "", [], False))
        with translation.override("en"):
            jobs.enqueue(project, "work")
        run_jobs()
        return person("viewer", headers=FRENCH).api("api/jobs")["jobs"][0]

    return run


@pytest.mark.parametrize(
    ("work", "expected"),
    [
        (lambda project: optional("absent", "topics"), "Demandez à la personne qui a installé"),
        (lambda project: 1 / 0, "ZeroDivisionError"),
        (lambda project: bytes(1 << 62), "mémoire"),
    ],
)
def test_a_missing_library_and_other_failures(card_of, work, expected):
    error = card_of(work)["error"]
    assert expected in error
    assert_french(error)


@pytest.mark.parametrize(
    ("task", "languages", "expected"),
    [
        ("bootstrap", [], "Add a Bible first."),
        ("audit_gold", [], "Review some sentences first."),
        ("measure_curve", [], "Tag more of the held-out sample"),
        ("find_classes", [], "words, and there are 0."),
        ("bootstrap_from_pairs", ["language"], "with English or French first."),
        ("train_translator", ["language", "target"], "at least 100 sentence pairs"),
    ],
)
def test_a_job_begun_in_french_fails_in_each_readers_language(
    project, run_jobs, task, languages, expected
):
    codes = {"language": "wo", "target": "ff"}
    arguments = {name: project.languages.create(code=codes[name]).pk for name in languages}
    job = jobs.enqueue(project, task, **arguments)
    run_jobs()
    job.refresh_from_db()
    assert job.language == "fr"
    assert_french(jobs.messages_of(job)["error"])
    with translation.override("en"):
        assert expected in jobs.messages_of(job)["error"]


def test_a_step_follows_the_reader(card_of, person):
    def work(project):
        for _ in track([1], "Aligning words"):
            raise InputError(person("viewer", headers=FRENCH).api("api/jobs")["jobs"][0]["step"])

    assert card_of(work)["error"] == "Alignement des mots"


def test_jobs_of_earlier_releases_hold_plain_text(project, person):
    old = {"error": "a.txt: {old} at 100%s.", "notes": ["An old {note}."], "step": "Lecture"}
    project.jobs.create(task="read_document", state="failed", **old)
    (card,) = person("viewer", headers=FRENCH).api("api/jobs")["jobs"]
    assert {name: card[name] for name in old} == old


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("[tag", "au caractère 5\xa0: il manque le signe =."),
        ('"(a"', "«\xa0(a\xa0» n’est pas une expression régulière."),
        ('[colour="x"]', "pas d’attribut «\xa0colour\xa0»"),
    ],
)
def test_a_bad_search_pattern(person, add, contexts, pattern, expected):
    add("Xale bi dem na.")
    error = person("viewer", headers=FRENCH).get("search/", {"q": pattern}).context["error"]
    assert expected in error
    assert_french(error)


def test_the_interview_glosses_in_the_readers_language(person, add, monkeypatch):
    tagger = baat.train(toy.corpus(20))
    tagger.glosses = {"eng": {"kër": "house"}, "fra": {"kër": "maison"}}
    monkeypatch.setattr(
        interviews, "Interview", lambda text, _, **rest: Interview(text, tagger, **rest)
    )
    add("kër")
    for language, gloss in ("fr", "maison"), ("en", "house"):
        who = person("annotator", headers={"accept-language": language})
        while "preparing" in (state := who.api("api/interview?seat=a")):
            pass
        assert state["question"]["gloss"] == gloss
