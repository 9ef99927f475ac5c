import pytest

from baat.formats import read
from baat.formats.arguments import bible_tokeniser
from baat.formats.bibles import ldml, read_bible
from baat.text import Tokeniser

SETTINGS = "<ScriptureText><LanguageIsoCode>qaa:Latn::</LanguageIsoCode></ScriptureText>"


def language(alphabet="[a-z]", diacritics="[]", medial="[]", pattern="-"):
    return f"""<ldml xmlns:sil="urn://www.sil.org/ldml/0.1"><characters>
    <exemplarCharacters>{alphabet}</exemplarCharacters>
    <exemplarCharacters type="punctuation">[!-/]</exemplarCharacters>
    <special><sil:exemplarCharacters type="diacritics">{diacritics}</sil:exemplarCharacters>
    <sil:exemplarCharacters type="wordFormingPunctuation">{medial}</sil:exemplarCharacters>
    <sil:exemplarCharacters type="footnotes">[*]</sil:exemplarCharacters></special></characters>
    <delimiters><special><sil:punctuation-pattern pattern="{pattern}" context="medial"/>
    <sil:punctuation-pattern pattern="!_" context="final"/></special></delimiters></ldml>"""


@pytest.mark.parametrize(
    ("settings", "letters"),
    [
        ({}, ""),
        ({"alphabet": r"[a-z\u014B\-=\u007C {ng} {o\:}]"}, "- = a: |"),
        ({"alphabet": r"[\:-; a \U0FFFFFFF]"}, ": ;"),
        ({"diacritics": r"[\^ \u0301]"}, "^"),
        ({"medial": r"['\-/]"}, "a/a"),
        ({"pattern": ":"}, "a:a"),
        ({"pattern": "—"}, ""),
    ],
)
def test_language_settings(save, settings, letters):
    assert ldml.letters_in(save(language(**settings), "a.ldml")) == tuple(letters.split())


@pytest.mark.parametrize("name", ["project", "project.zip"])
def test_a_project_is_cut_by_its_own_language_settings(save, tmp_path, name):
    files = {
        "P/Settings.xml": SETTINGS,
        "P/qaa-Latn.ldml": language("[a-z=]", pattern=":"),
        "P/en.ldml": language("[a-z!]"),
        "P/41MAT.SFM": "\\id MAT\n\\c 1\n\\v 1 =Ka ta:n ko: /mi! lo\n",
    }
    project = save(files, name)
    assert read(tmp_path / name)[0].words == ["=Ka", "ta:n", "ko", ":", "/", "mi", "!", "lo"]
    assert "/mi" in read_bible(project, None, Tokeniser(letters="/"))[0].words
    assert bible_tokeniser(tmp_path / name, Tokeniser(letters="/")).letters == ("/", "=", "a:a")
