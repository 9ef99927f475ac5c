"""Every command in the manual exists, and every link leads somewhere."""

import re
from collections import Counter
from urllib.parse import unquote, urlsplit

import click
import pytest
from babel.messages.pofile import read_po
from manual import FENCED, INLINE, PAGES, ROOT, commands, mentions

from baat.cli import main

pages = pytest.mark.parametrize("page", PAGES, ids=lambda it: it.relative_to(ROOT).as_posix())


def fault(words, *, whole):
    """Why click would refuse these arguments, without opening the files that they name."""
    command, context = main, click.Context(main, **main.context_settings)
    while isinstance(command, click.Group) and words and words[0][0] != "-":
        name, *words = words
        if name.isupper():  # A placeholder.
            return None
        if not (command := command.get_command(context, name)):
            return f"no command {name}"
        context = click.Context(command, context)
    params = command.get_params(context)
    options = {name: it for it in params for name in (*it.opts, *it.secondary_opts)}
    for word, value in zip(words, [*words[1:], None], strict=False):
        if re.match("--?[a-z]", word) and word.partition("=")[0] not in options:
            return f"no option {word}"
        kind = options[word].type if word in options and word[0] == "-" else None
        is_given = value and value[0] != "-" and not value.isupper()
        if isinstance(kind, click.Choice) and is_given and value not in kind.choices:
            return f"{word} has no choice {value}"
    if not whole or "--help" in words:
        return None
    try:
        values, extra, _ = command.make_parser(context).parse_args(list(words))
    except click.UsageError as error:
        return error.message
    given = {name for name, it in values.items() if isinstance(it, str | tuple | list) and it}
    missing = [it.name for it in params if it.required and it.name not in given]
    return f"{extra} too many, {missing} missing" if extra or missing else None


@pytest.mark.parametrize(
    "line",
    [
        "tagg my.baat a.txt",
        "mt trains a.tsv -o my.baat",
        "tag my.baat a.txt --sure",
        "tag my.baat a.txt b.txt",
        "tag my.baat a.txt -o",
        "mt train a.tsv",
        "mt train -o my.baat",
        "select a.txt --by luck",
    ],
)
def test_a_wrong_command_is_noticed(line):
    (words,) = commands(f"Try:\n\n```\nbaat {line}  # So.\n```\n")
    assert fault(words, whole=True)


@pages
def test_commands_parse(page):
    text = page.read_text("utf-8")
    found = [(it, fault(it, whole=True)) for it in commands(text)]
    found += [(it, fault(it, whole=False)) for it in mentions(text)]
    assert [f"{' '.join(words)}: {why}" for words, why in found if why] == []


def links(page):
    prose = INLINE.sub("code", FENCED.sub("", page.read_text("utf-8")))
    addresses = map(urlsplit, re.findall(r"\]\(([^)\s]+)\)", prose))
    return [
        ((page.parent / unquote(it.path)).resolve() if it.path else page, unquote(it.fragment))
        for it in addresses
        if not it.scheme
    ]


def anchors(page):
    """As GitHub makes them from the headings."""
    seen = Counter()
    for heading in re.findall(r"(?m)^#+ (.+)", FENCED.sub("", page.read_text("utf-8"))):
        name = re.sub(r"[^\w -]", "", re.sub(r"\]\(.*?\)", "", heading).lower()).replace(" ", "-")
        yield f"{name}-{seen[name]}" if seen[name] else name
        seen[name] += 1


@pages
def test_links_resolve(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    assert set(PAGES[2:]) <= {target for target, _ in links(ROOT / "README.md")}


def test_the_papers_name_benchmarks_that_exist():
    rows = re.findall(r"(?m)^\|.*", (ROOT / "docs/methods/papers.md").read_text("utf-8"))
    named = {name for row in rows for name in INLINE.findall(row.split("|")[3])}
    assert len(named) > 10
    assert named <= {it.stem for it in (ROOT / "benchmarks").glob("*.py")}


@pytest.mark.parametrize(
    ("page", "side"),
    [("start/demarrage.md", "string")]
    + [
        (f"{page}.md", "id")
        for page in ("start/wolof", "guides/workbench", "guides/teams", "guides/translating")
    ],
)
def test_labels_in_bold_are_the_workbench_s_own(page, side):
    labels = set()
    for path in (ROOT / "src/baat/web/locale/fr").rglob("*.po"):
        with path.open("rb") as file:
            labels |= {getattr(it, side) for it in read_po(file) if not it.pluralizable}
    bold = re.findall(r"\*\*(.+?)\*\*", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)
    assert bold
    assert {" ".join(it.split()) for it in bold} - labels == set()
