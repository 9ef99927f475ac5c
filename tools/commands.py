"""Write the generated parts of the manual: the commands, the Python names and the formats.

uv run python -m tools.commands
"""

import inspect
import re
from collections.abc import Iterator
from pathlib import Path

import click

import baat
from baat.cli import main
from baat.cli.functions import FUNCTIONS
from baat.cli.group import HELP_SECTIONS
from baat.formats import registry
from baat.formats.registry import ContentType

PAGE = Path(__file__).resolve().parents[1] / "docs" / "reference" / "commands.md"
PYTHON_PAGE = PAGE.with_name("python.md")
FORMATS_PAGE = PAGE.with_name("formats.md")
OPENING = """\
# Commands

<!-- Do not edit: change the command's help, then run `python -m tools.commands`. -->

This is what `baat COMMAND --help` prints. Results go to standard output and notes to standard
error. An input may be gzipped, and `-` is standard input. The exit status is 1 for bad input and 2
for a mistake in the command line."""
PYTHON_OPENING = """\
# Python names

<!-- Do not edit: change the docstring, then run `python -m tools.commands`. -->

These names come with `import baat`, and keep working from one release to the next.
`help(baat.NAME)` explains the arguments and shows an example. Start with
[the guide](../guides/python.md).

An option is a parameter of the same name: `--min-count` is `min_count`. Python cannot use the names
of `--from`, `--with` and `--for`, so these are `start` or `format`, `other` and `for_tagger`.

| Name | Command | What it is or does |
| --- | --- | --- |"""


def contexts(parent: click.Context | None = None) -> Iterator[click.Context]:
    """One for each command that does work, in the order of ``baat --help``."""
    settings = main.context_settings | {"help_option_names": []}
    parent = parent or click.Context(main, info_name="baat", terminal_width=96, **settings)
    if not isinstance(group := parent.command, click.Group):
        yield parent
        return
    for name in group.list_commands(parent):
        command = group.get_command(parent, name)
        yield from contexts(click.Context(command, parent, name, **command.context_settings))


def page() -> str:
    table, sections = ["| Job | Commands |", "| --- | --- |"], []
    found = {" ".join(context.command_path.split()[1:]): context for context in contexts()}
    for section in HELP_SECTIONS:
        names = [name for name in found if name.split()[0] in section.commands]
        links = (f"[{name}](#baat-{name.replace(' ', '-')})" for name in names)
        table.append(f"| {section.title} | {', '.join(links)} |")
        sections.append(f"## {section.title}")
        sections += [f"### baat {name}\n\n```text\n{found[name].get_help()}\n```" for name in names]
    return "\n\n".join([OPENING, "\n".join(table), *sections]) + "\n"


def python_page() -> str:
    commands = {function: f"`baat {command}`" for command, function in FUNCTIONS.items()}
    names = [name for name in baat.__all__ if name not in commands] + list(commands)
    rows = []
    for name in names:
        summary = " ".join(inspect.getdoc(getattr(baat, name)).partition("\n\n")[0].split())
        rows.append(f"| `baat.{name}` | {commands.get(name, '')} | {summary.replace('``', '`')} |")
    return "\n".join([PYTHON_OPENING, *rows]) + "\n"


def formats_page() -> str:
    """The page as it is, with a new table between its two markers."""
    rows = [["Holds", "Name", "Format", "Extensions", "Read", "Written"], ["---"] * 6]
    for format in registry.formats(*ContentType):
        written = "Yes" if format.write else "No"
        if format.name in ("eaf", "flextext", "toolbox"):
            written = "Guesses, into a copy"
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
    table = "\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows) + "\n"
    between_markers = r"(?s)(?<=<!-- formats -->\n).*(?=<!-- end of formats -->)"
    return re.sub(between_markers, lambda _: table, FORMATS_PAGE.read_text("utf-8"))


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
    PYTHON_PAGE.write_text(python_page(), "utf-8", newline="\n")
    FORMATS_PAGE.write_text(formats_page(), "utf-8", newline="\n")
