"""A small file for every reader, and the call that reads it into something to compare."""

import io
import json
import zipfile
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

import docx
import openpyxl
from fpdf import FPDF

import baat
from baat import translation
from baat.annotation.interview.sheets import read_answers
from baat.annotation.morphology.files import read_morphology
from baat.annotation.rules import read_rules
from baat.collection.diacritics import Restorer
from baat.collection.repairs import read_character_map
from baat.formats import read_gold, render
from baat.formats.beads import read_beads
from baat.formats.bitexts import read_bitext
from baat.formats.documents import extract
from baat.formats.lexicons.glossaries import read_glossary
from baat.formats.lexicons.reading import read_lexicon, read_senses
from baat.formats.tagsets import read_tagset
from baat.formats.task_sheets import read_sheet
from baat.formats.vectors import read_pairs, read_vectors
from baat.induction import read_names
from baat.storage import InputFile

STORED = Path(__file__).parent / "stored"


class Sample(NamedTuple):
    data: bytes
    read: Callable[[Path], object]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def saved(package):
    package.save(buffer := io.BytesIO())
    with zipfile.ZipFile(buffer) as archive:  # Without dates, which would make each run differ.
        names = [name for name in archive.namelist() if "styles" not in name or "xl/" in name]
        parts = {name: archive.read(name) for name in names if "theme" not in name}
    return zipped(parts | {"docProps/core.xml": "<coreProperties/>"})


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return saved(book)


def ods(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    return ods_of("".join(f"<table:table-row>{each(cell, row)}</table:table-row>" for row in rows))


def ods_of(table):
    spaces = each(' xmlns:{0}="urn:{0}"', ["office", "table", "text", "calcext"])
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f'<d{spaces}><table:table table:name="a">{table}</table:table></d>',
    }
    return zipped(parts)


def tsv(rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def corpus(path):
    return "".join(render(baat.read(path)))


def gold(path):
    return "".join(render(read_gold(path)))


def bible(path):
    return "".join(render(baat.read(path), "tsv"))


def pairs(path):
    return [pair[:2] for pair in read_bitext(path)]


def document(path):
    return extract(InputFile.at(path)).text()


def lexicon(path):
    return sorted(read_lexicon(path))


def tagset(path):
    return read_tagset(path).state()


def vectors(path):
    words, matrix = read_vectors(path)
    return words, matrix.tolist()


def rules(path):
    return [(rule.keep, rule.tags) for rule in read_rules(path)]


def answers(path):
    interview = baat.Interview(_TEXT)
    read_answers(interview, path)
    return dict(interview.answers), interview.skipped


@cache
def _classes():
    return baat.load(STORED / "format1-classes.baat")


WORDS = [
    [("Awa", "PROPN"), ("ñëw", "VERB"), ("na", "AUX"), ("démb", "ADV"), (".", "PUNCT")],
    [("Xale", "NOUN"), ("bi", "DET"), ("lekk", "VERB"), ("céeb", "NOUN"), (".", "PUNCT")],
    [("Kër", "NOUN"), ("gi", "DET"), ("réy", "VERB"), ("na", "AUX"), ("!", "PUNCT")],
]
WOLOF = ["Awa ñëw na démb.", "Xale bi lekk céeb.", "Kër gi réy na!", "Dañu dem ca géej ga."]
FRENCH = ["Awa est là.", "L'enfant a mangé du riz.", "La maison est très grande !", "Ils y vont."]
PAIRS = list(zip(FRENCH, WOLOF, strict=True))
VERSES = list(enumerate(WOLOF, 1))
ENTRIES = [("kër", "NOUN"), ("ñëw", "VERB"), ("démb", "ADV"), ("xale", "NOUN"), ("bi", "DET")]
XML = '<?xml version="1.0" encoding="UTF-8"?>\n'
_TEXT = baat.Corpus.from_lines(WOLOF)


def each(template, rows):
    return "".join(
        template.format(*row) if isinstance(row, tuple) else template.format(row) for row in rows
    )


def _tagged(word, start="", end="\n"):
    numbered = ([(*it, n) for n, it in enumerate(sentence, 1)] for sentence in WORDS)
    return "".join(start + each(word, sentence).rstrip(" ") + end for sentence in numbered)


def _tables(name, rows, read):
    yield f"{name}.tsv", tsv(rows), read
    yield f"{name}.csv", tsv(rows, ","), read
    yield f"{name}.xlsx", workbook(rows), read


def _corpora():
    yield "story.txt", " ".join(WOLOF[:2]) + "\n\n" + " ".join(WOLOF[2:]) + "\n", corpus
    ranged = (
        "1-2\tdafa"
        + "\t_" * 8
        + "\n"
        + each("{}\t{}\t_\tAUX" + "\t_" * 6 + "\n", [(1, "da"), (2, "fa")])
    )
    row = "{2}\t{0}\t_\t{1}\t_\tA=B\t0\troot\t_\t_\n"
    yield "gold.conllu", _tagged(row, "# sent_id = s\n") + ranged + "\n", gold
    yield "columns.txt", _tagged("{0} {1}\n"), gold
    yield "columns.tsv", _tagged("{0}\t{1}\n"), gold
    yield "slash.txt", _tagged("{0}/{1} "), gold
    yield "underscore.txt", _tagged("{0}_{1} "), gold
    yield "preannotated.txt", _tagged("{0}_<{1}> "), gold
    yield "gold.vrt", _tagged("{0}\t{1}\t{0}\n", "<s>\n", "</s>\n"), gold
    rows = [(n, *it) for n, sentence in enumerate(WORDS, 1) for it in sentence]
    yield from _tables("gold", [("sentence", "word", "tag"), *rows], gold)
    yield "texts.zip", zipped({"a.txt": WOLOF[0], "b/c.txt": WOLOF[1]}), corpus


def _bibles():
    usfm = "\\id MAT\n\\c 1\n\\s Tur\n\\p\n" + each("\\v {} {}\\f + \\ft x\\f*\n", VERSES)
    yield "bible.usfm", usfm, bible
    settings = (
        "<ScriptureText><Encoding>65001</Encoding><Versification>4</Versification></ScriptureText>"
    )
    custom = "MAT 1:3-4 = MAT 1:5-6\n"
    yield (
        "paratext.zip",
        zipped({"41.SFM": usfm, "Settings.xml": settings, "custom.vrs": custom}),
        bible,
    )
    listing = each("MAT 1:{}\n", range(1, 5))
    yield "ebible.zip", zipped({"wol.txt": each("{}\n", WOLOF), "vref.txt": listing}), bible
    yield "verses.txt", each("MAT 1:{} {}\n", VERSES), bible
    yield from _tables(
        "verses", [("book", "chapter", "verse", "text"), *(("MAT", 1, *it) for it in VERSES)], bible
    )
    yield "references.tsv", each("MAT 1:{}\t{}\n", VERSES), bible
    for name, outer, verse in [
        (
            "usx",
            '<usx><book code="MAT"/><chapter number="1"/><para style="p">{}</para></usx>',
            '<verse number="{}"/>{}\n',
        ),
        (
            "usfx",
            '<usfx><book id="MAT"><c id="1"/><p>{}</p></book></usfx>',
            '<v id="{}"/>{}<ve/>\n',
        ),
        ("osis", "<osis><osisText>{}</osisText></osis>", '<verse osisID="Matt.1.{}">{}</verse>\n'),
        (
            "zefania",
            '<XMLBIBLE><BIBLEBOOK bnumber="40"><CHAPTER cnumber="1">{}'
            "</CHAPTER></BIBLEBOOK></XMLBIBLE>",
            '<VERS vnumber="{}">{}</VERS>\n',
        ),
        ("ces", "<cesDoc>{}</cesDoc>", '<seg id="b.MAT.1.{}">{}</seg>\n'),
    ]:
        yield f"{name}.xml", XML + outer.format(each(verse, VERSES)), bible


def _bitexts():
    yield from _tables("pairs", [("fr", "wo"), *PAIRS], pairs)
    yield "bare-pairs.tsv", tsv(PAIRS), pairs
    yield "bars.txt", tsv(PAIRS, " ||| "), pairs
    yield (
        "pairs.jsonl",
        "".join(json.dumps({"fr": a, "wo": b}, ensure_ascii=False) + "\n" for a, b in PAIRS),
        pairs,
    )
    unit = '<tu><tuv xml:lang="fr"><seg>{}</seg></tuv>'
    unit += '<tuv xml:lang="wo"><seg>{}<ph/></seg></tuv></tu>\n'
    yield (
        "pairs.tmx",
        f'{XML}<tmx><header srclang="fr"/><body>{each(unit, PAIRS)}</body></tmx>',
        pairs,
    )
    units = each('<trans-unit id="1"><source>{}</source><target>{}</target></trans-unit>\n', PAIRS)
    yield (
        "pairs.xlf",
        f'{XML}<xliff><file source-language="fr" target-language="wo">{units}</file></xliff>',
        pairs,
    )
    yield (
        "quran.txt",
        each("1|{}|{}\n", VERSES),
        lambda path: [it[:2] for it in read_bitext(path, path)],
    )
    yield "beads.tsv", "0\t0\n1,2\t1\n\t2\n3\t3,4\n", read_beads


def _documents():
    yield (
        "page.html",
        f'<!DOCTYPE html>\n<html><head><meta charset="utf-8"></head>'
        f"<body>{each('<p>{}</p>', WOLOF)}</body></html>",
        document,
    )
    escaped = (
        it.encode("cp1252").decode("ascii", "backslashreplace").replace("\\x", "\\'")
        for it in WOLOF
    )
    yield (
        "story.rtf",
        "{\\rtf1\\ansi\\ansicpg1252 " + each("{}\\par\n", escaped) + "\\u331?{\\footnote x}}",
        document,
    )
    body = f"<d><body><text>{each('<p>{}</p>', WOLOF)}</text></body></d>"
    yield (
        "story.odt",
        zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": body}),
        document,
    )
    word, pdf = docx.Document(), FPDF(unit="pt")
    pdf.compress, pdf.creation_date = False, datetime(2020, 1, 1, tzinfo=UTC)
    pdf.add_page()
    pdf.set_font("helvetica")
    for number, line in VERSES:
        word.add_paragraph(line)
        pdf.text(50, 40 * number, line)
    yield "story.docx", saved(word), document
    yield "story.pdf", bytes(pdf.output()), document


def _interlinear():
    lines = (
        f"\\ref {n}\n\\tx {each('{0:8}', it)}\n\\ps {each('{1:8}', it)}\n\\ft Oui.\n\n"
        for n, it in enumerate(WORDS)
    )
    yield "toolbox.txt", "".join(lines), corpus
    word = '<word><item type="txt" lang="wo">{0}</item><item type="pos">{1}</item></word>'
    phrases = _tagged(
        word, "<phrase><words>", '</words><item type="gls" lang="fr">Oui.</item></phrase>\n'
    )
    yield (
        "story.flextext",
        f"{XML}<document><interlinear-text><phrases>{phrases}</phrases>"
        "</interlinear-text></document>",
        corpus,
    )
    slots = each('<TIME_SLOT TIME_SLOT_ID="t{0}" TIME_VALUE="{0}00"/>', range(1, 6))
    value = "<ANNOTATION_VALUE>{1}</ANNOTATION_VALUE>"
    timed = (
        '<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{0}" '
        'TIME_SLOT_REF1="t{0}" TIME_SLOT_REF2="t{2}">'
        + value
        + "</ALIGNABLE_ANNOTATION></ANNOTATION>\n"
    )
    under = (
        '<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="b{0}" ANNOTATION_REF="a{0}">'
        + value
        + "</REF_ANNOTATION></ANNOTATION>\n"
    )
    yield (
        "story.eaf",
        (
            f"{XML}<ANNOTATION_DOCUMENT><HEADER/><TIME_ORDER>{slots}</TIME_ORDER>"
            f'<TIER TIER_ID="tx" LINGUISTIC_TYPE_REF="a">'
            f"{each(timed, [(n, it, n + 1) for n, it in VERSES])}</TIER>"
            f'<TIER TIER_ID="ft" PARENT_REF="tx" LINGUISTIC_TYPE_REF="b">'
            f"{each(under, enumerate(FRENCH, 1))}</TIER>"
            '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="a"/><LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="b" '
            'CONSTRAINTS="Symbolic_Association"/></ANNOTATION_DOCUMENT>'
        ),
        corpus,
    )
    words = [(n, *it, n + 1) for n, it in enumerate(WORDS[0])]
    nodes = each('<Node id="{0}"/>{1}', words)
    token = '<Annotation Type="Token" StartNode="{0}" EndNode="{3}">'
    token += "<Feature><Name>category</Name><Value>{2}</Value></Feature></Annotation>\n"
    yield (
        "gate.xml",
        f'{XML}<GateDocument><TextWithNodes>{nodes}<Node id="5"/></TextWithNodes>'
        f"<AnnotationSet>{each(token, words)}</AnnotationSet></GateDocument>",
        corpus,
    )


def _word_lists():
    yield from _tables(
        "lexicon", [("word", "tag", "weight"), *((*it, 0.5) for it in ENTRIES)], lexicon
    )
    yield "lexicon.xls", (STORED.parent / "formats" / "lexicon.xls").read_bytes(), lexicon
    yield "lexicon.ods", ods(ENTRIES), lexicon
    yield "bare-lexicon.tsv", tsv(ENTRIES), lexicon
    yield "NOUN.txt", "kër\nxale\ncéeb\ngéej\n", lexicon
    yield "examples.txt", "NOUN: kër, xale\nVERB: ñëw, réy\n", lexicon
    toolbox = each("\\lx {}\n\\ps {}\n\\ge été\n\n", ENTRIES)
    yield "lexicon.db", toolbox, lexicon
    yield "glossary.db", toolbox, lambda path: list(read_glossary(path))
    entry = "<entry><lexical-unit><form><text>{}</text></form></lexical-unit>"
    entry += '<sense><grammatical-info value="{}"/></sense></entry>\n'
    yield "lexicon.lift", f"{XML}<lift>{each(entry, ENTRIES)}</lift>", lexicon
    forms = [{"form": "këri", "tags": ["plural"]}]
    entries = ({"word": word, "pos": tag.lower(), "lang_code": "wo"} for word, tag in ENTRIES)
    lines = (json.dumps(it | {"forms": forms}, ensure_ascii=False) for it in entries)
    yield "wiktionary.jsonl", each("{}\n", lines), lexicon
    tags = [
        ("N", "un nom", "kër", "NOUN", "open"),
        ("D", "déterminant", "bi", "DET", "closed"),
        ("V", "un verbe", "ñëw", "VERB", "open"),
    ]
    yield from _tables(
        "tagset", [("tag", "description", "examples", "upos", "class"), *tags], tagset
    )
    yield (
        "tagset.toml",
        'name = "own"\n'
        + each('\n[tags.{}]\ndescription = "{}"\nexamples = ["{}"]\nupos = "{}"\n', tags),
        tagset,
    )
    affixes = [("-oon", "VERB", "passé"), ("ma-", "NOUN", "pluriel"), ("-ëf", "VERB", "passif")]
    yield from _tables("affixes", [("affix", "tag", "meaning"), *affixes], read_morphology)
    yield (
        "affixes.toml",
        '[harmony]\nfront = "e é"\n'
        + each('\n[[affixes]]\naffix = "{}"\ntag = "{}"\nmeaning = "{}"\n', affixes),
        read_morphology,
    )
    yield (
        "rules.txt",
        '# Règles\nkeep PRON if VERB @la\nremove VERB|AUX if [word="kër"] []{0,2} @[]\n',
        rules,
    )
    yield "words.vec", "3 2\nkër 0.5 -0.25\nñëw 1.5 2e-3\ndémb -1 0\n", vectors
    yield from _tables(
        "related",
        [("word1", "word2"), ("kër", "néeg"), ("yaay", "baay"), ("démb", "tey")],
        read_pairs,
    )
    yield from _tables(
        "letters",
        [("from", "to"), ("è", "U+025B"), ("ò", "U+0254"), ("ñ", "U+014B")],
        lambda path: read_character_map(InputFile.at(path)),
    )


def _sheets():
    header = ("word", "tag", "gloss", "confidence (en)", "accept", "guessed")
    rows = [
        ("kër", "NOUN", "home", 0.5, "", "word=kër | tag=NOUN | en=house"),
        ("ñëw", "VERB", "come", 0.9, "yes", "word=ñëw | tag=VERB | en=come"),
        ("démb", "NOUN", "day", 0.2, "", "word=démb | tag=NOUN | en=day"),
    ]
    yield from _tables("draft", [header, *rows], read_senses)
    rows = [
        (1, 2, "Awa", "ñëw", "na démb.", "VERB"),
        (2, 1, "", "Xale", "bi lekk céeb.", "NOUN"),
        (3, 1, "", "Kër", "gi réy na!", "?"),
    ]
    yield from _tables(
        "answers", [("sentence", "position", "before", "word", "after", "tag"), *rows], answers
    )
    rows = [(f"s{n}x00000000", *pair) for n, pair in enumerate(PAIRS, 1)]
    yield from _tables(
        "task",
        [("id", "source", "translation"), *rows],
        lambda path: [it[:4] for it in read_sheet(InputFile.at(path))],
    )
    rows = [
        ("class", "count", "words", "tag"),
        ("C2", 90, "la bi", "DET"),
        ("C4", 60, ".", "PUNCT"),
    ]
    yield from _tables("classes", rows, lambda path: read_names(path, _classes()))


def _models():
    for name in "crf", "tnt", "tree", "classes":
        data = (STORED / f"format1-{name}.baat").read_bytes()
        yield f"{name}.baat", data, lambda path: baat.load(path).tag(WOLOF[0])[0].tags
    data = (STORED / "format1-diacritics.baat").read_bytes()
    yield "diacritics.baat", data, lambda path: Restorer.load(path).restore("suroka")
    data = (STORED / "format1-phrase.baat").read_bytes()
    yield "phrase.baat", data, lambda path: translation.load(path).translate(["L'nɔwɛti dɛlɛri 5"])


SAMPLES = {
    name: Sample(data.encode() if isinstance(data, str) else data, read)
    for kind in (
        _corpora,
        _bibles,
        _bitexts,
        _documents,
        _interlinear,
        _word_lists,
        _sheets,
        _models,
    )
    for name, data, read in kind()
}
