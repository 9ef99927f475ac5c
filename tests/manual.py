"""The pages of the manual, and the commands in them."""

import re
import shlex
import textwrap
from itertools import takewhile
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]

FENCED = re.compile(r"^ *```.*?^ *``` *$", re.MULTILINE | re.DOTALL)
INLINE = re.compile(r"`([^`]+)`")
_COMMAND = re.compile(r"(?:\$ )?(?:\w+=\S+ )*(baat|python run\.py)(?: (.*))?")
_RUN_PY_ONLY = [["check"], ["test"], ["shortcut"], ["bundle"]]


def code_blocks(text):
    """The code of each fenced block, without its fences and its indentation."""
    blocks = (textwrap.dedent(block).splitlines()[1:-1] for block in FENCED.findall(text))
    return ["\n".join(lines) + "\n" for lines in blocks]


def recipe(title):
    """The blocks of code in one recipe for contributors."""
    page = (ROOT / "docs/contributing/recipes.md").read_text("utf-8")
    return code_blocks(page.split(f"\n## {title}\n")[1].split("\n## ")[0])


def arguments(line):
    """What a line of the shell gives to baat, or None if it runs something else."""
    if not (found := _COMMAND.fullmatch(line.strip())):
        return None
    words = shlex.split(found[2] or "", comments=True)
    words = list(takewhile(lambda it: it not in ("|", "\\|", "<", ">", ">>", "&&"), words))
    own = words in _RUN_PY_ONLY or words[:1] in _RUN_PY_ONLY[1:]
    return None if own and found[1] != "baat" else words


def commands(text):
    """Those that stand on a line of their own in a block of code, in order."""
    code = FENCED.sub(lambda it: re.sub("(?m)^", "    ", it[0]), text)
    lines = (line for line in code.splitlines() if line.startswith("    "))
    return [it for it in map(arguments, lines) if it is not None]


def mentions(text):
    """Those inside a sentence or a table, which need not be whole."""
    spans = (" ".join(it.split()) for it in INLINE.findall(FENCED.sub("", text)))
    return [it for it in map(arguments, spans) if it is not None]
