import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import toy

import baat
from baat.corpus import Corpus, Layer
from baat.corpus.aligned_tags import with_only_aligned_tags
from baat.corpus.verses import parse
from baat.tagging.parallel import add_clues

FRA = "parallel:fra"
TEXT = toy.corpus(250, stems=20)
FRENCH = replace(TEXT, forms=TEXT.forms.recode(form[::-1] + "é" for form in TEXT.forms.values))


def agreement(corpus, clue=FRA):
    return np.mean(np.array(corpus.layer(clue).tolist()) == TEXT.tags.tolist())


def write_lines(name, lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def guesswork(sentences, seed):
    """Only the translation says whether a word is a noun or a verb."""
    rng = random.Random(seed)
    tags = [rng.choices(["NOUN", "VERB"], k=4) for _ in range(sentences)]
    corpus = Corpus.from_sentences([rng.choices("abc", k=4) for _ in tags], tags)
    return corpus.with_layers(**{FRA: corpus.tags, "parallel:eng": Layer.filled("X", corpus.size)})


def test_a_word_gets_the_tags_of_its_counterparts():
    assert agreement(add_clues(replace(TEXT, layers={}), FRENCH, "fra")) > 0.98


def test_bibles_are_paired_by_verse_across_gaps_bridges_and_order():
    verses = np.array([parse(f"PSA {n // 25 + 1}:{n % 25 + 1}") for n in range(250)], np.int32)
    bridged = verses[1:].copy()
    bridged[0, 0] = verses[0, 0]
    french = replace(FRENCH, offsets=np.delete(FRENCH.offsets, 1), verses=bridged)
    found = add_clues(replace(TEXT, verses=verses), french.select(np.arange(248)[::-1]), "fra")
    assert agreement(found) > 0.97
    assert [word[FRA] for word in found[1]] == TEXT[1].tags
    assert not any(word[FRA] for word in found[-1])


def test_clues_survive_conllu_and_replace_their_own_kind(tmp_path):
    clues, path = ["ADP+DET", "", "a|b c\\"], tmp_path / "a.conllu"
    baat.write(Corpus.from_text("Ci kër.").with_layers(**{FRA: Layer.of(clues)}), path)
    written, corpus = path.read_bytes(), baat.read(path)
    assert b"\tParallel[fra]=ADP+DET\n" in written
    assert corpus.layer(FRA).tolist() == clues
    baat.write(corpus, path)
    assert path.read_bytes() == written
    baat.write(corpus.with_layers(**{FRA: Layer.of(["", "X", ""])}), path)
    corpus = baat.read(path)
    assert (corpus.layer(FRA).tolist(), corpus.texts()) == (["", "X", ""], ["Ci kër."])


def test_the_command_adds_one_language_after_another(baat_command):
    write_lines("wo.txt", TEXT.texts())
    write_lines("fr.txt", FRENCH.texts())
    write_lines("more.tsv", map("{}\t{}".format, TEXT.texts(), FRENCH.texts()))
    baat.write(FRENCH, "en.conllu")
    baat.train(FRENCH, method="hmm").save("fr.baat")
    french = ["--tagger", "fr.baat", "--name", "fra", "--bitext", "more.tsv", "--pretokenized"]
    baat_command("align", "tags", "wo.txt", "fr.txt", *french, "-o", "one.conllu")
    baat_command("align", "tags", "one.conllu", "en.conllu", "--name", "eng", "-o", "two.conllu")
    found = baat.read("two.conllu")
    assert found.texts() == TEXT.texts()
    assert min(agreement(found), agreement(found, "parallel:eng")) > 0.95


@pytest.mark.parametrize(
    ("translation", "name", "message"),
    [
        (FRENCH.select([0, 1]), "fra", "250 sentences but the translation has 2"),
        (replace(FRENCH, layers={}), "fra", "Give `tagger=`"),
        (FRENCH, "a|b", "cannot name"),
    ],
)
def test_a_translation_that_does_not_fit_is_refused(translation, name, message):
    with pytest.raises(baat.InputError, match=message):
        add_clues(TEXT, translation, name)


def test_commands_use_the_clues_in_a_file_unasked(baat_command):
    baat.write(guesswork(60, 0), "train.conllu")
    baat.write(guesswork(30, 1), "test.conllu")
    baat_command("train", "train.conllu", "-o", "m.baat")
    scored = baat_command("evaluate", "m.baat", "test.conllu", "--json")
    assert json.loads(scored.stdout)["accuracy"] > 0.95
    assert "clues" not in scored.stderr
    assert "(fra), which this text lacks" in baat_command("tag", "m.baat", input="a b c").stderr


def test_compare_tries_each_set_of_clues():
    level = baat.compare(guesswork(60, 0), methods=["hmm"], folds=2, workers=1).levels[0]
    helped = {str(it.system): it.score.accuracy > 0.9 for it in level.results}
    assert helped == {"hmm": False, "hmm + eng": False, "hmm + fra": True, "hmm + eng + fra": True}


@pytest.mark.parametrize("method", ["hmm", "maxent", "crf"])
def test_without_its_clues_a_tagger_says_so_once_and_carries_on(method, caplog):
    gold, test = toy.corpus(150), toy.corpus(60, seed=1)
    linked = np.random.default_rng(0).random(gold.size) < 0.6
    gold = gold.with_layers(**{FRA: Layer.of(np.where(linked, gold.tags.tolist(), "").tolist())})
    aided, unaided = (
        baat.train(it, method=method) for it in (gold, with_only_aligned_tags(gold, ()))
    )
    assert toy.accuracy(aided.tag(test), test) > toy.accuracy(unaided.tag(test), test) - 0.02
    aided.tag(test)
    assert caplog.text.count("which this text lacks") == 1
