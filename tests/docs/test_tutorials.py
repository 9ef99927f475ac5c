"""The tutorials' own commands, in order, on invented languages and with a simulated speaker."""

import re
import subprocess
import sys
import zipfile
from collections import Counter, defaultdict
from dataclasses import replace
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import docx
import fpdf
import openpyxl
import pytest
import toy
from manual import ROOT, commands

import baat
from baat.corpus import Layer
from baat.formats import read_gold, render
from baat.formats.bitexts import read_bitext, write_bitext
from baat.tagging.equivalents import tags_by_upos
from baat.text import plain


@pytest.fixture
def follow(baat_command):
    """Run a page. ``by_hand`` has what the reader does to a file once it has been written.

    Gives the results by command, in order.
    """

    def run(page, by_hand=None, **instead):
        results = defaultdict(list)
        for name, *rest in commands((ROOT / "docs" / page).read_text("utf-8")):
            before = set(Path().iterdir())
            results[name].append(instead.get(name, baat_command)(name, *rest))
            for file in set(Path().iterdir()) - before:
                for step in (by_hand or {}).get(file.name, []):
                    step(file)
        return results

    return run


def speaker(gold):
    """Fills in a sheet with the usual tag of each row's word, or of a class's first word."""
    counts = Counter(zip(gold.forms.tolist(), gold.tags.tolist(), strict=True))
    usual = {word.lower(): tag for (word, tag), _ in reversed(counts.most_common())}

    def fill(path):
        book = openpyxl.load_workbook(path)
        header, *rows = book.active.rows
        for row in rows:
            cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
            word = (cells.get("word") or cells["words"]).value.split()[0]
            cells["tag"].value = usual.get(word.lower(), "PUNCT")
        book.save(path)

    return fill


def save_text(path, corpus):
    lines = (" ".join(sentence.words) for sentence in corpus)
    Path(path).write_text("\n\n".join(lines) + "\n", "utf-8")


def save_bible(path, bible):
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("MRK.usfm", "".join(render(replace(bible, layers={}), "usfm")))


def accuracy(model, gold):
    return baat.evaluate(baat.load(model), gold).accuracy


@pytest.fixture(scope="module")
def stories():
    """Another book in the language of ``gospel``."""
    return toy.gospel(start="ACT 1:1")


def test_wolof(follow, gospel):
    """The invented language has one Wolof tag for each UPOS."""
    members = tags_by_upos(baat.read_tagset("wolof")) | {"ADJ": ["VVPV"], "SYM": ["$("]}
    upos = gospel.layer("upos")
    own = upos.recode(members[tag][tag in ("DET", "PRON")] for tag in upos.values).tolist()
    own = [
        "$," if word == "," else tag for word, tag in zip(gospel.forms.tolist(), own, strict=True)
    ]
    gold = replace(gospel, layers={"xpos": Layer.of(own)})
    book = gold.select(range(70))
    save_bible("wolof-bible.zip", gold.select(range(300)))
    save_bible("english-bible.zip", book)
    save_bible("french-bible.zip", toy.gospel("fra").select(range(70)))
    Path("matthew.usfm").write_text("".join(render(replace(book, layers={}), "usfm")), "utf-8")
    closed = [it for it in baat.Lexicon.from_corpus(gospel.select(range(70))) if it.tag == "ADP"]
    baat.write(baat.Lexicon.of(closed), "closed.tsv")
    Path("rules.txt").write_text("keep ICF if PWQ @la\n", "utf-8")
    offered = []

    def decide(path):
        tags = iter(book.tags.tolist())

        def choose(match):
            offered.append((next(tags), match[1].split("|")))
            return f"_<{offered[-1][0]}>"

        path.write_text(re.sub(r"_<(.*?)>", choose, path.read_text("utf-8")), "utf-8")

    results = follow("start/wolof.md", {"round1.xlsx": [speaker(book)], "matthew.txt": [decide]})

    first, taught, last = (accuracy(f"{name}.baat", book) for name in ("first", "taught", "wolof"))
    assert 0.45 < first < taught < last
    assert all(tag in baat.read_tagset("wolof") for _, tags in offered for tag in tags)
    assert sum(right in tags for right, tags in offered) > 0.8 * book.size
    corpus = read_gold("gold.conllu")
    assert corpus.layer("xpos").tolist() == book.tags.tolist()
    assert corpus.layer("upos").where(bool).all()
    assert "PronType=Art" in "".join(corpus.layer("feats").values)
    assert all(name in results["compare"][0].stdout for name in ("general", "tnt", "svm"))
    assert all(name in results["compare"][1].stdout for name in ("eng", "fra", "1,250"))


def test_gikuyu(follow):
    def marked(text):
        """Two vowels with a tilde, in a language whose words are otherwise plain."""
        return plain([text.replace("ɛ", "1").replace("ɔ", "2")])[0].translate({49: "ĩ", 50: "ũ"})

    pairs, gold = toy.translated(900)
    pairs = replace(pairs, target=[*map(marked, pairs.target)])
    gold = baat.Corpus.from_sentences([it.split() for it in pairs.target]).with_layers(
        **gold.layers
    )
    # Thirty classes need more words than the pairs have.
    other = toy.corpus(700, stems=40)
    other = baat.Corpus.from_sentences([[*map(marked, it.words)] for it in other]).with_layers(
        upos=other.layer("upos")
    )
    whole = baat.Corpus.concatenate([gold, other])
    save_text("correct.txt", whole.select(range(0, len(whole), 2)))
    save_text("true.txt", whole.select(range(1, len(whole), 2)))
    true = Path("true.txt").read_text("utf-8")
    Path("typed.txt").write_text(plain([true])[0], "utf-8")
    write_bitext(pairs, "english-gikuyu.tsv")
    results = follow("start/gikuyu.md", {"classes.xlsx": [speaker(whole)]})

    assert ["lack their diacritics" in it.stdout for it in results["check"]] == [True, False]
    assert "baat diacritics" in results["check"][0].stderr
    words = zip(Path("restored.txt").read_text("utf-8").split(), true.split(), strict=True)
    assert sum(ours != theirs for ours, theirs in words) < 0.02 * len(true.split())
    assert len(results["induce"][0].stdout.splitlines()) == 30
    assert accuracy("named.baat", whole) > 0.85
    assert accuracy("projected.baat", gold) > 0.85
    assert "combination" in Path("report.html").read_text("utf-8")


def test_french_wolof(follow):
    latin = str.maketrans("ɓŋɛɔƁŊƐƆ", "pñëóPÑËÓ")  # A PDF's built-in fonts have only these.
    pairs = [[side.translate(latin) for side in it] for it in toy.pairs(420)]
    (french, wolof), new = zip(*pairs[:400], strict=True), pairs[400:]
    document, pdf = docx.Document(), fpdf.FPDF()
    pdf.add_page()
    pdf.set_font("helvetica", size=10)
    for start in range(0, 400, 4):
        document.add_paragraph(" ".join(french[start : start + 4]))
        if start != 200:  # The translator skipped a paragraph.
            pdf.multi_cell(0, 5, " ".join(wolof[start : start + 4]), align="L")
            pdf.ln(6)
    document.save("french.docx")
    pdf.output("wolof.pdf")
    Path("article.txt").write_text("".join(f"{source}\n" for source, _ in new), "utf-8")
    results = follow("start/french-wolof.md")

    train, test = (
        {(it.source, it.target) for it in read_bitext(f"{name}.xlsx")}
        for name in ("train", "held-out")
    )
    assert len(train | test) > 370
    assert len((train | test) - set(zip(french, wolof, strict=True))) < 4
    assert len(test) > 20
    assert not train & test
    assert "header" not in results["filter"][0].stderr
    model, copying = map(float, re.findall(r"(?m) ([\d.]+)$", results["mt"][1].stdout))
    assert model > 85 > 40 > copying
    drafts = Path("draft.txt").read_text("utf-8").splitlines()
    assert sum(draft == target for draft, (_, target) in zip(drafts, new, strict=True)) >= 12


def first_page_in_french(*arguments):
    line = [sys.executable, "-m", "baat", *arguments, "--no-browser", "--port", "0"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            link = server.stdout.readline().decode().strip()
            browser = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
            with browser.open(Request(link, headers={"Accept-Language": "fr"})) as page:
                return page.read().decode()
        finally:
            server.kill()


def test_demarrage(follow, gospel, stories, monkeypatch):
    monkeypatch.setenv("BAAT_RUN_SCRIPT", "run.py")
    save_bible("bible.zip", gospel.select(range(150)))
    save_text("récit.txt", story := stories.select(range(100)))
    by_hand = {"questions.xlsx": [speaker(stories)]}
    results = follow("start/demarrage.md", by_hand, serve=first_page_in_french)

    assert "Créer le projet" in results["serve"][0]
    assert Path("baat-workspace").is_dir()
    assert "python run.py tag premier.baat" in results["bootstrap"][0].output
    assert read_gold("récit.xlsx").size == story.size
    assert 0.55 < accuracy("premier.baat", story) < accuracy("meilleur.baat", story)
