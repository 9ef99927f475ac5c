"""The draft dictionary: what it guesses, what people correct, and the files that it writes."""

import csv
import random
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import docx
import pytest
import toy
from lxml import etree

import baat
from baat.alignment.glosses import Gloss
from baat.corpus import Bitext, Corpus, Layer
from baat.errors import InputError
from baat.formats.bitexts import write_bitext
from baat.formats.lexicons.drafts import Correction, Example
from baat.formats.lexicons.glossaries import read_glossary
from baat.formats.lexicons.reading import read_senses
from baat.formats.tables import reading
from baat.formats.tables.reading import rows
from baat.formats.tables.writing import write_table
from baat.sharing.dictionary.alphabet import Alphabet
from baat.sharing.dictionary.draft import DraftDictionary
from baat.sharing.dictionary.entries import Entry, articles_of
from baat.storage import InputFile

PAIRS, GOLD = toy.translated(300)


def word_for(english):
    return "".join(random.Random(english).choices(toy.SYLLABLES, k=3))


HOUSE, DOG, SAW, BIG = map(word_for, ["house", "dog", "saw", "big"])


@pytest.fixture(scope="module")
def tagger():
    return baat.train(GOLD)


@pytest.fixture(scope="module")
def guessed(tagger):
    return baat.dictionary(tagger, PAIRS)


def edited(path, **changes):
    """Change cells of a sheet: each keyword is a word, and gives new values by column."""
    header, *body = (row.cells for row in rows(InputFile.at(path)))
    table = [dict.fromkeys(header, "") | dict(zip(header, row, strict=False)) for row in body]
    table = [row | changes.get(row["word"], {}) for row in table]
    write_table(path, [header, *(list(row.values()) for row in table)])
    return path


def test_pairs_give_glosses_tags_counts_and_translated_examples(guessed):
    entry = guessed[HOUSE.upper()]
    assert (entry.word, entry.tag, entry.gloss("en")) == (HOUSE, "NOUN", "house")
    assert entry.count == GOLD.forms.tolist().count(HOUSE)
    assert entry.confidence("en") > 0.8
    assert not entry.confirmed
    assert HOUSE in entry.examples[0].text
    assert "house" in entry.examples[0].translations["en"]
    counts = [entry.count for entry in guessed.entries]
    assert counts == sorted(counts, reverse=True)
    assert guessed.languages == ["en"]


def test_a_bible_gives_english_and_french_with_verses(bootstrapped, gospel):
    words = baat.dictionary(bootstrapped, replace(gospel, layers={}))
    assert words.languages == ["en", "fr"]
    jesus = next(entry for entry in words.entries if entry.gloss("en").startswith("Jesus"))
    assert jesus.gloss("fr").startswith("Jésus")
    assert jesus.examples[0].reference.startswith("MRK ")
    assert "Jesus" in jesus.examples[0].translations["en"]


def test_the_sides_of_pairs_may_be_swapped_and_a_repeated_text_counts_once(tagger, guessed):
    swapped = Bitext(PAIRS.target, PAIRS.source)
    assert baat.dictionary(tagger, [swapped, GOLD.untagged()]).rows() == guessed.rows()


def test_pairs_of_other_languages_are_refused(toy_tagger):
    with pytest.raises(InputError, match="neither side"):
        baat.dictionary(toy_tagger, PAIRS)


def test_a_glossed_text_gives_glosses_in_the_language_of_its_translations():
    text = Corpus.from_sentences([["demoon,", "kër"], ["dem"]] * 3).with_layers(
        mpos=Layer.of(["V-TAM", "N", "V"] * 3),
        mseg=Layer.of(["dem-oon", "kër", "dem"] * 3),
        mgloss=Layer.of(["ir-PST", "casa", "ir"] * 3),
    )
    text = replace(text, comments=["# text_es = fue a casa\n", "# text_es = ve\n"] * 3)
    words = baat.dictionary(baat.train(text), Corpus.from_text("këroon"), gold=text)
    assert words.languages == ["es"]
    assert (words["demoon"].gloss("es"), words["demoon"].confirmed) == ("ir", {"es", "tag"})
    assert (words["demoon"].tag, words["demoon"].examples[0].text) == ("V", "demoon, kër")
    assert words["demoon"].examples[0].translations == {"es": "fue a casa"}
    assert (words["këroon"].gloss("es"), words["këroon"].confirmed) == ("casa", set())


def test_gold_gives_an_entry_for_each_usual_tag(tagger):
    gold = Corpus.from_sentences([[DOG]] * 30, [["VERB"]] * 20 + [["NOUN"]] * 9 + [["X"]])
    entries = baat.dictionary(tagger, PAIRS, gold=gold).entries
    found = [(entry.tag, entry.confirmed) for entry in entries if entry.word == DOG]
    assert found == [("VERB", {"tag"}), ("NOUN", {"tag"})]


def test_the_tags_that_bootstrapping_lists_are_not_confirmed(tagger, guessed, tmp_path):
    write_table(tmp_path / "voted.tsv", [("word", "tag", "share", "count"), (DOG, "VERB", 0.6, 9)])
    assert baat.dictionary(tagger, PAIRS, lexicon=tmp_path / "voted.tsv")[DOG] == guessed[DOG]


def test_rare_words_are_left_out_unless_people_confirmed_them(tagger):
    text = Corpus.from_text(f"{DOG} {DOG} {HOUSE} {SAW}")
    words = baat.dictionary(tagger, text, min_count=2, lexicon=baat.Lexicon.of([(SAW, "VERB")]))
    assert {entry.word: entry.count for entry in words.entries} == {DOG: 2, SAW: 1}


@pytest.mark.parametrize("name", ["draft.xlsx", "draft.csv", "draft.tsv"])
def test_corrections_in_a_sheet_survive_two_rounds(tagger, guessed, tmp_path, name):
    guessed.save(tmp_path / name)
    assert baat.dictionary(tagger, PAIRS, lexicon=tmp_path / name).rows() == guessed.rows()
    the, man, road = map(word_for, ["the", "man", "road"])
    changes = {
        HOUSE: {"gloss": "home; =hut"},
        DOG: {"accept": "Oui"},
        SAW: {"tag": "verb, aux", "gloss": ""},
        BIG: {"accept": "no"},
        the: {"word": "ðe"},
        man: {"example": f"{man} la", "translation (en)": "A man."},
        road: {"example": "", "translation (en)": ""},
    }
    sheet = edited(tmp_path / name, **changes)
    for number in 1, 2:
        words = baat.dictionary(tagger, PAIRS, lexicon=sheet)
        assert (words[HOUSE].gloss("en"), words[HOUSE].confirmed) == ("home, =hut", {"en"})
        assert words[DOG].confirmed == {"tag", "en"}
        saw = [(entry.tag, entry.gloss("en")) for entry in words.entries if entry.word == SAW]
        assert saw == [("VERB", ""), ("AUX", "")]
        assert words.omitted == [BIG]
        assert words[the].lemma == "ðe"
        assert words[man].examples[0] == Example(f"{man} la", {"en": "A man."})
        assert words[road].examples == []
        assert sum(bool(entry.confirmed) for entry in words.entries) == 7
        words.save(sheet := tmp_path / f"{number}{name}")


def test_added_rows_and_an_emptied_tag_survive_two_rounds(tagger, guessed, tmp_path):
    header, *body = guessed.rows()
    copy = next(row for row in body if row[0] == DOG)
    body = [[SAW, "", *row[2:]] if row[0] == SAW else row for row in body]
    added = [["xaj", *copy[1:3], "puppy", *copy[4:]], ["Kanadaa"], [HOUSE, "VERB", "", "dwell"]]
    added = [row + [""] * (len(header) - len(row)) for row in added]
    write_table(sheet := tmp_path / "d.csv", [header, *body, *added])
    for number in 1, 2:
        words = baat.dictionary(tagger, PAIRS, lexicon=sheet)
        assert (words["xaj"].gloss("en"), words["xaj"].guesses()) == ("puppy", {"tag": "NOUN"})
        assert (words[DOG], words[SAW].tag, words["kanadaa"].word) == (guessed[DOG], "", "Kanadaa")
        house = [(it.tag, it.gloss("en"), it.confirmed) for it in words.entries if it.word == HOUSE]
        assert house == [("NOUN", "house", set()), ("VERB", "dwell", {"tag", "en"})]
        words.save(sheet := tmp_path / f"{number}.csv")


def test_a_further_sense_does_not_inherit_confirmed_glosses():
    noun, verb = Correction("ɗaa", "NOUN"), Correction("ɗaa", "VERB")

    def confirmed(*corrections):
        entries = SMALL.with_corrections(corrections).entries
        return [entry.confirmed for entry in entries if entry.word == "ɗaa"]

    assert confirmed(noun, verb) == [{"tag", "en"}, {"tag"}]
    assert confirmed(verb) == [{"tag", "en"}]


def test_a_table_may_have_one_tag_of_its_own(tagger, tmp_path):
    table = [("word", "tag"), *((f"w{number}", "NOUN") for number in range(20)), ("pat", "IDEO")]
    write_table(tmp_path / "list.csv", table)
    assert baat.dictionary(tagger, PAIRS, lexicon=tmp_path / "list.csv")["pat"].tag == "IDEO"


def test_glosses_that_people_gave_are_kept_in_any_language(tagger, tmp_path):
    write_table(tmp_path / "list.csv", [("Mot", "gloss (fra)"), (DOG, "chien")])
    baat.dictionary(tagger, PAIRS, lexicon=tmp_path / "list.csv", gloss="eng").save(
        tmp_path / "d.csv"
    )
    entry = baat.dictionary(tagger, PAIRS, lexicon=tmp_path / "d.csv")[DOG]
    assert (entry.gloss("en"), entry.gloss("fr"), entry.confirmed) == ("dog", "chien", {"fr"})


@pytest.mark.parametrize("step", [1, -1])
def test_words_and_glosses_need_no_header(tagger, tmp_path, step):
    table = [(DOG, "hound"), (HOUSE, "home"), ("pat", "silent")]
    write_table(tmp_path / "list.csv", [row[::step] for row in table])
    words = baat.dictionary(tagger, PAIRS, lexicon=tmp_path / "list.csv")
    assert [(word, words[word].gloss("en")) for word, _ in table] == table
    assert (words[DOG].tag, words[DOG].confirmed) == ("NOUN", {"en"})


def test_two_columns_of_unknown_words_need_a_header(tagger, tmp_path):
    write_table(tmp_path / "list.csv", [("xaj", "hound"), ("kër", "home")])
    with pytest.raises(InputError, match="not clear which has the words"):
        baat.dictionary(tagger, PAIRS, lexicon=tmp_path / "list.csv")


@pytest.mark.parametrize("header", [("word", "tag"), ("word", "gloss"), (DOG, "NOUN")])
def test_a_workbook_is_parsed_once(tagger, tmp_path, monkeypatch, header):
    write_table(path := tmp_path / "list.xlsx", [header, (HOUSE, "NOUN")])
    monkeypatch.setattr(reading, "grids", parse := Mock(wraps=reading.grids))
    baat.dictionary(tagger, GOLD.untagged(), lexicon=path)
    baat.speller(GOLD, lexicon=path)
    assert parse.call_count == 2


@pytest.mark.parametrize("name", ["second.csv", "second.lift"])
@pytest.mark.parametrize(("lemma", "headword"), [("", "xaj"), (DOG, "xaj"), ("xa", "xa")])
def test_a_respelled_word_reaches_the_speller(tagger, guessed, tmp_path, name, lemma, headword):
    guessed.save(tmp_path / "first.csv")
    sheet = edited(tmp_path / "first.csv", **{DOG: {"word": "xaj", "lemma": lemma}})
    baat.dictionary(tagger, PAIRS, lexicon=sheet).save(tmp_path / name)
    entry = baat.dictionary(tagger, PAIRS, lexicon=tmp_path / name)[DOG]
    assert (entry.spelling, entry.headword) == ("xaj", headword)
    checker = baat.speller(GOLD, lexicon=tmp_path / name)
    assert list(filter(checker.accepts, [DOG, "xaj", HOUSE])) == ["xaj", HOUSE]


def test_a_wrong_tag_in_a_sheet_is_reported_with_its_line(tagger, guessed, tmp_path):
    guessed.save(tmp_path / "d.csv")
    edited(tmp_path / "d.csv", **{guessed.entries[2].word: {"tag": "NUON"}})
    with pytest.raises(InputError, match=r"d.csv, line 4: .*NUON"):
        baat.dictionary(tagger, PAIRS, lexicon=tmp_path / "d.csv")


def test_other_readers_take_only_corrections_from_a_sheet(guessed, tmp_path):
    guessed.save(tmp_path / "d.xlsx")
    sheet = edited(tmp_path / "d.xlsx", **{DOG: {"accept": "yes"}, HOUSE: {"gloss": "home"}})
    assert [entry[:2] for entry in baat.read_lexicon(sheet)] == [(DOG, "NOUN")]
    assert {sense.form: sense.glosses for sense in read_senses(sheet)} == {
        DOG: (("en", "dog"),),
        HOUSE: (("en", "home"),),
    }
    assert {pair[:2] for pair in read_glossary(sheet)} == {(DOG, "dog"), (HOUSE, "home")}


def test_a_corrected_sheet_is_not_replaced(tagger, guessed, tmp_path, baat_command):
    sheet = tmp_path / "d.csv"
    guessed.save(sheet)
    guessed.save(sheet)
    before = edited(sheet, **{DOG: {"lemma": "xaj"}}).read_bytes()
    with pytest.raises(InputError, match="would be lost"):
        guessed.save(sheet)
    baat.write(GOLD, "gold.conllu")
    refusal = baat_command("lexicon", "--gold", "gold.conllu", "-o", sheet, status=1)
    assert "would be lost" in refusal.output
    assert sheet.read_bytes() == before
    baat.dictionary(tagger, PAIRS, lexicon=sheet).save(sheet)
    assert baat.dictionary(tagger, PAIRS, lexicon=sheet)[DOG].lemma == "xaj"


def test_the_command_writes_the_promised_columns(tagger, baat_command):
    tagger.save("my.baat")
    write_bitext(PAIRS, "pairs.tsv")
    baat_command("dictionary", "my.baat", "pairs.tsv", "--gloss", "eng", "-o", "d.tsv")
    with Path("d.tsv").open(encoding="utf-8") as file:
        table = {row["word"]: row for row in csv.DictReader(file, delimiter="\t")}
    assert (table[DOG]["tag"], table[DOG]["gloss"]) == ("NOUN", "dog")
    assert int(table[DOG]["count"]) == GOLD.forms.tolist().count(DOG)


SMALL = DraftDictionary(
    [
        Entry("nyo", "NOUN", 9, "", {"en": [Gloss("<b>fish", 0.9)]}, [Example("a\x01 nyo", {})]),
        Entry("demoon", "VERB", 5, "dem", {"en": [Gloss("went", 0.2)]}),
        Entry("ɗaa", "NOUN", 3, "", {"en": [Gloss("lie", 1.0)]}, [], frozenset({"tag", "en"})),
        Entry("nzu", "ADJ", 2, "", {"en": [Gloss("red", 1.0)]}, [], frozenset({"en"})),
    ],
    ["en"],
    language="wo",
    alphabet="a d ɗ e n ny z",
)


def test_lift_is_valid_and_gives_back_only_what_people_confirmed(tmp_path):
    path = tmp_path / "d.lift"
    SMALL.save(path)
    tree = etree.parse(path)
    etree.RelaxNG(file=str(Path(__file__).with_name("lift.rng"))).assertValid(tree)
    assert tree.xpath("//lexical-unit/form[@lang='wo']/text/text()") == ["dem", "ɗaa", "nzu", "nyo"]
    assert tree.xpath("//variant/form/text/text()") == ["demoon"]

    def confirmed():
        return {sense.form: (sense.category, *sense.glosses) for sense in read_senses(path)}

    by_people = {"ɗaa": ("NOUN", ("en", "lie")), "nzu": ("", ("en", "red"))}
    assert confirmed() == by_people
    assert [entry.word for entry in baat.read_lexicon(path)] == ["ɗaa"]
    tree.find("entry[@id='nyo']/sense/trait[@name='status']").set("value", "Confirmed")
    tree.find("entry[@id='dem']/sense/gloss/text").text = "go"
    tree.write(path)
    assert confirmed() == by_people | {
        "nyo": ("NOUN", ("en", "<b>fish")),
        "dem": ("", ("en", "go")),
    }


def test_lift_does_not_move_confirmed_values_between_forms_and_is_not_replaced(tmp_path):
    def entry(word, lemma, gloss, *confirmed):
        return Entry(word, "PRON", 1, lemma, {"en": [Gloss(gloss, 1.0)]}, [], frozenset(confirmed))

    entries = [entry("mu", "", "he", "en"), entry("ñu", "mu", "we", "lemma")]
    entries += [entry("ko", "mu", "him", "lemma", "en", "tag"), entry("yow", "yo", "you", "en")]
    path = tmp_path / "d.lift"
    for _ in range(2):
        DraftDictionary(entries, ["en"]).save(path)
    assert {sense.form: sense[1:4] for sense in read_senses(path)} == {
        "mu": ("mu", "PRON", (("en", "he"),)),
        "ñu": ("mu", "", ()),
        "ko": ("mu", "PRON", (("en", "him"),)),
        "yow": ("yow", "", (("en", "you"),)),
    }
    with pytest.raises(InputError, match="would be lost"):
        SMALL.save(path)


def test_a_headword_without_a_tag_joins_its_forms():
    entries = [
        *SMALL.entries,
        Entry("dem", glosses={"en": [Gloss("go")]}, confirmed=frozenset({"en"})),
    ]
    (article,) = (it for it in articles_of(entries, Alphabet()) if it.entry.word == "dem")
    assert (article.entry.tag, article.entry.gloss("en")) == ("VERB", "go")
    assert [form.word for form in article.forms] == ["demoon"]


def test_word_marks_guesses_and_has_a_reverse_index(tmp_path):
    SMALL.save(tmp_path / "d.docx")
    lines = [line.text.strip() for line in docx.Document(tmp_path / "d.docx").paragraphs]
    assert lines[2:6] == ["D d", "dem?  verb? (demoon?) went?? [5]", "Ɗ ɗ", "ɗaa  noun lie. [3]"]
    assert {"Ny ny", "lie  ɗaa", "<b>fish  nyo?"} <= set(lines)


@pytest.mark.parametrize(
    ("letters", "words"),
    [
        ("", "a-b ac éba ec ɛdi fa nu nyɔ ña ŋku ɔ"),
        ("a b d e ɛ g gb n ny u", "ab Ca ébu ɛb gu gba nu nya"),
        ("a à b", "ab àa b"),
        ("", "ሀገር ለም መሬት"),
    ],
)
def test_alphabetical_order(letters, words):
    backwards = words.split()[::-1]
    assert sorted(backwards, key=Alphabet(letters).key) == words.split()
