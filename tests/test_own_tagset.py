"""One tagset in every command, and every column that it implies in the output."""

from dataclasses import replace
from pathlib import Path

import pytest
import toy

import baat
from baat.annotation.morphology import read_morphology
from baat.annotation.preannotation import readings
from baat.corpus import Corpus, Layer, Lexicon, Tagset
from baat.corpus.tagsets.columns import with_implied_columns
from baat.errors import InputError

WOLOF = Tagset.built_in("wolof")
MONGOLIAN = Tagset.built_in("mongolian")
RAW = toy.corpus(80, stems=20).untagged()
UPOS_WORDS = Lexicon.of(
    it for it in Lexicon.from_corpus(toy.corpus(10, stems=20)) if it.word != "."
)


def columns(corpus):
    names = "xpos", "upos", "feats"
    return list(zip(*(corpus.layer(name).tolist() for name in names), strict=True))


def sentence(words, **layers):
    corpus = Corpus.from_sentences([words.split()])
    return corpus.with_layers(**{name: Layer.of(tags) for name, tags in layers.items()})


def test_preannotation_offers_only_tags_of_the_tagset(toy_tagger):
    words = Lexicon.of([("xamul", "VERB"), ("demul", "VERB"), ("wi", "DET")])
    text = sentence("xamul demul wi bi ,")
    for tagger in toy_tagger, None:
        offered = readings(baat.preannotate(text, tagger, words, "wolof", tagset="wolof"))
        assert all(tag in WOLOF for tags in offered for tag in tags)
        assert [tags[0] for tags in offered[:1]] == ["VVNEG"]
        assert {"VVNEG", "VVBP"} <= set(offered[1])
        assert {WOLOF[tag].upos for tag in offered[2]} == {"DET"}
        assert offered[3][0] == "ARTD"
        assert offered[4] == ("$,",)


def test_preannotation_takes_a_tag_that_the_tagger_lacks_only_from_the_tagset(tmp_path):
    tagger = baat.train(sentence("xale bi", xpos=["NC", "ARTD"]), method="baseline")
    table = tmp_path / "words.tsv"
    table.write_text("word\ttag\nxamul\tVVNEG\n", "utf-8")
    with pytest.raises(InputError, match="line 2: 'VVNEG' is not in the tagset of this tagger"):
        baat.preannotate(sentence("xamul"), tagger, table)
    offered = readings(baat.preannotate(sentence("xamul"), tagger, table, tagset="wolof"))
    assert offered == [("VVNEG",)]


def test_names_do_not_outnumber_a_small_lexicon():
    names = [f"{first}{second}ka" for first in "BDFGKLMN" for second in "aeiou"]
    text = Corpus.from_sentences(["ci", name, f"{name.lower()}lka", "."] for name in names)
    words = Lexicon.of([("dem", "VERB"), ("ci", "ADP")])
    tags = baat.train(lexicon=words, text=text).tag(text).tags.tolist()
    assert set(tags[1::4]) == {"PROPN"}
    assert not {"PROPN", "PUNCT"} & set(tags[2::4])


def test_affixes_in_upos_get_the_tags_whose_examples_have_them():
    affixes = {affix.form: affix for affix in read_morphology("wolof", "wolof").affixes}
    assert (affixes["-ul"].tags, affixes["-ul"].stem) == (("VVNEG",), ("VVBP",))
    assert affixes["-oon"].tags == ("VVCR", "VVRP")
    forms = baat.generate_forms("wolof", Lexicon.of([("dem", "VERB")]), tagset="wolof")
    assert (forms.readings("demul"), forms.readings("demkat")) == (("VVNEG",), ("NC",))


@pytest.mark.parametrize("own_tags", [{}, {"NOUN": "NC", "DET": "ARTD"}])
def test_a_lexicon_alone_gives_the_tagset_and_its_punctuation(own_tags):
    words = Lexicon.of(it._replace(tag=own_tags.get(it.tag, it.tag)) for it in UPOS_WORDS)
    tagger = baat.train(lexicon=words, text=RAW, tagset="wolof", method="hmm2")
    assert set(tagger.tags) <= set(WOLOF)
    assert tagger.tag("ci , bi « ? .")[0].tags == ["AP", "$,", "ARTD", "$(", "$.", "$."]


def test_without_a_tagset_a_lexicon_of_own_tags_still_has_a_tag_for_punctuation():
    words = Lexicon.of(it._replace(tag=f"my{it.tag}") for it in UPOS_WORDS)
    assert baat.train(lexicon=words, text=RAW, method="hmm2").tag("bi .")[0].tags[1] == "PUNCT"


@pytest.mark.parametrize("method", ["crf", "tnt", "baseline", "svm", "maxent", "tree"])
def test_gold_without_punctuation_gives_a_tagger_that_tags_it(method, tmp_path):
    gold = sentence("xale bi dem", xpos=["NC", "ARTD", "VVBP"])
    baat.train(gold, tagset="wolof", method=method).save(tmp_path / "m.baat")
    tagged = baat.load(tmp_path / "m.baat").tag("xale bi , dem ?", confidence=True)
    assert tagged[0].tags == ["NC", "ARTD", "$,", "VVBP", "$."]
    assert tagged.confidence[2] == 1


def test_a_little_gold_keeps_what_the_start_and_the_examples_say(toy_tagger):
    gold = sentence("muka bi", xpos=["NC", "ARTD"])
    tagger = baat.train(gold, start=toy_tagger, tagset="wolof")
    assert tagger.tag("muka ab guoon , ko .")[0].tags == ["NC", "ARTI", "VVBP", "$,", "PRO", "$."]
    assert baat.train(gold, start=tagger).tagset == WOLOF


def test_bootstrap_writes_the_tagger_and_the_bible_in_the_tagset(baat_command, gospel):
    baat.write(replace(gospel.select(range(40)), layers={}), "bible.usfm")
    files = "--tagged", "bible.conllu", "--dictionary", "words.tsv"
    baat_command("bootstrap", "bible.usfm", "--tagset", "wolof", "-o", "m.baat", *files)
    assert baat.load("m.baat").tagset == WOLOF
    assert {("$,", "PUNCT", ""), ("NC", "NOUN", "")} <= set(columns(baat.read("bible.conllu")))
    assert set(baat.read_lexicon("words.tsv").tags) <= set(WOLOF)
    assert "CC BY" in baat_command("info", "m.baat").stdout


def test_tag_and_convert_write_every_implied_column(baat_command, toy_tagger):
    toy_tagger.save("m.baat")
    tag = "tag", "m.baat", "--tagset", "wolof"
    output = baat_command(*tag, input="Muka bi.").stdout
    assert "\tbi\t_\tDET\tARTD\tDefinite=Def|PronType=Art\t" in output
    assert "bi/ARTD" in baat_command(*tag, "--to", "slash", input="Muka bi.").stdout
    Path("gold.txt").write_text("мориноосоо_NPBS явахгүй_VFX ._PUN\n", "utf-8")
    baat_command("convert", "gold.txt", "--tagset", "mongolian", "-o", "gold.conllu")
    assert columns(baat.read("gold.conllu"))[:2] == [
        ("NPBS", "NOUN", "Case=Abl|Number=Plur|Poss=Yes"),
        ("VFX", "VERB", "Polarity=Neg|Tense=Fut"),
    ]
    back = baat.convert("gold.conllu", tagset="mongolian", to="underscore")
    assert back == Path("gold.txt").read_text("utf-8")


def test_gold_columns_are_kept():
    gold = sentence("a b c", xpos=["NB", "NB", "NB"], upos=["ADV", "", "NOUN"])
    assert columns(with_implied_columns(gold, MONGOLIAN)) == [
        ("NB", "ADV", ""),
        ("NB", "NOUN", "Case=Abl"),
        ("NB", "NOUN", "Case=Abl"),
    ]
    gold = sentence("a b", xpos=["NB", "NB"], feats=["", "Case=Dat"])
    assert with_implied_columns(gold, MONGOLIAN).layer("feats").tolist() == ["", "Case=Dat"]


def test_a_tagset_file_gives_features_and_punctuation(tmp_path):
    table = "tag\texamples\tupos\tfeatures\nNS\txale\tNOUN\tNumber = Sing; Case=Nom\n"
    table += "A\t, ;\tPUNCT\t\nB\t., ?, ...\tPUNCT\t_\nC\t«»\tPUNCT\t\n"
    (tmp_path / "tags.tsv").write_text(table, "utf-8")
    tagset = baat.read_tagset(tmp_path / "tags.tsv")
    assert tagset.feats("NS") == "Case=Nom|Number=Sing"
    assert [tagset[tag].examples for tag in "ABC"] == [(",", ";"), (".", "?", "..."), ("«", "»")]
    baat.write(MONGOLIAN, tmp_path / "tags.toml")
    assert baat.read_tagset(tmp_path / "tags.toml").feats("NGB") == "Case=Abl"


@pytest.mark.parametrize(
    ("line", "problem"), [('pl = "plural"', "not a list of features"), ('du = "N=D"', "no 'du'")]
)
def test_wrong_features_are_refused_with_their_line(tmp_path, line, problem):
    text = f'[tags.N]\ntakes = ["n"]\n[subtags.n]\npl = "plural"\n[feats.n]\n{line}\n'
    (tmp_path / "tags.toml").write_text(text, "utf-8")
    with pytest.raises(InputError, match=f"line 6: .*{problem}"):
        baat.read_tagset(tmp_path / "tags.toml")


def test_a_sheet_has_the_own_tags_in_the_column_tag(tmp_path):
    gold = sentence("xale bi", xpos=["NC", "ARTD"])
    tagged = baat.train(gold, tagset="wolof", method="baseline").tag(gold.untagged())
    baat.write(tagged, tmp_path / "tagged.csv")
    first_row = (tmp_path / "tagged.csv").read_text("utf-8").splitlines()[1]
    assert first_row.startswith("1,xale,NC,NOUN")
    again = baat.read(tmp_path / "tagged.csv")
    assert again.tags.tolist() == ["NC", "ARTD"]
    assert columns(again) == columns(tagged)


def test_a_batch_has_no_upos_that_would_be_wrong_after_a_correction(tmp_path):
    gold = sentence("xale bi", xpos=["NC", "ARTD"])
    tagger = baat.train(gold, tagset="wolof", method="baseline")
    baat.write(baat.select(gold.untagged(), model=tagger).corpus, tmp_path / "batch.conllu")
    assert columns(baat.read(tmp_path / "batch.conllu")) == [("NC", "", ""), ("ARTD", "", "")]
    retrained = baat.train(tmp_path / "batch.conllu", start=tagger)
    assert (retrained.layers, retrained.tagset) == (("xpos",), WOLOF)


def test_training_on_from_a_tagger_keeps_its_tagset_although_the_gold_has_upos():
    gold = sentence("xale bi", xpos=["NC", "ARTD"], upos=["NOUN", "DET"])
    tagger = baat.train(gold, start=baat.train(gold, tagset="wolof"))
    assert (tagger.layers[0], tagger.tagset) == ("xpos", WOLOF)


def test_own_tags_that_are_spelled_like_upos_come_back_from_a_sheet(tmp_path):
    gold = sentence("xale dem fi", xpos=["NOUN", "VERB", "PART"], upos=["NOUN", "VERB", "ADV"])
    baat.write(replace(gold, main_layer="xpos"), tmp_path / "gold.csv")
    again = baat.read(tmp_path / "gold.csv")
    assert (columns(again), again.tag_layer) == (columns(gold), "xpos")
