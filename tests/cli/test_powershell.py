"""Windows PowerShell 5 garbles what passes through > and |. Nobody needs them, and baat notices."""

import json
import re
from pathlib import Path

import click
import manual
import pytest

import baat
from baat.cli import main

TEXT = "Xale bi dëkk na fii.\nDaŋa ñëw à Ọ̀yọ́, « ɛ » l’an.\nሰላም ነው።\nМонгол хэл\nसुधारणे\n"


def misread(text, page):
    """The text after Windows has read its UTF-8 in this code page."""
    return "".join(bytes([byte]).decode(page, "ignore") or chr(byte) for byte in text.encode())


def redirect(text, name, page="cp437"):
    Path(name).write_bytes(misread(text, page).replace("\n", "\r\n").encode("utf-16"))


def commands(group=main, prefix=""):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if isinstance(command, click.Group):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def test_every_command_with_a_result_can_write_it():
    without = [
        name for name, command in commands() if not any("-o" in p.opts for p in command.params)
    ]
    assert without == ["serve", "restore", "completion"]


def test_no_example_redirects_or_pipes(baat_command):
    sections = [main.get_command(None, name) for name in main.list_commands(None)]
    helps = [command.help for command in [*sections, *dict(commands()).values()]]
    lines = "\n".join(helps).splitlines()
    for page in manual.PAGES:
        text = page.read_text("utf-8") if page.name != "commands.md" else ""  # It copies --help.
        lines += "".join(manual.code_blocks(text)).splitlines()
        lines += manual.INLINE.findall(manual.FENCED.sub("", text))
    unquoted = (re.sub(r"\"[^\"]*\"|'[^']*'", "", line) for line in lines)
    redirection = re.compile(r"^\W*(baat|python run\.py) .* (\d?>|<|\\?\|)|\| *baat ")
    assert [
        line for line in unquoted if redirection.search(line) and "completion" not in line
    ] == []
    assert baat_command("completion", "powershell").stdout.isascii()  # So a pipe cannot harm it.


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("morphology example -o out.toml", "[[affixes]]"),
        ("sources list -o out.json", "eng"),
        ("tagset show -o out.txt", "mongolian"),
        ("tagset show upos NOUN -o out.html", "NOUN"),
        ("vectors near words.vec góor -o out.csv", "jigéen"),
        ("vectors score words.vec pairs.csv -o out.json", "{"),
        ("check garbled.txt --report out.csv", "dëkk"),
        ("fetch --cached --report out.json", ""),
        ("select garbled.txt --report out.json", "{"),
    ],
)
def test_the_result_is_written_as_utf8(baat_command, line, expected):
    Path("words.vec").write_text("3 2\ngóor 1 0\njigéen 1 1\nndox 0 1\n", "utf-8")
    Path("pairs.csv").write_text("góor,jigéen\n", "utf-8")
    redirect(TEXT, "garbled.txt")
    baat_command(*line.split())
    assert expected in Path(line.split()[-1]).read_text("utf-8")


@pytest.mark.parametrize("page", ["cp437", "cp850", "cp852", "cp866", "cp720", "cp1252", "cp1256"])
def test_redirected_text_is_noticed_and_repaired(baat_command, page):
    redirect(f"Title\n{TEXT}", "out.txt", page)
    warning = baat_command("convert", "out.txt", "--to", "tokens").stderr
    assert warning.count("out.txt, line 2: the letters are garbled") == 1
    assert "for 'dëkk'" in warning
    assert "`baat check` with --fix" in warning
    checked = baat_command("check", "out.txt")
    assert checked.stderr.startswith("To repair the characters")
    assert "Left as" not in baat_command("check", "out.txt", "--fix", "-o", "new.txt").stdout
    assert Path("new.txt").read_text("utf-8") == f"Title\n{TEXT}"


@pytest.mark.parametrize(
    ("garbled", "repaired"),
    [
        (misread(misread(TEXT, "cp1252"), "cp850"), TEXT),
        (misread("Noël\n", "cp1252"), "Noël\n"),
        (misread("voilà l'été\n", "cp1252"), "voilà l'été\n"),
        (TEXT + misread("Il est là, à côté.\n", "cp850"), TEXT + "Il est là, à côté.\n"),
        ("été\t" + misread("nawet ñi\n", "cp437"), "été\tnawet ñi\n"),
    ],
    ids=["twice", "two code pages fit", "no-break space", "one line", "one column"],
)
def test_harder_cases_are_repaired(tmp_path, garbled, repaired):
    (path := tmp_path / "text.txt").write_text(garbled, "utf-8", newline="")
    assert baat.check(path, fix=True).repaired == repaired


def test_garbled_xml_is_noticed(baat_command):
    Path("pairs.tsv").write_text("fr\two\nIl habite ici.\tFii la dëkk.\n", "utf-8")
    redirect(baat_command("convert", "pairs.tsv", "--to", "tmx").stdout, "pairs.tmx")
    assert "letters are garbled" in baat_command("convert", "pairs.tmx", "--to", "tsv").stderr


def test_a_repaired_bitext_keeps_both_languages(tmp_path):
    pairs = "fr\two\nC'est l'été.\tNawet la.\nIl habite ici.\tFii la dëkk.\n"
    redirect(pairs, path := tmp_path / "pairs.tsv")
    assert baat.check(path, fix=True).repaired == pairs.replace("\n", "\r\n")


def test_garbled_lines_at_the_end_of_a_long_text_are_found(tmp_path):
    (path := tmp_path / "text.txt").write_text("dëkk\n" * 9000 + misread("dëkk", "cp850"), "utf-8")
    assert baat.check(path).findings["mojibake"].examples[0].line == 9001


@pytest.mark.parametrize(
    "text",
    [
        TEXT,
        "Il a parlé\xa0» dit-il.",
        "CAFÉ’s",
        "“CAFÉ”",
        "Òòò Ìà",
        "сад\nрад",
        "Ні",
        "├── a\n└── b",
    ],
)
def test_correct_text_that_is_utf8_by_chance_is_left(baat_command, text):
    Path("text.txt").write_text(text, "utf-8", newline="")
    assert "garbled" not in baat_command("convert", "text.txt", "--to", "tokens").stderr
    assert "mojibake" not in baat.check("text.txt").findings


@pytest.mark.parametrize(
    ("piped", "is_lost"),
    [
        (b"Da?a dem.\r\n", True),
        (b"d??kk\r\n", True),
        (b"???? ??\r\n", True),
        (b"Who? See site.example/a?b=1\r\n", False),
        (b"Da?a dem.\n", False),
        ("Da?a dëm.\r\n".encode(), False),
    ],
)
def test_letters_that_a_pipe_lost_are_noticed(baat_command, piped, is_lost):
    result = baat_command("convert", "-", "--to", "tokens", input=piped)
    assert ("line 1: letters seem to be lost" in result.stderr) == is_lost


def test_check_reports_lost_letters_and_does_not_guess_them(baat_command):
    Path("text.txt").write_text("Xale bi d??kk na fii. Ana??\n", "utf-8")
    assert json.loads(baat_command("check", "text.txt", "--json").stdout)["lost"]["count"] == 1
    assert "were: lost" in baat_command("check", "text.txt", "--fix", "-o", "new.txt").stdout
