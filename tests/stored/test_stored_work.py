"""Models and sheets as 0.1.0 wrote them. Never write these files again."""

from pathlib import Path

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
