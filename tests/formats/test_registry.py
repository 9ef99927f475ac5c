"""The registry feeds detection, the help, the manual and the writers."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import baat
from baat.corpus import Corpus
from baat.formats import registry
from baat.formats.detection import detect
from baat.formats.registry import Format, Holds
from baat.messages import Message
from baat.storage import InputFile

MANUAL = Path(__file__).parents[2] / "docs" / "reference" / "formats.md"
TABLE = re.compile(r"(?s)(?<=<!-- formats -->\n).*(?=<!-- end of formats -->)")


def table():
    rows = [["Holds", "Name", "Format", "Extensions", "Read", "Written"], ["---"] * 6]
    for format in registry.formats(*Holds):
        written = "Yes" if format.write else "No"
        if format.name in ("eaf", "flextext"):
            written = "Tags, into a copy"
        title = str(format.title).removeprefix("Verses without tags: ")
        extensions = " ".join(f"`{extension}`" for extension in format.extensions)
        rows.append(
            [
                format.holds.value.capitalize(),
                f"`{format.name}`",
                title,
                extensions,
                "Yes" if format.read else "No",
                written,
            ]
        )
    return "\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows) + "\n"


def test_the_manual_lists_the_registry():
    assert TABLE.search(MANUAL.read_text("utf-8"))[0] == table(), f"Run: python {__file__}"


def test_a_new_format_is_one_registration(monkeypatch, baat_command):
    def read(file, tokeniser):
        yield Corpus.from_lines(file.read_text().split("¶")[1:], tokeniser)

    def write(batches):
        return (f"¶{text}" for batch in batches for text in batch.texts())

    monkeypatch.setattr(registry, "_FORMATS", registry.formats())
    pilcrows = Format(
        "pilcrows",
        Holds.TEXT,
        Message("Pilcrows"),
        (".pil",),
        matches=lambda file: file.preview().startswith("¶"),
        read=read,
        write=write,
    )
    registry.register(pilcrows)
    Path("story.txt").write_text("Dem na. Ñëw na.", "utf-8")
    baat_command("convert", "story.txt", "--to", "pilcrows", "-o", "story.pil")
    assert Path("story.pil").read_text("utf-8") == "¶Dem na.¶Ñëw na."
    assert detect(InputFile.at("story.pil")) is pilcrows
    baat.write(baat.read("story.pil"), "copy.pil")
    assert baat_command("convert", "copy.pil", "--to", "tokens").stdout == "Dem na .\nÑëw na .\n"
    with pytest.raises(ValueError, match="already"):
        registry.register(pilcrows)


def test_the_help_names_every_writer_without_loading_any():
    code = (
        "import sys; from baat.cli import main; main(['convert', '--help'], standalone_mode=False);"
        "assert 'numpy' not in sys.modules"
    )
    shown = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    written = registry.names(registry.writers(*registry.CORPORA, Holds.PAIRS))
    assert set(written) <= set(re.findall(r"\w+", shown.decode()))


@pytest.mark.parametrize(
    ("name", "text"),
    [("verses", "MAT 1:1\tDem na."), ("tsv", "MAT 1:1\tDem na."), ("table", "word,tag\nDem,VERB")],
)
def test_a_format_may_have_two_names(name, text):
    assert baat.read(InputFile.of("a", text.encode()), format=name).forms[0] == "Dem"


if __name__ == "__main__":
    MANUAL.write_text(TABLE.sub(lambda _: table(), MANUAL.read_text("utf-8")), "utf-8")
