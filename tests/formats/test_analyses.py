"""Lemmas, morphemes and glosses in every format that has room for them."""

import re
from dataclasses import replace
from pathlib import Path

import docx
import pytest
from formats.test_interlinear import item, saved, scratch, tier, timed, under  # noqa: F401
from lxml import etree

import baat
from baat.corpus import Layer
from baat.corpus.lexicon import Sense
from baat.corpus.morphemes import ANALYSIS_LAYERS
from baat.corpus.translations import free_translations
from baat.errors import InputError
from baat.formats import read_gold
from baat.formats.interlinear import TaggedCopy
from baat.formats.lexicons.reading import read_senses
from baat.storage import InputFile

PLAIN = """\\t Ñu jàngoon=na .
\\m ñu jàng-oon=na .
\\p pro v-sfx=cl .
\\g 3PL read-PST=PRF .
\\cf ñu jàng ***
\\l They had read.

"""
WORDS = [("ñu", "ñu", "3PL", "pro"), ("jàng", "jàng-oon=na", "read-PST=PRF", "v-sfx=cl")]
MORPHS = [("jàng", "read", "v"), ("-oon", "PST", "sfx"), ("=na", "PRF", "cl")]


def flex_word(form, morphs):
    kinds = ("txt", "gls", "msa", "cf")
    items = ("".join(map(item, kinds, (*morph, morph[0]))) for morph in morphs)
    morphemes = "".join(f"<morph>{text}</morph>" for text in items)
    return f"<word>{item('txt', form)}<morphemes>{morphemes}</morphemes></word>"


FLEX = f"""<document><interlinear-text><phrases>
<phrase speaker="Awa" begin-time-offset="0" end-time-offset="100"><words>
{flex_word("Ñu", [("ñu", "3PL", "pro")])}{flex_word("jàngoonna", MORPHS)}</words>
{item("gls", "They had read.", "en")}</phrase>
<phrase><words><word>{item("txt", "Demoon")}</word>
<word>{item("txt", "fii")}{item("pos", "adv")}</word></words></phrase>
</phrases></interlinear-text></document>"""


def of_morphemes(name, values):
    annotations = (under(f"{name}{n}", f"m{n}", value) for n, value in enumerate(values))
    return tier(name, "one", "mb", *annotations)


MB = [under("m0", "w1", "ñu"), under("m1", "w2", "jàng"), under("m2", "w2", "-oon", "m1")]
ELAN = f"""<ANNOTATION_DOCUMENT><HEADER/><TIME_ORDER>
{"".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n}00"/>' for n in range(4))}</TIME_ORDER>
{tier("tx@Awa", "main", "", timed("a1", 0, 1, "Ñu jàngoonna"), timed("a2", 2, 3, "Demoon fii"))}
{tier("word", "parts", "tx@Awa", under("w1", "a1", "Ñu"), under("w2", "a1", "jàngoonna", "w1"))}
{tier("lemma", "one", "word", under("l1", "w1", "ñu"), under("l2", "w2", "jàng"))}
{tier("mb", "parts", "word", *MB, under("m3", "w2", "=na", "m2"))}
{of_morphemes("ge", ["3PL", "read", "-PST", "=PRF"])}
{of_morphemes("ps", ["pro", "v", "sfx", "cl"])}
{tier("ft", "one", "tx@Awa", under("f1", "a1", "They had read."))}
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="main"/>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="parts" CONSTRAINTS="Symbolic_Subdivision"/>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="one" CONSTRAINTS="Symbolic_Association"/>
</ANNOTATION_DOCUMENT>"""

TOOLBOX = """\\_sh v3.0  400  Text

\\ref 1
\\ELANBegin 00:00:00.000
\\ELANEnd 0.1
\\ELANParticipant Awa
\\tx Ñu  jàngoonna
\\mb ñu  jàng -oon =na
\\ge 3PL read -PST =PRF
\\ps pro v    -sfx =cl
\\lm ñu  jàng
\\ft They had read.

\\ref 2
\\tx Demoon fii
\\nt a note
"""
FILES = pytest.mark.parametrize(
    ("format", "text"), [("flextext", FLEX), ("eaf", ELAN), ("toolbox", TOOLBOX)], ids="fet"
)
GUESSES = [("dem", "dem-oon", "go.out-PST", "v-sfx"), ("fii", "fii", "???", "???")]


def analyses(corpus):
    return list(zip(*(corpus.layer(name).tolist() for name in ANALYSIS_LAYERS), strict=True))


def guessed_copy(text, format, guesses):
    copy = TaggedCopy(InputFile.of("story", text), format)
    layers = dict(zip(ANALYSIS_LAYERS, map(Layer.of, zip(*guesses, strict=True)), strict=True))
    copy.fill(copy.corpus.with_layers(**layers))
    Path("copy").write_bytes(copy.render())
    return copy.render()


@FILES
def test_field_texts_give_their_analyses_speakers_and_times(format, text):
    corpus = baat.read(saved("story", text))
    assert analyses(corpus) == [*WORDS, ("",) * 4, ("",) * 4]
    assert "# speaker = Awa\n# start_ms = 0\n# end_ms = 100\n" in corpus.comments[0]
    assert free_translations(corpus) == ["They had read.", ""]


@pytest.mark.parametrize("name", ["a.conllu", "a.csv", "a.xlsx", "a.vrt", "a.igt"])
def test_analyses_and_translations_come_back(name):
    baat.convert(saved("story.eaf", ELAN), output=name)
    corpus = baat.read(name)
    assert analyses(corpus) == [*WORDS, ("",) * 4, ("",) * 4]
    assert free_translations(corpus) == ["They had read.", ""]
    assert name == "a.igt" or "# speaker = Awa\n# start_ms = 0\n" in corpus.comments[0]


def test_plain_text_is_cut_at_spaces_and_written_back_unchanged():
    path = saved("a.txt", PLAIN.replace("Ñu", "«Ñu,"))
    corpus = read_gold(path, needs_tags=False)
    assert corpus.forms.tolist() == ["«Ñu,", "jàngoon=na", "."]
    assert not corpus.has(corpus.tag_layer)
    baat.convert(path, output="a.conllu")
    assert "MGloss=read-PST=PRF|MPos=v-sfx=cl|MSeg=jàng-oon=na" in Path("a.conllu").read_text(
        "utf-8"
    )
    assert baat.convert("a.conllu", to="interlinear") == Path(path).read_text("utf-8")


def test_plain_text_may_have_a_tag_for_each_word():
    corpus = baat.read(saved("a.txt", PLAIN.replace("v-sfx=cl", "v")))
    assert corpus.tags.tolist() == ["pro", "v", "."]
    assert not corpus.has("mpos")


@pytest.mark.parametrize(
    ("lines", "segments", "glosses"),
    [
        ("\\mb dem    -oon\n\\ge go out -PST", "dem-oon", "go.out-PST"),
        ("\\mb *dem -oon\n\\ge ***  -PST", "dem-oon", "???-PST"),
        ("\\mb dem-oon.\n\\ge go-PST", "dem-oon", "go-PST"),
        ("\\mb dem - oon\n\\ge go  - PST", "dem-oon", "go-PST"),
        ("\\mb demoon\n\\ge son-in-law", "demoon", "son.in.law"),
        ("\\ge had gone", "", "had.gone"),
    ],
)
def test_toolbox_lines_as_people_write_them(lines, segments, glosses):
    word = baat.read(saved("a.txt", f"\\ref 1\n\\tx demoon.\n{lines}\n"))[0][0]
    assert (word.form, word["mseg"], word["mgloss"]) == ("demoon", segments, glosses)


def test_glosses_that_do_not_line_up_are_reported(caplog):
    corpus = baat.read(saved("a.txt", "\\t ma demoon\n\\m ma dem-oon\n\\g I go PST\n"))
    assert not corpus.has("mgloss")
    assert "line 3: the morphemes, glosses or lemmas do not line up" in caplog.text


@FILES
def test_guesses_go_into_a_copy_and_are_not_gold(format, text):
    wrong = ("x", "x-y", "X-Y", "x-y")
    first = guessed_copy(text.encode(), format, [wrong, wrong, *GUESSES])
    corpus = baat.read("copy")
    assert analyses(corpus) == [*WORDS, *GUESSES]
    assert corpus.layer("guessed").tolist() == ["", "", *["lemma,mgloss,mpos,mseg"] * 2]
    baat.convert("copy", output="copy.conllu")
    baat.convert("copy", output="copy.igt")
    for path in "copy", "copy.conllu", "copy.igt":
        assert analyses(baat.read(path)) == [*WORDS, *GUESSES]
        assert analyses(read_gold(path, needs_tags=False)) == [*WORDS, ("",) * 4, ("",) * 4]
    assert guessed_copy(first, format, [wrong] * 4) == first


def test_flex_gets_morphemes_only_where_they_cannot_harm_an_analysis():
    root = etree.fromstring(guessed_copy(FLEX.encode(), "flextext", [*WORDS, *GUESSES]))
    bare, tagged = root.findall(".//word")[2:]
    assert bare.find("morphemes").get("analysisStatus") == "guess"
    assert bare.xpath("morphemes/morph/@type") == ["stem", "suffix"]
    assert tagged.find("morphemes") is None
    assert read_gold("copy")[1].tags == ["", "adv"]


def test_a_toolbox_copy_keeps_its_bytes_and_ignores_guesses_for_edited_text():
    original = TOOLBOX.replace("\n", "\r\n").encode("cp1252")
    copy = guessed_copy(original, "toolbox", [*WORDS, *GUESSES])
    assert re.sub(rb"\\baat_.*\n", b"", copy) == original
    Path("copy").write_bytes(copy.replace(b"\\tx Demoon", b"\\tx Ma demoon"))
    assert not baat.read("copy").has("guessed")


def test_a_toolbox_copy_says_when_a_guess_does_not_fit_its_code_page(caplog):
    original = "\\ref 1\n\\tx demoon\n\\ft Il est allé à Thiès.\n".encode("cp1252")
    copy = guessed_copy(original, "toolbox", [("ɗem", "ɗem-oon", "go-PST", "")])
    assert "ɗem" in copy.decode()
    assert "The copy is in UTF-8" in caplog.text


def test_guessed_glosses_must_fit_a_persons_morphemes():
    text = b"\\ref 1\n\\tx demoon demoon\n\\mb dem -oon de -moon\n"
    guessed_copy(text, "toolbox", [GUESSES[0]] * 2)
    assert analyses(baat.read("copy")) == [GUESSES[0], ("dem", "de-moon", "", "")]


def test_checked_elan_tiers_are_gold():
    copy = guessed_copy(ELAN.encode(), "eaf", [*WORDS, *GUESSES])
    Path("copy").write_bytes(copy.replace(b'ANNOTATOR="baat"', b'ANNOTATOR="Awa"'))
    assert analyses(read_gold("copy"))[2] == GUESSES[0]


def test_accepted_toolbox_lines_are_gold():
    copy = guessed_copy(TOOLBOX.encode(), "toolbox", [*WORDS, *GUESSES])
    Path("copy").write_bytes(copy.replace(b"\\tx Demoon fii\n", b"").replace(b"baat_", b""))
    assert analyses(read_gold("copy")) == [*WORDS, *GUESSES]


def test_a_text_with_only_guesses_is_refused():
    guessed_copy(b"\\ref 1\n\\tx Demoon fii\n", "toolbox", GUESSES)
    with pytest.raises(InputError, match="only a program's guess"):
        read_gold("copy", needs_tags=False)


def test_a_persons_lemma_is_gold_beside_a_guessed_tag():
    text = (
        "\\ref 1\n\\tx ma demoon\n\\ps pro ***\n\\lm ma dem\n\\baat_tx ma demoon\n\\baat_wp *** v\n"
    )
    baat.convert(saved("a.txt", text), output="a.conllu")
    gold = read_gold("a.conllu")
    assert (gold.tags.tolist(), gold.layer("lemma").tolist()) == (["pro", ""], ["ma", "dem"])


def test_tag_writes_a_toolbox_copy():
    tagger = baat.train(saved("gold.txt", TOOLBOX))
    baat.tag(tagger, saved("new.sfm", "\\ref 1\n\\tx Ñu jàngoonna.\n"), "tagged.sfm")
    tagged = baat.read("tagged.sfm")
    assert (tagged[0].tags, tagged[0][1]["lemma"]) == (["pro", "v", "PUNCT"], "jàng")


def test_latex_examples():
    text = PLAIN.replace("read-", "r%d_{x}-").replace("had read", "\\input{a} -- & $")
    latex = baat.convert(saved("a.txt", text), to="latex")
    assert (
        "\\glll\n  Ñu jàngoon=na. \\\\\n  ñu jàng-oon=na \\\\\n"
        "  \\textsc{3pl} r\\%d\\_\\{x\\}-\\textsc{pst}=\\textsc{prf} \\\\\n"
        "\\glt ‘They \\textbackslash{}input\\{a\\} -\\/- \\& \\$.’\n"
    ) in latex


def test_word_examples_are_numbered_and_wrapped():
    long = "".join(f"\\{marker} {' '.join([word] * 12)}\n" for marker, word in ("tx", "g<"))
    baat.convert(saved("a.txt", PLAIN + long.replace("x", "x" * 20)), output="a.docx")
    first, *others = docx.Document("a.docx").tables
    assert [cell.text for cell in first.rows[0].cells[1:]] == [
        "Ñu\nñu\n3pl",
        "jàngoon=na.\njàng-oon=na\nread-pst=prf",
    ]
    runs = first.cell(0, 2).paragraphs[2].runs
    assert [run.text for run in runs if run.font.small_caps] == ["pst", "prf"]
    numbers = ["".join(table.cell(0, 0)._tc.xpath(".//w:t/text()")) for table in others]
    assert numbers[:2] == ["(2)", ""]


@pytest.mark.parametrize(
    ("pattern", "words"),
    [
        ('[mgloss="read-PST=PRF"]', ["jàngoonna"]),
        ('[mgloss="PST"]', []),
        ('[gloss="PST"]', ["jàngoonna"]),
        ('[gloss="pl"%c]', ["Ñu"]),
        ('[gloss="PS"]', []),
        ('[gloss=""]', ["Demoon", "fii"]),
        ("PRF", ["jàngoonna"]),
        ('[morpheme="-oon"]', ["jàngoonna"]),
        ('[morpheme="-jàng"]', []),
        ('[morpheme="o+n" & category="cl" & lemma="jàng"]', ["jàngoonna"]),
        ('[translation="read" & gloss!="PST"]', ["Ñu"]),
        ('<s> [speaker="Awa"]', ["Ñu", "Demoon"]),
    ],
)
def test_search(pattern, words):
    matches = baat.search(saved("story.eaf", ELAN), pattern)
    assert [matches.corpus.forms[start] for start in matches.starts] == words


def test_a_concordance_shows_morphemes_and_glosses():
    report = baat.search(saved("a.txt", PLAIN), "PST").report()
    assert "[jàngoon=na]  .  jàng-oon=na  read-PST=PRF" in report.blocks[0].text()
    assert report.data["lines"][0]["mgloss"] == "read-PST=PRF"


def test_a_dictionary_gives_its_affixes_and_headwords():
    toolbox = "\\lx -oon\n\\a -woon\n\\ge PST\n\n\\lx *jàng\n\\lc jànga\n\\ps v\n\\ge read\n"
    form = '<form lang="wo"><text>{}</text></form>'.format
    lift = f"""<lift><entry><lexical-unit>{form("oon")}</lexical-unit>
    <variant>{form("woon")}</variant><trait name="morph-type" value="suffix"/>
    <sense><gloss lang="en"><text>PST</text></gloss></sense></entry></lift>"""
    past = [Sense(form, "-oon", "", (("en", "PST"),)) for form in ("-oon", "-woon")]
    read = Sense("jàng", "jànga", "v", (("en", "read"),))
    assert read_senses(saved("a.lift", lift)) == past
    assert read_senses(saved("a.db", toolbox)) == [*past, read]


@pytest.mark.parametrize("text", [PLAIN, FLEX], ids=["toolbox", "flextext"])
def test_a_text_is_not_taken_for_an_empty_dictionary(text):
    with pytest.raises(InputError, match=r"not a (LIFT )?dictionary"):
        read_senses(saved("story", text))


def test_a_mark_is_a_letter_only_if_the_morphemes_have_it():
    sentence = "\\t !{0}a {0}oon, fii\n\\m !{0}a {0}-oon fii\n\\g see go-PST here\n\n".format
    tagger = baat.train(saved("a.txt", "".join(map(sentence, "bdfgkl"))))
    assert tagger.tag("!ma moon, fii").forms.tolist() == ["!ma", "moon", ",", "fii"]


def test_a_table_of_glosses_is_enough_for_glossing():
    table = saved("glosses.csv", "word,gloss\nbind,write\n")
    tagger = baat.train(saved("a.txt", PLAIN), lexicon=table)
    assert tagger.tag("bindoon").layer("mgloss").tolist() == ["write-PST"]
    with pytest.raises(InputError, match="no word here has a part of speech"):
        baat.read_lexicon(table)


def test_the_free_translation_is_in_the_commonest_language():
    comments = [
        "# text[gloss] = go.PST\n# text_literal = go\n# text[fra] = parti\n# text[eng] = went\n",
        "# text_literal = is go\n# text[eng] = goes\n",
        "# text_literal = go\n# text_English = go!\n# text[spa] = ve\n",
        "# text[gloss] = go.IMP\n# text_comment = check this one\n",
    ]
    corpus = replace(baat.Corpus.from_sentences([["dem"]] * 4), comments=comments)
    assert free_translations(corpus) == ["went", "goes", "ve", ""]
    found = baat.search(corpus, "dem").translated(slice(3))
    assert [translation.text for translation in found] == ["went", "goes", "ve"]


def test_corrected_glosses_that_do_not_go_back_are_counted(caplog):
    baat.convert(saved("story.flextext", FLEX), output="a.conllu")
    baat.convert("story.flextext", tags="a.conllu", output="same.flextext")
    assert "Only tags" not in caplog.text
    saved("b.conllu", Path("a.conllu").read_text("utf-8").replace("read-PST", "study-PST"))
    baat.convert("story.flextext", tags="b.conllu", output="copy.flextext")
    assert "must be corrected in FLEx or ELAN: 1." in caplog.text
