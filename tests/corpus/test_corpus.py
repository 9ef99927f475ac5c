import numpy as np
import pytest

from baat.corpus import CONTINUED, Corpus, Layer, distinct


def test_sentences_and_words_are_views():
    corpus = Corpus.from_sentences([["a", "b"], [], ["a"]], [["DET", "NOUN"], [], ["X"]])
    assert corpus.forms.values == ["a", "b"]
    assert [sentence.tags for sentence in corpus] == [["DET", "NOUN"], [], ["X"]]
    assert (corpus[-1][0].form, corpus[0][1]["feats"]) == ("a", "")
    with pytest.raises(ValueError, match="as many tags"):
        Corpus.from_sentences([["a"]], [[]])


def test_tags_are_universal_only_if_nearly_all_are():
    def layer(tags):
        return Corpus.from_sentences([tags], [tags]).tag_layer

    assert layer(["NOUN"] * 99 + ["NUON"]) == "upos"
    assert layer(["NOUN", "NN"]) == "xpos"


def test_select_and_concatenate_keep_layers():
    text = Corpus.from_text("Waaw, baax. Dem  na.")
    both = Corpus.concatenate([text, Corpus.from_sentences([["x", "y"]], [["X", "X"]])])
    chosen = both.select([2, 1])
    assert chosen.texts() == ["x y", "Dem  na."]
    assert chosen.tags.tolist() == ["X", "X", "", "", ""]
    assert "Waaw" not in chosen.forms.values
    assert len(both.select([])) == len(Corpus.concatenate([])) == 0


def test_text_shows_multiword_tokens_as_written():
    corpus = Corpus.from_sentences([["mu", "a", "dem"]])
    assert corpus.with_layers(token=Layer.of(["moo", CONTINUED, ""])).texts() == ["moo dem"]


@pytest.mark.parametrize("shape", [0, 1, 50, (20, 3)])
def test_distinct_numbers_are_numpys_unique_ones(shape):
    numbers = np.random.default_rng(0).integers(9, size=shape)
    assert distinct(numbers).tolist() == np.unique(numbers).tolist()
