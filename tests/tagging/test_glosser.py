"""Glossing a small invented language, in which a verb is person + stem + tense."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

import baat
from baat.corpus import Corpus, Layer
from baat.errors import InputError
from baat.tagging.analysis.glossing import lattice
from baat.tagging.analysis.glossing.allomorphs import align, apply_rules, learn_rules
from baat.tagging.analysis.glossing.ngrams import NgramModel

PERSONS = {"ni": "1SG", "wu": "2SG", "ɓa": "3PL"}
TENSES = {"ile": "PST", "aŋ": "FUT"}
VERBS = {
    "som": "read", "pik": "cook", "lim": "dig", "fund": "teach", "chez": "play", "rud": "return",
    "kat": "cut", "tem": "spit", "zor": "sweep", "gom": "refuse", "hes": "count", "dov": "hunt",
    "kuz": "sell", "mor": "sing", "pag": "carry", "ves": "wash",
}  # fmt: skip
LIFT = """<lift version="0.13">{}</lift>"""
ENTRY = """<entry><lexical-unit><form lang="x"><text>{}</text></form></lexical-unit>
<trait name="morph-type" value="{}"/><sense><gloss lang="fr"><text>autre</text></gloss>
<gloss lang="en"><text>{}</text></gloss></sense></entry>"""


def sentences():
    """The homonym ``kaa`` is "coal" after ``na``, and elsewhere what the translation says."""
    for index, (stem, gloss) in enumerate(VERBS.items()):
        forms = list(itertools.product(PERSONS, TENSES))
        # Some verbs occur once, as in real text. No verb has all its forms.
        for turn in range(1 if index % 3 == 2 else 3):
            person, tense = forms[(index + 2 * turn + turn // 2) % len(forms)]
            words = [person + stem + tense]
            segments, glosses = (
                [f"{person}-{stem}-{tense}"],
                [f"{PERSONS[person]}-{gloss}-{TENSES[tense]}"],
            )
            meaning = ["coal", "crab", "home"][(index + turn) % 3]
            rest = ["na", "kaa"] if meaning == "coal" else ["kaa"]
            yield (
                " ".join([*words, *rest]) + ".",
                " ".join([*segments, *rest]),
                " ".join([*glosses, *(["with"] * (len(rest) - 1)), meaning]),
                " ".join(["P-V-T", *(["PREP"] * (len(rest) - 1)), "N"]),
                f"They {gloss} the {meaning}.",
            )
    yield "kaaso", "kaa=so", "crab=FOC", "N=PART", "The crab."
    yield "naso", "na=so", "with=FOC", "PREP=PART", "With it."


@pytest.fixture(scope="module")
def gold(tmp_path_factory):
    path = tmp_path_factory.mktemp("glosses") / "gold.txt"
    blocks = ["\\t {}\n\\m {}\n\\g {}\n\\p {}\n\\l {}\n".format(*row) for row in sentences()]
    path.write_text("\n".join(blocks), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def tagger(gold):
    return baat.train(gold)


@pytest.fixture
def dictionary(tmp_path):
    entries = [("tafut", "stem", "look for"), ("ku", "prefix", "INF"), ("ile", "suffix", "PST")]
    entries += [("som", "stem", "read")]
    path = tmp_path / "words.lift"
    path.write_text(LIFT.format("".join(ENTRY.format(*it) for it in entries)), encoding="utf-8")
    return path


def text(words, translation=""):
    corpus = Corpus.from_sentences([words.split()])
    return replace(corpus, comments=[f"# text_en = {translation}\n"] if translation else None)


def analysis(tagger, words, translation="", word=0):
    tagged = tagger.tag(text(words, translation))
    return tuple(tagged.layer(name)[word] for name in tagger.analysis_layers)


def test_an_unseen_word_is_made_of_known_morphemes(tagger, gold):
    assert "ɓalimile" not in gold.read_text("utf-8")
    assert analysis(tagger, "Ɓalimile, kaa") == ("ɓa-lim-ile", "3PL-dig-PST", "P-V-T")


def test_an_unknown_stem_is_marked_and_its_affixes_are_glossed(tagger):
    assert analysis(tagger, "wutafutaŋ") == ("wu-tafut-aŋ", "2SG-???-FUT", "P-V-T")


def test_a_clitic_keeps_its_sign(tagger):
    assert analysis(tagger, "nisomileso")[:2] == ("ni-som-ile=so", "1SG-read-PST=FOC")


def test_the_neighbour_or_the_translation_chooses_among_homonyms(tagger):
    assert analysis(tagger, "nisomile na kaa", word=2)[1] == "coal"
    for meaning in "crab", "home":
        assert analysis(tagger, "nisomile kaa", f"I read the {meaning}.", 1)[1] == meaning


def test_a_name_gets_its_gloss_from_the_translation(tagger):
    assert analysis(tagger, "nisomile Dakaar", "I read in Dakar.", 1)[:2] == ("Dakaar", "Dakar")


def test_alternatives_begin_with_the_analysis_that_is_given(tagger):
    corpus = text("wutafutaŋ kaa 12 !", "You seek the crab.")
    tagged = tagger.tag(corpus, confidence=True)
    found = [word["morphemes"] for word in tagger.analyses(corpus, range(4))]
    assert [it[0].values["mgloss"] for it in found] == tagged.layer("mgloss").tolist()
    assert [f"{it[0].confidence:.2f}" for it in found] == tagged.layer("glossconf").tolist()
    assert {it.values["mgloss"] for it in found[1]} >= {"coal", "crab", "home"}
    for alternatives in found:
        confidences = [it.confidence for it in alternatives]
        assert confidences == sorted(confidences, reverse=True)
        assert 0 < sum(confidences) <= 1 + 1e-6


def test_odd_words_and_empty_texts(tagger):
    words = ["1960", "?", "", "ni" * 100, "ni-som-ile"]
    glosses = tagger.tag(Corpus.from_sentences([[], words])).layer("mgloss").tolist()
    assert glosses == ["1960", "", "", "???", "1SG-read-PST"]
    assert tagger.tag(Corpus.from_sentences([])).size == 0
    assert tagger.analyses(text("kaa"), []) == []


def test_a_dictionary_adds_stems_and_affixes_in_the_language_of_the_gold(gold, tagger, dictionary):
    expected = ("ku-tafut-aŋ", "INF-look.for-FUT")
    assert analysis(baat.train(gold, lexicon=dictionary), "kutafutaŋ")[:2] == expected
    assert analysis(baat.train(start=tagger, lexicon=dictionary), "kutafutaŋ")[:2] == expected
    tagged = baat.tag(tagger, text("kutafutaŋ"), lexicon=dictionary)
    assert tagged.layer("mgloss")[0] == expected[1]


def test_a_dictionary_needs_no_parts_of_speech_even_if_the_gold_has_tags(gold, dictionary):
    corpus = baat.read(gold)
    tagged = corpus.with_layers(xpos=corpus.layer("mpos"))
    assert analysis(baat.train(tagged, lexicon=dictionary), "kutafutaŋ")[1] == "INF-look.for-FUT"


def test_a_dictionary_alone_is_enough(tmp_path):
    path = tmp_path / "words.db"
    entries = {"tafut": "seek", "ku-": "INF", "-ile": "PST"}
    path.write_text("".join(f"\\lx {form}\n\\ge {gloss}\n\n" for form, gloss in entries.items()))
    tagger = baat.train(lexicon=path)
    assert analysis(tagger, "kutafutile") == ("ku-tafut-ile", "INF-seek-PST")
    assert analysis(tagger, "kubembile") == ("ku-bemb-ile", "INF-???-PST")


def test_tags_and_glosses_may_come_from_different_files(gold, tagger):
    tags = Corpus.from_sentences([["nisomile", "kaa"]], [["VERB", "NOUN"]])
    for both in (
        baat.train([tags, gold]),
        baat.train(tags, start=tagger),
        baat.train(gold, start=baat.train(tags)),
    ):
        assert both.tag(text("nisomile kaa")).tags.tolist() == ["VERB", "NOUN"]
        assert analysis(both, "ɓalimile")[1] == "3PL-dig-PST"


def test_a_model_without_tags_leaves_tags_alone_and_cannot_stand_in_for_a_tagger(tagger, tmp_path):
    corpus = Corpus.from_sentences([["kaa"]], [["n"]])
    assert tagger.tag(corpus, confidence=True).tags.tolist() == ["n"]
    with pytest.raises(InputError, match="trained without any"):
        baat.evaluate(tagger, corpus, raw=True)
    with pytest.raises(InputError, match="none of the layers"):
        baat.evaluate(tagger, corpus)


def test_guesses_are_not_learned(gold):
    corpus = baat.read(gold)
    is_crab = corpus.layer("mgloss").where(lambda gloss: "crab" in gloss)
    marks = Layer(["", "mseg,mgloss,mpos"], is_crab.astype(np.int32))
    tagger = baat.train(corpus.with_layers(guessed=marks))
    found = tagger.analyses(text("kaa"), [0])[0]["morphemes"]
    assert {it.values["mgloss"] for it in found} == {"coal", "home"}


@pytest.mark.parametrize(("layer", "expected"), [("mseg", "ɓa-lim-ile"), ("mgloss", "???")])
def test_gold_may_have_only_one_layer(gold, layer, expected):
    corpus = baat.read(gold)
    tagger = baat.train(replace(corpus, layers={layer: corpus.layer(layer)}))
    assert analysis(tagger, "ɓalimile") == (expected,)
    assert analysis(tagger, corpus.forms[0]) == (corpus.layer(layer)[0],)


def test_train_tag_and_evaluate_on_the_command_line(gold, tagger, tmp_path, baat_command):
    model, raw = tmp_path / "model.baat", tmp_path / "raw.txt"
    raw.write_text("\\t ɓalimile kaa.\n\\g\n\\l They dug at home.\n", encoding="utf-8")

    assert "Learned MSEG, MGLOSS, MPOS from" in baat_command("train", gold, "-o", model).output
    tagger.save(tmp_path / "same.baat")
    assert model.read_bytes() == (tmp_path / "same.baat").read_bytes()
    output = baat_command("tag", model, raw, "--pretokenized").output
    assert all(it in output for it in ("MSeg=ɓa-lim-ile", "MGloss=3PL-dig-PST", "MGloss=home"))
    assert "Accuracy of mgloss 100.00%" in baat_command("evaluate", model, gold).output


def test_alignment_and_rules_give_new_allomorphs():
    assert align("акуна", ["акун", "на"]) == ["аку", "на"]
    assert align("dem", ["dem", "Ø"]) == ["dem", ""]
    rules = learn_rules([("akun", "aku"), ("xtun", "xtu"), ("gaf", "gav")])
    assert [form for form, _ in apply_rules("nafun", rules)] == ["nafun", "nafu"]


def test_ngram_probabilities_sum_to_one():
    model = NgramModel(np.array([0, 1, 0, 1, 1]), np.array([0, 2, 3, 5]), 2, 3)
    sequences = [it for size in range(13) for it in itertools.product([0, 1], repeat=size)]
    ids = np.array([symbol for sequence in sequences for symbol in sequence])
    scores = model.log_probabilities(ids, np.cumsum([0, *map(len, sequences)]))
    assert np.exp(scores).sum() == pytest.approx(1, abs=0.002)


@pytest.mark.parametrize("word", ["nisomile", "wutafutaŋ", "kaanaso", "x"])
def test_the_search_finds_the_best_path(tagger, word):
    hmm = tagger.analysers["morphemes"]._model.hmm
    spellings = hmm.inventory.spellings

    def paths(rest, may_be_unknown):
        if not rest:
            yield []
        for size in range(1, len(rest) + 1):
            for it in (it for it in hmm.arcs.written if spellings[it] == rest[:size]):
                yield from ([it, *tail] for tail in paths(rest[size:], may_be_unknown))
            if may_be_unknown and size >= min(2, len(word)):
                yield from ([0, *tail] for tail in paths(rest[size:], False))

    every = list(paths(word, True))
    offsets = np.cumsum([0, *map(len, every)])
    every = lattice.Paths(np.zeros(len(every), int), np.concatenate(every), offsets)
    best, found = (hmm.log_probabilities([word], it)[0] for it in (every, hmm.best_paths([word])))
    assert math.isclose(best.max(), found.max())
