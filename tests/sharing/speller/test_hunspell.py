"""The program hunspell reads the files, and accepts the same words as ``Speller.accepts``."""

import os
import random
import shutil
import subprocess
import unicodedata

import pytest

import baat
from baat.corpus import Corpus
from baat.sharing.speller.neighbours import edits

pytestmark = pytest.mark.skipif(not shutil.which("hunspell"), reason="needs the program hunspell")

SYLLABLES = {
    "Latin": "ɓa ŋo ki lë ñu tɛ",
    "tone marks": "bẹ́ kọ̀ lá mi ṣù tɔ̃",
    "Ge'ez": "ሰ ላ ም ቤ ት ኝ",
    "Arabic": "بَ كِ تُ م ل ݒ",
    "Tamil": "கா மி ழ் த ரு வே",
    "Cyrillic": "ба кө лү ми ну тэ",
}


@pytest.fixture
def hunspell(tmp_path):
    """Save a checker, and return the lines that hunspell prints for the words."""

    def run(checker, words, option="-L"):
        checker.save(tmp_path / "test.dic")
        done = subprocess.run(
            ["hunspell", "-i", "UTF-8", "-d", tmp_path / "test", option],
            input="".join(f"{word}\n" for word in words),
            capture_output=True,
            encoding="utf-8",
            env=os.environ | {"LC_ALL": "C.UTF-8", "HOME": str(tmp_path)},
        )
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout.splitlines()

    return run


def speller(text, **options):
    return baat.speller(Corpus.from_text(text), **options)


@pytest.mark.parametrize("script", SYLLABLES)
def test_hunspell_agrees(hunspell, script):
    rng, syllables = random.Random(0), SYLLABLES[script].split()
    stems = ["".join(rng.choices(syllables, k=4)) for _ in range(25)]
    forms = [a + stem + b for stem in stems for a in ("", *syllables[:2]) for b in syllables[3:]]
    seen = rng.sample(forms, len(forms) // 2)
    checker = speller(" ".join(seen + seen[:3] * 25))
    alphabet = checker.alphabet
    typos = [rng.choice(list(edits(word, alphabet))) for word in forms + seen[:3] * 50]
    words = [word for word in forms + typos if word[0].isalpha()]
    words += [change(word) for change in (str.upper, str.capitalize) for word in words]
    words += [unicodedata.normalize("NFD", word) for word in forms]
    assert hunspell(checker, words) == [word for word in words if not checker.accepts(word)]
    assert len(seen) * 1.5 < sum(map(checker.accepts, forms))
    assert sum(map(checker.accepts, typos)) < len(typos) / 3


@pytest.mark.parametrize(
    ("text", "letters", "right", "wrong"),
    [
        ("ng’ombe na", "", "ng'ombe ngʼombe Ng’ombe NG’OMBE 'na’", "ngombe n’a"),
        ("ʼyan ƴaƴa", "", "'yan ’yan ʼyan ʼYan ’YAN", "yan"),
        ("dem na ab‑ab", "", "dem-na ab-ab dem‐na na-", "dem-ab ab"),
        ("/ui ta/a ka:ra ǃxo", "/ :", "/ui ta/a ka:ra ǃxo", "ui ta a/ kara"),
        ("-ba ba- 'ku", "- '", "-ba ba- 'ku", "ba ku ba-ba"),
        ("ci Awa ak uJesu ak ONU", "", "Awa AWA uJesu UJesu UJESU ONU", "awa ujesu onu"),
        ("ẹ́kọ́", "", "e\u0301\u0323ko\u0323\u0301 é\u0323kọ́ Ẹ́KỌ́", "ẹkọ"),
        ("ʉmbʉ 𞤲𞤣𞤫𞤪 𞤐𞤺𞤢𞤤", "", "Ʉmbʉ ʉmbʉ 𞤐𞤣𞤫𞤪 𞤲𞤣𞤫𞤪 𞤐𞤺𞤢𞤤", "Ʉmb 𞤐𞤣𞤪"),
        ("kꞌaj", "", "kꞌaj k'aj Kꞌaj KꞌAJ KꞋAJ", "kaj"),
        ("a", "", "a A", "b"),
    ],
)
def test_special_characters(hunspell, text, letters, right, wrong):
    checker = speller(text, letters=letters.split())
    words = right.split() + wrong.split()
    assert [word for word in words if not checker.accepts(word)] == wrong.split()
    assert hunspell(checker, words) == wrong.split()


def test_hunspell_suggests_diacritics_and_special_letters_first(hunspell):
    checker = speller("neex nee ne naan oru " * 30 + "ñëw ŋaam ọ̀rọ̀ òrò ọ̀rọ̀ ɗëkk sɔ dɔ̀ kɔ̃ɖi")
    answers = hunspell(checker, ["new", "Naam", "ngaam", "oro", "dëkk", "kɔ̀di"], "-a")[1::2]
    firsts = [answer.partition(": ")[2].split(", ")[0] for answer in answers]
    assert firsts == ["ñëw", "Ŋaam", "ŋaam", "ọ̀rọ̀", "ɗëkk", "kɔ̃ɖi"]
