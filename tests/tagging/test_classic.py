import copy
from collections import Counter
from itertools import product

import numpy as np
import pytest

from baat.corpus import Corpus, Layer
from baat.tagging import Evidence, load
from baat.tagging.classic import Baseline, Hmm, MaxEnt, Svm, Tnt, Tree, classifiers
from baat.tagging.classic.emissions import BackOff, Emissions
from baat.tagging.classic.examples import Examples
from baat.tagging.classic.trigrams import Trigrams
from baat.tagging.features.extractor import FeatureExtractor

CLUE = "parallel:fra"
METHODS = {it.method: it for it in (Baseline, Hmm, Tnt, Tree, Svm, MaxEnt)}
every_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
in_context = pytest.mark.parametrize("name", sorted(METHODS.keys() - {"baseline"}))


def gold(*sentences: str) -> Corpus:
    pairs = [[word.split("/") for word in sentence.split()] for sentence in sentences]
    words, tags = ([[pair[side] for pair in row] for row in pairs] for side in (0, 1))
    return Corpus.from_sentences(words, tags)


def tags(tagger, text: str) -> str:
    return " ".join(tagger.tag(text.split()).tags.tolist())


def counted(trigrams: Trigrams) -> dict:
    return dict(zip(map(tuple, trigrams.tags.T.tolist()), trigrams.counts.tolist(), strict=True))


def ambiguous() -> Corpus:
    return gold(*["ay/D ŋaam/N ./P", "mu/R ŋaam/V ./P", "ay/D ɓeŋ/N ./P", "mu/R dem/V ./P"] * 20)


def with_clues(corpus: Corpus, clues: list[str]) -> Corpus:
    return corpus.with_layers(**{CLUE: Layer.of(clues)})


def translated() -> Corpus:
    """Only the translation tells the two readings apart."""
    corpus = gold(*["ŋaam/N ./P", "ŋaam/V ./P"] * 20)
    return with_clues(corpus, ["DET+NOUN", "PUNCT", "VERB", "PUNCT"] * 20)


def test_trigrams_include_boundaries_and_skip_empty_sentences():
    trigrams = Trigrams.count(Evidence.gold(gold("a/A b/B", "", "a/A")))
    assert counted(trigrams) == {(2, 2, 0): 2, (2, 0, 1): 1, (0, 1, 2): 1, (2, 0, 2): 1}


def test_soft_trigrams_are_expected_counts():
    soft = np.random.default_rng(0).dirichlet([9, 9], 4)
    evidence = Evidence.soft(Corpus.from_sentences(["abcd"]), "AB", "xpos", soft / 2)
    expected = Counter()
    for path in product([0, 1], repeat=4):
        padded = (2, 2, *path, 2)
        for at in range(5):
            expected[padded[at : at + 3]] += soft[range(4), path].prod() / 2
    assert counted(Trigrams.count(evidence)) == pytest.approx(dict(expected), rel=1e-5)


def test_an_untagged_word_breaks_a_history():
    trigrams = Trigrams.count(Evidence.gold(gold("a/A x/ b/B")))
    assert counted(trigrams) == {(2, 2, 0): 1, (0, 3, 1): 1, (3, 1, 2): 1}


def test_deleted_interpolation_by_hand():
    corpus = gold("a/A b/B c/C", "a/A b/B c/C", "d/D b/B a/A")
    # Of the 12 trigrams, ##A (twice) is 1/2 from one or two tags and #AB (twice) is 1 from two.
    # ABC (twice) is 1 from two tags, BC# (twice) 1 from either; the other four are seen once.
    weights = Trigrams.count(Evidence.gold(corpus)).interpolation_weights(2)
    assert weights == pytest.approx(np.array([1 + 4, 1 + 4, 1 + 4]) / 15)
    # With bigrams, #A, AB, BC and C# are each seen twice.
    weights = Trigrams.count(Evidence.gold(corpus)).interpolation_weights(1)
    assert weights == pytest.approx(np.array([1 + 4, 1 + 8]) / 14)


@pytest.mark.parametrize("order", [1, 2])
def test_every_history_has_a_distribution(order):
    trigrams = Trigrams.count(Evidence.gold(gold("a/A b/B c/C", "a/A x/ b/B", "x/ d/D x/")))
    table = trigrams.interpolated(order)
    assert np.exp(table.weights) @ trigrams.prior() == pytest.approx(1, abs=1e-5)


def test_unseen_histories_share_rows():
    rows = Trigrams.count(Evidence.gold(gold("a/A b/B c/C"))).interpolated(2).rows
    assert rows[1, 1] == rows[2, 1] != rows[0, 1]
    assert rows.max() + 1 == 4 + 4


def test_successive_abstraction_by_hand():
    evidence = Evidence.gold(gold("ka/N ta/N ki/V to/V"))
    emissions = Emissions.learn(
        evidence, BackOff(1, suffix_pseudo_count=2, word_pseudo_count=1, case_pseudo_count=1)
    )
    found = np.exp(emissions.scores(Corpus.from_sentences([["ɓa", "ɓu", "ka"]])))[:, 0]
    suffix = (2 + 2 * 0.5) / (2 + 2)
    assert found == pytest.approx([suffix, 0.5, (1 + (1 + suffix) / 2) / 2])


def test_baseline_takes_the_most_frequent_tag():
    tagger = Baseline().fit(gold("a/X la/N la/V la/V b/N c/N", "d/N Ba/P"))
    assert tags(tagger, "la LA xala Ba") == "V V N P"


def test_tnt_guesses_from_suffix_and_capital():
    stems = ["".join(letters) for letters in product("bdfgk", "aeiou", "lm")]
    endings = ("{}oon/V", "{}kat/N")
    words = [form.format(stem) for stem in stems for form in endings]
    words += [f"{stem.title()}toon/P" for stem in stems]
    tagger = Tnt().fit(gold(*(f"ak/C {word}" for word in words)))
    found = [tags(tagger, f"ak {word}") for word in ("ŋaaroon", "ŋaarkat", "Ŋaaroon")]
    assert found == ["C V", "C N", "C P"]


def test_only_the_second_order_sees_two_tags_back():
    corpus = gold(*["a/A m/M x/X", "b/B m/M x/Y"] * 30)
    for method, right in [(Tnt, True), (Tree, True), (Hmm, False)]:
        tagger = method().fit(corpus)
        assert ((tags(tagger, "a m x"), tags(tagger, "b m x")) == ("A M X", "B M Y")) == right


def test_a_tree_with_no_question_worth_asking_has_one_leaf():
    assert not Tree(min_gain=1e6).fit(ambiguous()).state()["model"]["leaves"].any()


@in_context
def test_context_settles_an_ambiguous_word(name):
    tagger = METHODS[name]().fit(ambiguous())
    assert (tags(tagger, "ay ŋaam ."), tags(tagger, "mu ŋaam .")) == ("D N P", "R V P")


@in_context
def test_clues_settle_an_ambiguous_word_after_saving(name, tmp_path):
    METHODS[name]().fit(translated()).save(tmp_path / "model")
    tagger = load(tmp_path / "model")
    assert tagger.tag(translated()).tags.tolist() == translated().tags.tolist()


@pytest.mark.parametrize("method", [Hmm, Tnt])
def test_tapes_emit_foreign_tags_one_by_one(method):
    text = with_clues(Corpus.from_sentences([["ŋaam", "."]] * 2), ["NOUN", "", "X+VERB", ""])
    assert method().fit(translated()).tag(text).tags.tolist() == ["N", "P", "V", "P"]


def test_untranslated_sentences_are_tagged_without_the_tape():
    corpus = gold(*["ŋaam/N ./P", "ŋaam/V ./P"] * 20)
    tagger = Tnt().fit(with_clues(corpus, ["", "PUNCT", "VERB", "PUNCT"] * 20))
    plain = Tnt().fit(corpus).probabilities(corpus)
    assert tagger.probabilities(corpus) == pytest.approx(plain)
    found = tagger.probabilities(with_clues(corpus, ["", "PUNCT"] + [""] * 78))
    assert found[2:] == pytest.approx(plain[2:])
    assert found[0, 0] > plain[0, 0] + 0.1  # In a translated sentence, no link is a clue too.
    unlinked = Tnt().fit(with_clues(corpus, [""] * 80))
    assert unlinked.probabilities(translated()) == pytest.approx(plain)


@every_method
def test_weights_outvote_numbers(method):
    corpus = Corpus.from_sentences([["la"]] * 30)
    weights = np.array([[0.1, 0.05, 0]] * 20 + [[0.1, 0.9, 0]] * 10)
    tagger = method().fit(Evidence.soft(corpus, ["A", "B", "UNUSED"], "xpos", weights))
    assert tags(tagger, "la") == "B"


@every_method
@pytest.mark.parametrize("sentence", ["a/A", "a/A b/A", "a/A b/B", "x/ a/A y/ b/B z/"])
def test_tiny_corpora(method, sentence):
    tagger = method().fit(gold(sentence))
    found = tagger.probabilities([["a", "Ɓe", "7"], [], ["b"]])
    assert found.sum(axis=1) == pytest.approx(np.ones(4), abs=1e-5)
    assert tagger.tag([[]]).size == 0


@every_method
def test_joint_labels_survive_saving(method, tmp_path):
    corpus = ambiguous()
    corpus = corpus.with_layers(feats=corpus.forms.recode(["Pl", "", "", "Sg", "Pl", ""]))
    tagger = method().fit(Evidence.gold(corpus, ("xpos", "feats")))
    tagger.save(tmp_path / "model")
    loaded = load(tmp_path / "model")
    assert np.array_equal(loaded.probabilities(corpus), tagger.probabilities(corpus))
    assert loaded.tag(["ay", "ɓeŋ", "."]).layer("feats").tolist() == ["Pl", "Pl", ""]


@every_method
def test_a_model_for_fewer_tags_is_refused(method):
    state = copy.deepcopy(method().fit(ambiguous()).state())
    state["labels"].pop()
    with pytest.raises(ValueError, match="do not fit"):
        method.from_state(state)


def noisy() -> Evidence:
    """Any word may have any of three tags, so the best model is far from certain."""
    rng = np.random.default_rng(0)
    words = rng.choice(["ay", "ŋaam", "mu"], (12, 3))
    return Evidence.gold(Corpus.from_sentences(words.tolist(), rng.choice(list("ABC"), (12, 3))))


def indicators(ids, n_ids):
    matrix = np.zeros((len(ids), n_ids))
    np.add.at(matrix, (np.arange(len(ids))[:, None], ids), ids > 0)
    return matrix


def test_maxent_is_multinomial_logistic_regression_at_each_word():
    from sklearn.linear_model import LogisticRegression

    evidence = noisy()
    tagger = MaxEnt(cost=0.5, features="word").fit(evidence)
    features, extracted = FeatureExtractor.learn(evidence, templates=tagger.templates)
    examples = Examples.of(evidence, extracted, len(features))
    reference = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-8, max_iter=1000)
    reference.fit(indicators(examples.ids, examples.n_ids), evidence.labels)

    # In a Markov model, a word's distribution is the previous word's times the conditionals.
    text = Corpus.from_sentences([["mu", "ay", "ŋaam"], [], ["ay"], ["ŋaam", "mu"]])
    ids = features.extract(text).ids(np.arange(text.size))
    expected = []
    for word, row in enumerate(ids):
        previous = [0, 0, 0, 1] if word in text.offsets else [*expected[-1], 0]
        rows = [[*row, len(features) + tag, examples.n_ids - 1] for tag in range(4)]
        conditionals = reference.predict_proba(indicators(np.array(rows), examples.n_ids))
        expected.append(previous @ conditionals)
    assert tagger.probabilities(text) == pytest.approx(np.array(expected), abs=0.01)


def test_svm_has_the_weights_of_scikit_learn(monkeypatch):
    from sklearn.svm import LinearSVC

    monkeypatch.setattr(Svm, "initial_bias", 0.0)  # scikit-learn regularises the bias towards 0.
    evidence = noisy()
    tagger = Svm(features="word").fit(evidence)
    features, extracted = FeatureExtractor.learn(evidence, templates=tagger.templates)
    examples = Examples.of(evidence, extracted, len(features))
    reference = LinearSVC(C=tagger.cost, fit_intercept=False, tol=1e-8)
    reference.fit(indicators(examples.ids, examples.n_ids), evidence.labels)
    assert tagger._train(examples) == pytest.approx(reference.coef_.T, abs=0.01)


def test_examples_have_soft_tags_and_no_previous_tag_after_an_untagged_word():
    weights = np.array([[0.2, 0.7], [1, 0], [0, 0], [0, 1]])
    evidence = Evidence.soft(Corpus.from_sentences(["abcd"]), "AB", "xpos", weights)
    examples = Examples.of(evidence, FeatureExtractor.learn(evidence)[1], max_features=5)
    ids, targets = examples.batch(np.arange(3))
    assert targets == pytest.approx(weights[[0, 1, 3]])
    assert ids[:, -2].tolist() == [6 + 2, 6 + 1, 0]  # The start of a sentence, B, and none.


def test_the_rarest_features_go_when_room_is_short(monkeypatch):
    monkeypatch.setattr(classifiers, "MAX_WEIGHTS", 5 * 60)
    tagger = Svm().fit(ambiguous())
    assert len(tagger.state()["model"]["features"]["keys"]) <= 61
    assert tags(tagger, "ay ɓeŋ .") == "D N P"
