import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from baat.corpus import Corpus
from baat.text import Tokeniser, layout, sentences

STORY = [
    "Awa dem na marse ba ci suba teel ngir jënd jën ak ceeb.",
    "Fekk na fa Musaa Jóob mu nekk ci bunt bi di ko xaar.",
    "Ñoom ñaar ñu ànd dellu Ndakaaru laata jant bi di so.",
    "Yaay ji togg reer bu neex, ñépp lekk ba suur.",
]


@pytest.mark.parametrize(
    "expected",
    [
        "He left.|She stayed!|Why?",
        "“Go.”|He went.|(It rained.)|'Stop.'|\"No.\"",
        "“Go!” he said.|Fine.",
        "« Non ! » dit-il.|« Oui. »|Bon.",
        "„Ja.“|»Nein.«|Gut.",
        "Pens, ink etc. are sold by J. Diop at 3.50 each.|Buy.",
        "1. First.|2. Second.",
        "all in small letters.|still two.",
        "ሰላም ነው።|እሺ ነው፧|አዎ፡፡|ጥሩ",
        "राम आया।|वह गया॥",
        "ذهب.|لماذا؟|نعم",
        "Ok.|ის მოვიდა.",
    ],
)
def test_sentences(expected):
    assert Corpus.from_text(expected.replace("|", " ")).texts() == expected.split("|")


@pytest.mark.parametrize("width", [25, 40, 72])
@pytest.mark.parametrize("case", [str, str.lower, str.upper])
def test_wrapped_paragraphs(width, case):
    story = list(map(case, STORY))
    text = textwrap.fill(" ".join(story), width)
    assert Corpus.from_text(f"{text}\n\n{text}\n").texts() == story * 2


def test_a_heading_above_a_wrapped_paragraph():
    text = "Léeb\n" + textwrap.fill(" ".join(STORY), 40)
    assert Corpus.from_text(text).texts() == ["Léeb", *STORY]


@pytest.mark.parametrize(
    "lines",
    [
        STORY,
        [line[:-1] for line in STORY],
        [line[:-1].lower() for line in STORY],
        ["Title", *STORY, "he said,", "The end"],
        [*(line[:-1] for line in STORY), "Mu jeex."],
    ],
)
def test_a_sentence_a_line(lines):
    assert Corpus.from_text("\n".join(lines)).texts() == lines


def test_lines_are_never_split_or_dropped():
    corpus = Corpus.from_lines(["", "A. b. C\nd", " ", "e", ""])
    assert corpus.texts() == ["", "A. b. C d", "", "e", ""]
    assert len(Corpus.from_lines([])) == len(Corpus.from_text(" \n")) == 0


def test_only_running_text_is_cut_for_length():
    assert Corpus.from_text("a " * 2500).lengths.tolist() == [1000, 1000, 500]
    assert Corpus.from_text("a " * 2500, Tokeniser(pretokenized=True)).lengths.tolist() == [2500]


PIECES = [*STORY, "\n", "\n", "\n\n", " ", " ", " ", "1.", "«", "»", '"', "'", "a", "Ba", ".", "!"]


@given(st.lists(st.sampled_from(PIECES), min_size=20), st.integers(1, 60), st.booleans())
def test_batches_do_not_change_the_result(pieces, size, wrapped):
    text = textwrap.fill(" ".join(STORY), 40) * wrapped + "".join(pieces)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(layout, "SAMPLE_CHARACTERS", 150)
        patch.setattr(sentences, "SAMPLE_CHARACTERS", 150)
        whole = Corpus.from_text(text)
        patch.setattr(sentences, "BATCH_CHARACTERS", size)
        patch.setattr(sentences, "MAX_CHUNKS", 10)
        parts = Corpus.from_text(text)
    assert [s.words for s in parts] == [s.words for s in whole]
    assert parts.layer("space").tolist() == whole.layer("space").tolist()
