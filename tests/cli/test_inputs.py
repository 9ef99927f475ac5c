"""Every command that reads a user's file, with every kind of input: bare, zipped and in a folder.

A command either works on a kind of input, or refuses it and names the true cause. Packing the
file changes neither the result nor the cause. The commands are found by asking click.
"""

import gzip
import re
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
import pytest
import toy
from click.testing import CliRunner

import baat
from baat.cli import main
from baat.cli.options import INPUT
from baat.corpus import Bitext, Lexicon
from baat.corpus.verses import parse
from baat.formats.bitexts import write_bitext
from baat.formats.lexicons.reading import write_lexicon

STORED = Path(__file__).parents[1] / "stored"

KINDS = {
    "text": "story.txt",
    "document": "story.html",
    "tagged": "story.conllu",
    "interlinear": "field.txt",
    "bible": "story.usfm",
    "table of pairs": "story.tsv",
    "tmx": "story.tmx",
    "word table": "story.docx",
    "lexicon": "words.lift",
}
FILES = KINDS | {"gospel": "story.sfm"}
PAIRS = ("table of pairs", "tmx", "word table")
TEXTS = ("text", "document", "tagged", "interlinear", "bible")

# For each job, the kinds that it must refuse, and what it must say.
NO_SIDE = dict.fromkeys(PAIRS, "holds sentence pairs, in .*--language")
NO_TEXT = {"lexicon": "dictionary, not a text"}
NO_TAGS = dict.fromkeys(["text", "document", "bible", *PAIRS], "no tags were found") | NO_TEXT
NO_PAIRS = {
    "text": "expected 2 columns but found 1",
    "document": "no sentence pairs",
    "bible": "in one language",
    "lexicon": "no sentence pairs",
    "tagged": "in both languages",
}
REFUSALS = {
    "text": NO_SIDE | NO_TEXT,
    "side": NO_TEXT,
    "characters": NO_SIDE,
    "gold": NO_TAGS,
    "pairs": NO_PAIRS,
    "pairs to fill": NO_PAIRS | {"tagged": None},
    "anything": NO_TEXT,
}

# Each line has its input at {}, and whatever it writes has a name that begins with "out".
LINES = [
    ("text", "tag toy.baat {}"),
    ("text", "search la {}"),
    ("text", "convert {} --to text"),
    ("side", "convert {} --to text --language target"),
    ("side", "tag toy.baat {} --language target --to slash"),
    ("text", "select {} --words 20 -o out.txt"),
    ("text", "preannotate {} --lexicon words.tsv -o out.txt"),
    ("text", "ask none {} -n 3 -o out.tsv"),
    ("text", "teach none {} --answers answers.tsv -o out.baat"),
    ("text", "interview none {} --sheet out.tsv -o out.baat"),
    ("text", "induce {} --classes 3 -o out.baat"),
    ("text", "morphology propose affixes.tsv {} --lexicon words.tsv -o out.tsv"),
    ("text", "morphology suggest {} -o out.tsv"),
    ("text", "mt translate mt.baat {}"),
    ("text", "diacritics train {} -o out.baat"),
    ("text", "align sentences {} story.txt"),
    ("text", "align tags {} {} --tagger toy.baat"),
    ("text", "topics {} long.txt --topics 2"),
    ("text", "vectors train {} long.txt --dimensions 4 -o out.vec"),
    ("anything", "dictionary toy.baat {} -o out.tsv"),
    ("text", "speller {} -o out.dic"),
    ("side", "speller {} --language target -o out.dic"),
    ("characters", "check {}"),
    ("gold", "train {} --method baseline -o out.baat"),
    ("gold", "evaluate toy.baat {}"),
    ("gold", "info toy.baat --gold {}"),
    ("gold", "compare {} --method baseline --folds 2 --json"),
    ("gold", "agree {} {}"),
    ("gold", "audit {}"),
    ("gold", "lexicon --gold {} -o out.tsv"),
    ("gold", "tagset infer {}"),
    ("gold", "tagset check upos {}"),
    ("pairs to fill", "filter {} -o out.tsv"),
    ("pairs", "align words {}"),
    ("pairs", "mt train {} -o out.baat"),
    ("pairs", "mt score mt.baat {}"),
    ("pairs to fill", "convert {} --to jsonl"),
    ("anything", "stats {} --json"),
]
# These take one kind of input, so only its packing varies.
SINGLE = [
    ("bible", "convert {} --to tsv"),
    ("bible", "convert {} {} --languages fr wo --to jsonl"),
    ("bible", "align words {} {}"),
    ("bible", "mt train {} {} -o out.baat"),
    ("gospel", "bootstrap {} --no-pack --source story.sfm toy.baat -o out.baat"),
    ("lexicon", "lexicon {} -o out.tsv"),
    ("lexicon", "morphology generate affixes.tsv --lexicon {} -o out.tsv"),
    ("lexicon", "dictionary toy.baat story.txt --lexicon {} -o out.tsv"),
    ("lexicon", "speller story.txt --lexicon {} -o out.dic"),
    ("text", "diacritics restore diacritics.baat {}"),
    ("document", "extract {}"),
]
ELSEWHERE = {
    "restore": "reads a backup",
    "batch": "reads a folder of Bibles in worker processes: tests/projection",
    "publish": "takes splits and credits from the names and folders of its inputs: tests/sharing",
    "sources build": "reads a folder of whole Bibles and treebanks",
    "sources list": "reads a model",
    "mt dictionary": "reads a model",
    "vectors near": "reads vectors",
    "vectors plot": "reads vectors",
    "vectors score": "reads vectors",
    "tagset show": "reads a tagset",
    "crawl": "needs a site: tests/collection",
}


def commands(command=main, name=""):
    if not isinstance(command, click.Group):
        yield name.strip(), command
        return
    for inner in command.list_commands(None):
        yield from commands(command.get_command(None, inner), f"{name} {inner}")


def test_every_command_that_reads_a_file_is_tried():
    readers = {
        name
        for name, command in commands()
        if any(INPUT in getattr(param.type, "types", [param.type]) for param in command.params)
    }
    tried = {name for name in readers for _, line in LINES + SINGLE if line.startswith(f"{name} ")}
    assert readers - ELSEWHERE.keys() == tried, "Add a line to LINES."


@pytest.fixture(scope="module")
def material(tmp_path_factory, toy_tagger, gospel):
    """The same sentences in every kind of file. Among pairs, they are the target."""
    folder, gold = tmp_path_factory.mktemp("inputs"), toy.corpus(40, stems=12)
    texts = list(gold.texts())
    others = [" ".join(word[::-1] + "q" for word in text.split()[:-1]) + " x." for text in texts]
    verses = np.array([parse(f"MRK 1:{number + 1}") for number in range(len(gold))], np.int32)
    toy_tagger.save(folder / "toy.baat")
    baat.write(gold, folder / "story.conllu")
    baat.write(replace(gold, layers={}, verses=verses), folder / "story.usfm")
    write_lexicon(Lexicon.from_corpus(gold), folder / "words.lift")
    for kind in PAIRS:
        write_bitext(Bitext(others, texts, ("fr", "wo")), folder / KINDS[kind])
    shutil.copy(STORED / "format1-diacritics.baat", folder / "diacritics.baat")
    field = [
        f"\\t {' '.join(sentence.words)}\n\\p {' '.join(sentence.tags)}\n\\ft {other}\n\n"
        for sentence, other in zip(gold, others, strict=True)
    ]
    for name, text in {
        "story.txt": "\n\n".join(texts),
        "story.html": "<html>" + "".join(f"<p>{text}</p>" for text in texts),
        "field.txt": "".join(field),
        "long.txt": "\n".join(toy.corpus(1100, stems=200).texts()),
        "words.tsv": "surɔ\tVERB\nla\tDET\n",
        "affixes.tsv": "affix\ttag\n-oon\tVERB\n",
    }.items():
        (folder / name).write_text(text, "utf-8")
    line = ["mt", "train", str(folder / "story.tsv"), "-o", str(folder / "mt.baat")]
    main(line, standalone_mode=False)
    answers = folder / "answers.tsv"
    main(
        ["ask", "none", str(folder / "story.txt"), "-n", "3", "-o", str(answers)],
        standalone_mode=False,
    )
    header, *rows = (row.split("\t") for row in answers.read_text("utf-8-sig").splitlines())
    for row in rows:
        row[header.index("tag")] = "NOUN"
    answers.write_text("".join("\t".join(row) + "\n" for row in [header, *rows]), "utf-8")
    baat.write(replace(gospel, layers={}), folder / FILES["gospel"])
    for name in FILES.values():
        (folder / "folder" / name).mkdir(parents=True)
        shutil.copy(folder / name, folder / "folder" / name / name)
        (folder / "folder" / name / "README.md").write_text("About this text.", "utf-8")
        (folder / "zip").mkdir(exist_ok=True)
        with zipfile.ZipFile(folder / "zip" / f"{name}.zip", "w") as archive:
            archive.write(folder / name, name)
            archive.writestr("recording.wav", b"RIFF\0\0\0\0WAVE")
        (folder / f"{name}.gz").write_bytes(gzip.compress((folder / name).read_bytes()))
    return folder


@pytest.fixture
def run(material, monkeypatch):
    monkeypatch.chdir(material)

    def run(line, path):
        """The exit code, and the results or the error without the name of the input."""
        for old in Path().glob("out*"):
            old.unlink()
        arguments = [path if word == "{}" else word for word in line.split()]
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        written = [out.read_text("utf-8") for out in Path().glob("out*") if out.suffix != ".baat"]
        text = result.stderr.splitlines()[-1] if result.exit_code else result.stdout
        text = "\n".join([text, *written])
        text = re.sub(r"[\w./\\]*(story|field|words)\.[\w./\\]+", "INPUT", text)
        return result.exit_code, re.sub(r'seconds?": [\d.e-]+|\n? +', " ", text)

    return run


def packed(kind):
    name = FILES[kind]
    return [f"zip/{name}.zip", f"folder/{name}"]


@pytest.mark.parametrize(("job", "line"), LINES, ids=[line for _, line in LINES])
def test_any_input_serves_or_is_refused_for_its_true_cause(run, job, line):
    problems = []
    for kind, name in KINDS.items():
        bare = status, text = run(line, name)
        cause = REFUSALS[job].get(kind)
        if status != bool(cause) or (cause and not re.search(cause, text)):
            problems.append(f"{kind}: {text[:200]}")
        for path in packed(kind):
            if (found := run(line, path)) != bare:
                problems.append(f"{path}: {found[1][:200]!r}, but bare: {text[:200]!r}")
    assert not problems, "\n".join(problems)


@pytest.mark.parametrize(("kind", "line"), SINGLE, ids=[line for _, line in SINGLE])
def test_packing_changes_nothing(run, kind, line):
    bare = run(line, FILES[kind])
    assert bare[0] == 0, bare[1]
    assert [run(line, path) for path in packed(kind)] == [bare, bare]


@pytest.mark.parametrize("kind", [*TEXTS, *PAIRS])
@pytest.mark.parametrize("line", ["convert {} --to tokens", "tag toy.baat {} --to slash"])
def test_every_kind_gives_what_the_plain_text_gives(run, line, kind):
    expected = run(line, "story.txt")
    assert expected[0] == 0
    for path in KINDS[kind], f"{KINDS[kind]}.gz":
        assert run(f"{line} --language target", path) == expected
