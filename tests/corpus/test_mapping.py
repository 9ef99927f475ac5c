import pytest

from baat.corpus import Tagset
from baat.corpus.tagsets.mapping import Row, apply_edits, propose_tag
from baat.errors import InputError

UPOS = Tagset.built_in("upos")
CASES = Tagset.from_state(
    {
        "separator": ".",
        "subtags": {"case": {"G": "genitive"}},
        "tags": {"N": {"takes": ["case?"], "upos": "NOUN"}, "N.G": {"main": "N"}, "V": "verb"},
    }
)


def test_a_merge_keeps_the_tag_that_had_the_code():
    tagset, codes = apply_edits(UPOS, [Row("AUX", "VERB"), Row("VERB", "VERB")])
    assert (tagset["VERB"], codes) == (UPOS["VERB"], {"AUX": "VERB", "VERB": "VERB"})


def test_every_universal_tag_names_its_upos_once_one_is_renamed():
    tagset, _codes = apply_edits(UPOS, [Row("NOUN", "N"), Row("VERB", "VERB"), Row("", "IDEO")])
    assert [tagset[tag].upos for tag in tagset] == ["NOUN", "VERB", None]


@pytest.mark.parametrize("row", [Row("", "NOUN"), Row("VERB", "A B")])
def test_a_new_tag_may_not_repeat_another_or_have_a_space(row):
    with pytest.raises(InputError, match="twice, or has a space"):
        apply_edits(UPOS, [Row("NOUN", "NOUN"), row])


def test_a_combination_stands_alone_once_it_leaves_its_main_class():
    for rows in (
        [Row("N", "N"), Row("N.G", "GEN")],
        [Row("N.G", "N.G")],
        [Row("N", "V"), Row("N.G", "N.G"), Row("V", "V")],
    ):
        tagset, codes = apply_edits(CASES, rows)
        assert tagset.parse(codes["N.G"]) == (codes["N.G"], ())


def test_the_same_code_is_proposed_and_otherwise_the_same_upos():
    assert [propose_tag(CASES, tag, UPOS) for tag in ("N.G", "V", "gone")] == ["NOUN", "", ""]
    assert [propose_tag(UPOS, tag, CASES) for tag in ("NOUN", "V")] == ["N", "V"]
