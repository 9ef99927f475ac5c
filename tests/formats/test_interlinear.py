from pathlib import Path

import pytest
from lxml import etree

import baat
from baat.errors import InputError
from baat.formats import read_gold
from baat.formats.bitexts import read_bitext
from baat.formats.reading import read_tagged
from baat.text import Tokeniser


def item(kind, text, lang="wo", more=""):
    return f'<item type="{kind}" lang="{lang}"{more}>{text}</item>'


def morph(form, category):
    return f"<morph>{item('txt', form)}{item('msa', category)}</morph>"


FLEX = f"""<?xml version="1.0" encoding="utf-8"?>
<document version="2"><interlinear-text><!-- mine --><paragraphs><paragraph><phrases>
<phrase begin-time-offset="120"><words>
<word>{item("txt", "Jàngkat")}
<morphemes>{morph("jàng", "v")}{morph("-kat", "v>n")}</morphemes></word>
<word>{item("txt", "bi")}{item("gls", "the", "en")}{item("pos", "det", "en")}</word>
<word>{item("punct", ".")}</word></words>{item("gls", "L'élève.", "fr")}</phrase>
<phrase><words><word>{item("txt", "Dem")}</word></words></phrase>
<phrase>{item("txt", "Kaay fii!")}</phrase>
</phrases></paragraph></paragraphs></interlinear-text></document>"""


def timed(name, first, last, value):
    slots = f'TIME_SLOT_REF1="t{first}" TIME_SLOT_REF2="t{last}"'
    return annotation("ALIGNABLE", name, slots, value)


def under(name, parent, value, previous=""):
    link = f'ANNOTATION_REF="{parent}"' + (previous and f' PREVIOUS_ANNOTATION="{previous}"')
    return annotation("REF", name, link, value)


def annotation(kind, name, links, value):
    return (
        f'<ANNOTATION><{kind}_ANNOTATION ANNOTATION_ID="{name}" {links}><ANNOTATION_VALUE>{value}'
        f"</ANNOTATION_VALUE></{kind}_ANNOTATION></ANNOTATION>"
    )


def tier(name, kind, parent, *annotations):
    parent = parent and f' PARENT_REF="{parent}"'
    body = "".join(annotations)
    return f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="{kind}"{parent}>{body}</TIER>'


ELAN = f"""<ANNOTATION_DOCUMENT><HEADER><PROPERTY NAME="lastUsedAnnotationId">9</PROPERTY></HEADER>
<TIME_ORDER>{"".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n}00"/>' for n in range(6))}
</TIME_ORDER><!-- mine -->
{tier("Awa", "main", "", timed("a1", 0, 1, "Jàngkat bi"), timed("a2", 4, 5, "Kaay fii!"))}
{tier("Modu", "main", "", timed("a3", 2, 3, "Dem"))}
{tier("Notes", "main", "", timed("a9", 2, 3, "a dog barks"))}
{tier("x", "parts", "Awa", under("a5", "a1", "bi", "a4"), under("a4", "a1", "Jàngkat"))}
{tier("POS", "one", "x", under("a6", "a4", "n"), under("a7", "a5", "det"))}
{tier("Traduction-fr", "one", "Awa", under("a8", "a1", "L'élève."))}
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="main"/>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="parts" CONSTRAINTS="Symbolic_Subdivision"/>
<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="one" CONSTRAINTS="Symbolic_Association"/>
<LOCALE LANGUAGE_CODE="en"/><CONTROLLED_VOCABULARY CV_ID="v"/></ANNOTATION_DOCUMENT>"""

FILES = pytest.mark.parametrize(("format", "text"), [("flextext", FLEX), ("eaf", ELAN)], ids="fe")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(name, text):
    Path(name).write_bytes(text.encode())
    return name


def shown(corpus):
    return " | ".join(map(repr, corpus))


@FILES
def test_words_tags_and_translations(format, text):
    corpus = baat.read(path := saved("story", text))
    assert shown(corpus).replace(" ./PUNCT", "") == "Jàngkat/n bi/det | Dem | Kaay fii !"
    assert corpus.texts()[2] == "Kaay fii!"
    assert corpus.comments[0].endswith("# text_fr = L'élève.\n")
    assert read_bitext(path).target == ["L'élève.", "", ""]
    assert shown(read_gold(path)) == shown(corpus)


@FILES
def test_tags_go_into_a_copy(baat_command, toy_tagger, format, text):
    toy_tagger.save("toy.baat")
    baat_command("tag", "toy.baat", saved("story", text), "-o", copy := f"copy.{format}")
    corpus = baat.read(copy)
    assert corpus[0].tags[:2] == ["n", "det"]
    assert corpus.tags.where(bool).all()
    assert shown(read_gold(copy)) == shown(baat.read("story"))  # Guesses are not gold.
    [tagged] = read_tagged(copy)  # As the workbench reads gold.
    assert shown(tagged) == shown(baat.read("story"))

    def elements(root):
        return iter([(it.tag, it.items(), it.text) for it in root.iter() if it.tag != "PROPERTY"])

    after = elements(root := etree.parse(copy))
    assert all(element in after for element in elements(etree.fromstring(text.encode())))
    if format == "eaf":
        ids = root.xpath("//@ANNOTATION_ID")
        assert len(set(ids)) == len(ids) == int(root.findtext(".//PROPERTY"))
        order = list(dict.fromkeys(it.tag for it in root.getroot().iterchildren("*")))
        assert order[2:] == ["TIER", "LINGUISTIC_TYPE", "LOCALE", "CONSTRAINT", order[-1]]
    baat_command("tag", "toy.baat", copy, "-o", f"again.{format}")
    assert Path(f"again.{format}").read_bytes() == Path(copy).read_bytes()


@FILES
def test_corrections_go_back(baat_command, toy_tagger, format, text):
    toy_tagger.save("toy.baat")
    baat_command("tag", "toy.baat", saved("story", text), "-o", copy := f"copy.{format}")
    words = baat.read(copy).forms.tolist()
    baat.write(baat.Corpus.from_sentences([words], [["SYM"] * len(words)]), "new.conllu")
    command = "convert", copy, "--tags", "new.conllu", "--to", format, "-o", "out"
    assert "different tag that they had: 2" in baat_command(*command).stderr
    assert shown(baat.read("out")).startswith("Jàngkat/n bi/det")
    assert "Dem/SYM | Kaay/SYM fii/SYM" in shown(baat.read("out"))
    baat_command(*command, "--overwrite")
    assert shown(baat.read("out")).startswith("Jàngkat/SYM bi/SYM")
    saved("new.conllu", Path("new.conllu").read_text("utf-8").replace("\tKaay", "\tToog"))
    assert "at 'Toog', this stops being the text" in baat_command(*command, status=1).stderr


@pytest.mark.parametrize("width", [len, lambda text: len(text.encode())])
def test_toolbox_aligns_morphemes_by_column(width):
    def line(marker, *cells):
        return f"\\{marker} " + "".join(cell + " " * (16 - width(cell)) for cell in cells) + "\r\n"

    text = (
        "\\_sh v3.0 400 Text\r\n\\ref s1\r\n"
        + line("tx", "Ñëwoon", "xx", "ŋaaye")
        + line("mb", "ñëw -oon", "", "ŋ- aaye")
        + line("ps", "v -sfx", "", "pfx- n")
        + line("tx", "fii.")
        + line("ps", "adv")
        + "\\ft He came\r\nhere.\r\n\\ref s2\r\n\\tx Waaw,\r\nkaay.\r\n"
    )
    corpus = baat.read(saved("story.txt", text))
    assert shown(corpus) == "Ñëwoon/v xx ŋaaye/n fii/adv ./PUNCT | Waaw , kaay ."
    assert next(iter(read_bitext("story.txt")))[:2] == ("Ñëwoon xx ŋaaye fii.", "He came here.")


def test_gate():
    def token(start, end, tag):
        feature = f"<Feature><Name>category</Name><Value>{tag}</Value></Feature>"
        return (
            f'<Annotation Type="Token" StartNode="{start}" EndNode="{end}">{feature}</Annotation>'
        )

    text = (
        '<GateDocument><TextWithNodes><Node id="0"/>𞤀𞤢<Node id="4"/>.<Node id="5"/> <Node id="6"/>'
        'Dem<Node id="9"/></TextWithNodes><AnnotationSet/><AnnotationSet Name="mine">'
        f"{token(6, 9, 'V')}{token(0, 4, 'N')}{token(4, 5, 'P')}</AnnotationSet></GateDocument>"
    )
    assert shown(read_gold(saved("a.xml", text))) == "𞤀𞤢/N ./P | Dem/V"
    with pytest.raises(InputError, match="nodes are not in the text"):
        baat.read(saved("a.xml", text.replace('id="9"', 'id="8"')))


def eaf(*tiers):
    head, _, rest = ELAN.partition("<TIER ")
    inside = '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="phrase" CONSTRAINTS="Included_In"/>'
    return saved("a.eaf", head + "".join(tiers) + inside + rest[rest.index("<LINGUISTIC_TYPE") :])


def parts(name, parent, text):
    return [
        under(f"{name}{n}", parent, part, f"{name}{n - 1}" * (n > 0))
        for n, part in enumerate(text.split())
    ]


def pairs(path, **options):
    return [pair[:2] for pair in read_bitext(path, **options)]


@pytest.mark.parametrize("numbers", [("1", "2"), ("1.1", "1.2"), ("tale_001", "tale_002")])
@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("divided", [False, True])
def test_elan_numbers_are_not_the_text(numbers, nested, divided):
    segments = timed("s1", 0, 1, numbers[0]), timed("s2", 2, 3, numbers[1])
    above = tier("Parts", "main", "", timed("p1", 0, 3, "")) * nested
    above += tier("Segments", "phrase" if nested else "main", "Parts" * nested, *segments)
    text = tier("Wolof", "one", "Segments", under("x", "s1", "xar bi"), under("y", "s2", "dem"))
    if divided:
        text = tier(
            "Mots", "parts", "Segments", *parts("x", "s1", "xar bi"), under("y", "s2", "dem")
        )
    path = eaf(above, text, tier("English", "one", "Segments", under("t", "s2", "go")))
    assert pairs(path) == [("xar bi", ""), ("dem", "go")]
    times = "# start_ms = 200\n# end_ms = 300\n"
    assert baat.read(path).comments[1] == f"# ref = {numbers[1]}\n{times}# text_en = go\n"


def test_elan_words_with_tone_numbers_are_text():
    path = eaf(tier("Awa", "main", "", timed("s1", 0, 1, "ma1"), timed("s2", 2, 3, "ma2")))
    assert baat.read(path).texts() == ["ma1", "ma2"]


@pytest.mark.parametrize("name", ["{}@{}", "{1}-{0}", "{}_{}"])
@pytest.mark.parametrize("second", ["", "Viens."])
def test_elan_speakers_are_not_languages(name, second):
    tiers = []
    for start, (speaker, text, english) in enumerate(
        [("Ami", "Kaay.", "Come."), ("Bo", "Waaw.", "Yes.")]
    ):
        speech = name.format("tx", speaker)
        french = under(f"n{speaker}", speaker, second * (speaker == "Ami"))
        tiers += [
            tier(speech, "main", "", timed(speaker, start, start + 1, text)),
            tier(name.format("ft", speaker), "one", speech, under(f"e{speaker}", speaker, english)),
            tier(name.format("ftn", speaker), "one", speech, french),
        ]
    languages = ("x-source", "ft") if second else None
    assert pairs(eaf(*tiers), languages=languages) == [("Kaay.", "Come."), ("Waaw.", "Yes.")]


@pytest.mark.parametrize("parent", ["mb", "ge"])
def test_elan_morphemes_without_a_word_tier(parent, baat_command, toy_tagger, caplog):
    def labels(name, above, text):
        return [under(f"{name}{n}", f"{above}{n}", it) for n, it in enumerate(text.split())]

    path = eaf(
        tier("tx", "main", "", timed("s1", 0, 1, "Demoon, xarit bi."), timed("s2", 2, 3, "a b")),
        tier("mb", "parts", "tx", *parts("mb", "s1", "dem -oon xarit bi"), under("z", "s2", "ab")),
        tier("ge", "one", "mb", *labels("ge", "mb", "go PST friend the"), under("zz", "z", "x")),
        tier(
            "ps",
            "one",
            parent,
            *labels("ps", parent, "v sfx n ***"),
            under("q", "z" if parent == "mb" else "zz", "n"),
        ),
    )
    assert shown(baat.read(path)) == "Demoon/v ,/PUNCT xarit/n bi ./PUNCT | a b"
    assert "Tags: ps (4)." in caplog.text
    assert "no word or sentence matches them: mb (1), ps (1)." in caplog.text
    toy_tagger.save("toy.baat")
    baat_command("tag", "toy.baat", path, "-o", "copy.eaf")
    tags = baat.read("copy.eaf")[0].tags
    assert (tags[0], tags[2], all(tags)) == ("v", "n", True)


def test_elan_with_no_tier_of_text_is_refused():
    with pytest.raises(InputError, match=r"a\.eaf: none of these tiers .*: Notes"):
        baat.read(eaf(tier("Notes", "main", "", timed("s1", 0, 1, "Dem na."))))


@pytest.mark.parametrize(
    ("text", "account"),
    [
        (ELAN, "Text: Awa (2), Modu (1). Words: x (2). Tags: POS (2)."),
        (ELAN, "Left out, as not text, analyses or translations: Notes (1)."),
        (
            FLEX,
            "Morphemes: morph (1). Glosses: word/gls (1). Tags: pos (2). Translations: gls (1).",
        ),
        ("\\ref 1\n\\tx a\n\\xy b\n", r"Text: \tx (1). References: \ref (1). Left out, as not"),
        ("\\ref 1\n\\tx a\n\\ref 2\n\\ft b\n", r"no word or sentence matches them: \ft (1)."),
        ("My tale\n\n\\t a\n\\l b\n", "line 1: this line has no marker"),
    ],
    ids=range(6),
)
def test_readers_say_what_they_used_and_left_out(text, account, caplog):
    caplog.set_level("INFO", "baat")
    baat.read(saved("story", text))
    assert account in caplog.text


@pytest.mark.parametrize("marker", ["ftr", "ft_fr", "FTE", "l"])
def test_toolbox_translation_markers(marker):
    assert pairs(saved("a.txt", f"\\ref 1\n\\tx Dem na\n\\{marker} Parti\n")) == [
        ("Dem na", "Parti")
    ]


def test_toolbox_literal_translations_yield_to_free_ones():
    assert pairs(saved("a.txt", "\\tx Dem na\n\\l go PRF\n\\ft Gone\n")) == [("Dem na", "Gone")]


def test_interlinear_lines_without_references():
    records = [("xar bi", "the sheep"), ("demoon", ""), ("waaw", "yes")]
    text = "".join(f"\\t {it}\n\\m {it}\n\\g x\n\\l {english}\n\n" for it, english in records)
    assert pairs(saved("a.txt", text)) == records
    text = "\\t Dem.\n\\g go\n\n\\t Kaay.\n\\f Come.\n\n\\t Waaw.\n\\f Yes.\n"
    assert pairs(saved("a.txt", text)) == [("Dem.", ""), ("Kaay.", "Come."), ("Waaw.", "Yes.")]


@pytest.mark.parametrize(
    ("morphemes", "words"),
    [
        ('na: "u ki?', 'na:/a "u/b ki?/c ./PUNCT'),
        ("na u ki", 'na/a :/PUNCT "/PUNCT u/b ki/c ?/PUNCT ./PUNCT'),
    ],
)
def test_toolbox_morphemes_show_which_marks_are_letters(morphemes, words):
    text = f'\\tx na: "u ki?.\n\\mb {morphemes}\n\\ps a b c\n'
    assert shown(baat.read(saved("a.txt", text))) == words


@pytest.mark.parametrize(
    ("tokeniser", "words"),
    [
        (Tokeniser(), ["ma", ":", "dem", "."]),
        (Tokeniser(letters="a:"), ["ma:", "dem", "."]),
        (Tokeniser(pretokenized=True), ["ma:", "dem."]),
    ],
)
def test_interlinear_lines_follow_the_tokeniser(tokeniser, words):
    path = saved("a.txt", "\\tx ma: dem.\n\\mb ma dem\n\\ge I go\n")
    assert baat.read(path, tokeniser=tokeniser).forms.tolist() == words
