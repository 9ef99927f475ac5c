import json
import random
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

import baat
from baat import Corpus, InputError
from baat.distribution import cooccurrence
from baat.distribution.embedding import METHODS, train_vectors
from baat.distribution.vectors import Vectors
from baat.formats.vectors import read_pairs

FIELDS = [[f"{stem}{letter}" for letter in "abcdefgh"] for stem in ("ŋor", "kël", "ɓuz", "tiw")]
ROYAL = "buur 1 1 0\nlingeer 1 -1 0\ngóor 0 1 1\njigéen 0 -1 1\n<b>& -1 0 0\n"


@pytest.fixture(scope="module")
def text():
    rng = random.Random(0)
    return Corpus.from_sentences([*rng.choices(rng.choice(FIELDS), k=7), "."] for _ in range(800))


@pytest.fixture
def royal(tmp_path):
    (path := tmp_path / "royal.vec").write_text(ROYAL, encoding="utf-8")
    return path


@pytest.mark.parametrize("method", METHODS)
def test_words_used_together_are_neighbours_and_a_seed_repeats(method, text):
    if method in ("cbow", "skipgram", "subword"):
        pytest.importorskip("gensim", reason="needs the extra 'vectors'")
    first, again = (train_vectors(text, method, dimensions=6, seed=3) for _ in range(2))
    assert np.array_equal(first.matrix, again.matrix)
    assert "." not in first
    for field in FIELDS:
        assert {it.word for it in first.near(field[0], 3)} < set(field)


def test_cooccurrences_fade_with_distance_and_stop_at_sentences():
    counts = cooccurrence.cooccurrences(np.array([0, 1, 2, 0]), np.array([0, 0, 0, 1]), 3, 9)
    assert counts.toarray().tolist() == [[0, 1, 0.5], [1, 0, 1], [0.5, 1, 0]]


def test_the_gradient_of_glove_is_the_numerical_one():
    weights, target, importance = np.random.default_rng(0).normal(size=(2, 5)), 1.3, 0.7

    def loss(at):
        return importance * (at[0, :-1] @ at[1, :-1] + at[:, -1].sum() - target) ** 2 / 2

    nudges = 1e-5 * np.eye(10).reshape(10, 2, 5)
    slopes = np.reshape([(loss(weights + it) - loss(weights - it)) / 2e-5 for it in nudges], (2, 5))
    moved, squares = weights.astype(np.float32), np.full((2, 5), 4, np.float32)
    cell = np.int32([[0, 1]]), np.float32([target]), np.float32([importance])
    cooccurrence.adagrad_epoch(*cell, moved, squares, np.float32(0.5))
    assert (weights - moved) * 4 == pytest.approx(slopes, abs=1e-4)
    assert squares == pytest.approx(4 + slopes**2, abs=1e-4)


def test_too_little_text_is_told_how_much_is_needed(text):
    with pytest.raises(InputError, match=r"at least 5,000 words.*has 70\."):
        train_vectors(text.select(range(10)))
    with pytest.raises(InputError, match="20 different words"):
        train_vectors(Corpus.from_sentences([["a", "b"]] * 3000))
    with pytest.raises(InputError, match="a list of words"):
        train_vectors(Corpus.from_sentences([word] for word in text.forms.tolist()))


def test_only_gensims_methods_need_it(text, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    assert len(train_vectors(text).words) == 32
    with pytest.raises(InputError, match="pip install gensim"):
        train_vectors(text, "cbow")


def test_gensim_reads_what_is_written_and_the_reverse(baat_command, text, tmp_path):
    pytest.importorskip("gensim", reason="needs the extra 'vectors'")
    from gensim.models import KeyedVectors

    (tmp_path / "text.txt").write_text("\n".join(text.texts()), encoding="utf-8")
    assert "32 words" in baat_command("vectors", "train", "text.txt", "-o", "ours.vec").stdout
    theirs = KeyedVectors.load_word2vec_format("ours.vec")
    for header in True, False:
        theirs.save_word2vec_format("theirs.vec", write_header=header)
        loaded = Vectors.load("theirs.vec")
        assert loaded.words == theirs.index_to_key
        assert np.array_equal(loaded.matrix, Vectors.load("ours.vec").matrix)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a 1 2\nb 1\n", "line 2: expected a word and then 2 numbers"),
        ("2 3\na 1 2\n", "line 2: expected a word and then 3 numbers"),
        ("a 1 nan\n", "line 1"),
        ("Xale bi dem na.\n", "line 1"),
        ("9000000 300\na" + " 1" * 300, "keep only the first"),
        ("\n", "no vectors"),
    ],
)
def test_bad_vectors_name_the_cause(content, message, royal):
    royal.write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        Vectors.load(royal)


def test_neighbours_and_analogies(baat_command, royal):
    assert baat_command("vectors", "near", royal, "GO\u0301OR", "-n", 1).stdout == "0.50  buur\n"
    found = baat_command("vectors", "near", royal, "buur", "--like", "góor", "jigéen", "--json")
    assert json.loads(found.stdout)[0] == {"word": "lingeer", "similarity": 1.0}
    assert "Did you mean buur?" in baat_command("vectors", "near", royal, "bur", status=1).stderr


@pytest.mark.parametrize("form", ["{} {}\n", "{}\t{}\r\n", "{};{}\n\n", '"{}", "{}"\n'])
@pytest.mark.parametrize("header", [[], [("Mot 1", "Mot2")]])
def test_the_word_pair_test(form, header, baat_command, royal, tmp_path):
    pairs = [("buur", "góor"), ("buur", "<b>&"), ("buur", "fas")]
    lines = [form.format(a.replace(" ", ""), b) for a, b in header + pairs]
    (tmp_path / "pairs.csv").write_bytes("".join(lines).encode())
    assert read_pairs("pairs.csv") == pairs
    score = baat_command("vectors", "score", royal, "pairs.csv", "-n", 1, "--json")
    figures = json.loads(score.stdout)
    assert [rank for *_, rank in figures["pairs"]] == [1, 4, None]
    assert (figures["found"], figures["known"], figures["share"]) == (1, 2, 1 / 3)


def test_the_plot_keeps_words_as_text(baat_command, royal):
    svg = ElementTree.fromstring(baat_command("vectors", "plot", royal).stdout)
    assert {"<b>&", "jigéen"} < {it.text for it in svg.iterfind("{*}text")}
    assert "three" in baat_command("vectors", "plot", royal, "buur", "-n", 0, status=1).stderr


def test_the_functions_take_vectors_or_their_path(royal, tmp_path):
    for vectors in royal, Vectors.load(royal):
        found = baat.nearest_words(vectors, "buur", like=("góor", "jigéen"), top=1)
        assert [row[0] for row in found.report().rows] == ["word", "lingeer"]
        score = baat.score_vectors(vectors, [("buur", "góor"), ("buur", "xale")], top=1)
        assert score.report().rows[1:] == [("buur", "góor", 1), ("buur", "xale", None)]
    plot = baat.plot_vectors(royal, "buur", top=4)
    assert len(plot.places) == 5
    assert "&lt;b&gt;&amp;" in plot._repr_html_()
    with pytest.raises(InputError, match=r"ends in \.svg"):
        plot.save(tmp_path / "plot.png")
