"""Refresh the workbench's catalogues from the source, compile them, and list what is untranslated.

uv run python -m tools.translations
"""

import ast
import re
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation.template import templatize

from baat.corpus.tagsets.tagset import BUILT_IN, Tagset
from baat.web.core.pages.languages import BETWEEN_EXAMPLES, LIBRARY, QUOTED, TAGSET
from tools import library_messages

WEB = library_messages.PACKAGE / "web"
TRANSLATED_TAGSETS = ("upos", "universal")
"""The others are for one language, and keep their authors' terms."""

MARKER = r"_|(n?p?)gettext(?:_lazy|_noop)?"
STRING = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
MARKED = re.compile(rf"\b(?:{MARKER})\({STRING}(?:, {STRING})*(?:, count)?\)")

Key = tuple[str | None, str | tuple[str, ...]]
"""A message's context, and its text or its singular and plural."""


def catalogues() -> list[Path]:
    return sorted((WEB / "locale").glob("*/LC_MESSAGES/*.po"))


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def in_source(domain: str) -> list[Key]:
    finders = {
        "django": (_in_python, _in_pages, _in_tagsets),
        "djangojs": (_in_scripts,),
        LIBRARY: (_in_library,),
    }
    return list(dict.fromkeys(key for find in finders[domain] for key in find()))


def untranslated(catalogue: Catalog, keys: list[Key]) -> list[Key]:
    def done(context: str | None, text: str | tuple[str, ...]) -> bool:
        message = catalogue.get(text, context)
        return bool(message and message.id == text and all(forms(message.string)))

    return [key for key in keys if not done(*key)]


def forms(text: str | tuple[str, ...]) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else tuple(text)


def compiled(catalogue: Catalog) -> bytes:
    write_mo(content := BytesIO(), catalogue)
    return content.getvalue()


def refresh(path: Path) -> list[Key]:
    """Gives the messages that have no translation yet."""
    catalogue, keys = read(path), in_source(path.stem)
    known = {(entry.context, entry.id): entry for entry in catalogue if entry.id}
    for context, text in known:
        catalogue.delete(text, context)
    for context, text in keys:
        if old := known.get((context, text)):
            catalogue[text] = old
        else:
            catalogue.add(text, "" if isinstance(text, str) else ("", ""), context=context)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, no_location=True, ignore_obsolete=True)
    path.with_suffix(".mo").write_bytes(compiled(catalogue))
    return untranslated(catalogue, keys)


def _in_python() -> Iterator[Key]:
    for path in sorted(WEB.rglob("*.py")):
        for name, strings in _calls(path.read_text(encoding="utf-8")):
            yield from _marked(name, strings)


def _in_pages() -> Iterator[Key]:
    for path in sorted(WEB.rglob("*.html")):
        for call in MARKED.finditer(templatize(path.read_text(encoding="utf-8"))):
            yield from _marked(*next(_calls(call[0])))


def _in_scripts() -> Iterator[Key]:
    for path in sorted(WEB.rglob("*.js")):
        found = extract_from_file("javascript", path, options={"parse_template_string": True})
        yield from ((context, text) for _line, text, _comments, context in found)


def _in_library() -> Iterator[Key]:
    yield None, QUOTED
    for path in library_messages.modules().values():
        found = library_messages.templates(path.read_text(encoding="utf-8"))
        yield from ((None, template) for template in found)
    for path in sorted(WEB.rglob("*.py")):  # Its jobs have steps and messages of their own.
        for name, strings in _calls(path.read_text(encoding="utf-8")):
            yield from ((None, text) for text in strings if name in ("track", "Message"))


def _in_tagsets() -> Iterator[Key]:
    yield from ((TAGSET, Tagset.built_in(name).description) for name in BUILT_IN)
    for name in TRANSLATED_TAGSETS:
        for tag in Tagset.built_in(name).tags.values():
            yield TAGSET, tag.description
            yield TAGSET, BETWEEN_EXAMPLES.join(tag.examples)


def _calls(code: str) -> Iterator[tuple[str, list[str]]]:
    """Each call's name and literal strings, from the top of the file down."""
    calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda node: (node.lineno, node.col_offset)):
        values = [node.value for node in call.args if isinstance(node, ast.Constant)]
        name = getattr(call.func, "id", None) or getattr(call.func, "attr", "")
        yield name, [value for value in values if isinstance(value, str)]


def _marked(name: str, strings: list[str]) -> Iterator[Key]:
    if strings and (marker := re.fullmatch(MARKER, name)):
        context = strings.pop(0) if "p" in (marker[1] or "") else None
        yield context, strings[0] if len(strings) == 1 else tuple(strings)


if __name__ == "__main__":
    missing = [(path, text) for path in catalogues() for _context, text in refresh(path)]
    for path, text in missing:
        print(f"{path.relative_to(WEB)}: {text!r}")
    sys.exit(f"Translate these {len(missing)} messages, and run this again." if missing else 0)
