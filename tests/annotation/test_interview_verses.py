import csv
from pathlib import Path

import pytest

import baat

VERSES = "GEN 1:1\tYàlla sàkk na.\nJHN 11:35\tYeesu jooy.\n"


@pytest.fixture
def bible(tmp_path):
    (tmp_path / "bible.tsv").write_text(VERSES, "utf-8")
    return tmp_path / "bible.tsv"


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines(), delimiter="\t"))


@pytest.mark.parametrize(
    ("gloss", "expected"), [(None, "Jesus wept. / Jésus pleura."), ("fra", "Jésus pleura.")]
)
def test_a_sheet_has_the_translation_of_each_verse(bible, tmp_path, gloss, expected):
    baat.ask(bible, count=7, gloss=gloss).save(tmp_path / "sheet.tsv")
    rows = rows_of(tmp_path / "sheet.tsv")
    assert list(rows[0])[-2:] == ["tag", "verse translation"]
    assert {row["sentence"]: row["verse translation"] for row in rows} == {"1": "", "2": expected}


def test_an_interview_about_a_bible_continues_from_its_sheet(bible, tmp_path):
    sheet = tmp_path / "answers.tsv"
    baat.Interview(bible, sheet=sheet).answer(5, "VERB")
    continued = baat.Interview(bible, sheet=sheet)
    assert continued.answers == {5: "VERB"}
    continued.review().save(tmp_path / "review.tsv")
    assert rows_of(tmp_path / "review.tsv")[0]["verse translation"].startswith("Jesus wept.")
    sheet.write_text(sheet.read_text("utf-8").rstrip("\n") + "\tmy note\n", "utf-8")
    with pytest.raises(baat.InputError, match="columns of your own"):
        baat.Interview(bible, sheet=sheet)


def test_the_terminal_shows_the_translation(baat_command, bible):
    shown = baat_command("interview", "none", bible, "--gloss", "eng", input="?\n" * 7).stdout
    assert "Jesus wept." in shown
    assert "Jésus" not in shown
