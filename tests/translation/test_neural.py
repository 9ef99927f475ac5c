import logging
import subprocess
import sys
import unicodedata
from pathlib import Path
from random import Random

import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st

torch = pytest.importorskip("torch", reason="needs the neural extra")
pytest.importorskip("sentencepiece", reason="needs the neural extra")

from baat import devices, translation  # noqa: E402
from baat.corpus import Bitext  # noqa: E402
from baat.distribution.vectors import Vectors  # noqa: E402
from baat.errors import InputError  # noqa: E402
from baat.translation.methods import NEURAL  # noqa: E402
from baat.translation.neural import NeuralTranslator, training, translator  # noqa: E402
from baat.translation.neural.batches import padded  # noqa: E402
from baat.translation.neural.examples import MAX_PIECES, Examples, Pair  # noqa: E402
from baat.translation.neural.mbr import mbr_choice  # noqa: E402
from baat.translation.neural.network import Network  # noqa: E402
from baat.translation.neural.pretrained import initialise_embeddings  # noqa: E402
from baat.translation.neural.search import search  # noqa: E402
from baat.translation.neural.settings import Settings  # noqa: E402
from baat.translation.neural.subwords import END, MAIN, SYNTHETIC, Subwords, split  # noqa: E402

NOUNS = {"chat": "muus", "chien": "xaj", "homme": "góor", "lion": "gaynde", "cheval": "fas"}
ADJECTIVES = {"noir": "ñuul", "blanc": "weex", "grand": "mag", "petit": "ndaw"}
VERBS = {"voit": "gis", "mord": "màtt", "suit": "topp", "aime": "bëgg"}
TINY = {"embedding": 32, "units": 48, "layers": 1, "dropout": 0, "batch_pairs": 32}
TINY |= {"learning_rate": 0.02, "subword_dropout": 0}


def pairs(count, seed=0, names=False):
    """The adjective and its noun change places."""
    random, rows = Random(seed), []
    for _ in range(count):
        a, b, c, d = (random.choice([*it.items()]) for it in (ADJECTIVES, NOUNS, VERBS, NOUNS))
        if names:
            d = ["".join(random.choices(toy.SYLLABLES, k=3)).title()] * 2
        rows.append((f"{a[0]} {b[0]} {c[0]} {d[0]}.", f"{b[1]} {a[1]} {c[1]} {d[1]}."))
    return Bitext(*zip(*rows, strict=True))


def right(model, test):
    return np.mean(np.array(model.translate(test.source)) == test.target)


def same_weights(first, second):
    both = zip(first.network.parameters(), second.network.parameters(), strict=True)
    return all(torch.equal(*weights) for weights in both)


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture
def full_precision(monkeypatch):
    monkeypatch.setattr(devices, "precision", lambda device: torch.float32)


@pytest.fixture(scope="module")
def model():
    settings = TINY | {"epochs": 8, "subwords": 400}
    return translation.train(pairs(600, names=True), method="bilstm-attention", **settings)


@pytest.fixture(scope="module")
def subwords():
    text = pairs(50)
    return Subwords.learn(map(split, [*text.source, *text.target]), 400)


@pytest.mark.parametrize("method", NEURAL)
def test_each_architecture_learns_sentences_it_has_not_seen(method, tmp_path):
    everything = dict(zip((text := pairs(2000)).source, text.target, strict=True))
    text = Bitext(list(everything), list(everything.values()))
    seen, unseen = text.select(range(40, len(text))), text.select(range(40))
    settings = TINY | {"epochs": 15, "fragments": 0, "swaps": 0, "copies": 0}
    if method.endswith("lstm"):  # Packing a sentence into one vector is slower to learn.
        settings |= {"epochs": 30, "batch_pairs": 16, "learning_rate": 0.007}
    trained = translation.train(seen, method=method, **settings)
    trained.save(tmp_path / "model.baat")
    loaded = translation.load(tmp_path / "model.baat")
    assert loaded.method == method
    assert same_weights(loaded, trained)
    assert right(loaded, unseen) >= 0.9
    assert loaded.figures(unseen)["token accuracy"] > 95


def test_names_that_were_never_seen_are_copied(model):
    assert right(model, pairs(40, seed=1, names=True)) >= 0.8


def test_no_name_is_dropped_or_changed(model, tmp_path):
    model.save(tmp_path / "model.baat")
    lines = ["noir chat voit Xhwqzyvkjé.", "petit lion Ɓuuɗi suit grand chien Oyèláràn Ng."]
    first, second = translation.load(tmp_path / "model.baat").translate(lines)
    assert "Xhwqzyvkjé" in first
    assert {"Ɓuuɗi", "Oyèláràn", "Ng"} <= set(split(second))


def test_repeated_pairs_are_not_both_held_out_and_learned_from(monkeypatch):
    runs = []

    class Recorded(training.Training):
        def __init__(self, network, examples, held_out, *others):
            runs.append((examples, held_out))
            super().__init__(network, examples, held_out, *others)

    monkeypatch.setattr(translator, "Training", Recorded)
    text = pairs(40, names=True)
    translation.train([text.select([*range(40)] * 3), text], method="lstm", **TINY, epochs=1)
    ((examples, held_out),) = runs
    learned = {tuple(examples.subwords.encode(pair.source)) for pair in examples.pairs}
    assert (len(learned), len(held_out)) == (36, 4)
    assert learned.isdisjoint(tuple(example.source) for example in held_out)


def test_text_made_only_of_the_marks_that_subwords_use(model):
    assert model.translate(["\ue000"]) == ["\ue000"]
    with pytest.raises(InputError, match="no pair has text"):
        translation.train(Bitext(["\ue000"] * 30, ["\ue000"] * 30), method="lstm")


def test_one_line_out_for_each_line_in(model):
    lines = [
        "",
        "noir chat voit Kɔɓa.",
        " ",
        "petit lion " * 60,
        "x" * 300,
        "ሰላም\u2028😀",
        "\ue000",
    ]
    found = model.translate(lines)
    assert len(found) == len(lines)
    assert found[:3] == ["", "muus ñuul gis Kɔɓa.", ""]
    assert found[3]
    assert all(len(line.splitlines()) <= 1 for line in found)


@pytest.mark.usefixtures("full_precision")
@pytest.mark.parametrize("method", NEURAL)
def test_cached_batched_search_scores_as_one_whole_pass_does(method):
    torch.manual_seed(0)
    network = Network(Settings.of(method, **TINY | {"layers": 2}), 20).eval()
    sources = [[9, 10, END], [11, 12, 13, 14, 15, 9, END], [16, END]]
    with torch.no_grad():
        for source, found in zip(sources, search(network, sources, 3), strict=True):
            assert len(found) >= 3
            alone = padded([source], len(source))
            for pieces, score in found:
                start = torch.tensor([[MAIN, *pieces]])
                chances = network.decode(start, *network.encode(alone))[0].probabilities(alone)[0]
                chosen = chances[range(len(chances)), [*pieces, END]]
                assert score == pytest.approx(float(chosen.log().mean()), abs=1e-3)


def test_consensus_prefers_what_the_candidates_agree_on():
    candidates = ["xaj bi", "xaj bi gis na muus", "xaj bi gis na muus mi", "fas wi gis na muus mi"]
    assert mbr_choice(candidates, [-1, -1.1, -1.1, -1.1]) == "xaj bi gis na muus mi"
    assert mbr_choice(candidates, [-0.1, -1.1, -1.1, -1.1]) == "xaj bi"
    assert mbr_choice([""], [-1]) == ""


class TestResuming:
    @staticmethod
    def fit(text=None, **settings):
        settings = TINY | {"epochs": 3, "dropout": 0.2, "subword_dropout": 0.1} | settings
        return translation.train(text or pairs(100), method="transformer", **settings)

    def interrupt(self, monkeypatch, checkpoint, error):
        step = training.Training._step

        def failing(self, batch):
            if self.position.step == 7:
                raise error
            step(self, batch)

        with monkeypatch.context() as patch:
            patch.setattr(training.Training, "_step", failing)
            with pytest.raises(error):
                self.fit(checkpoint=checkpoint)

    @pytest.mark.parametrize(("error", "seconds"), [(KeyboardInterrupt, 300), (SystemError, 0)])
    def test_gives_the_same_model(self, monkeypatch, tmp_path, caplog, error, seconds):
        monkeypatch.setattr(training, "CHECKPOINT_SECONDS", seconds)
        self.interrupt(monkeypatch, checkpoint := tmp_path / "m.checkpoint", error)
        with caplog.at_level(logging.INFO, "baat"):
            resumed = self.fit(checkpoint=checkpoint)
        assert "Going on from" in caplog.text
        assert same_weights(resumed, self.fit())
        resumed.save(tmp_path / "m.baat")
        assert not checkpoint.exists()

    def test_refuses_another_run_and_keeps_it(self, monkeypatch, tmp_path):
        self.interrupt(monkeypatch, checkpoint := tmp_path / "m.checkpoint", KeyboardInterrupt)
        before = checkpoint.read_bytes()
        for change in {"text": pairs(100, seed=1)}, {"seed": 5}, {"units": 16}:
            with pytest.raises(InputError, match="other pairs or settings"):
                self.fit(checkpoint=checkpoint, **change)
        assert checkpoint.read_bytes() == before
        checkpoint.write_bytes(before[:1000])
        with pytest.raises(InputError, match=r"m\.checkpoint"):
            self.fit(checkpoint=checkpoint)


def test_stops_early_and_keeps_the_best(monkeypatch):
    monkeypatch.setattr(training, "MIN_VALIDATION_STEPS", 1)
    dev = Bitext(["noir chat voit lion."], ["fas fas fas fas fas fas"])
    trained = translation.train(pairs(100), method="lstm", dev=dev, **TINY, patience=2)
    assert trained.history[-1].epoch < 20
    best = max(check.accuracy for check in trained.history)
    assert trained.figures(dev)["token accuracy"] == pytest.approx(best)


def test_the_schedule_fits_the_minutes(monkeypatch, caplog):
    class Clock:
        monotonic = iter(range(10**6)).__next__

    rates, step = [], training.Training._step

    def recorded(self, batch):
        step(self, batch)
        rates.append(self.optimizer.param_groups[0]["lr"])

    for module in training, translator:
        monkeypatch.setattr(module, "time", Clock)
    monkeypatch.setattr(training.Training, "_step", recorded)
    with caplog.at_level(logging.INFO, "baat"):
        trained = translation.train(pairs(100), method="lstm", **TINY, minutes=1)
    assert trained.history[-1].minutes == 1
    assert max(rates) > 0.8 * TINY["learning_rate"] > 20 * rates[-1]
    assert "up to 1 min more" in caplog.text


def test_back_translation_adds_pairs_of_their_own_style(monkeypatch):
    given_pairs = []

    def spy(pairs, *rest):
        given_pairs.extend(pairs)
        return Examples(pairs, *rest)

    monkeypatch.setattr(translator, "Examples", spy)
    NeuralTranslator("lstm", **TINY, epochs=1).fit([pairs(200)], text=["xaj mag gis fas."])
    (added,) = (pair for pair in given_pairs if pair.style == SYNTHETIC)
    assert added.target == split("xaj mag gis fas.")
    assert sorted(added.source) == sorted(split("grand chien voit cheval."))


def test_made_examples_are_true_translations(subwords):
    random = Random(0)
    sentences = [random.sample(toy.SYLLABLES, 5) for _ in range(150)]
    given = [Pair(words, [f"{word}x" for word in words]) for words in sentences]
    given.append(Pair(toy.SYLLABLES, [f"{word}x" for word in toy.SYLLABLES]))
    settings = Settings(swaps=0.3, copies=0.1, subword_dropout=0.3)
    made = list(Examples(given, subwords, settings).epoch(random))
    assert max(len(example.target) for example in made) <= MAX_PIECES
    texts = [[subwords.decode(side).split() for side in example[:2]] for example in made]
    words = [pair for text in texts for pair in zip(*text, strict=True)]
    assert all(target in (source, f"{source}x") for source, target in words)
    assert any(source == target for source, target in words)
    assert any(len(source) < 5 for source, _ in texts)
    assert any(len(source) == 5 and source not in sentences for source, _ in texts)


@given(st.text("aAéÉßİŋŊẹ́ሰ7 '’.,-(😀", max_size=20), st.randoms(use_true_random=False))
def test_subwords_give_the_text_back(subwords, text, random):
    text = " ".join(unicodedata.normalize("NFC", f"Chien {text}").split())
    pieces = subwords.encode(split(text))
    assert subwords.decode(pieces) == text
    assert subwords.decode(subwords.drop_merges(pieces, 0.5, random)) == text


def test_a_word_has_the_same_pieces_however_it_is_written(subwords):
    (piece,) = subwords.spell("chien")
    assert all(piece in subwords.encode(split(it)) for it in ("L’Chien", "(CHIEN)"))
    assert len(subwords.drop_merges([piece], 1, Random(0))) == 6


@pytest.mark.parametrize("width", [8, 100])
def test_vectors_bring_like_words_together(subwords, width):
    matrix = np.random.default_rng(0).normal(size=(3, width)).astype(np.float32)
    vectors = Vectors(["chat", "chien", "voit", "noir"], matrix[[0, 0, 1, 2]])
    torch.manual_seed(0)
    embeddings = torch.randn(len(subwords), 64) / 8
    initialise_embeddings(embeddings, [vectors], subwords)
    cat, dog, sees = (embeddings[subwords.spell(word)[0]] for word in vectors.words[:3])
    assert cat @ dog > 0.5 > cat @ sees


def test_the_preset_is_the_papers_table():
    it = Settings.of("bilstm", "sencorpus")
    table = it.embedding, it.units, it.learning_rate, it.dropout, it.epochs, it.batch_pairs
    assert table == (128, 300, 0.001, 0.25, 500, 64)
    with pytest.raises(InputError, match="for lstm"):
        Settings.of("transformer", "sencorpus")


def test_the_commands(baat_command):
    lines = [f"{pair.source}\t{pair.target}\n" for pair in pairs(5)]
    Path("pairs.tsv").write_text("".join(lines), encoding="utf-8")
    Path("words.vec").write_text("2 2\nchat 1 0\nchien 0 1\n", encoding="utf-8")
    train = "mt", "train", "pairs.tsv", "-o", "m.baat", "--epochs", 2
    assert "Choose one with --method transformer." in baat_command(*train, status=1).stderr
    train += "--method", "lstm", "--preset", "sencorpus", "--vectors", "words.vec"
    assert ".svg" in baat_command(*train, "--curves", "loss.png", status=1).stderr
    assert "token accuracy" in baat_command(*train, "--curves", "loss.svg").stderr
    assert "held out" in Path("loss.svg").read_text(encoding="utf-8")
    assert "Token accuracy" in baat_command("mt", "score", "m.baat", "pairs.tsv").stdout


def test_without_pytorch_the_method_says_what_to_install():
    code = "import sys; sys.modules['torch'] = None; from baat.cli import main; main()"
    arguments = "mt", "train", "pairs.tsv", "-o", "m.baat", "--method", "lstm"
    result = subprocess.run(
        [sys.executable, "-c", code, *arguments], capture_output=True, text=True
    )
    assert result.returncode == 1
    assert "neural" in result.stderr
    assert "Traceback" not in result.stderr
