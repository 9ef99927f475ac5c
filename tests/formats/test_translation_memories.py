"""TMX and XLIFF as translation tools really write them."""

import pytest
from lxml import etree

from baat.errors import InputError
from baat.formats.bitexts import read_bitext, render_bitext


def tmx(*units):
    """Each unit is a list of a language and the content of its <tuv>."""
    body = "".join(
        "<tu>" + "".join(f'<tuv xml:lang="{code}">{text}</tuv>' for code, text in unit) + "</tu>\n"
        for unit in units
    )
    return f'<?xml version="1.0"?>\n<tmx version="1.4"><header/><body>\n{body}</body></tmx>'


def unit(number, *languages):
    return [(language, f"<seg>{language} {number}</seg>") for language in languages]


def xliff(body):
    return (
        '<xliff version="1.2"><file source-language="en" target-language="wo"><body>\n'
        f"{body}</body></file></xliff>"
    )


def texts(bitext):
    return [(pair.source, pair.target) for pair in bitext]


@pytest.mark.parametrize("languages", [None, ("en", "wo"), ("eng", "wol"), ("English", "Wolof")])
def test_regional_variants_are_one_language(saved, languages):
    memory = tmx(unit(1, "en", "wo"), unit(2, "en-US", "wo-SN"), unit(3, "en-GB", "wo"))
    pairs = read_bitext(saved(memory), languages=languages)
    assert texts(pairs) == [("en 1", "wo 1"), ("en-US 2", "wo-SN 2"), ("en-GB 3", "wo 3")]
    assert pairs.languages == ("en", "wo")


def test_variants_are_joined_across_the_files_of_an_xliff(saved):
    files = "".join(
        f'<file source-language="{source}" target-language="wo"><body><trans-unit id="1">'
        f"<source>{source}</source><target>Waaw</target></trans-unit></body></file>"
        for source in ("fr-FR", "fr-SN")
    )
    pairs = read_bitext(saved(f'<xliff version="1.2">{files}</xliff>'))
    assert (list(pairs.source), pairs.languages) == (["fr-FR", "fr-SN"], ("fr", "wo"))


def test_one_variant_can_be_asked_for_and_the_rest_is_counted(saved, caplog):
    memory = tmx(unit(1, "en-US", "wo-SN"), unit(2, "en", "fr"), unit(3, "en-GB", "fr"))
    pairs = read_bitext(saved(memory), languages=("en-US", "wo"))
    assert texts(pairs) == [("en-US 1", "wo-SN 1")]
    assert "line 4 (and 1 more): left out, as it is in neither en-US nor wo-SN" in caplog.text


def test_variants_that_translate_each_other_stay_apart(saved):
    memory = tmx(unit(1, "pt-PT", "pt-BR"), unit(2, "pt-PT", "pt-BR"))
    assert read_bitext(saved(memory)).languages == ("pt-PT", "pt-BR")


def test_scripts_are_never_mixed(saved):
    path = saved(tmx(unit(1, "fr", "ff-Latn-SN"), unit(2, "fr", "ff-Adlm-GN")))
    with pytest.raises(InputError, match="'ff' matches several languages"):
        read_bitext(path, languages=("fr", "ff"))


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ('<target state="new">Boil it.</target>', ""),
        ('<target state="needs-translation">Boil it.</target>', ""),
        ('<target state="needs-l10n"> Boil it.</target>', ""),
        ('<target state="needs-translation">[NAB: NOT TRANSLATED]</target>', ""),
        ('<target state="new">Baxal ko.</target>', "Baxal ko."),
        ('<target state="needs-review-translation">Baxal ko.</target>', "Baxal ko."),
        ('<target state="final">Boil it.</target>', "Boil it."),
        ("<target>Boil it.</target>", "Boil it."),
    ],
)
def test_a_target_that_is_marked_as_untranslated_is_empty(saved, caplog, target, expected):
    path = saved(xliff(f'<trans-unit id="1"><source>Boil it.</source>{target}</trans-unit>'))
    assert texts(read_bitext(path)) == [("Boil it.", expected)]
    assert ("line 2: the target was left out" in caplog.text) == (not expected)


@pytest.mark.parametrize(
    ("state", "target", "expected"),
    [
        ("initial", "Boil it.", ""),
        ("initial", "Baxal.", "Baxal."),
        ("final", "Boil it.", "Boil it."),
    ],
)
def test_version_2_marks_the_segment(saved, state, target, expected):
    path = saved(
        '<xliff version="2.0" srcLang="en" trgLang="wo"><file id="1"><unit id="1">'
        f'<segment state="{state}"><source>Boil it.</source><target>{target}</target></segment>'
        "</unit></file></xliff>"
    )
    assert texts(read_bitext(path)) == [("Boil it.", expected)]


def test_marked_sentences_share_the_state_of_their_target(saved):
    marks = '<mrk mtype="seg" mid="1">One.</mrk> <mrk mtype="seg" mid="2">Two.</mrk>'
    path = saved(
        xliff(
            f'<trans-unit id="1"><source>One. Two.</source><seg-source>{marks}</seg-source>'
            f'<target state="new">{marks}</target></trans-unit>'
        )
    )
    assert texts(read_bitext(path)) == [("One.", ""), ("Two.", "")]


def test_text_without_a_seg_is_read(saved):
    bare = [("en", "<note>Polite</note>\n Come <ph>x</ph>here. "), ("wo", "Kaay fii.")]
    assert texts(read_bitext(saved(tmx(unit(1, "en", "wo"), bare))))[1] == (
        "Come here.",
        "Kaay fii.",
    )


def test_several_segs_are_joined(saved):
    two = [("en", "<seg>One.</seg><seg>Two.</seg>"), ("wo", "<seg>Benn. Ñaar.</seg>")]
    assert texts(read_bitext(saved(tmx(two)))) == [("One. Two.", "Benn. Ñaar.")]


def test_a_second_translation_is_counted(saved, caplog):
    memory = tmx([*unit(1, "en", "wo"), ("wo", "<seg>Beneen.</seg>")])
    assert texts(read_bitext(saved(memory))) == [("en 1", "wo 1")]
    assert "line 3: left out, as its unit already has a text in that language" in caplog.text


@pytest.mark.parametrize(
    ("languages", "codes"),
    [
        (("Français", "Wolof"), ("fr", "wo")),
        (("French", "ff_adlm"), ("fr", "ff-Adlm")),
        (("Phrase d'origine", "Ma langue"), ("x-source", "x-target")),
        (("French", "Français"), ("fr", "x-target")),
        (("Ewe", "fra"), ("ee", "fra")),
        (("de-CH-1901-x-old-print", "x-pulaar"), ("de-CH-1901-x-old-print", "x-pulaar")),
    ],
)
def test_a_header_is_written_as_a_language_code(languages, codes):
    data = b"".join(render_bitext([("Oui.", "Waaw.")], "xliff2", languages=languages))
    root = etree.fromstring(data)
    assert (root.get("srcLang"), root.get("trgLang")) == codes


@pytest.mark.parametrize("format", ["tmx", "xliff", "xliff2"])
def test_references_come_back(saved, format):
    data = b"".join(render_bitext([("Oui.", "Waaw.", None, 'MAT 1:1 <"a">')], format))
    assert read_bitext(saved(data)).references == ['MAT 1:1 <"a">']
