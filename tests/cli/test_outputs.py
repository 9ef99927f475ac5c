"""What holds for every command that writes files. The commands are found by asking click."""

import gc
import io
import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import click
import pytest
import toy

import baat
from baat.cli import main
from baat.cli.group import Command
from baat.cli.options import INPUT, OUTPUT
from baat.formats.lexicons.reading import read_lexicon

posix = pytest.mark.skipif(os.name == "nt", reason="needs links, signals or file size limits")


def leaves(command, name=""):
    if not isinstance(command, click.Group):
        yield name.strip(), command
    for inner in command.list_commands(None) if isinstance(command, click.Group) else ():
        yield from leaves(command.get_command(None, inner), f"{name} {inner}")


def kinds(param):
    return (
        param.type.types if isinstance(param.type, click.Tuple) else [param.type] * abs(param.nargs)
    )


def outputs(command):
    return [it for it in command.params if OUTPUT in kinds(it) or "--output" in it.opts]


def inputs(command):
    return [it for it in command.params if INPUT in kinds(it) or it.name == "abbreviations"]


COMMANDS = dict(leaves(main))
WRITERS = {name: command for name, command in COMMANDS.items() if outputs(command)}

# A working line for each. Whatever it writes has a name that begins with "out".
LINES = {
    "bootstrap": "bible.tsv --no-pack --source bible.tsv toy.baat -o out.baat --tagged out.conllu "
    "--dictionary out.csv",
    "sources tagger": "eng -o out.baat",
    "sources list": "-o out.csv",
    "train": "gold.conllu --method baseline -o out.baat",
    "induce": "text.txt --classes 4 -o out.baat --sheet out.csv",
    "ask": "none text.txt -n 3 -o out.xlsx",
    "teach": "none text.txt --answers answers.tsv -o out.baat",
    "interview": "none text.txt --sheet out.tsv -o out.baat",
    "tag": "toy.baat text.txt -o out.conllu.gz",
    "evaluate": "toy.baat gold.conllu --with toy.baat -o out.json -o out.csv",
    "info": "toy.baat -o out.md",
    "compare": "gold.conllu --method baseline --folds 2 -o out.xlsx",
    "search": "la gold.conllu -o out.csv",
    "select": "text.txt --words 20 --report out.json -o out.txt",
    "agree": "gold.conllu gold.conllu --all -o out.tsv",
    "audit": "gold.conllu -o out.tsv",
    "preannotate": "text.txt --lexicon words.tsv -o out.txt",
    "lexicon": "words.tsv -o out.lift",
    "morphology generate": "affixes.tsv --lexicon words.tsv -o out.tsv",
    "morphology propose": "affixes.tsv text.txt --lexicon words.tsv -o out.tsv",
    "morphology suggest": "text.txt -o out.tsv",
    "morphology example": "-o out.toml",
    "vectors near": "words.vec la -o out.csv",
    "vectors score": "words.vec neighbours.tsv -o out.json",
    "vectors plot": "words.vec -o out.svg",
    "vectors train": "long.txt --dimensions 4 -o out.vec",
    "topics": "long.txt --topics 2 -o out.html",
    "mt train": "pairs.tsv -o out.baat",
    "mt translate": "mt.baat text.txt -o out.txt",
    "mt score": "mt.baat pairs.tsv -o out.json",
    "mt dictionary": "mt.baat -o out.tsv",
    "extract": "text.txt -o out.txt",
    "check": "text.txt --fix -o out.txt --report out.json",
    "diacritics restore": "diacritics.baat text.txt -o out.txt",
    "diacritics train": "text.txt -o out.baat",
    "dictionary": "toy.baat text.txt -o out.html",
    "speller": "text.txt --language wo -o out.oxt --left-out out.tsv",
    "filter": "pairs.tsv -o out.docx --rejected out.tsv",
    "convert": "pairs.tsv --to xlsx -o out.xlsx",
    "stats": "text.txt -o out.csv",
    "tagset check": "universal gold.conllu -o out.tsv",
    "tagset infer": "gold.conllu -o out.toml",
    "tagset show": "upos -o out.toml",
    "align sentences": "text.txt text.txt -o out.tsv",
    "align words": "pairs.tsv -o out.txt",
    "align tags": "gold.conllu gold.conllu -o out.conllu",
}
# These never replace their last output, as people write in it.
CAUTIOUS = {"induce", "preannotate", "select", "morphology propose", "morphology suggest"}
CAUTIOUS |= {"morphology example"}
ELSEWHERE = {
    "backup": "sets Django up, so it has a process of its own below",
    "batch": "runs worker processes, and resumes: tests/projection",
    "crawl": "needs a site, and resumes: tests/collection",
    "fetch": "needs a site, and resumes: tests/collection",
    "publish": "writes only to a new folder: tests/sharing",
    "demo": "saves as bootstrap does, after a whole Bible",
    "sources build": "saves through the model container, after several whole Bibles",
}
STORED = Path(__file__).parents[1] / "stored"


def test_every_command_is_guarded_and_tried():
    assert [name for name, it in COMMANDS.items() if not isinstance(it, Command)] == []
    assert WRITERS.keys() - ELSEWHERE.keys() == LINES.keys(), "Add a line to LINES."
    # A path of any other type would be unknown to the guard.
    unknown = [
        f"{name} {param.name}"
        for name, command in WRITERS.items()
        for param in command.params
        if param.metavar in ("FILE", "MODEL", "SHEET")
        and param not in inputs(command) + outputs(command)
    ]
    assert unknown == []


def files():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def arguments(command, given):
    """With these parameters, and a placeholder for all others that must be there."""
    line = []
    for param in command.params:
        if param in given or param.required or isinstance(param, click.Argument):
            usual = next(iter(getattr(param.type, "choices", [f"{param.name}.absent"])))
            values = [given.get(param, usual), *[usual] * (len(kinds(param)) - 1)]
            line += [*param.opts[:1] * isinstance(param, click.Option), *values]
    return line


@posix
@pytest.mark.parametrize(
    "name", [it for it in WRITERS if inputs(WRITERS[it]) and it not in ("batch", "publish")]
)
def test_no_output_takes_the_place_of_an_input(baat_command, tmp_path, name):
    for folder in "folder", "linked":
        Path(folder).mkdir()
    Path("folder/mine.txt").write_text("mine", "utf-8")
    Path("soft.txt").symlink_to("folder/mine.txt")
    Path("hard.txt").hardlink_to("folder/mine.txt")
    Path("linked/soft.txt").symlink_to("../folder/mine.txt")
    Path("door").symlink_to("folder")
    mine, before, command = "folder/mine.txt", files(), WRITERS[name]
    others = [mine, tmp_path / mine, f"linked/../{mine}", "soft.txt", "hard.txt", "door/mine.txt"]
    spellings = [(mine, it) for it in others] + [("soft.txt", mine)]
    spellings += [("folder", mine), ("door", mine), ("linked", mine), ("linked", "linked/soft.txt")]
    for place, read in enumerate(inputs(command)):
        for written in outputs(command):
            for source, target in spellings[: 1 if place else None]:
                line = arguments(command, {read: source, written: target})
                refusal = baat_command(*name.split(), *line, status=1).stderr
                assert "that file" in refusal, line
    assert files() == before


@pytest.mark.parametrize("name", [it for it in WRITERS if OUTPUT in kinds(outputs(WRITERS[it])[0])])
def test_an_output_that_cannot_be_written_is_refused_before_the_work(baat_command, name):
    Path("folder").mkdir()
    Path("locked.baat").write_bytes(b"old")
    Path("locked.baat").chmod(0o444)
    command = WRITERS[name]
    for target, status, cause in [
        ("folder", 2, "is a directory"),
        ("nowhere/out", 1, "no folder"),
        ("locked.baat", 1, "read-only"),
    ]:
        for written in outputs(command):
            line = arguments(command, {written: target})
            assert cause in baat_command(*name.split(), *line, status=status).stderr
    assert files() == {"locked.baat": b"old"}


@pytest.fixture(scope="module")
def material(tmp_path_factory, toy_tagger, gospel):
    folder, gold = tmp_path_factory.mktemp("material"), toy.corpus(60, stems=12)
    toy_tagger.save(folder / "toy.baat")
    baat.write(gold, folder / "gold.conllu")
    baat.write(replace(gospel, layers={}), folder / "bible.tsv")
    for name in "text.txt", "answers.tsv", "diacritics.baat":
        shutil.copy(STORED / f"format1-{name}", folder / name)
    shutil.copy(STORED / "format1-vectors.vec", folder / "words.vec")
    for name, text in {
        "long.txt": "\n".join(toy.corpus(1200, stems=200).texts()),
        "pairs.tsv": "".join(f"{it}\t{it[::-1]}\n" for it in gold.texts()),
        "words.tsv": "surɔ\tVERB\nla\tDET\n",
        "neighbours.tsv": "la\tci\n",
        "affixes.tsv": "affix\ttag\n-oon\tVERB\n",
    }.items():
        (folder / name).write_text(text, "utf-8")
    main(
        ["mt", "train", str(folder / "pairs.tsv"), "-o", str(folder / "mt.baat")],
        standalone_mode=False,
    )
    return folder


@contextmanager
def full_disk(room=16):
    import resource

    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    return os.fdopen(writer, "w", encoding="utf-8")


@posix
@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("name", LINES)
def test_a_failure_leaves_earlier_outputs_whole(
    baat_command, material, monkeypatch, tmp_path, name
):
    if name == "topics":
        pytest.importorskip("tomotopy", reason="needs the extra 'topics'")
    shutil.copytree(material, tmp_path, dirs_exist_ok=True)
    Path("scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "scratch"))
    line, typed = [*name.split(), *LINES[name].split()], "NOUN\n"
    baat_command(*line, input=typed)
    made = files()
    assert {it for it in line if it.startswith("out")} <= made.keys()
    if name in CAUTIOUS:
        assert "another name" in baat_command(*line, status=1).stderr
        Path(line[-1]).unlink()
    before = files()

    def interrupt(descriptor):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", interrupt)  # When all is written, and nothing is in place yet.
        assert baat_command(*line, input=typed, status=1).stderr.endswith("Aborted!\n")
    assert files() == before

    with full_disk():
        failure = baat_command(*line, input=typed, status=1).stderr
        gc.collect(1)  # A half-written package may complain as it is thrown away.
    assert failure.endswith("File too large.\n")
    assert files() == before

    with monkeypatch.context() as patch, pytest.raises(SystemExit) as ended:  # noqa: PT012
        patch.setattr(sys, "stdin", io.StringIO(typed))
        patch.setattr(sys, "stdout", pipe := closed_pipe())
        patch.setattr(sys, "stderr", errors := io.StringIO())
        main(line)
    assert pipe.closed or pipe.close() is None
    assert ended.value.code in (0, 1)
    assert "Error" not in errors.getvalue()
    after = files()
    assert before.keys() <= after.keys() <= made.keys()
    assert all(len(after[it]) > 0.9 * len(made[it]) for it in after)


def start(*line, **streams):
    """With standard output buffered, as it is for users."""
    environment = {**os.environ, "PYTHONUNBUFFERED": ""}
    command = [sys.executable, "-m", "baat", *line]
    return subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, **streams)


def ending(process):
    errors = process.communicate(timeout=300)[1].decode()
    return process.returncode, errors.strip()


@pytest.fixture
def story(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("story.txt").write_bytes(b"Dem na.\n")
    return files()


@posix
def test_standard_output_that_fails_only_as_the_process_ends(story):
    line = "convert", "story.txt", "--to", "conllu"
    with closed_pipe() as pipe:
        assert ending(start(*line, stdout=pipe)) == (1, "")
    with Path("out").open("wb") as out, full_disk():
        process = start(*line, stdout=out)
    assert ending(process) == (1, "Error: reading or writing failed: File too large.")


def test_a_redirection_does_not_hide_that_an_input_is_written(story):
    with Path("story.txt").open("ab") as out:
        assert "reads that file" in ending(start("extract", "story.txt", stdout=out))[1]
    with Path("story.txt").open("rb") as given:
        process = start("convert", "-", "--to", "conllu", "-o", "story.txt", stdin=given)
    assert "also uses that file" in ending(process)[1]
    assert files() == story


@posix
def test_a_real_ctrl_c_in_the_middle_of_writing(story):
    process = start("convert", "-", "--to", "conllu", "-o", "story.txt", stdin=subprocess.PIPE)
    while len(files()) == 1:  # It has opened its draft before it waits for more.
        process.stdin.write(b"# text = a\n1\ta" + b"\t_" * 8 + b"\n\n" * 100_000)
    process.send_signal(signal.SIGINT)
    with suppress(BrokenPipeError):
        process.stdin.flush()
    assert ending(process) == (1, "Aborted!")
    assert files() == story


@posix
def test_a_backup_on_a_full_disk_leaves_the_earlier_one(story):
    shutil.unpack_archive(STORED / "format1-workspace.zip", "workspace")
    Path("workspace/secret.key").write_bytes(b"secret")
    shutil.copy(STORED / "format1-backup.zip", "out.zip")
    with full_disk(40_000):  # Room for SQLite's own index, and not for the backup.
        process = start("backup", "workspace", "-o", "out.zip")
    status, errors = ending(process)
    assert (status, errors) == (
        1,
        f"Error: {Path('out.zip').resolve()}: cannot be written: File too large.",
    )
    assert Path("out.zip").read_bytes() == (STORED / "format1-backup.zip").read_bytes()
    assert {path.name for path in Path().iterdir()} == {"story.txt", "workspace", "out.zip"}


@posix
def test_a_workbook_needs_no_more_room_than_it_takes(baat_command, story):
    Path("words.tsv").write_text("".join(f"w{n}\tNOUN\n" for n in range(300)), "utf-8")
    with full_disk(20_000):
        baat_command("lexicon", "words.tsv", "-o", "out.xlsx")
    assert len(read_lexicon("out.xlsx")) == 300


@posix
def test_an_output_that_is_a_link_to_itself(baat_command, story):
    Path("loop").symlink_to("loop")
    baat_command("convert", "story.txt", "--to", "text", "-o", "loop")
    assert Path("loop").read_bytes() == b"Dem na.\n"
