import json
from dataclasses import replace

import numpy as np
import pytest
import toy

import baat
from baat.cards import describe
from baat.projection import SourcePack, project


@pytest.fixture(scope="module")
def pairs():
    return toy.translated(250)[0]


def test_pairs_alone_give_a_tagger_whichever_column_is_english(pairs, baat_command, tmp_path):
    for name, columns in {
        "a": (pairs.source, pairs.target),
        "b": (pairs.target, pairs.source),
    }.items():
        rows = map("{}\t{}\n".format, *columns)
        (tmp_path / f"{name}.tsv").write_text("".join(rows), "utf-8")
        shown = baat_command("bootstrap", "--bitext", f"{name}.tsv", "-o", name, "--json").stdout
    summary, (_, gold) = json.loads(shown), toy.translated(50, seed=1)
    assert (summary["verses"], summary["pairs"], summary["sources"]) == (0, 250, ["eng"])
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    tagger = baat.load(tmp_path / "a")
    assert toy.accuracy(tagger.tag(gold), gold) > 0.9
    assert "teacher" in tagger.glosses["eng"].values()


def test_pairs_beside_a_bible_teach_the_words_it_lacks(pairs, gospel):
    few = [source.name for source in SourcePack.load().sources[3:]]
    tagger = baat.bootstrap(replace(gospel, layers={}), bitexts=[pairs], exclude=few)
    gold = toy.translated(50, seed=1)[1]
    assert toy.accuracy(tagger.tag(gold), gold) > 0.8
    assert toy.accuracy(tagger.tag(gospel), gospel) > 0.5


def test_a_tagger_of_your_own_brings_its_tags(pairs):
    gold = toy.translated(250)[1]
    own = baat.train(
        replace(gold, layers={"xpos": gold.tags.recode(f"x{t}" for t in gold.tags.values)})
    )
    tagger = baat.bootstrap(bitexts=[pairs], tagger=own)
    assert tagger.tag("The teacher saw")[0].tags == ["xDET", "xNOUN", "xVERB"]
    assert tagger.provenance["expected accuracy"] is None


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda it: replace(it, source=it.target), "neither side .* `tagger=`"),
        (lambda it: replace(it, target=it.source), "direction is unclear"),
        (lambda it: replace(it, target=np.roll(it.target, 1).tolist()), "rows seem shifted"),
        (lambda it: replace(it, target=["a"] * 5 + [""] * 245), "only 5 sentences"),
        (lambda it: it.select([0, 1, 2] * 50), "only 3 sentences"),
        (lambda it: replace(it, target=list(map(str, range(250)))), "hardly any words"),
    ],
)
def test_pairs_that_cannot_teach_are_refused(pairs, spoil, message):
    with pytest.raises(baat.InputError, match=message):
        project(bitexts=[spoil(pairs)])


def test_repeated_pairs_do_not_raise_the_estimate(pairs):
    once, often = (project(bitexts=[pairs.select([*range(30)] * times)]) for times in (1, 9))
    assert often.summary() == once.summary()


def test_spanish_is_not_taken_for_french(pairs):
    line = (
        "La casa de la madre que trabaja en el pueblo tiene muchos árboles y algunas flores bonitas"
    )
    spanish = replace(pairs, source=[line] * len(pairs))
    french = SourcePack.load().tagger("fra")
    assert french.knows(baat.Corpus.from_lines([line])).mean() > 0.4
    with pytest.raises(baat.InputError, match="neither side"):
        project(bitexts=[spanish])


def test_without_the_pack_its_taggers_are_not_used(pairs):
    with pytest.raises(baat.InputError, match="Give `tagger=`"):
        project(bitexts=[pairs], pack=None)


def test_the_licence_of_your_tagger_is_passed_on(pairs, tmp_path):
    english = SourcePack.load().tagger("eng")
    tuned = baat.train(english.tag(pairs.source[0]), start=english)
    baat.bootstrap(bitexts=[pairs.select(range(30))], tagger=tuned).save(tmp_path / "m.baat")
    card = describe(tmp_path / "m.baat")
    assert card.licence == "CC BY-SA 4.0"
    assert any("English" in credit["repository"] for credit in card.credits)


def test_the_shipped_french_tagger_can_be_saved(baat_command, tmp_path):
    baat_command("sources", "tagger", "fra", "-o", "fra.baat")
    tagged = baat.load(tmp_path / "fra.baat").tag("L'enfant lit un livre.")[0]
    assert tagged.tags == ["DET", "NOUN", "VERB", "DET", "NOUN", "PUNCT"]
