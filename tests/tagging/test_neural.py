"""The neural tagger. What it shares with every method is in test_protocol.py."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import toy

import baat
from baat.corpus import Corpus, Layer, offsets_of
from baat.storage import container
from baat.tagging import Evidence
from baat.tagging.neural import Neural, Plan, network
from baat.tagging.neural.inputs import BOUNDARY, InputVocabulary
from baat.tagging.neural.training_data import BATCH_SEQUENCES, SEQUENCE_LENGTH, TrainingData

TRAIN, TEST = toy.corpus(300), toy.corpus(100, seed=1)
STORED = Path(__file__).parents[1] / "stored" / "format1-neural.baat"


def alone(tagger, corpus):
    """Each network's tags, without the CRF."""
    types = tagger._input_vocabulary.encode(corpus.forms.values, tagger._features.statistics)
    given = types, corpus.forms.ids, tagger._stacking_features(corpus), corpus.offsets
    found = (it.log_probabilities(*given).argmax(axis=1) for it in tagger._networks)
    return [corpus.with_layers(upos=Layer(tagger.tags, best)) for best in found]


def test_each_network_learns_and_every_column_is_filled():
    pytest.importorskip("torch", reason="training needs the extra 'neural'")
    tagger = Neural(plan=Plan(networks=2, size=16, steps=(60, 60), rate=0.03))
    partly = Layer.of(tag if n % 5 else "" for n, tag in enumerate(TRAIN.tags.tolist()))
    tagger.fit(Evidence.gold(TRAIN.with_layers(upos=partly), ["upos", "xpos", "feats"]))
    first, second = alone(tagger, TEST)
    assert min(toy.accuracy(first, TEST), toy.accuracy(second, TEST)) > 0.93
    assert tagger.layers == ("upos", "xpos", "feats")
    assert min(toy.accuracy(tagger.tag(TEST), TEST, layer) for layer in tagger.layers) > 0.97


def test_the_networks_see_further_than_the_crf():
    pytest.importorskip("torch", reason="training needs the extra 'neural'")
    words = [[first, "a", "b", "x"] for first in ("Pepe", "ququ")] * 50
    gold = Corpus.from_sentences(words, [[*"SSS", row[0][0].upper()] for row in words])
    plan = Plan(networks=1, layers=1, size=32, steps=(200, 200), rate=0.02, enough_words=400)
    tagged = Neural(plan=plan).fit(gold).tag(words[:2], confidence=True)
    assert [sentence.tags[-1] for sentence in tagged] == ["P", "Q"]
    assert tagged.confidence.min() > 0.7
    assert baat.train(gold).probabilities(words[:2])[3::4].max() < 0.6


def test_pretraining_alone_teaches_the_tags(toy_tagger):
    pytest.importorskip("torch", reason="training needs the extra 'neural'")
    plan = Plan(networks=1, size=16, steps=(0, 0), raw_steps=60, rate=0.03)
    raw = toy.corpus(6000, seed=2).untagged()  # More than it will read.
    tagger = Neural(start=toy_tagger, plan=plan).fit(toy.corpus(20), raw)
    assert toy.accuracy(alone(tagger, TEST)[0], TEST) > 0.9


def test_with_little_gold_the_crf_decides(trained):
    gold = toy.corpus(3)
    found = trained(gold, "neural").probabilities(TEST)
    np.testing.assert_allclose(found, baat.train(gold).probabilities(TEST), atol=0.1)


def test_the_command_takes_all_kinds_of_help_at_once(trained, baat_command, toy_tagger):
    pytest.importorskip("torch", reason="training needs the extra 'neural'")
    baat.write(TRAIN, "gold.conllu")
    baat.write(TEST, "test.conllu")
    toy_tagger.save("start.baat")
    Path("raw.txt").write_text("Muɗa ɓaoon la.\n", encoding="utf-8")
    Path("words.tsv").write_text("word\ttag\nzuz\tVERB\n", encoding="utf-8")
    helps = "--from", "start.baat", "--text", "raw.txt", "--lexicon", "words.tsv"
    baat_command("train", "gold.conllu", "--method", "neural", *helps, "-o", "my.baat")
    assert baat.evaluate(baat.load("my.baat"), "test.conllu").accuracy > 0.97


@pytest.mark.parametrize("layers", [1, 3])
def test_numpy_computes_what_pytorch_does(toy_tagger, layers):
    torch = pytest.importorskip("torch", reason="the comparison needs the extra 'neural'")
    from baat.tagging.neural.training import Dropout, Model

    text = Corpus.from_sentences([TEST[0].words, ["ሰላም"], [], ["ọ̀rọ̀" * 40, "12", *TEST[1].words]])
    vocabulary = InputVocabulary.learn(TRAIN.forms.values, TRAIN.forms.counts().astype(float))
    types = vocabulary.encode(text.forms.values, toy_tagger._features.statistics)
    stacking_features = np.random.default_rng(0).random((text.size + 1, 3), np.float32)
    stacking_features[-1] = 0
    torch.manual_seed(0)
    model = Model(Plan(layers=layers, size=10), vocabulary, 4, 5, 1).half().float()
    found = model.to_network().log_probabilities(
        types, text.forms.ids, stacking_features[:-1], text.offsets
    )
    for sentence in text:
        words = np.r_[-1, np.arange(text.size)[sentence.span], -1][:, None]
        ids = np.append(text.forms.ids, BOUNDARY)[words]
        states = model(types, ids, stacking_features[words], Dropout(), np.zeros(ids.shape, bool))[
            0
        ]
        wanted = model.classes(states).log_softmax(2)[1:-1, 0].numpy(force=True)
        np.testing.assert_allclose(found[sentence.span], wanted, atol=1e-5)


def test_a_very_long_sentence_is_read_in_pieces_that_agree_with_the_whole(monkeypatch):
    tagger = baat.load(STORED)
    text = Corpus(TEST.forms, offsets_of([3, 0, TEST.size - 3]))
    assert text.size > 2 * network.CHUNK_WORDS
    monkeypatch.setattr(network, "BLOCK_WORDS", 300)
    monkeypatch.setattr(network, "BLOCK_TYPES", 7)
    pieces = tagger.probabilities(text)
    monkeypatch.setattr(network, "CHUNK_WORDS", text.size)
    np.testing.assert_allclose(pieces, tagger.probabilities(text), atol=0.01)


def test_batches_hold_only_the_chosen_sentences_each_after_a_boundary():
    corpus = Corpus.from_sentences([["a", "b"], ["c"], ["d", "e", "f"]])
    data = TrainingData(corpus, np.array([0, 2]), *[np.empty(0)] * 3)
    words = next(data.batches(np.random.default_rng(0)))
    assert words.shape == (SEQUENCE_LENGTH, BATCH_SEQUENCES)
    pairs = set(zip(words[:-1].flat, words[1:].flat, strict=True))
    assert pairs == {(-1, 0), (0, 1), (1, -1), (-1, 3), (3, 4), (4, 5), (5, -1)}


def test_a_model_whose_parts_do_not_fit_is_called_damaged(tmp_path):
    state = baat.load(STORED).state()
    state["model"]["networks"][0]["properties.weight"] = np.zeros((3, 8), np.float16)
    container.save(tmp_path / "my.baat", "tagger", state)
    with pytest.raises(baat.InputError, match="damaged"):
        baat.load(tmp_path / "my.baat")


def test_without_pytorch_a_model_tags_and_training_says_what_to_install(tmp_path):
    baat.write(toy.corpus(20), tmp_path / "gold.conllu")
    script = f"""
import sys
sys.modules["torch"] = None
import baat
print(baat.load({str(STORED)!r}).tag("Muda daoon la.")[0].tags)
try:
    baat.train("gold.conllu", method="neural")
except baat.InputError as error:
    print(error)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    tags, error = done.stdout.splitlines()
    assert tags == "['PROPN', 'VERB', 'PRON', 'PUNCT']"
    assert "torch" in error
    assert "neural" in error


def test_compare_runs_it_only_when_asked(trained):
    def compared(**options):
        found = baat.compare(toy.corpus(20), test=TEST, workers=1, **options)
        return [result.system.method for result in found.levels[0].results]

    assert "neural" not in compared()
    pytest.importorskip("torch", reason="training needs the extra 'neural'")
    assert compared(methods=["crf", "neural"]) == ["crf", "neural"]
