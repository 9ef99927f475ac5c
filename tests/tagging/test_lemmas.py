"""Lemmas, in a small invented language with prefixes, suffixes and a vowel change."""

import random
from itertools import product

import numpy as np
import pytest

import baat
from baat.corpus import Corpus, Layer, Lexicon, Tagset
from baat.errors import InputError, capture_warnings
from baat.storage import container
from baat.tagging import in_tagset
from baat.tagging.analysis.lemmas import counts
from baat.tagging.analysis.lemmas.edits import edit_script

STEMS = ["".join(letters) for letters in product("bɗkŋs", "aɛ", "lmt", "io", "dpr")]
random.Random(0).shuffle(STEMS)
OLD, NEW = STEMS[:60], STEMS[60:80]


def sentences(stem):
    """Rows of a word, a lemma and a tag. The particles show the tag of the next word."""
    past = stem[0] + "u" + stem[2:]
    return [
        [("Le", "le", "DET"), (f"{stem}lar", stem, "NOUN"), (".", ".", "PUNCT")],
        [("le", "le", "DET"), (stem, stem, "NOUN"), ("na", "na", "AUX"), ("di", "go", "VERB")],
        [("na", "na", "AUX"), (f"wa{stem}ta", f"{stem}en", "VERB")],
        [("xa", "xa", "PART"), (past, stem[0] + "a" + stem[2:], "ADJ")],
        [("ko", "ko", "ADP"), (f"Z{stem}ŋu", f"Z{stem}", "PROPN")],
        [("le", "le", "DET"), ("di", "dii", "NOUN")],
    ]


def corpus_of(rows):
    words, lemmas, tags = ([[row[n] for row in sentence] for sentence in rows] for n in range(3))
    lemma_layer = Layer.of(lemma for sentence in lemmas for lemma in sentence)
    return Corpus.from_sentences(words, tags).with_layers(lemma=lemma_layer)


def gold_of(stems):
    return corpus_of([sentence for stem in stems for sentence in sentences(stem)])


def lemmas_of(tagger, text, **options):
    return tagger.tag(text, **options).layer("lemma").tolist()


def words_of(corpus):
    return [sentence.words for sentence in corpus]


@pytest.fixture(scope="module")
def tagger():
    return baat.train(gold_of(OLD))


@pytest.mark.parametrize(
    ("word", "lemma", "changes"),
    [
        ("evlerde", "ev", [("", ""), ("", ""), ("lerde", "")]),
        ("walisoma", "soma", [("wali", ""), ("", ""), ("", "")]),
        ("binili", "bili", [("", ""), ("in", ""), ("", "")]),
        ("häuser", "haus", [("", ""), ("ä", "a"), ("er", "")]),
    ],
)
def test_edit_scripts(word, lemma, changes):
    assert list(edit_script(word, lemma)) == changes


def test_the_table_of_counts_agrees_with_a_dictionary():
    keys = counts.hashes_of([f"ŋ{number}" for number in range(600)])
    order = np.argsort(keys[:500])
    table = counts.table_of(counts.entries_of(keys[:500][order], order + 1))
    expected = [min(number + 1, 255) if number < 500 else 0 for number in range(600)]
    assert [counts.count_of(key, table) for key in keys] == expected


def test_unknown_words_get_prefixes_suffixes_inner_changes_and_capitals(tagger):
    gold = gold_of(NEW)
    assert lemmas_of(tagger, words_of(gold)) == gold.layer("lemma").tolist()


def test_a_known_word_gets_the_lemma_of_its_tag(tagger):
    assert lemmas_of(tagger, [["le", "di"], ["na", "di"]]) == ["le", "dii", "na", "go"]


def test_any_word_gets_a_lemma(tagger):
    words = ["x" * 300, "ß", "İ", "1990", "ɗa\u0301", "a b", "😀", "\x07"]
    lemmas = lemmas_of(tagger, words)
    assert all(lemmas)
    assert lemmas[0] == words[0]
    assert lemmas_of(tagger, "") == []


def test_one_word_of_gold_is_enough():
    tiny = baat.train(corpus_of([[("dogs", "dog", "NOUN")]]))
    assert lemmas_of(tiny, ["dogs", "cats", "fish"]) == ["dog", "cat", "fish"]


@pytest.mark.parametrize("source", ["lexicon", "text"])
def test_a_lexicon_or_raw_text_decides_what_spelling_cannot(source):
    lemmas = {stem: stem + random.Random(stem).choice("ae") for stem in OLD + NEW}
    gold = corpus_of([[(f"{stem}ux", lemmas[stem], "NOUN")] for stem in OLD])
    given = {
        "lexicon": Lexicon.of((lemma, "NOUN") for lemma in lemmas.values()),
        "text": Corpus.from_sentences([list(lemmas.values())]),
    }
    words, expected = [f"{stem}ux" for stem in NEW], [lemmas[stem] for stem in NEW]
    assert lemmas_of(baat.train(gold), words) != expected
    assert lemmas_of(baat.train(gold, **{source: given[source]}), words) == expected


def test_alternatives_begin_with_the_lemma_and_follow_a_corrected_tag(tagger):
    text = Corpus.from_sentences([["na", "di"], ["le", f"{NEW[0]}lar", "."]])
    tagged = tagger.tag(text, confidence=True)
    for word, analyses in zip([3, 1], tagger.analyses(text, [3, 1]), strict=True):
        first, *others = analyses["lemma"]
        assert first.values == {"lemma": tagged.layer("lemma")[word]}
        assert f"{first.confidence:.2f}" == tagged.layer("lemmaconf")[word]
        assert all(other.confidence <= first.confidence for other in others)
    corrected = text.with_layers(upos=Layer.of(["", "NOUN", "", "", ""]))
    options = tagger.analyses(corrected, [1])[0]["lemma"]
    assert [option.values["lemma"] for option in options] == ["dii", "go"]
    assert tagger.analyses(text, []) == []


def test_a_saved_model_gives_the_same_and_is_reproducible(tagger, tmp_path):
    tagger.save(tmp_path / "a.baat")
    baat.train(gold_of(OLD)).save(tmp_path / "b.baat")
    assert (tmp_path / "a.baat").read_bytes() == (tmp_path / "b.baat").read_bytes()
    words = words_of(gold_of(NEW))
    assert lemmas_of(baat.load(tmp_path / "a.baat"), words) == lemmas_of(tagger, words)
    assert baat.describe(tmp_path / "a.baat").facts["analyses"] == ["lemma"]


@pytest.mark.parametrize("key", ["additions", "counts", "weights"])
def test_a_damaged_ranker_is_refused(tagger, tmp_path, key):
    state = tagger.state()
    ranker = state["analysers"]["lemma"]["ranker"]
    ranker[key] = ranker[key][::-1] if key == "counts" else ranker[key][:1]
    container.save(tmp_path / "a.baat", "tagger", state)
    with pytest.raises(InputError, match="damaged"):
        baat.load(tmp_path / "a.baat")


def test_written_lemmas_are_kept_and_guesses_among_them_are_not_gold(tmp_path):
    tagger = baat.train(gold_of(OLD[:10]))
    text = corpus_of([[("le", "mine", "DET"), ("di", "", "NOUN")]])
    with capture_warnings() as warnings:
        baat.tag(tagger, text, tmp_path / "out.conllu", threads=1)
    assert "overwrite" in warnings[0]
    tagged = baat.read(tmp_path / "out.conllu")
    assert tagged.layer("lemma").tolist() == ["mine", "dii"]
    assert tagged.layer("guessed").tolist() == ["", "lemma"]
    assert lemmas_of(baat.train(tmp_path / "out.conllu"), ["le", "di"]) == ["mine", "di"]
    assert lemmas_of(tagger, tagged.with_layers(lemma=Layer.of(["mine", "old"]))) == ["mine", "dii"]
    assert lemmas_of(tagger, text, overwrite=True) == ["le", "dii"]


def test_a_batch_for_annotators_has_no_guessed_lemmas(tagger):
    batch = baat.select(Corpus.from_sentences(words_of(gold_of(NEW))), model=tagger)
    assert batch.corpus.has("upos")
    assert not batch.corpus.has("lemma")


def test_evaluation_does_not_copy_the_gold(tagger):
    gold = corpus_of([[("le", "le", "DET"), ("di", "other", "NOUN"), (".", "", "PUNCT")]])
    score = baat.evaluate(tagger, gold)
    assert (score.layers["lemma"], score.analyses["lemma"].words) == (0.5, 2)
    assert "lemma: 50.00%" in str(score)
    assert baat.evaluate(tagger, gold, raw=True).layers["lemma"].f1 == 0.5


def test_a_tagger_of_another_layer_learns_no_lemmas():
    gold = gold_of(OLD[:3])
    names = gold.tags.recode("B-PER" if tag == "PROPN" else "O" for tag in gold.tags.values)
    assert not baat.train(gold.with_layers(ner=names), level="ner").analysers


def test_taggers_that_build_on_one_keep_its_lemmas(tagger):
    words = ["na", f"wa{NEW[0]}ta"]
    expected = ["na", f"{NEW[0]}en"]
    assert lemmas_of(in_tagset(tagger, Tagset.built_in("universal")), words) == expected
    only_tags = Corpus.from_sentences([["na", "di"]], [["AUX", "VERB"]])
    assert lemmas_of(baat.train(only_tags, start=tagger), words) == expected
    corrected = baat.train(corpus_of([[("na", "nak", "AUX"), ("di", "go", "VERB")]]), start=tagger)
    assert lemmas_of(corrected, words) == ["nak", expected[1]]
