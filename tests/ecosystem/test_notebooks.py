"""What people do in Python: look at a corpus in Jupyter, call NLTK's verbs, follow the manual."""

import pytest
import toy
from lxml import html

from baat import Corpus


def test_words_and_tags_stay_text():
    nasty = ["<script>x</script>", '"><b>', "&amp;"]
    corpus = Corpus.from_sentences([nasty], [nasty])
    corpus = corpus.with_layers(feats=corpus.forms)
    page = html.fromstring(corpus[0]._repr_html_())
    assert {it.tag for it in page.iter()} == {"div", "span"}
    assert [(it.get("title"), it[0].text, it[1].text) for it in page] == [(w,) * 3 for w in nasty]


def test_each_sentence_has_the_direction_of_most_of_its_letters():
    page = html.fromstring(Corpus.from_lines(["BBC سلام عليكم", "سلم xale bi"])._repr_html_())
    assert [it.get("dir") for it in page.findall("div")] == ["rtl", "ltr"]


def test_a_large_corpus_shows_its_beginning():
    page = Corpus.from_sentences([["x" * 9_000] * 500] * 100)._repr_html_()
    assert len(page) < 1_000_000
    assert "and 300 more" in page
    assert "Words: 50,000. The first 20" in page


def test_tag_sents(toy_tagger):
    sentences = [it.words for it in toy.corpus(3, seed=5)]
    found = toy_tagger.tag_sents(iter([[], *map(iter, sentences)]))
    tagged = toy_tagger.tag(sentences)
    assert found == [[], *([(word.form, word.tag) for word in it] for it in tagged)]
    assert toy_tagger.tag_sents([]) == []
    with pytest.raises(TypeError, match="lists of words"):
        toy_tagger.tag_sents(["muka", "bi"])
