import json
import random
import sys

import numpy as np
import pytest
import toy

import baat
from baat import Corpus, InputError
from baat.distribution.topics import coherence, find_topics

THEMES = [[f"{stem}{letter}" for letter in "abcdefghijklmno"] for stem in ("ŋor", "<i>", "ɓuz")]
FUNCTION_WORDS = ["ci", "bi", "la", "na", "ak"]


@pytest.fixture(scope="module")
def texts():
    """Text ``n`` is mostly about theme ``n % 3``."""
    rng = random.Random(0)

    def sentence(theme):
        words = THEMES[theme] if rng.random() < 0.9 else rng.choice(THEMES)
        return [*rng.choices(FUNCTION_WORDS, k=6), *rng.choices(words, k=4), "."]

    return [Corpus.from_sentences(sentence(n % 3) for _ in range(15)) for n in range(30)]


def test_planted_topics_are_recovered(texts):
    pytest.importorskip("tomotopy", reason="needs the extra 'topics'")
    found = find_topics(texts, 3)
    assert sorted(found.dropped) == sorted(FUNCTION_WORDS)
    themes = [[set(it.words) < set(theme) for theme in THEMES].index(True) for it in found.topics]
    assert [themes[np.argmax(it.shares)] for it in found.documents] == [0, 1, 2] * 10
    assert found.coherence > 0.2
    assert found == find_topics(texts, 3)


def test_one_text_is_cut_into_passages(texts):
    pytest.importorskip("tomotopy", reason="needs the extra 'topics'")
    found = find_topics(Corpus.concatenate(texts), 3)
    assert len(found.documents) == 25
    assert found.documents[1].name == "text 1, 19–36"


def test_coherence_is_npmi():
    assert coherence(np.array([[1, 1], [0, 0]], bool)) == 1
    assert coherence(np.array([[1, 0], [0, 1]], bool)) == -1
    assert coherence(np.array([[1, 1], [1, 0], [0, 1], [0, 0]], bool)) == 0


def test_what_is_lacking_is_named(texts, monkeypatch):
    with pytest.raises(InputError, match=r"20 topics need at least 10,000 words.*has 4,500\."):
        find_topics(texts, 20)
    with pytest.raises(InputError, match="content words that recur"):
        find_topics(texts, 3, drop=99)
    with pytest.raises(InputError, match="no word is tagged N"):
        find_topics(texts, 3, tags=["N"])
    monkeypatch.setitem(sys.modules, "tomotopy", None)
    with pytest.raises(InputError, match="pip install tomotopy"):
        find_topics(texts, 3)


def test_a_tagger_drops_function_words(baat_command, toy_tagger):
    pytest.importorskip("tomotopy", reason="needs the extra 'topics'")
    toy_tagger.save("toy.baat")
    baat.write(toy.corpus(900).untagged(), "text.conllu")
    options = "-k", 2, "--tagger", "toy.baat", "--json"
    found = json.loads(baat_command("topics", "text.conllu", *options).stdout)
    assert set(found["dropped"]) == {"la", "bi", "ci"}


def test_the_report_keeps_words_as_text(baat_command, texts, tmp_path):
    pytest.importorskip("tomotopy", reason="needs the extra 'topics'")
    (tmp_path / "texts").mkdir()
    for number, text in enumerate(texts):
        (tmp_path / "texts" / f"{number}&.txt").write_text("\n".join(text.texts()), "utf-8")
    options = "-k", 3, "--pretokenized", "--documents", "-o", "topics.html"
    assert baat_command("topics", "texts", *options).stdout.count("&.txt") == 30
    page = (tmp_path / "topics.html").read_text("utf-8")
    assert "&lt;i&gt;a" in page
    assert "<i>" not in page
    assert "&.txt" not in page


def test_the_function_takes_a_tagger_and_one_tag(toy_tagger):
    pytest.importorskip("tomotopy", reason="needs the extra 'topics'")
    gold = toy.corpus(900)
    found = baat.topics(gold.untagged(), 2, tagger=toy_tagger, tags="NOUN")
    nouns = {word.form for sentence in gold for word in sentence if word.tag == "NOUN"}
    assert {word for topic in found.topics for word in topic.words} <= nouns
    assert [row[0] for row in found.report().rows] == ["topic", 1, 2]


def test_a_tagger_with_its_own_tagset_keeps_its_content_words():
    pytest.importorskip("tomotopy", reason="needs the extra 'topics'")
    gold = toy.corpus(900)
    tagset = baat.Tagset.built_in("wolof")
    codes = {tagset[tag].upos: tag for tag in tagset}
    own = gold.untagged().with_layers(xpos=gold.tags.recode(map(codes.get, gold.tags.values)))
    tagger = baat.train(own, method="baseline", tagset=tagset)
    assert set(baat.topics(own.untagged(), 2, tagger=tagger).dropped) == {"la", "bi", "ci"}


def test_a_frequent_noun_and_name_are_kept_although_they_are_spread_evenly():
    pytest.importorskip("tomotopy", reason="needs the extra 'topics'")
    rng = random.Random(0)

    def form(word):
        if word.tag == "NOUN" and rng.random() < 0.3:
            return "nit"
        return "Yàlla" if word.tag == "PROPN" else word.form

    text = Corpus.from_sentences([form(word) for word in row] for row in toy.corpus(900))
    assert set(find_topics(text, 2, drop=5).dropped) == {"la", "bi", "ci", "nit", "Yàlla"}
    # A very frequent verb may be taken for an auxiliary, as both stand between content words.
    dropped = {word for word in find_topics(text, 2).dropped if not word.endswith("oon")}
    assert dropped == {"la", "bi", "ci"}


def test_words_that_are_in_every_passage_give_finite_shares():
    pytest.importorskip("tomotopy", reason="needs the extra 'topics'")
    found = find_topics(Corpus.from_sentences([THEMES[0]] * 200), 2, drop=0)
    assert sum(topic.share for topic in found.topics) == pytest.approx(1, abs=1e-3)
