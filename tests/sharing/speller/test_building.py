"""Which words a spelling checker accepts, leaves out and suggests."""

import json
import random
import unicodedata

import pytest
import toy

import baat
from baat.annotation.morphology import Affix, Morphology
from baat.collection.changes import apply
from baat.corpus import Corpus, Lexicon
from baat.corpus.lexicon import Sense
from baat.errors import InputError
from baat.formats.tables.writing import write_table
from baat.sharing.speller.neighbours import edits, is_one_edit
from baat.sharing.speller.saving import Speller

VERBS = ["bind", "jàng", "ligg", "togg", "fecc", "sang"]
PARADIGMS = " ".join(f"{verb}al {verb}oon" for verb in VERBS)


def speller(text, **options):
    return baat.speller(Corpus.from_text(text), **options)


def left_out(checker):
    return {outlier.word: (outlier.reason, outlier.correction) for outlier in checker.left_out}


def test_a_learned_rule_needs_several_stems():
    assert speller(f"{PARADIGMS} gunnal").accepts("gunnoon")
    assert not speller(f"{PARADIGMS} gunnal").accepts("gunnin")
    assert not speller("bindal bindoon gunnal").accepts("gunnoon")


def test_a_prefix_rule_and_a_suffix_rule_combine():
    checker = speller(
        " ".join(f"ku{verb}al ku{verb}oon wa{verb}al" for verb in VERBS) + " kugunnal"
    )
    assert checker.accepts("wagunnoon")


def test_a_declared_affix_goes_only_on_stems_of_its_tags():
    lexicon = Lexicon.of([("dem", "VERB"), ("ci", "ADP"), ("ngir", "ADP")])
    checker = speller("Dem ci ngir.", affixes="wolof", lexicon=lexicon)
    assert (checker.accepts("demoon"), checker.accepts("ngiroon")) == (True, False)


def test_a_typo_of_a_frequent_word_does_not_pass_by_a_learned_rule():
    text = " ".join(f"{verb} {verb}i" for verb in VERBS)
    assert speller(f"{text} gunn").accepts("gunni")
    assert not speller(text + " gunn" * 30).accepts("gunni")
    assert speller(text + " gunn" * 30, accept=["gunni"]).accepts("gunni")
    affixes = Morphology((Affix("-i", ("VERB",), ("VERB",)),))
    assert speller(text + " gunn" * 30, affixes=affixes).accepts("gunni")


def test_typos_and_foreign_sentences_are_left_out():
    english = "The government said that the weather would shortly improve throughout the north."
    text = toy.corpus(600, seed=1).texts()
    checker = baat.speller(Corpus.from_lines([*text, *["ndaxte ."] * 200, "ndaxet .", english]))
    assert left_out(checker)["ndaxet"] == ("typo", "ndaxte")
    assert left_out(checker)["government"] == ("foreign", "")
    assert not any(map(checker.accepts, ["ndaxet", "government"]))
    assert len(checker.left_out) < 30 < len(checker.words)


def test_a_rare_spelling_is_left_out_if_it_lacks_diacritics_but_not_if_it_has_them():
    checker = speller("kër kudi " * 10 + "ker kuɗi")
    assert left_out(checker) == {"ker": ("diacritics", "kër")}
    assert checker.accepts("kuɗi")


def test_a_rare_word_with_another_tone_is_not_one_that_lacks_diacritics():
    checker = speller("sùn ọ̀run " * 10 + "sún ọrun")
    assert left_out(checker) == {"ọrun": ("diacritics", "ọ̀run")}


def test_the_rare_words_of_a_large_alphabet_are_not_foreign():
    rng, syllables = random.Random(0), [chr(code) for code in range(0x1200, 0x1240)]
    words = ["".join(rng.choices(syllables, k=5)) for _ in range(800)]
    checker = baat.speller(Corpus.from_lines([*words[:400] * 3, *words[400:], "weather"]))
    assert left_out(checker)["weather"] == ("foreign", "")
    assert len(checker.left_out) < 10


def test_a_single_foreign_word_in_the_same_script_is_left_out():
    rng, syllables = random.Random(0), [first + vowel for first in "bdklmnst" for vowel in "aiu"]
    words = ["".join(rng.choices(syllables, k=4)) for _ in range(800)]
    checker = baat.speller(Corpus.from_lines([*words[:400] * 3, *words[400:], "blinds"]))
    assert left_out(checker)["blinds"] == ("foreign", "")


def test_diacritics_and_special_letters_are_suggested_first():
    checker = speller("neex nee ne " * 50 + "ñëw ŋaam naan naan ọ̀rọ̀ Sénégal.")
    firsts = [checker.suggest(word)[0] for word in ("new", "Naam", "ngaam", "ORO", "senegal")]
    assert firsts == ["ñëw", "Ŋaam", "ŋaam", "Ọ̀RỌ̀", "Sénégal"]


def test_names_keep_their_capitals():
    checker = speller("Xale bi gis na Awa ak uJesu. Bi xale dem.")
    assert all(map(checker.accepts, ["xale", "Xale", "XALE", "Awa", "AWA", "uJesu", "UJESU"]))
    assert not any(map(checker.accepts, ["awa", "ujesu", "xALe"]))


def test_the_unicode_form_of_the_text_does_not_matter():
    text = f"{PARADIGMS} ẹ́kọ́"
    assert speller(unicodedata.normalize("NFD", text)) == speller(text)


def test_lists_overrule_the_text(tmp_path):
    sheet, listed = tmp_path / "keep.xlsx", tmp_path / "wrong.txt"
    write_table(sheet, [("Kept", ""), ("word", "correction"), ("ker", "kor")])
    listed.write_bytes("gunnoon\r\nword\r\nthe, jàngal\r\n".encode("utf-16"))
    checker = speller(f"{PARADIGMS} gunnal {'kër ' * 10} ker The", accept=sheet, reject=listed)
    assert checker.accepts("ker")
    assert not any(map(checker.accepts, ["word", "Kept", "kor", "gunnoon", "The", "jàngal"]))


def test_a_lexicon_gives_words_but_not_its_affixes():
    lexicon = Lexicon.of([("ŋaam", "NOUN"), ("-oon", "PART"), ("àll bi", "NOUN"), ("awa", "X")])
    assert set(speller("dem Awa", lexicon=lexicon).words) == {"dem", "Awa", "ŋaam", "àll", "bi"}


def test_headwords_are_right_unless_they_are_affixes():
    senses = [Sense("demoon", "dem"), Sense("bonga", "-bong"), Sense("-oon", "woon")]
    assert set(speller("ci", lexicon=Lexicon(senses=senses)).words) == {
        "ci",
        "demoon",
        "dem",
        "bonga",
    }


def test_a_spelling_that_people_corrected_in_a_dictionary_sheet_is_right(tmp_path):
    rows = [("word", "tag", "gloss", "accept", "guessed")]
    rows += [("Yesu", "PROPN", "", "yes", "word=Yeesu"), ("ŋaam", "", "jaw", "", "word=ŋaam")]
    rows += [("xqz", "NOUN", "", "", "word=xqz | tag=NOUN")]
    write_table(tmp_path / "draft.tsv", rows)
    checker = speller("dem Yeesu", lexicon=tmp_path / "draft.tsv")
    words = ["Yesu", "Yeesu", "yesu", "ŋaam", "xqz"]
    assert list(filter(checker.accepts, words)) == ["Yesu", "ŋaam"]
    assert left_out(checker) == {"Yeesu": ("rejected", "")}
    assert speller("dem Yeesu", lexicon=tmp_path / "draft.tsv", accept=["Yeesu"]).accepts("Yeesu")


def test_a_corrected_capital_does_not_reject_the_word():
    checker = speller("ci Kër", lexicon=Lexicon(senses=[Sense("Kër", "kër", spelling="kër")]))
    assert checker.accepts("kër")
    assert checker.accepts("Kër")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.db", "\\lx ŋaam\n\\ge jaw\n\n\\lx -oon\n\\ge PST\n"),
        ("a.lift", "<lift><entry><lexical-unit>{}</lexical-unit></entry></lift>"),
        ("a.txt", "dem\nŋaam\n"),
        ("a.csv", "word,gloss\nŋaam,jaw\n"),
        ("a.csv", "word,tag\nŋaam,\ndem,VERB\n"),
        ("a.tsv", "jaw\tŋaam\ngo\tdem\n"),
        ("a.tsv", "# my list\nŋaam\tjaw\ndem\tgo\n"),
        ("a.tsv", "word\tgloss\n# checked yesterday\nŋaam\tjaw\n"),
        ("a.tsv", "word\tcount\nŋaam\t3\ndem\t2\n"),
        ("a.txt", "ŋaam 12\ndem 3\n"),
    ],
)
def test_a_lexicon_needs_no_tags(tmp_path, caplog, name, content):
    (tmp_path / name).write_text(content.format("<form><text>ŋaam</text></form>"), "utf-8")
    assert set(speller("dem", lexicon=tmp_path / name).words) == {"dem", "ŋaam"}
    assert not caplog.text


def test_an_affix_finds_the_categories_of_a_dictionary_in_its_own_tags(tmp_path):
    (tmp_path / "a.db").write_text("\\lx bind\n\\ps Verb\n\n\\lx xale\n\\ps Noun\n", "utf-8")
    write_table(tmp_path / "affixes.csv", [("affix", "tag", "stem"), ("-oon", "v", "v")])
    checker = speller("ci", lexicon=tmp_path / "a.db", affixes=tmp_path / "affixes.csv")
    assert list(filter(checker.accepts, ["bindoon", "xaleoon"])) == ["bindoon"]


def test_sentence_pairs_without_a_header_are_named_by_languages(tmp_path):
    pairs, story = tmp_path / "pairs.tsv", tmp_path / "story.txt"
    pairs.write_text("L'enfant est parti.\tXale bi dem na.\n" * 5, "utf-8")
    story.write_text("Góor gi toog.", "utf-8")
    with pytest.raises(InputError, match=r"languages=\('fr', 'wo'\)"):
        baat.speller(pairs, language="target").save(tmp_path / "wo.oxt")
    checker = baat.speller([pairs, story], languages=("fr", "wo"), language="wo-SN")
    checker.save(tmp_path / "wo.oxt")
    assert set(checker.words) == {"xale", "bi", "dem", "na", "góor", "gi", "toog"}


def test_changes_leave_numbers_and_addresses_alone():
    text = "𞤀 Xale bi new\u00a0na, 12 xqz. www.xlae.org @xlae"
    changes = speller("𞤀 xale bi ñëw na").changes(text)
    assert [(change.old, change.new) for change in changes] == [("new", "ñëw"), ("xqz", "xqz")]
    assert apply(text, changes) == text.replace("new", "ñëw")


def test_the_state_is_json():
    checker = speller(f"{PARADIGMS} {'kër ' * 10} ker", reject=["bindin"], language="wo")
    assert Speller.from_state(json.loads(json.dumps(checker.state()))).state() == checker.state()


@pytest.mark.parametrize("text", ["", "12 , ."])
def test_a_text_needs_words(text):
    with pytest.raises(InputError, match="no words"):
        speller(text)


def test_is_one_edit_agrees_with_the_list_of_edits():
    rng = random.Random(0)
    for _ in range(500):
        first, second = ("".join(rng.choices("ab", k=rng.randrange(1, 5))) for _ in range(2))
        assert is_one_edit(first, second) == (second in set(edits(first, "ab")) - {first})
