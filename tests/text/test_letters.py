"""Marks that are letters: declared by the user, or so by their Unicode properties."""

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from baat.corpus import Corpus
from baat.text import Tokeniser


def cut(text, **settings):
    sentences = Corpus.from_text(text, Tokeniser(**settings))
    return " // ".join(" ".join(sentence.words) for sentence in sentences)


@pytest.mark.parametrize(
    ("letters", "text", "expected"),
    [
        ("-=", "-Ka =lo ba- -mi=, -a-=to. =Ni ya", "-Ka =lo ba- -mi= , -a-=to . // =Ni ya"),
        ("-=", "ba - lo = 3 -5 4-6 -- ya", "ba - lo = 3 - 5 4-6 -- ya"),
        (":", "Ta:n ko: 12:30 3: a : b", "Ta:n ko: 12:30 3 : a : b"),
        (":/", "ta/a https://a.org/b:c ko/.", "ta/a https://a.org/b:c ko/ ."),
        ('"', 'ta"a "ina ko".', 'ta"a "ina ko" .'),
        ("!|", "!Ka ||na |o!a. ||Ga ta ! Ko", "!Ka ||na |o!a . // ||Ga ta ! // Ko"),
        ("!", "Ka !na ta! !Ko ta! Ni ta!", "Ka !na ta ! // !Ko ta ! // Ni ta !"),
        ("?", "Ma ta? pi ta?, ko ta?. Ni ta??", "Ma ta? pi ta? , ko ta? . // Ni ta? ?"),
        ("a?", "Ma ta? Awa ta?", "Ma ta? Awa ta?"),
        ("!x", "!Ka ta! ko", "!Ka ta ! ko"),
        ("o:", ":ta ko: ta:n", ": ta ko: ta:n"),
        ("a/a", "/ta/ko/", "/ ta/ko /"),
        ("'", "'Ka ta' ko", "'Ka ta' ko"),
        ("@ a,", "@ta@ ko, ni", "@ta@ ko, ni"),
        ("^ ] \\", "ta^ k]o \\ni", "ta^ k]o \\ni"),
        ("ŋ ɛ", "ŋa:", "ŋa :"),
    ],
)
def test_declared_letters(letters, text, expected):
    assert cut(text, letters=letters) == expected


def test_a_stop_at_the_end_of_a_given_line_is_punctuation():
    lines = Corpus.from_lines(["ta! ko ta!", "ni"], Tokeniser(letters="!"))
    assert [line.words for line in lines] == [["ta!", "ko", "ta", "!"], ["ni"]]


def test_other_conventions_hold_beside_declared_letters():
    settings = {"apostrophe": "left", "hyphen": "apart", "abbreviations": ("-ba",)}
    assert cut("l'a:mi ta-ko -ba:", letters="- :", **settings) == "l' a:mi ta-ko -ba:"


@given(st.text(" \n!?:-=ʼ'.aB1"), st.text("!?:-=ʼ'.a ", max_size=5))
def test_declared_letters_never_alter_the_text(text, letters):
    corpus = Corpus.from_text(f"x{text}", Tokeniser(letters=letters, apostrophe="left"))
    pairs = zip(corpus.forms.tolist(), corpus.layer("space").tolist(), strict=True)
    assert "".join(form + space for form, space in pairs) == f"x{text}"


@pytest.mark.parametrize("joint", ["left", "right", "apart"])
def test_a_modifier_apostrophe_is_cut_like_any_other(joint):
    text = "L'eau d'ici, ta' 'la mer' aujourd'hui. 'Oui' dit-il."
    settings = {"apostrophe": joint, "joints": {"aujourd'": "whole"}, "multiwords": {"d'": "de la"}}
    assert cut(text.replace("'", "ʼ"), **settings) == cut(text, **settings).replace("'", "ʼ")


def test_a_modifier_apostrophe_is_a_letter_by_default_or_if_declared():
    assert cut("ʼYa kʼo taʼ") == "ʼYa kʼo taʼ"
    assert cut("kʼo l'eau", apostrophe="left", letters="ʼ") == "kʼo l' eau"


def test_an_older_model_keeps_the_modifier_apostrophe_of_its_gold():
    state = Tokeniser(apostrophe="left", multiwords={"kʼola": "kʼo la"}).state()
    del state["letters"]
    words = Corpus.from_text("kʼola tʼa", Tokeniser.from_state(state))[0].words
    assert words == ["kʼo", "la", "tʼa"]


def test_marks_that_unicode_counts_as_letters_stay_in_their_word():
    assert cut("Ինչո՞ւ եկա՛ր։") == "Ինչո՞ւ եկա՛ր ։"
    everything = "".join(map(chr, range(0x100, 0xAC00)))
    marks = regex.findall(r"(?=[\p{P}\p{Sk}])\p{Word_Break=ALetter}", everything)
    words = " ".join(f"a{mark}a" for mark in marks)
    assert len(marks) > 50
    assert cut(words) == words


@pytest.mark.parametrize(("comma", "stop"), ["၊။", "꧈꧉", "᭞᭟"])
def test_a_comma_ends_no_sentence(comma, stop):
    assert cut(f"က{comma} ခ{stop} ဂ{stop}") == f"က {comma} ခ {stop} // ဂ {stop}"


def test_an_ethiopic_word_space_begins_no_sentence():
    assert cut("ሰላም ። ፡ እሺ።፡ነው ። ፡") == "ሰላም ። ፡ // እሺ ። // ነው ። ፡"


def test_pretokenized_text_is_cut_at_spaces_only():
    words = ["a\x81b", "\x9d", "c\x7f", "d\u200be", "fʼg"]
    tokeniser = Tokeniser(pretokenized=True, apostrophe="left")
    assert Corpus.from_text(" ".join(words), tokeniser)[0].words == words
