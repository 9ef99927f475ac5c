import json
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from baat.corpus import CONTINUED, Corpus, Layer
from baat.corpus.tokenisation.learning import learn_tokeniser
from baat.formats import read, write
from baat.text import Tokeniser


def gold(*sentences):
    """``|`` is a cut with no space, and ``moo=mu+a`` a multiword token."""
    rows = []
    for sentence in sentences:
        rows.append([])
        for token in sentence.replace("|", "| ").split():
            whole, _, words = token.rstrip("|").rpartition("=")
            for place, word in enumerate(words.split("+")):
                space = "" if token.endswith("|") else " "
                rows[-1].append((word, CONTINUED if place else whole, space))
    _, tokens, spaces = zip(*(word for row in rows for word in row), strict=True)
    corpus = Corpus.from_sentences([[word[0] for word in row] for row in rows])
    return corpus.with_layers(token=Layer.of(tokens), space=Layer.of(spaces))


def cut(text, *sentences):
    corpus = Corpus.from_text(text, learn_tokeniser(gold(*sentences)))
    return " / ".join(" ".join(sentence.words) for sentence in corpus)


@pytest.mark.parametrize(
    ("sentence", "text", "expected"),
    [
        ("l'|ami d'|ici qu'|il aujourd'hui", "s’il Aujourd’hui", "s’ il Aujourd’hui"),
        ("il-|qamar il-|ktieb a-b c-d e-f", "Il-belt x-y", "Il- belt x-y"),
        ("celui|-ci ceux|-ci a-b c-d e-f", "celle-ci x-y", "celle -ci x-y"),
        ("1|-|2 a|-|b c|-|d", "x-y http://a.org/x-y", "x - y http://a.org/x-y"),
        ("do|n't is|n't are|n't he|'s it|'s", "wouldn’t Jo's", "would n’t Jo 's"),
        ("Prof. Sy dem|.", "PROF. Ba dem. Waaw", "PROF. Ba dem . / Waaw"),
        ("J|. A|. B|. C|. D|. Sy", "K. Ba dem", "K . Ba dem"),
        ("ta' a ta' b l'|x d'|y", "ta' Malta", "ta' Malta"),
    ],
)
def test_conventions_reach_new_words(sentence, text, expected):
    assert cut(text, sentence, "Waaw|.") == expected


def test_a_slip_makes_no_abbreviation():
    assert cut("Dem na. Waaw", "Dem na. Waaw", *["Dem na|."] * 3) == "Dem na . / Waaw"


def test_sentence_marks():
    assert cut("Dem; Toog; te", *["Dem na|;"] * 6) == "Dem ; / Toog ; te"
    assert cut("Dem! Toog. Te", *["Dem|! Na|."] * 6) == "Dem ! Toog . / Te"


@pytest.mark.parametrize(
    ("sentence", "text", "expected"),
    [
        ("ky' ebyo n' omu b' ana", "z'omu", "z' omu"),
        ("'yan sanda 'ya ce sa'a ' je ' ma'ana", "jama'a 'yan", "jama'a 'yan"),
        ("a - b well-known so-so", "x-y", "x-y"),
    ],
)
def test_gold_without_spacing(sentence, text, expected):
    tokeniser = learn_tokeniser(Corpus.from_sentences([sentence.split()]))
    assert Corpus.from_text(text, tokeniser)[0].words == expected.split()


WOLOF = (
    "moo=mu+a dem buy=bu+di kuy=ku+di luy=lu+di nuy=nu+di suy=su+di guy",
    "ñuy=ñu+di dàqu=dàq+u du=de+le",
    "mën naa=na+a dem",
    "mën naa=na+a wax",
    *["dem naa|."] * 3,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("moo Moo MOO", "mu a Mu a MU A"),
        ("Juy guy", "Ju di guy"),
        ("Mën naa toog naa", "Mën na a toog naa"),
        ("Da\u0300qu", "Da\u0300q u"),
    ],
)
def test_multiword_tokens(text, expected):
    assert cut(text, *WOLOF) == expected


def test_a_clue_stays_within_its_sentence():
    corpus = Corpus.from_lines(["mën", "naa", "", "moo"], learn_tokeniser(gold(*WOLOF)))
    assert [sentence.words for sentence in corpus] == [["mën"], ["naa"], [], ["mu", "a"]]


def test_an_affix_that_often_misleads_makes_no_rule():
    assert cut("wapi", "waa=wa+a wab=wa+b wac=wa+c") == "wa pi"
    assert cut("wapi", "waa=wa+a wab=wa+b wac=wa+c wad") == "wapi"


def test_state_and_given_words():
    tokeniser = learn_tokeniser(gold(*WOLOF, "l'|ami d'|ici aujourd'hui"))
    assert Tokeniser.from_state(json.loads(json.dumps(tokeniser.state()))) == tokeniser
    corpus = Corpus.from_text("moo l'ami", replace(tokeniser, pretokenized=True))
    assert corpus[0].words == ["moo", "l'ami"]
    assert learn_tokeniser(Corpus.from_sentences([])) == Tokeniser()


PIECES = ["moo", "Juy", "da\u0300qu", "İ", "ß", "l", "'", "’", "-", ".", " ", "\n", "*", "mën naa"]
TEXTS = st.lists(st.sampled_from(PIECES)).map(lambda pieces: "x" + "".join(pieces))


@given(TEXTS)
def test_text_is_never_altered(text):
    for sentences in [*WOLOF, "l'|ami d'|ici a|-|b c|-|d"], ["dàq|u l|moo l|a l|b l|c"]:
        forms, spaces = Corpus.from_text(text, learn_tokeniser(gold(*sentences))).surface()
        assert "".join(map(str.__add__, forms.tolist(), spaces.tolist())) == text


def test_multiword_tokens_make_valid_conllu(tmp_path):
    corpus = Corpus.from_text("Moo dem, moo! Juy  dàqu", learn_tokeniser(gold(*WOLOF)))
    write([corpus], path := tmp_path / "new.conllu")
    again = read(path)
    assert again.texts() == ["Moo dem, moo!", "Juy  dàqu"]
    assert again.forms.tolist() == corpus.forms.tolist()
    validator = "import sys; from udtools.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", validator, "--lang", "ud", "--level", "1", path]
    subprocess.run(command, check=True)


def spelled(pattern):
    return [" ".join(pattern.format(stem) for stem in ["ba", "ko", "mi", "tu", "le"]) + " na|."]


@pytest.mark.parametrize(
    ("sentences", "text", "expected"),
    [
        (spelled("{}:n"), "Su:d ri: :o", "Su:d ri : : o"),
        (spelled("{0}:n {0}:"), "Su:d ri:.", "Su:d ri: ."),
        (spelled("{0}:n {0}|:"), "Su:d ri: o", "Su:d ri : o"),
        (spelled("-{0} {0}-"), "-Su -ri do-, a - o", "-Su -ri do- , a - o"),
        ([*spelled("!{}"), *["!ba ko|!"] * 3], "!Su !ri! Do", "!Su !ri ! / Do"),
        (spelled("{0}/n {0}|/|n"), "su/d", "su / d"),
        (spelled("http://{}.org/x/y"), "su/d", "su / d"),
        (["a:b c:d na|."], "su:d", "su : d"),
        (spelled("{0}ʼa l'|{0}"), "suʼd l'eau", "suʼd l' eau"),
        (spelled("lʼ|{}"), "dʼeau d'eau", "dʼ eau d' eau"),
    ],
)
def test_marks_that_gold_keeps_in_words_are_letters(sentences, text, expected):
    assert cut(text, *sentences) == expected


def test_letters_are_learned_from_gold_without_spacing():
    words = [f"{mark}{stem}" for mark in "=|" for stem in ["ba", "ko", "mi", "tu", "le"]]
    corpus = Corpus.from_sentences([words, ["ba", "|", "ko", "|", "mi"]])
    assert learn_tokeniser(corpus).letters == ("=a",)
