"""The files that `scaling` times. The larger ones repeat nothing."""

import gzip
import html
import shutil
from pathlib import Path

import numpy as np

import baat
from baat import Corpus

TEXT_WORDS, GOLD_WORDS, VERSES, UNSEEN, PAGES = 100_000, 12_000, 790, 50, 20
GLOSSED_WORDS = 4_000
TEXTS = "por", "spa", "ita", "ron", "nld", "nob"
"""No one language has a million words here."""
CATALOGUE = "languageCode,translationId,Redistributable,downloadable,NTchapters,Copyright\n"
CATALOGUE += "hat,hat,True,True,260,public domain\n"


def made(data: Path, folder: Path, scale: int) -> Path:
    if folder.exists():
        return folder

    def put(name: str, content: Corpus | list[str], format: str | None = None) -> None:
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Corpus):
            baat.write(content, path, format)
        else:
            path.write_text("".join(f"{line}\n" for line in content), "utf-8")

    def first(words: int, *paths: str) -> Corpus:
        whole = Corpus.concatenate([baat.read(data / path) for path in paths])
        return whole.select(whole.offsets[1:] <= scale * words)

    def verses(path: str) -> dict[str, str]:
        with gzip.open(data / path, "rt", encoding="utf-8") as lines:
            return dict(line.rstrip("\n").split("\t") for line in lines)

    text = first(TEXT_WORDS, *(f"sources/bibles/{it}.tsv.gz" for it in TEXTS[:scale]))
    put("text.txt", text.texts())
    put("text.html", ["<html><body>", *(f"<p>{html.escape(it)}</p>" for it in text.texts())])
    put("sentence.txt", text.texts()[:1])
    words = [word for word in text.forms.values[:2000] if word.isalpha()][: 100 * scale]
    put("related.txt", list(map(" ".join, zip(words[::2], words[1::2], strict=False))))
    gold = first(GOLD_WORDS, "sources/treebanks/por.conllu.gz")
    tagger = baat.train(gold.select(range(100)))
    put("gold.conllu", gold)
    put("second.conllu", tagger.tag(gold))
    # A small tagger answers, about the first word of each sentence.
    tokeniser = baat.train(gold.select(gold.offsets[1:] <= GOLD_WORDS)).tokeniser
    asked = Corpus.from_text("\n".join(text.texts()[:1000]), tokeniser)
    answers = (f"{it.index + 1}\t1\t{it[0].form}\t{it[0].tag}" for it in tagger.tag(asked))
    put("answers.tsv", ["sentence\tposition\tword\ttag", *list(answers)[:200]])
    glossed = baat.read(data / "interlinear/usp/train.txt", pretokenized=True)
    glossed = glossed.select(glossed.offsets[1:] <= scale * GLOSSED_WORDS)
    put("glossed.conllu", glossed)
    put("unglossed.txt", glossed, "tokens")

    bibles = {it: verses(f"bibles/{it}.tsv.gz") for it in ("hat", "wol")}
    bibles["fra"] = verses("sources/bibles/fra.tsv.gz")
    for name, bible in bibles.items():
        put(f"{name}.tsv", list(map("\t".join, bible.items()))[: scale * VERSES])
    pairs = [(it, bibles["hat"][at]) for at, it in bibles["fra"].items() if at in bibles["hat"]]
    for name, some in {
        "pairs": pairs[: scale * VERSES],
        "unseen": pairs[-scale * UNSEEN :],
    }.items():
        put(f"{name}.tsv", list(map("\t".join, some)))
    put("unseen.txt", [french for french, _ in pairs[-scale * UNSEEN :]])
    french, haitian = map(list, zip(*pairs[: scale * VERSES], strict=True))
    put("fra.txt", french)
    put("hat.txt", haitian)
    stems = filter(str.isalpha, baat.read(folder / "wol.tsv").forms.values)
    put("stems.tsv", [f"{stem}\tVERB" for stem in list(stems)[: 500 * scale]])
    put("sources/treebanks/fra.conllu", first(GOLD_WORDS // 2, "sources/treebanks/fra.conllu.gz"))
    for name, copies in {"fra": "sources/bibles", "hat": "bibles"}.items():
        (folder / copies).mkdir()
        shutil.copy(folder / f"{name}.tsv", folder / copies)

    put("hat.usfm/MAT.usfm", baat.read(folder / "hat.tsv"), "usfm")
    put("ebible.org/Scriptures/translations.csv", [CATALOGUE])
    shutil.make_archive(str(folder / "ebible.org/Scriptures/hat_usfm"), "zip", folder / "hat.usfm")
    for number, page in enumerate(np.array_split(haitian, scale * PAGES)):
        put(f"site/{number}.html", ["<html><body>", *(f"<p>{html.escape(it)}</p>" for it in page)])
    return folder
