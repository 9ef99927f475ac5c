from unittest.mock import patch

import numpy as np
import toy

from baat.corpus import UPOS, Corpus
from baat.corpus.word_types import word_types
from baat.projection import Projection, consistency, labels
from baat.projection.consistency import make_consistent
from baat.projection.estimate import expected_accuracy
from baat.projection.stems import stemmed_side
from baat.projection.votes import Votes
from baat.text import Tokeniser

NOUN, VERB = UPOS.index("NOUN"), UPOS.index("VERB")


def certain(corpus):
    return np.eye(len(UPOS), dtype=np.float32)[corpus.layer("upos").index_in(UPOS)]


def test_a_verb_mostly_translated_by_nouns_is_known_by_its_neighbours():
    gold = toy.corpus(400)
    types, votes = word_types(gold), certain(gold)
    misled = types.ids == types.take(votes[:, VERB] == 1).counts().argmax()
    votes[misled, VERB], votes[misled, NOUN] = 0.2, 0.8
    votes[0] = 0
    mended = make_consistent(types, votes, UPOS)
    assert (mended[misled].argmax(axis=1) == VERB).all()
    np.testing.assert_allclose(mended[~misled], votes[~misled], atol=1e-6)


def test_a_name_may_have_its_capital_after_a_prefix():
    text = Corpus.from_sentences([["wathi", "uPetru", "kubo"], ["UPetru", "wathi", "kubo"]] * 9)
    nouns = np.eye(len(UPOS), dtype=np.float32)[[NOUN] * text.size]
    found = labels.distributions(text, Votes(nouns, 0 * nouns, nouns[:, [NOUN]]), UPOS)
    assert [UPOS[tag] for tag in found.argmax(axis=1)[:4]] == ["NOUN", "PROPN", "NOUN", "PROPN"]


def test_the_words_of_raw_text_are_learned_from_the_taggers_own_guesses():
    bible, news = toy.corpus(100, stems=50), toy.corpus(100, seed=1)
    projection = Projection(bible, bible.select([]), UPOS, certain(bible), [], [], {}, Tokeniser())
    before, after = projection.train(), projection.train(news.untagged())
    assert after.knows(news).mean() > before.knows(news).mean()
    assert toy.accuracy(after.tag(news), news) >= toy.accuracy(before.tag(news), news) > 0.8


def test_tags_that_come_with_raw_text_are_not_learned():
    bible, news = toy.corpus(100, stems=50), toy.corpus(30, seed=1)
    projection = Projection(bible, bible.select([]), UPOS, certain(bible), [], [], {}, Tokeniser())
    tagged, bare = (projection.train(it).probabilities(news) for it in (news, news.untagged()))
    np.testing.assert_array_equal(tagged, bare)


def test_less_is_expected_of_a_shorter_text(gospel):
    whole, part = expected_accuracy(gospel), expected_accuracy(gospel.select(np.arange(30)))
    assert 0 < part[0] < whole[0] < whole[1] < 1


def test_a_word_that_stands_between_verbs_is_not_one():
    verbs, nouns = ([f"{start}{letter}" for letter in "abcdefgh"] for start in ("dem", "kër"))
    sentences = [[verb, "na", verb, noun] for noun in nouns for verb in verbs]
    text = Corpus.from_sentences(sentences, [["VERB", "AUX", "VERB", "NOUN"]] * len(sentences))
    votes = np.eye(len(UPOS), dtype=np.float32)[text.tags.index_in(UPOS)]
    votes[1::4] *= 0.45
    votes[1::4, VERB] = 0.55
    with patch.multiple(consistency, CONTEXT_WEIGHT=0, AFFIX_WEIGHT=0):
        mended = make_consistent(word_types(text), votes, UPOS)
    assert [UPOS[tag] for tag in mended.argmax(axis=1)] == text.tags.tolist()


def test_a_rare_word_in_raw_text_follows_the_words_with_its_affixes():
    words = [f"uku{letter}ela" for letter in "bcdfghjk"] + [f"isi{letter}ane" for letter in "bcdf"]
    guesses = np.eye(len(UPOS), dtype=np.float32)[[VERB] * 8 + [NOUN] * 4]
    guesses[0, [VERB, NOUN]] = 0.45, 0.55
    found = labels.self_training_labels(Corpus.from_sentences([words]), guesses, UPOS)
    assert found.argmax(axis=1).tolist() == [VERB] * 8 + [NOUN] * 4


def test_words_are_aligned_by_their_stems_and_not_by_their_prefixes():
    words = [start + stem for stem in ("bona", "hamba") for start in ("ngiya", "si", "uku")]
    heads = stemmed_side(Corpus.from_sentences([[*words, "na"]])).heads
    assert heads.tolist() == [0, 0, 0, 1, 1, 1, 2]
