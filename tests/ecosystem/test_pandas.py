import io
from dataclasses import replace

import numpy as np
import pytest
import toy

import baat
from baat import Corpus, InputError
from baat.formats import render

pd = pytest.importorskip("pandas")

TRICKY = ["nan", "NA", "null", "None", "007", "1.50", "True", "_", "ẹ́", "10 000"]
CONLLU = """\
# newdoc
# text = moo dem?
1-2	moo	_	_	_	_	_	_	_	X=1
1	mu	mu	PRON	P	Person=3	3	nsubj	_	_
2	a	a	AUX	_	_	3	aux	_	_
3	dem	dem	VERB	_	_	0	root	_	SpaceAfter=No|Parallel[Fra]=VERB
3.1	e	_	_	_	_	_	_	_	_
4	?	?	PUNCT	_	_	3	punct	_	_

"""


def parts(corpus):
    layers = {name: layer.tolist() for name, layer in corpus.layers.items()}
    arrays = corpus.offsets, corpus.verses, corpus.confidence
    return corpus.forms.tolist(), layers, corpus.comments, [np.array(it).tolist() for it in arrays]


@pytest.fixture
def treebank(tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU * 2, "utf-8")
    return baat.read(tmp_path / "a.conllu")


def test_round_trips(treebank, toy_tagger):
    verses = np.array([[40_001_001 + n] * 2 for n in range(5)], np.int32)
    for corpus in [
        treebank,
        toy_tagger.tag("Muɓa  guoon la.\nSɔka guoon!", confidence=True),
        Corpus.from_sentences([TRICKY], [TRICKY]),
        replace(Corpus.from_lines(["", "a b", "", "c", ""]), verses=verses),
        Corpus.from_sentences([]),
    ]:
        assert len(corpus.to_pandas()) == corpus.size
        assert parts(Corpus.from_pandas(corpus.to_pandas())) == parts(corpus)


def test_through_a_csv_file_as_the_error_advises(treebank):
    text = Corpus.from_sentences([TRICKY]).to_pandas().to_csv()
    with pytest.raises(InputError, match=r"row 0 of column 'word'.*keep_default_na=False"):
        Corpus.from_pandas(pd.read_csv(io.StringIO(text)))
    as_text = {"dtype": str, "keep_default_na": False}
    assert Corpus.from_pandas(pd.read_csv(io.StringIO(text), **as_text))[0].words == TRICKY
    for settings in as_text, {}:
        frame = pd.read_csv(io.StringIO(treebank.to_pandas().to_csv()), **settings)
        assert "".join(render(Corpus.from_pandas(frame))) == CONLLU * 2


def test_a_frame_of_ones_own():
    frame = pd.DataFrame(
        {"Phrase": ["b", "b", "a"], "Token": ["xale", "bi", "dem"], "POS": ["NOUN", None, "VERB"]}
    ).assign(length=[4, 2, 3])
    corpus = Corpus.from_pandas(frame, word="token", tag="pos", sentence="Phrase")
    assert list(map(repr, corpus)) == ["xale/NOUN bi", "dem/VERB"]
    assert list(corpus.layers) == ["upos"]


def test_a_tag_column_replaces_the_tags():
    corpus = Corpus.from_pandas(toy.corpus(2).to_pandas().assign(tag=7))
    assert set(corpus[0].tags) == {"7"}


def test_dropping_part_of_a_multiword_token_drops_the_token(treebank):
    frame = treebank.to_pandas().drop([0, 5])
    assert Corpus.from_pandas(frame).texts() == ["a dem?", "mu dem?"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda it: it.drop(columns="word"), "no column 'word'; the frame has 'sentence', "),
        (lambda it: it.assign(Word="x"), "two columns are named"),
        (lambda it: it.assign(word=7), "row 0 of column 'word': this is not text"),
        (lambda it: it.assign(word=[["a"]] * len(it)), "one word a row"),
        (lambda it: it.assign(sentence=None), "needs its sentence"),
        (lambda it: it.assign(confidence="high"), "not a number"),
        (lambda it: it.sort_values("word"), "began earlier"),
        (lambda it: it[::-1], "out of order"),
    ],
)
def test_faults_are_named(change, cause):
    with pytest.raises(InputError, match=cause):
        Corpus.from_pandas(change(toy.corpus(5).to_pandas()))
