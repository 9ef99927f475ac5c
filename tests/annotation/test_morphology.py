import json
from pathlib import Path

import pytest

from baat.annotation.morphology import Morphology, accept, propose, read_morphology, suggest_affixes
from baat.corpus import Corpus, Lexicon
from baat.errors import InputError
from baat.formats.lexicons.reading import read_lexicon

TABLE = """Affixe;Catégorie;Radical;Harmonie;Pas après
'-ɔn;verbe;;a ɛ ɔ;
-on;VERB;;e o;
-kat;NOUN;VERB;;t
ma-;NOUN;;;
-zz;;;;
"""
TEXT = "ɓɛl ɓɛlɔn ɓɛlkat maɓɛlkat . dog dogon dogkat dogɔn . sutkat suton Ramon Ramkat ram ."


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "affixes.csv").write_text(TABLE, encoding="utf-8")
    return read_morphology(tmp_path / "affixes.csv")


def test_the_guesser_respects_harmony_and_neighbouring_letters(rules):
    guesses = {
        "Ɓɛlɔn": ("VERB",),
        "ɓɛlon": (),
        "maɓɛlɔn": ("VERB", "NOUN"),
        "sutkat": (),
        "don": (),
    }
    assert {word: rules.guess(word) for word in guesses} == guesses
    assert rules.guess("ɓɛlion") == ()  # A vowel of no class is passed over.
    assert Morphology.from_state(json.loads(json.dumps(rules.state()))) == rules


def test_the_first_vowel_decides_in_the_wolof_example():
    forms = read_morphology("wolof").generate(Lexicon.of([("génn", "VERB"), ("dellu", "VERB")]))
    assert {"génnóon", "delluwoon", "génnkat"} <= set(forms.examples)
    assert not {"delluoon", "dellulóo", "génnam"} & set(forms.examples)


def test_each_cycle_builds_on_what_was_accepted(rules):
    corpus, lexicon, cycles = Corpus.from_sentences([TEXT.split()]), Lexicon(), []
    while found := propose(rules, corpus, lexicon):
        cycles.append({f"{it.word}/{it.tag}" for it in found})
        lexicon = accept(lexicon, found)
    assert cycles == [
        {"ɓɛl/VERB", "dog/VERB"},
        {"ɓɛlɔn/VERB", "ɓɛlkat/NOUN", "dogon/VERB", "dogkat/NOUN"},
        {"maɓɛlkat/NOUN"},
    ]


def test_suggestions_are_the_affixes_not_yet_declared(rules):
    stems = ["ɓɛl", "dog", "ram", "sul", "wik"]
    corpus = Corpus.from_sentences([[it, f"{it}kat", f"ŋu{it}"] for it in stems])
    assert [it[:2] for it in suggest_affixes(corpus)] == [("-kat", 5), ("ŋu-", 5)]
    assert [it.affix for it in suggest_affixes(corpus, rules)] == ["ŋu-"]


def test_a_reviewed_sheet_reads_back(rules, baat_command):
    Path("text.txt").write_text(TEXT, encoding="utf-8")
    command = ["morphology", "propose", "affixes.csv", "text.txt"]
    baat_command(*command, "-o", "1.tsv")
    sheet = Path("1.tsv").read_text(encoding="utf-8")
    sheet = sheet.replace("ɓɛl\tVERB\t", "ɓɛl\tVERB\tOui").replace("dog\tVERB\t", "dog\tverb\tno")
    Path("1.tsv").write_text(sheet, encoding="utf-8")
    assert "already has answers" in baat_command(*command, "-o", "1.tsv", status=1).output
    second = baat_command(*command, "--lexicon", "1.tsv").stdout
    assert "ɓɛlkat\tNOUN" in second
    assert "dog" not in second
    baat_command("morphology", "generate", "affixes.csv", "--lexicon", "1.tsv", "-o", "all.xlsx")
    assert read_lexicon("all.xlsx").words == ["ɓɛl", "ɓɛlkat", "ɓɛlɔn"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("affix\ttag\noon\tVERB\n", "line 2: 'oon' is not an affix"),
        ("affix\ttag\n#NAME?\tVERB\n", "In a spreadsheet"),
        ("affix\ttag\n-oon\tVREB\n", "Did you mean VERB"),
        ("-oon\tVERB\n", "needs a first row"),
        ("affix\ttag\n-oon\t\n", "declares no affixes"),
        ('[[affixes]]\naffix = "-a"\ntag = 3', "must be text"),
        ('[[affixes]]\naffix = "-a"\ntags = "VERB"', "'tags' is not a setting"),
        ('[harmony]\nx = "a"\n[[affixes]]\naffix = "-a"\nharmony = "y"', "harmony classes: x"),
    ],
)
def test_bad_declarations_are_refused_with_the_cause(tmp_path, text, message):
    (tmp_path / "affixes").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        read_morphology(tmp_path / "affixes", "upos")
