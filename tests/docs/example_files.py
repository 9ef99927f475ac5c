"""Small files in invented languages, under the names that the manual's commands use."""

import json
import shutil
import subprocess
import sys
from contextlib import chdir
from dataclasses import replace
from functools import cache
from pathlib import Path

import docx
import fpdf
import toy
from PIL import Image, ImageDraw, ImageFont
from samples import SAMPLES, STORED, zipped

import baat
from baat.cli import main
from baat.formats import render
from baat.formats.bitexts import write_bitext
from baat.formats.tables.reading import rows
from baat.formats.tables.writing import write_table
from baat.storage import InputFile

MAKERS = {}
"""By name, a function that is given that name and makes the file in the current folder."""

GOLD = toy.corpus(40, stems=30)
LATIN = str.maketrans("ɓŋɛɔƁŊƐƆ", "pñëóPÑËÓ")  # A PDF's built-in fonts have only these.
PAIRS = [[side.translate(LATIN) for side in pair] for pair in toy.pairs(120)]
FRENCH, WOLOF = zip(*PAIRS, strict=True)
# The words that the manual looks up.
NAMED = "xale yaay baay góor jigéen ndox buur ."
TEXT = "\n\n".join([*toy.corpus(300, seed=1, stems=30).texts(), *[NAMED] * 10]) + "\n"
WORDS = [("word", "tag"), ("la", "DET"), ("la", "PRON"), ("bi", "DET"), ("ci", "ADP")]
WORDS += [(word.form, word.tag) for sentence in GOLD.select(range(8)) for word in sentence]


def makes(names):
    def register(maker):
        MAKERS.update(dict.fromkeys(names.split(), maker))
        return maker

    return register


def made(name):
    """The file, which is made once."""
    if not Path(name).exists():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        MAKERS[name](name)
    return name


def copy_to_here(name, store, original=None):
    """Put the file in the current folder, if it is one of these. ``store`` keeps what was made."""
    original = original or (name if name in MAKERS else name.rstrip("/"))
    if original in MAKERS and not Path(name).exists():
        with chdir(store):
            path = store / made(original)
        (shutil.copytree if path.is_dir() else shutil.copy)(path, name)


def run(line, output):
    """Make a file with baat itself, from other files that are made here."""
    words = [made(word) if word in MAKERS else word for word in line.split()]
    main([*words, "-o", output], standalone_mode=False)


def by_command(names, line):
    makes(names)(lambda name: run(line, name))


def text(names, content):
    makes(names)(lambda name: Path(name).write_text(content, "utf-8"))


def table(names, content):
    makes(names)(lambda name: write_table(name, content))


def sample(names, original):
    makes(names)(lambda name: Path(name).write_bytes(SAMPLES[original].data))


def folder(names, members):
    """``members`` gives, for each path in the folder, the name of the file to copy there."""

    @makes(names)
    def make(name):
        for path, original in members.items():
            Path(name, path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(made(original), Path(name, path))


def lines(sentences):
    return "".join(f"{sentence}\n" for sentence in sentences)


@cache
def gospel(source="eng"):
    return toy.gospel(source).select(range(60))


def usfm(source):
    return "".join(render(replace(gospel(source), layers={}), "usfm"))


def filled(sheet, column, answer):
    header, *found = (row.cells for row in rows(InputFile.at(sheet)))
    place = header.index(column)
    padded = [cells + [""] * (len(header) - len(cells)) for cells in found]
    write_table(sheet, [header, *([*row[:place], answer, *row[place + 1 :]] for row in padded)])


# Text

text("story.txt news.txt stories.txt other.txt held-out.txt old.txt typed.txt", TEXT)
text("long.txt", "\n\n".join(toy.corpus(400, seed=1, stems=200).texts()))
text("longer.txt", "\n\n".join([*toy.corpus(2200, seed=1, stems=200).texts(), *[NAMED] * 10]))
folder("long", {"a.txt": "longer.txt"})
text("french.txt source.txt news.fr test.fr article.txt eng_Latn.dev", lines(FRENCH))
text("wolof.txt target.txt news.wo test.wo kik_Latn.dev", lines(WOLOF))
text("gold.fra.txt new.fra.txt", lines(FRENCH[: len(GOLD)]))
text("new.txt", lines(GOLD.texts()))
folder("texts stories news documents", {"a.txt": "story.txt", "b.txt": "new.txt"})
folder("corpus", {"news/fr.txt": "french.txt", "news/wo.txt": "wolof.txt"})
folder("french", {"a.txt": "french.txt"})
folder("wolof/", {"a.txt": "wolof.txt"})
sample("story.pdf", "story.pdf")
sample("story.docx", "story.docx")
sample("story.eaf", "story.eaf")
sample("story.flextext", "story.flextext")


@makes("french.docx")
def _document(name):
    document = docx.Document()
    for sentence in FRENCH:
        document.add_paragraph(sentence)
    document.save(name)


@makes("wolof.pdf")
def _pdf(name):
    pdf = fpdf.FPDF()
    pdf.add_page()
    pdf.set_font("helvetica", size=10)
    pdf.multi_cell(0, 5, " ".join(WOLOF), align="L")
    pdf.output(name)


@makes("scan.jpg")
def _scan(name):
    image = Image.new("L", (900, 120), 255)
    ImageDraw.Draw(image).text((20, 30), "Xale bi dem na.", 0, ImageFont.load_default(48))
    image.save(name)


# Tagged text

makes("gold.conllu test.conllu batch.conllu batch2.conllu awa.conllu moussa.conllu")(
    lambda name: baat.write(GOLD, name)
)


@makes("entities.conllu entities-test.conllu")
def _entities(name):
    labels = GOLD.tags.recode("B-PER" if tag == "PROPN" else "O" for tag in GOLD.tags.values)
    baat.write(GOLD.with_layers(ner=labels), name)


by_command("draft.xlsx", "dictionary my.baat news.txt")
by_command("ner.baat", "train entities.conllu --level ner")
text("gold.txt train.txt test.txt awa.txt moussa.txt fatou.txt", "".join(render(GOLD, "slash")))
text("wolof-tags.txt", "lan/PWQ la/ICF\n")
text("mongolian-tags.txt", "ном/N уншсан/V\n")
text("mongolian.txt", "Бат_RN ын_G ном_N уу_VE ?_VS\nномыг_NC хар_VE ._VS\n")
folder("gold", {"wol.conllu": "gold.conllu"})
folder("field-texts", {"story.flextext": "story.flextext"})
by_command("corrected.conllu", "tag my.baat story.eaf")
by_command(
    "aligned.conllu clued.conllu new.conllu", "align tags gold.conllu gold.conllu --name fra"
)
by_command("my-tags.toml", "tagset infer gold.conllu")
sample("my-tags.xlsx", "tagset.xlsx")

# Bibles

makes("bible.usfm")(lambda name: Path(name).write_text(usfm("eng"), "utf-8"))
makes("bible.conllu")(lambda name: baat.write(gospel(), name))


@makes("my-bible.zip bible.zip wolof-bible.zip french-bible.zip")
def _zipped_bible(name):
    Path(name).write_bytes(zipped({"MRK.usfm": usfm("fra" if "french" in name else "eng")}))


@makes("quran-french.txt quran-wolof.txt")
def _quran(name):
    verses = enumerate(english_pairs()[0] if "french" in name else english_pairs()[1], 1)
    Path(name).write_text(lines(f"2|{number}|{verse}" for number, verse in verses), "utf-8")


folder("bibles", {"wol.usfm": "bible.usfm"})
folder("batch-news", {"wol.txt": "story.txt"})
folder("wiktionary", {"wol.jsonl": "wiktionary.jsonl"})
folder(
    "data/sources DATA/sources",
    {"bibles/spa.usfm": "bible.usfm", "treebanks/spa.conllu": "bible.conllu"},
)

# Sentence pairs


@cache
def english_pairs():
    pairs = toy.translated(120)[0]
    return pairs.source, pairs.target


@makes("pairs.tsv news.tsv bible.tsv test.tsv memory.tmx pairs.tmx")
def _pairs(name):
    write_bitext(PAIRS, name, languages=("fr", "wo"))


@makes("english-gikuyu.tsv french-wolof.tsv french-wolof.tmx swahili-gikuyu.tsv")
def _pairs_to_project(name):
    """The first side is English, whatever the name, since a real tagger must know its words."""
    write_bitext(zip(*english_pairs(), strict=True), name, languages=("en", "wo"))


# Lexicons, rules and sheets

table("words.tsv words.xlsx voted.tsv", WORDS)
table("examples.tsv examples.txt", WORDS)
table("affixes.xlsx", [("affix", "tag"), ("-oon", "VERB"), ("-ka", "NOUN")])
table("1.xlsx 2.xlsx", [("word", "tag", "accept", "role"), ("dem", "VERB", "yes", "stem")])
table("pairs.csv", [("word1", "word2"), ("yaay", "baay"), ("góor", "jigéen")])
table("right.xlsx", [("word", "occurrences"), ("ndox", "1")])
text("wrong.txt", "buur\n")
text("pronouns.txt", "PRON: la, mu\n")
text("names.txt", "PROPN: Awa, Musaa\n")
text("rules.txt", "keep PRON if VERB @la\n")
sample("font.tsv", "letters.tsv")
sample("dictionary.lift", "lexicon.lift")
ENTRIES = [{"word": word, "pos": "noun"} for word in ("la", "bi", *gospel()[0].words)]
text("wiktionary.jsonl", lines(map(json.dumps, ENTRIES)))


@makes("round1.xlsx round2.xlsx")
def _answers(name):
    run("ask my.baat news.txt -n 5", name)
    filled(name, "tag", "NOUN")


by_command("checked.xlsx", "search . gold.conllu --tag PUNCT")
by_command("stops.xlsx", "search . mongolian.txt --tag PUN")
table("mapping.xlsx", [("current", "word", "tag"), ("G", "", "NG"), ("VE", "", "V")])
by_command("clean.txt", "convert mongolian.txt --corrections mapping.xlsx")


@makes("classes.xlsx")
def _named_classes(name):
    from baat.induction.naming import write_classes

    write_classes(name, baat.load(made("classes.baat")))
    filled(name, "tag", "NOUN")


# Models and workspaces

by_command("my.baat bible.baat wolof.baat", "train gold.conllu")
by_command("glosser.baat", "train story.flextext")
by_command("fra.baat", "sources tagger fra")
by_command("swahili.baat", "sources tagger eng")
by_command("classes.baat", "induce news.txt --classes 8")
by_command("fr-wo.baat", "mt train pairs.tsv")
by_command("marks.baat", "diacritics train news.txt")
by_command("wolof.vec", "vectors train longer.txt --dimensions 8")
makes("monday.zip all.zip")(lambda name: shutil.copy(STORED / "format1-backup.zip", name))


@makes("baat-workspace")
def _workspace(name):
    subprocess.run([sys.executable, "-m", "baat", "restore", made("monday.zip"), name], check=True)
