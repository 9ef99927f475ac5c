"""Write docs/commands.md from what each command's --help prints.

uv run python -m tools.commands
"""

from collections.abc import Iterator
from pathlib import Path

import click

from baat.cli import main
from baat.cli.group import JOBS

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
OPENING = """\
# Commands

<!-- Do not edit: change the command's help, then run `python -m tools.commands`. -->

This is what `baat COMMAND --help` prints. Results go to standard output and notes to standard
error. An input may be gzipped, and `-` is standard input. The exit status is 1 for bad input and 2
for a mistake in the command line."""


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
    found = {" ".join(it.command_path.split()[1:]): it for it in contexts()}
    for job in JOBS:
        names = [name for name in found if name.split()[0] in job.commands]
        links = (f"[{name}](#baat-{name.replace(' ', '-')})" for name in names)
        table.append(f"| {job.title} | {', '.join(links)} |")
        sections.append(f"## {job.title}")
        sections += [f"### baat {name}\n\n```text\n{found[name].get_help()}\n```" for name in names]
    return "\n\n".join([OPENING, "\n".join(table), *sections]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
