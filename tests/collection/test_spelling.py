"""Marks used as letters, stand-in diacritics and stray capitals."""

import json
import unicodedata
from pathlib import Path

import pytest

from baat.collection.changes import apply
from baat.collection.diacritics import Restorer
from baat.collection.faults import find_faults
from baat.collection.repairs import Repairer

RIGHT = "Ĩtha rwĩmbo mũndũ kĩama mũtĩ wira gĩthi kimata ũhoro."
SAMPLE = f"{RIGHT}\nMũndũ wira kĩama rwĩmbo kimata waŨhoro.\n" * 40
STEMS = ["ba", "ko", "mi", "tu", "le", "so"]


@pytest.fixture(scope="module")
def mend():
    """Each way to mend a text."""
    model = Restorer.train([SAMPLE])
    return {
        "fix": lambda text: Repairer.of([text], sample=SAMPLE).repair(text),
        "restore": model.restore,
        "changes": lambda text: apply(text, model.changes(text)),
    }


@pytest.mark.parametrize("way", ["fix", "restore", "changes"])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("typed", ["îûÎ", "īūĪ", "íúÍ"])
def test_stand_ins_are_mended(mend, way, form, typed):
    text = RIGHT.translate(str.maketrans("ĩũĨ", typed))
    assert mend[way](unicodedata.normalize(form, text)) == unicodedata.normalize(form, RIGHT)


@pytest.mark.parametrize("way", ["fix", "restore", "changes"])
def test_stray_capitals_are_mended_but_names_are_not(mend, way):
    assert mend[way]("rwĨmbo waŨhoro MŨTĨ iPhone") == "rwĩmbo waŨhoro MŨTĨ iPhone"
    assert mend[way]("rwĨmbo kĨama mũtĨ mĨthi") == "rwĩmbo kĩama mũtĩ mĩthi"


@pytest.mark.parametrize("way", ["fix", "restore"])
@pytest.mark.parametrize("text", ["wíra kímata wíra rwímbo kímata", "rwĩ́mbo kĩ́ama mũtĩ́ gĩ́thi"])
def test_tone_marks_are_no_stand_ins(mend, way, text):
    assert mend[way](text) == text


def test_check_proposes_the_map_and_fix_uses_it(baat_command):
    Path("good.txt").write_text(SAMPLE, "utf-8")
    Path("a.txt").write_text("rwîmbo kîama gîthi\nmŨndũ café Zoë\n", "utf-8")
    command = "check", "a.txt", "--sample", "good.txt"
    shown = baat_command(*command)
    assert "î → ĩ" in shown.stdout
    assert "--sample good.txt" in shown.stderr
    report = json.loads(baat_command(*command, "--json", "--fix", "-o", "b.txt").stdout)
    assert report["stand-ins"]["map"] == {"î": "ĩ"}
    assert [(it["text"], it["note"]) for it in report["unused"]["examples"]] == [("café", "c f é")]
    assert Path("b.txt").read_text("utf-8") == "rwĩmbo kĩama gĩthi\nmũndũ café Zoë\n"


@pytest.mark.parametrize("word", ["{}:n", '{}"a', "{}/a", "={}", "-{}", "{}-", "!{}", "||{}"])
def test_marks_used_as_letters_are_pointed_out(word):
    texts = {"a": " ".join(map(word.format, STEMS))}
    finding = find_faults(texts)["letters"]
    assert (finding.count, finding.marks) == (6, set(word) - set("{}na"))
    assert find_faults(texts, letters=finding.marks) == {}


@pytest.mark.parametrize("word", ["{}:", '"{}"', "{}-na", "{}'a", "{}—na", "-K{}", "ab.org/{}"])
def test_punctuation_is_not_pointed_out(word):
    assert find_faults({"a": " ".join(map(word.format, STEMS))}) == {}
