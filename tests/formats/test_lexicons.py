import json

import pytest

from baat.corpus import Layer, Lexicon
from baat.corpus.lexicon import Entry
from baat.errors import InputError
from baat.formats import sfm
from baat.formats.lexicons.reading import read_lexicon, write_lexicon
from baat.storage import InputFile

MIXED = Lexicon.of(
    [
        Entry("La", "PRON", 1),
        Entry("la", "DET", 4),
        Entry("ɓeŋ", "NOUN", kind="example"),
        Entry("Ɓeŋ", "PROPN", kind="name"),
        Entry("Awa", "PROPN", kind="name"),
        Entry("=SUM(A1)", "X"),
        Entry("-1", "NUM"),
        Entry(",", "PUNCT"),
    ]
)


@pytest.fixture
def saved(tmp_path):
    def save(text, name="words.txt"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


def test_readings_are_ranked_and_names_need_a_capital():
    assert MIXED.readings("LA") == ("DET", "PRON")
    assert (MIXED.readings("ɓeŋ"), MIXED.readings("Ɓeŋ")) == (("NOUN",), ("NOUN", "PROPN"))
    shares, complete = MIXED.arrays(Layer.of(["la", "ɓeŋ", "awa"]), ["DET", "NOUN", "PRON"])
    assert shares.ravel() == pytest.approx([0.8, 0, 0.2, 0, 1, 0, 0, 0, 0])
    assert complete.tolist() == [True, False, False]


def test_merging_and_state():
    other = Lexicon.of([("la", "AUX")])
    assert set((MIXED | other).readings("la")) == {"AUX", "DET", "PRON"}
    assert MIXED.overruled_by(other).readings("la") == ("AUX",)
    assert Lexicon.from_state(json.loads(json.dumps(MIXED.state()))) == MIXED


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx", "lift"])
def test_what_is_written_reads_back(tmp_path, suffix):
    write_lexicon(MIXED, tmp_path / f"words.{suffix}")
    found = read_lexicon(tmp_path / f"words.{suffix}")
    assert found == (
        Lexicon.of(it._replace(weight=1) for it in MIXED) if suffix == "lift" else MIXED
    )


@pytest.mark.parametrize(
    "text",
    [
        "la\tDET\nla\tPRON\nxar\tNOUN\n",
        "la\tthe\tDET\nla\tit\tPRON\nxar\tsheep\tNOUN\n",
        "la DET PRON\nxar NOUN\n",
        "la,DET|PRON\nxar,noun\n",
        'Mon lexique\n\nCatégorie;Mot\n"déterminant, pronom";La\nNom;xar\n',
        "word\ttag\tshare\tcount\nla\tDET\t0,5\t8\nla\tPRON\t0.5\t8\nxar\tNOUN\t1\t2\n",
        "\\_sh v3.0 MDF\n\\lx la\n\\ps det\n\\ps pro\n\\lx -am\n\\ps n\n\\se xar\n\\ps n\n",
    ],
)
def test_ways_to_write_a_tag_dictionary(saved, text):
    expected = Lexicon.of([("la", "DET"), ("la", "PRON"), ("xar", "NOUN")])
    assert read_lexicon(saved(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "tag\texamples\nNOUN\txar (sheep), kër\nVERB\tdem\n",
        "NOUN: xar, kër\nVERB: dem\n",
        "Nom : xar, kër\nVerbe : dem,\n",
    ],
)
def test_exemplars_are_not_complete(saved, text):
    found = read_lexicon(saved(text))
    assert found == Lexicon(examples={"xar": {"NOUN": 1}, "kër": {"NOUN": 1}, "dem": {"VERB": 1}})


def test_word_lists_take_their_tag_from_their_name_or_first_line(saved):
    files = [saved("la\nko\n", "wolof-pronouns.txt"), saved("DET\nla\nbi\n")]
    files += [saved("Awa\nMoor Joob\nFaatu\n", "names.txt"), saved("xar\n", "NOUN.txt")]
    found = read_lexicon(files)
    assert found.complete == {"la": {"DET": 1, "PRON": 1}, "ko": {"PRON": 1}, "bi": {"DET": 1}}
    assert (set(found.names), set(found.examples)) == ({"awa", "moor", "joob", "faatu"}, {"xar"})


def test_lift_senses_that_have_no_single_tag_are_reported(saved, caplog):
    def entry(word, *categories, kind="stem"):
        senses = "".join(f'<sense><grammatical-info value="{it}"/></sense>' for it in categories)
        form = f"<lexical-unit><form lang='x'><text>{word}</text></form></lexical-unit>"
        return f'<entry>{form}<trait name="morph-type" value="{kind}"/>{senses}</entry>'

    entries = [entry("dem", "Intransitive verb"), entry("ak", "Preposition", "Conjunction")]
    path = saved(f"<lift>{''.join(entries)}{entry('oon', 'Verb', kind='suffix')}</lift>", "a.lift")
    assert read_lexicon(path) == Lexicon({"dem": {"VERB": 1}}, {"ak": {"ADP": 1}})
    assert "Conjunction (1)" in caplog.text
    own = saved("tag\tdescription\tupos\nW\tdoing word\tVERB\nK\tconjunction\tCCONJ\n", "own.tsv")
    assert read_lexicon(path, own).tags == ["K", "W"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("xar\nkër\n", "does not say what their tag is"),
        ("xar\tNOUN\nkër\tNUON\n", "line 2: 'NUON' is not in .* Did you mean NOUN"),
        ("word\ttag\tweight\nxar\tNOUN\t-1\n", "line 2: a weight is a number"),
        ("word\ttag\taccept\nxar\tNOUN\tmaybe\n", "line 2: write yes or no"),
        ("\\ref 1\n\\tx xar\n", "not a dictionary"),
        ("<html><p/></html>", "not a LIFT"),
    ],
)
def test_bad_lexicons_are_refused_with_the_cause(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_lexicon(saved(text), "upos")


def test_toolbox_fields_keep_their_spacing_and_lines(saved):
    file = InputFile.at(saved("\\id a\n\\ref 1\n\\tx  xar   bi\ndem\n\n\\ref 2\n\\nt\n"))
    assert sfm.records(sfm.fields(file), "ref") == [
        [(2, "ref", "1"), (3, "tx", " xar   bi\ndem")],
        [(6, "ref", "2"), (7, "nt", "")],
    ]


def test_texts_and_dictionaries_are_not_taken_for_each_other(baat_command):
    tagged = "1\txale\t_\tNOUN\t_\t_\t_\t_\t_\t_\n\n"
    assert "--gold" in baat_command("lexicon", "-", input=tagged, status=1).stderr
    lift = '<?xml version="1.0"?><lift version="0.13"></lift>'
    assert "LIFT" in baat_command("convert", "-", "--to", "text", input=lift, status=1).stderr


def test_a_table_is_not_written_under_a_document_name(baat_command):
    result = baat_command("lexicon", "-", "-o", "a.docx", input="word\ttag\na\tX\n", status=1)
    assert ".xlsx" in result.stderr


def lift_entry(word, inside):
    form = f"<lexical-unit><form lang='x'><text>{word}</text></form></lexical-unit>"
    return f'<entry id="{word}">{form}{inside}</entry>'


def lift_sense(category, **glosses):
    texts = "".join(
        f'<gloss lang="{code}"><text>{it}</text></gloss>' for code, it in glosses.items()
    )
    return f'<sense id="{category}"><grammatical-info value="{category}"/>{texts}</sense>'


def test_lift_variants_take_the_categories_of_their_main_entry(saved, caplog):
    def variant(word, main, kind="variant-type"):
        trait = f'<trait name="{kind}" value="any"/>'
        return lift_entry(
            word, f'<relation type="_component-lexeme" ref="{main}">{trait}</relation>'
        )

    caplog.set_level("INFO", "baat")
    entries = [
        variant("early", "dem"),
        lift_entry("dem", lift_sense("Verb") + lift_sense("Noun")),
        variant("second", "early"),
        variant("ofsense", "Noun"),
        variant("compound", "dem", "complex-form-type"),
        variant("circle", "circle"),
        variant("orphan", "gone"),
        lift_entry("dem na", lift_sense("Adverb")),
        lift_entry("-oon", lift_sense("Adverb")),
    ]
    both = {"NOUN": 1, "VERB": 1}
    assert read_lexicon(saved(f"<lift>{''.join(entries)}</lift>", "a.lift")) == Lexicon(
        {"dem": both, "early": both, "second": both, "ofsense": {"NOUN": 1}}
    )
    assert "3 with no part of speech, and 1 of several words" in caplog.text
    assert "or deleted give no tags: 1." in caplog.text


@pytest.mark.parametrize("suffix", ["tsv", "csv", "xlsx", "lift"])
def test_glosses_survive_merging_and_writing(saved, baat_command, tmp_path, suffix):
    senses = lift_sense("Verb", en="go", fr="aller") + lift_sense("Noun", en="=trip")
    lift = saved(f"<lift>{lift_entry('Dem', senses)}</lift>", "a.lift")
    other = saved("\\lx dem\n\\ps v\n\\ge leave; go\n\\ps adv\n\\ge away\n", "b.db")
    extract = saved(
        '{"word": "xar", "pos": "noun", "senses": [{"glosses": ["sheep"]}]}\n', "c.jsonl"
    )
    baat_command("lexicon", lift, other, extract, "-o", output := tmp_path / f"out.{suffix}")
    lexicon = read_lexicon(output)
    assert {entry[:2]: lexicon.glosses_of(entry) for entry in lexicon} == {
        ("dem", "VERB"): {"en": "go; leave", "fr": "aller"},
        ("dem", "NOUN"): {"en": "=trip"},
        ("dem", "ADV"): {"en": "away"},
        ("xar", "NOUN"): {"und": "sheep"},
    }
    assert "sheep" not in str(lexicon.state())
