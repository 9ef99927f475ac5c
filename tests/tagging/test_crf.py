import random
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
import toy

import baat
from baat.corpus import Corpus, Layer
from baat.tagging import Crf, Evidence
from baat.tagging.crf.fine_tags import MAX_CLASSES, SoftmaxClassifier, coarse_classes
from baat.tagging.crf.linear_chain import _bigram_counts
from baat.tagging.features.extractor import FeatureExtractor
from baat.tagging.linear import add_rows, word_scores

TEST = toy.corpus(150, seed=1, stems=3000)


def test_all_three_columns_are_predicted_for_new_words_too(toy_tagger):
    tagged = toy_tagger.tag(replace(TEST, layers={}))
    assert (~toy_tagger.knows(TEST)).mean() > 0.1
    assert min(toy.accuracy(tagged, TEST, layer) for layer in ("upos", "xpos", "feats")) > 0.98


def test_context_decides_an_ambiguous_word(toy_tagger):
    assert toy_tagger.tag("muka la muoon la .")[0].tags[1::2] == ["DET", "PRON"]


def test_spelling_variants_get_the_same_scores(toy_tagger):
    typed = ["ŋɛ́ka", unicodedata.normalize("NFD", "ŋɛ́ka"), "ηέka"]
    rows = toy_tagger.probabilities([[word] for word in typed])
    np.testing.assert_allclose(rows, rows[[0, 0, 0]])


@pytest.mark.parametrize("width", [1, 7, 8, 17, 40])
def test_scores_by_type_equal_scores_by_word(width):
    features, seen = FeatureExtractor.learn(Evidence.gold(TEST))
    weights = np.random.default_rng(0).normal(size=(len(features), width)).astype(np.float32)
    weights[0] = 0
    ids = seen.ids(np.arange(TEST.size))
    np.testing.assert_allclose(word_scores(weights, seen), weights[ids].sum(axis=1), atol=1e-4)
    np.testing.assert_allclose(add_rows(weights, ids), weights[ids].sum(axis=1), atol=1e-4)


def test_tag_pairs_count_as_much_as_their_less_trusted_word():
    targets = np.array([[1, 0], [0, 0.5], [1, 0]], np.float32)
    pairs = _bigram_counts(targets, targets.sum(axis=1), np.array([0, 2, 3]))
    assert pairs.tolist() == [[0, 0.5, 1], [0, 0, 0.5], [2, 0, 0]]


def test_soft_evidence_is_learned_as_probabilities():
    corpus = toy.corpus(400)
    nouns = corpus.tags.where("NOUN".__eq__)
    weights = np.where(nouns[:, None], [0.7, 0.3, 0], [0, 0, 1])
    tagger = Crf().fit(Evidence.soft(corpus, ["A", "B", "C"], "xpos", weights))
    found = tagger.probabilities(corpus)[nouns].mean(axis=0)
    np.testing.assert_allclose(found, [0.7, 0.3, 0], atol=0.05)


def test_confidence_is_calibrated_on_noisy_tags():
    def noisy(corpus, rng):
        tags = [t if t != "DET" or rng.random() < 0.7 else "ADJ" for t in corpus.tags.tolist()]
        return replace(corpus, layers={"upos": Layer.of(tags)})

    train, test = noisy(toy.corpus(800), random.Random(0)), noisy(TEST, random.Random(1))
    tagged = baat.train(train).tag(test, confidence=True)
    assert tagged.confidence.mean() == pytest.approx(toy.accuracy(tagged, test), abs=0.03)


def test_hundreds_of_tags_are_learned_through_their_parts():
    def inflected(count, seed):
        rng, rows = random.Random(seed), []
        for _ in range(count):
            first, last = rng.sample(toy.SYLLABLES[:14], 1)[0], rng.choice(toy.SYLLABLES[-14:])
            rows.append((first + rng.choice(toy.SYLLABLES) + last, f"N.{first}.{last}"))
        return Corpus.from_sentences([[w] for w, _ in rows], [[t] for _, t in rows])

    tagger, test = baat.train(inflected(3000, 0)), inflected(300, 1)
    assert len(tagger.tags) > 4 * MAX_CLASSES
    assert toy.accuracy(tagger.tag(test), test, "xpos") > 0.9
    np.testing.assert_allclose(tagger.probabilities(test).sum(axis=1), 1, atol=1e-4)


def test_rare_tags_are_grouped_by_their_main_part():
    classes = coarse_classes(np.array([900, 900] + [1] * 60), ["N", "V"] * 31)
    assert len(set(classes)) == 4
    assert len(set(classes[2::2])) == len(set(classes[3::2])) == 1


def test_starting_from_a_tagger_keeps_what_little_gold_cannot_show(toy_tagger, tmp_path):
    little = Corpus.from_sentences([["ci", "muka"]] * 30, [["PART", "NOUN"]] * 30)
    baat.train(little, start=toy_tagger).save(tmp_path / "m.baat")
    tagged = baat.load(tmp_path / "m.baat").tag("sɔka bi guoon ci muka .")
    assert tagged[0].tags == ["NOUN", "DET", "VERB", "PART", "NOUN", "PUNCT"]


def test_one_lopsided_sentence_does_not_spoil_the_starting_tagger(toy_tagger):
    names = Corpus.from_sentences([["muka", "ɓaoon", "la", "ci"] * 3], [["PROPN"] * 12])
    assert toy.accuracy(baat.train(names, start=toy_tagger).tag(TEST), TEST) > 0.9


def test_raw_text_places_words_that_the_gold_lacks():
    rng = random.Random(0)
    words = ["".join(rng.choices(toy.SYLLABLES, k=3)) for _ in range(400)]
    text = Corpus.from_sentences([["ŋa" if n % 2 else "ɓe", w] for n, w in enumerate(words)] * 3)
    gold = Corpus.from_sentences([[w] for w in words], [["AB"[n % 2]] for n in range(400)])
    train, test = gold.select(range(300)), gold.select(range(300, 400))
    alone, helped = (baat.train(train, text=raw).tag(test) for raw in ((), text))
    assert toy.accuracy(alone, test, "xpos") < 0.7 < 0.85 < toy.accuracy(helped, test, "xpos")


def test_a_column_of_ids_is_refused_as_tags():
    gold = Corpus.from_sentences([["a"]] * 5000, [[f"id{n}"] for n in range(5000)])
    with pytest.raises(baat.InputError, match="5,000 different tags"):
        baat.train(gold)


@pytest.mark.parametrize("words", [0, 1, 64, 150])
def test_the_best_label_is_the_first_with_the_highest_score(words):
    rng = np.random.default_rng(0)
    weights, parts, bias = (rng.integers(2, size=n).astype("f4") for n in [(30, 5), (5, 12), 12])
    chooser = SoftmaxClassifier(
        np.arange(12), np.arange(30, dtype=np.int32), weights, parts, bias - 9
    )
    rows = rng.integers(30, size=(words, 4), dtype=np.int32)
    assert chooser.best(rows).tolist() == chooser.scores(rows).argmax(axis=1).tolist()
