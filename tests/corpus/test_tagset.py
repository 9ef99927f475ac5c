import json
import re
from itertools import product

import pytest

from baat.corpus import UPOS, Corpus, Layer, Tagset, at_level
from baat.corpus.tagsets.codes import split
from baat.corpus.tagsets.tagset import BUILT_IN
from baat.errors import InputError

UD, MONGOLIAN = Tagset.built_in("upos"), Tagset.built_in("mongolian")
WOLOF, DETAILED = Tagset.built_in("wolof"), Tagset.built_in("wolof-detailed")


def tagged(**layers):
    columns = {name: text.split() for name, text in layers.items()}
    words = columns.pop("words", None) or [f"w{n}" for n in range(len(min(columns.values())))]
    filled = {name: Layer.of(column) for name, column in columns.items()}
    return Corpus.from_sentences([words]).with_layers(**filled)


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_tagsets_are_described_mapped_and_storable(name):
    tagset = Tagset.built_in(name)
    for it in tagset, *map(tagset.at_level, tagset.levels):
        assert Tagset.from_state(json.loads(json.dumps(it.state()))) == it
        assert all(it.explain(tag) for tag in it)
    for tag, level in product(tagset, tagset.levels):
        assert tagset.to_level(tag, level) in tagset.at_level(level)


def test_built_in_tagsets_have_the_published_sizes():
    assert tuple(UD) == UPOS
    assert {UD.to_level(tag, "universal") for tag in UD} == set(Tagset.built_in("universal"))
    assert (len(list(WOLOF)), len(list(WOLOF.at_level("general")))) == (74, 14)
    assert (len(list(DETAILED)), len(list(MONGOLIAN))) == (19, 29)
    assert sum(map(len, MONGOLIAN.subtags.values())) == 22 - 1  # Two forms of the verb share S.
    assert all(tag.isascii() for tag in [*WOLOF, *MONGOLIAN, *MONGOLIAN.subtags["noun"]])
    repaired = {tag for tag in WOLOF if WOLOF[tag].reconstructed}
    assert repaired == {"DWQ", "PDEM", "VVNEG", "PROV3SG", "VMPV", "VVCR", "VVED"}
    assert all(DETAILED.to_level(tag, "standard") in WOLOF for tag in DETAILED)


def test_combinations_are_parsed_and_explained():
    assert MONGOLIAN.parts("NBS") == ("N", "noun:B", "noun:S")
    assert MONGOLIAN.explain("NP") == "noun + plural"
    assert MONGOLIAN.explain("VP") == "verb + present"
    assert not set(MONGOLIAN.parts("NP")) & set(MONGOLIAN.parts("VP"))
    assert MONGOLIAN.parts("VBB") == ("V", "verb:B", "noun:B")
    assert MONGOLIAN.parts("JJS") == ("JJS",)
    assert (MONGOLIAN["RNG"].upos, MONGOLIAN["RNG"].open) == ("PROPN", True)
    assert DETAILED.explain("ATDs.b.P") == "singular definite article + b class + near"
    assert [DETAILED.to_level("ATDp.ñ.SF", it) for it in ("medium", "general")] == ["ATDSF", "AT"]
    assert not any(tag in DETAILED for tag in ["ATDs", "ATDs.P.b", "ATDs.b.P.", "ATDsb.P", ""])
    assert not any(tag in MONGOLIAN for tag in ["NF", "PUNG", "G", "N" + "G" * 5000])


def test_splitting_agrees_with_a_regular_expression():
    groups = {"x": {"ab": "ab", "a": "a"}, "y": {"b": "b", "c": "c"}}
    for size in range(6):
        for text in map("".join, product("abc", repeat=size)):
            found = split(text, ["x*", "y", "x?"], groups, "")
            assert (found is not None) == bool(re.fullmatch("(ab|a)*[bc](ab|a)?", text))
            assert found is None or "".join(code for _, code in found) == text


@pytest.mark.parametrize(
    ("tagset", "typed", "meant"),
    [
        (UD, " noun\u00a0", "NOUN"),
        (UD, "ΝΟUΝ", "NOUN"),
        (UD, "NUON", None),
        (UD, "", None),
        (MONGOLIAN, "n в s", "NBS"),
        (WOLOF, "isuf", "ISuF"),
        (DETAILED, "atdp.Ñ.r", "ATDp.ñ.R"),
        (Tagset.infer(tagged(xpos="Vr VR")), "vr", None),
        (Tagset.infer(tagged(xpos="Vr VR")), "Vr ", "Vr"),
        (Tagset.infer(tagged(xpos="сущ гл")), "СУЩ", "сущ"),
    ],
)
def test_resolve_forgives_only_what_is_unambiguous(tagset, typed, meant):
    assert tagset.resolve(typed) == meant


def test_the_nearest_tag():
    slips = {"NUON": "NOUN", "adverb": "ADV", "PROP": "PROPN", "PUNC": "PUNCT", "VREB": "VERB"}
    assert {slip: UD.nearest(slip) for slip in slips} == slips
    assert WOLOF.nearest("NCC") == "NC"
    assert MONGOLIAN.nearest("NGHG.") == "NGHG"
    assert DETAILED.nearest("ATDs.y,R") == "ATDs.y.R"
    assert "only looks the same" in str(MONGOLIAN.advice("РТ"))
    assert "none is close" in str(UD.advice("?" * 10_000))


@pytest.mark.parametrize(
    ("tags", "tag", "parts"),
    [
        ("N NG NL NP NPG NPL NGS NLS NS NEG PN PT PR", "NPG", ("N", "N:P", "N:G")),
        ("N NG NL NP NPG NPL NGS NLS NS NEG PN PT PR", "NEG", ("NEG",)),
        ("N NG NL NP NPG NPL NGS NLS NS NEG PN PT PR", "PN", ("PN",)),
        ("PREP PREP_DEF GEN GEN_DEF PRON PRON_DEM", "GEN_DEF", ("GEN", "sub:DEF")),
        ("N.P N.S V.P V.D", "V.P", ("V", "V:P")),
        ("NN-S- NE-P- Vt--- Z#---", "NE-P-", ("N", "N:E", "position4:P")),
        ("NOUN EXCL-POINT INT-MARK SEMI-COLON COLON", "INT-MARK", ("INT-MARK",)),
        (" ".join(UPOS), "PROPN", ("PROPN",)),
    ],
)
def test_structure_is_inferred_where_there_is_some(tags, tag, parts):
    tagset = Tagset.infer(tagged(xpos=tags))
    assert tagset.parts(tag) == parts
    assert set(tags.split()) <= set(tagset)
    assert Tagset.from_state(tagset.state()) == tagset


def test_inference_finds_examples_classes_and_upos():
    corpus = tagged(
        words="xale bi téere bi kër gi xale bi",
        xpos="NC AT NC AT NC AT NC AT",
        upos="NOUN DET NOUN DET NOUN DET NOUN PRON",
    )
    tagset = Tagset.infer(corpus)
    assert (tagset["AT"].examples, tagset["AT"].upos) == (("bi", "gi"), "DET")
    assert (tagset["NC"].open, tagset["AT"].open) == (True, False)
    assert Tagset.infer(corpus, "upos").explain("DET") == UD.explain("DET")


def test_thousands_of_tags_are_refused():
    with pytest.raises(InputError, match=r"3,000 different tags.*another column"):
        Tagset.infer(tagged(xpos=" ".join(f"s{n}" for n in range(3000))))


@pytest.mark.parametrize(
    ("level", "layer", "tags"),
    [
        ("main", "xpos", "ATDs Pobj"),
        ("medium", "xpos", "ATDSF PRON"),
        ("general", "xpos", "AT PD"),
        ("upos", "upos", "DET PRON"),
        ("universal", "xpos", "DET PRON"),
    ],
)
def test_levels_map_a_corpus_and_leave_a_mapped_one(level, layer, tags):
    once, layers = at_level(tagged(xpos="ATDs.b.SF Pobj.3s.PF"), level, DETAILED)
    assert (layers, once.layer(layer).tolist()) == ((layer,), tags.split())
    for again in once, tagged(**{layer: tags}):
        assert at_level(again, level, DETAILED)[0].layer(layer).tolist() == tags.split()


def test_a_coarse_corpus_can_be_made_coarser():
    corpus, _ = at_level(tagged(xpos="ATDSF PRON"), "general", DETAILED)
    assert corpus.layer("xpos").tolist() == ["AT", "PD"]


def test_column_levels():
    corpus = tagged(upos="PROPN CCONJ", xpos="NC CC", feats="Number=Sing Polarity=Pos")
    assert at_level(corpus, None)[1] == ("upos", "xpos", "feats")
    assert at_level(corpus, None, WOLOF)[1] == ("xpos", "upos", "feats")
    assert at_level(corpus, "feats")[1] == ("upos", "feats")
    assert at_level(corpus, "upos", WOLOF)[0].layer("upos").tolist() == ["PROPN", "CCONJ"]
    assert at_level(corpus, "universal")[0].layer("xpos").tolist() == ["NOUN", "CONJ"]


@pytest.mark.parametrize(
    ("tags", "level", "tagset", "message"),
    [
        ("NC", "generl", WOLOF, "Choose from: upos, xpos, feats, general, universal"),
        ("NC", "upos", None, "has no UPOS. It has the levels: xpos"),
        ("NC", "feats", WOLOF, "has no FEATS"),
        ("NC VVNFG", "general", WOLOF, "Did you mean VVNEG"),
        ("I.2s.CF", "medium", DETAILED, "does not say what I.2s.CF is at the level medium"),
    ],
)
def test_a_level_that_cannot_be_had(tags, level, tagset, message):
    with pytest.raises(InputError, match=message):
        at_level(tagged(xpos=tags), level, tagset)
