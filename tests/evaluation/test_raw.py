import json
import random
import subprocess
import sys
from itertools import pairwise

import pytest

from baat.corpus import CONTINUED, Corpus, Layer
from baat.corpus.tokenisation.learning import learn_tokeniser
from baat.errors import InputError
from baat.evaluation.raw import evaluate_raw, overlaps
from baat.formats import write
from baat.tagging import Crf

FEATS = ["", "Number=Sing", "Number=Sing|NounClass=Wol1", "NounClass=Wol2"]


def pieces(items, rng, share):
    cuts = [place for place in range(1, len(items)) if rng.random() < share]
    return [items[start:stop] for start, stop in pairwise([0, *cuts, len(items)])]


def analysis(text, rng):
    """Random sentences, tokens, words and tags over a text, with placeholder trees."""
    sentences, tokens = [], []
    for sentence in pieces(pieces(text, rng, 0.7), rng, 0.4):
        sentences.append([])
        for token in sentence:
            several = rng.choices("abA", k=rng.choice([0, 0, 0, 2, 3]))
            sentences[-1] += several or [token]
            tokens += [token, *[CONTINUED] * (len(several) - 1)] if several else [""]
    heads = [min(place, 1) for sentence in sentences for place in range(len(sentence))]
    return Corpus.from_sentences(sentences).with_layers(
        token=Layer.of(tokens),
        upos=Layer.of(rng.choices(["NOUN", "VERB"], k=len(heads))),
        feats=Layer.of(rng.choices(FEATS, k=len(heads))),
        head=Layer.of(map(str, heads)),
        deprel=Layer.of("dep" if head else "root" for head in heads),
    )


def test_counts_are_the_official_scorers(tmp_path):
    rng = random.Random(1)
    text = "".join(rng.choices("abŋ", k=3000))
    gold, found = analysis(text, rng), analysis(text, rng)
    paths = [tmp_path / "gold.conllu", tmp_path / "found.conllu"]
    for corpus, path in zip((gold, found), paths, strict=True):
        write([corpus], path)
    scorer = (
        "import json, sys; from udtools import udeval;"
        "scores = udeval.evaluate(*map(udeval.load_conllu_file, sys.argv[1:]));"
        "print(json.dumps({k: [s.gold_total, s.system_total, s.correct, s.f1]"
        " for k, s in scores.items()}))"
    )
    run = subprocess.run([sys.executable, "-c", scorer, *paths], check=True, capture_output=True)
    official = json.loads(run.stdout)
    ours = overlaps(gold, found, ("upos", "feats")).values()
    for name, it in zip(["Sentences", "Tokens", "Words", "UPOS", "UFeats"], ours, strict=True):
        assert [it.gold, it.found, it.correct, it.f1] == pytest.approx(official[name])
        assert 0 < it.correct < it.gold


def test_a_learned_tokeniser_finds_the_golds_words():
    gold = Corpus.from_sentences(
        [["Mu", "a", "dem", "."]] * 9, [["PRON", "AUX", "VERB", "PUNCT"]] * 9
    )
    gold = gold.with_layers(
        token=Layer.of(["Moo", CONTINUED, "", ""] * 9), space=Layer.of([" ", " ", "", " "] * 9)
    )
    tagger = Crf().fit(gold)
    score = evaluate_raw(tagger, gold)
    assert (score.tokens.f1, score.words.recall, score.given_words) == (1, 0.5, 1)
    assert score.accuracy == pytest.approx(4 / 7)
    assert "words        36     66.67%   50.00%   57.14%" in str(score)

    tagger.tokeniser = learn_tokeniser(gold)
    score = json.loads(evaluate_raw(tagger, gold).to_json())
    assert score["accuracy"] == score["sentences"]["f1"] == score["layers"]["upos"]["f1"] == 1
    assert score["signature"].startswith("raw|upos|gold:")


def test_spacing_inside_a_word_is_ignored_but_other_text_is_refused():
    gold = Corpus.from_sentences([["100 000", "\u200fa"]])
    assert overlaps(gold, Corpus.from_text(gold.texts()[0]))["words"].correct == 1
    with pytest.raises(InputError, match="not the text"):
        overlaps(gold, Corpus.from_text("100 000 b"))
