"""Features from the tagged words that share a stem with a word."""

import numpy as np
import pytest

import baat
from baat.corpus import Corpus
from baat.tagging.features import released
from baat.tagging.features.relatives import MAX_STEM_LETTERS, PROPERTIES, Relatives


def random_words(count, seed, lengths=(1, 10)):
    rng = np.random.default_rng(seed)
    words = ("".join(rng.choice(list("aŋሰ𞤢"), rng.integers(*lengths))) for _ in range(count))
    return list(dict.fromkeys(words))


def shared_letters(word, other):
    return max(size for size in range(len(word) + 1) if other.startswith(word[:size]))


@pytest.mark.parametrize(("side", "step"), [("head", 1), ("tail", -1)])
def test_the_relative_is_the_other_word_with_the_most_shared_letters(side, step):
    known = random_words(150, 0)
    words = [*known, "", "𞤣𞤣𞤣𞤣", *random_words(100, 1)]
    values = Relatives(known, np.arange(len(known)) + 1).properties(words)
    for word, value in zip(words, values[:, PROPERTIES.index(f"{side}_length")], strict=True):
        shared = [
            0 if other == word else shared_letters(word[::step], other[::step]) for other in known
        ]
        tag, length = divmod(int(value), 2**42)
        if max(shared) < 3:
            assert tag == 0
        else:
            assert (shared[tag - 1], length) == (max(shared), min(max(shared), MAX_STEM_LETTERS))


def test_there_may_be_no_words():
    assert (Relatives([], np.zeros(0, int)).properties(["abc", ""]) == 1).all()
    assert Relatives(["abc"], np.ones(1, int)).properties([]).shape == (0, len(PROPERTIES))


def test_the_values_in_saved_models_do_not_change():
    values = Relatives(["kitabu", "kitanda", "vitabu"], np.array([2, 3, 4])).properties(
        ["kitabuni"]
    )
    tags, details = np.divmod(values[0], 2**42)
    assert tags.tolist() == [2] * 5 + [0] * 5
    assert details.tolist() == [6, 2 << 8, 3, ord("n") << 21 | ord("i"), 0, 1, 1, 1, 1, 1]


def test_a_new_form_gets_the_tag_of_its_stem():
    # The stems differ only in letters that the other features do not reach.
    stems = ["bara" * 3 + letters for letters in random_words(200, 2, lengths=(8, 9))]

    def corpus(*endings):
        forms = [[stem + ending] for ending in endings for stem in stems]
        tags = [["AB"[number % 2]] for _ in endings for number in range(len(stems))]
        return Corpus.from_sentences(forms, tags)

    gold, unseen = corpus("ko", "mi"), corpus("tu")
    with_relatives, without = (
        baat.evaluate(baat.train(gold, features=features), unseen).accuracy
        for features in (None, list(released.SALTS))
    )
    assert with_relatives > 0.95
    assert without < 0.8
