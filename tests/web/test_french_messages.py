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
from django.conf import settings
from django.utils import translation
from mutations import mutated
from samples import SAMPLES

from baat.errors import InputError, system_cause
from baat.messages import ForCommands, Message
from baat.web.languages import LIBRARY, stored, translated
from tools import translations

CATALOGUE = translations.read(translations.WEB / "locale" / "fr" / "LC_MESSAGES" / "library.po")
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
    message += Message("Nor have {count:,} more words.", count=1234)
    assert translated(InputError(message, "a.tsv", 1200)).replace("\xa0", "_") == (
        "a.tsv, ligne 1200_: «_l'{eau}\\u200d_» n’a pas d’étiquette. "
        "Autres mots sans étiquette_: 1_234."
    )


@pytest.mark.parametrize("text", ["", "Déjà {traduit} à 100 %s.", "{"])
def test_finished_text_stays_as_it_is(text):
    assert translated(InputError(text)) == text
    assert translated(InputError(text, "a.txt")) == f"a.txt\xa0: {text}".strip(" ")


def test_advice_for_commands_is_left_out_or_replaced():
    problem = Message("this is not a text file.")
    replaced = ForCommands("Use --encoding.", elsewhere=Message("Save it as UTF-8."))
    with translation.override("en"):
        assert translated(problem + ForCommands("Use --encoding.")) == "this is not a text file."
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
