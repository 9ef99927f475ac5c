"""Find the library's messages that a page can show, and those that cannot be translated."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1] / "src" / "baat"
COMMANDS_ONLY = (
    "alignment.sentences.reading",
    "annotation.interview.sheets",
    "annotation.lexicons",
    "annotation.preannotation",
    "annotation.rules",
    "annotation.tagsets",
    "cards",
    "cli",
    "collection.checking",
    "collection.crawling",
    "collection.extracting",
    "collection.fetching",
    "collection.filtering",
    "collection.language",
    "collection.mismatches",
    "collection.sentence_alignment",
    "concordance.inputs",
    "concordance.searching",
    "corpus.frames",
    "evaluation.raw",
    "evaluation.evaluating",
    "evaluation.sizes",
    "formats.beads",
    "formats.catalogue",
    "formats.corrections",
    "loading",
    "projection.batch",
    "projection.building",
    "spacy_component",
    "tagging.applying",
    "tagging.neural.training",
    "tagging.parallel",
    "translation.neural",
)
"""Modules and packages that no page calls. Their messages need no translation."""

_TAKES_A_MESSAGE = re.compile(r"(Input|Tagset|Pattern)Error|notes\.(info|warning)|.+\.error")
_ENGLISH = re.compile(r"\b[a-z]+ | [a-z]+\b|^(?:none|nothing|word|tag|line)$")
"""Several words, or a common one. A single name, such as that of a format, is not translated."""


def modules() -> dict[str, Path]:
    """The library's modules that the workbench may call, by their names inside the package."""
    paths = sorted(PACKAGE.rglob("*.py"))
    named = {".".join(path.relative_to(PACKAGE).with_suffix("").parts): path for path in paths}
    left_out = tuple(f"{name}." for name in (*COMMANDS_ONLY, "web"))
    return {name: path for name, path in named.items() if not f"{name}.".startswith(left_out)}


def templates(code: str) -> Iterator[str]:
    """The templates of messages and the labels of steps, from the top of the file down.

    Those of ``Technical`` are left out, as no page shows them.
    """
    calls = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        template = _template(call)
        if isinstance(template, ast.Constant) and isinstance(template.value, str):
            yield template.value


def untranslatable(code: str) -> list[int]:
    """The lines on which English gets into a message in a way that ``templates`` cannot see."""
    module = ast.parse(code)
    lines = set()
    constants = [node for node in module.body if isinstance(node, ast.Assign)]
    for function in ast.walk(module):
        if isinstance(function, ast.FunctionDef):
            values = _assigned([*constants, *ast.walk(function)])
            calls = (node for node in ast.walk(function) if isinstance(node, ast.Call))
            lines |= {call.lineno for call in calls if _hides_english(call, values)}
    return sorted(lines)


def _template(call: ast.Call) -> ast.expr | None:
    name = ast.unparse(call.func)
    if name == "track":
        return call.args[1]
    is_message = name == "Message" or _TAKES_A_MESSAGE.fullmatch(name)
    return call.args[0] if is_message and call.args else None


def _assigned(nodes: list[ast.AST]) -> dict[str, list[ast.expr]]:
    values: dict[str, list[ast.expr]] = {}
    for node in nodes:
        if isinstance(node, ast.Assign | ast.AugAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            values.setdefault(ast.unparse(target), []).append(node.value)
    return values


def _hides_english(call: ast.Call, values: dict[str, list[ast.expr]]) -> bool:
    if not (template := _template(call)):
        return False
    name = ast.unparse(call.func)
    if name.startswith("notes.") and len(call.args) > 1:
        return True  # The logger would fill in these values itself.
    if not isinstance(template, ast.Constant):
        return name == "track" or bool(_texts(template, values))
    parts = [keyword.value for keyword in call.keywords] if name == "Message" else []
    return any(_ENGLISH.search(text) for part in parts for text in _texts(part, values))


def _texts(node: ast.expr, values: dict[str, list[ast.expr]]) -> list[str]:
    """The literal pieces of the plain strings that an expression may give."""
    match node:
        case ast.Constant(value=str(text)):
            return [text]
        case ast.Call(func=ast.Name(id="str")):
            return [""]
        case ast.Call(func=ast.Attribute(value=ast.Constant(value=str(text)))):
            return [text]  # Such as `"...".format()` and `" or ".join()`.
        case ast.JoinedStr(values=pieces):
            return ["", *(text for piece in pieces for text in _texts(piece, values))]
        case ast.BinOp(left=first, right=second) | ast.IfExp(body=first, orelse=second):
            return _texts(first, values) + _texts(second, values)
        case ast.BoolOp(values=choices):
            return [text for choice in choices for text in _texts(choice, values)]
        case ast.Name(id=name):
            others = values | {name: []}
            return [text for value in values.get(name, []) for text in _texts(value, others)]
    return []
