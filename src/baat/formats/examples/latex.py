"""Writing numbered examples for LaTeX, with the package gb4e."""

import re
from collections.abc import Iterable, Iterator

from baat.corpus import Corpus
from baat.formats.examples.layout import Example, examples, runs
from baat.reporting.tables import LATEX_ESCAPES

_START = r"""% Compile this with LuaLaTeX or XeLaTeX, or copy examples into a paper that uses gb4e.
\documentclass{article}
\usepackage{iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
\else
  \usepackage{fontspec}
  % Name a font here that has the letters of your language.
  \IfFontExistsTF{Charis SIL}{\setmainfont{Charis SIL}}{%
    \IfFontExistsTF{Libertinus Serif}{\setmainfont{Libertinus Serif}}{%
      \IfFontExistsTF{Noto Serif}{\setmainfont{Noto Serif}}{}}}
  \tracinglostchars=3 % A letter that the font lacks is an error.
\fi
\usepackage{gb4e}
\noautomath
\let\eachwordone\itshape
\begin{document}

"""
_END = "\\end{document}\n"
_CONTROL_OR_SPACE = re.compile(r"[\s\0-\x1f\x7f-\x9f]+")
# TeX would join -- into a dash, and ,, into a quotation mark.
_LIGATURE = re.compile(r"([-,])(?=\1)")


def write(batches: Iterable[Corpus]) -> Iterator[str]:
    yield _START
    yield from map(_example, examples(batches))
    yield _END


def _example(example: Example) -> str:
    lines = [list(map(_escaped, line)) for line in example.lines]
    if any(example.glosses):
        lines.append(list(map(_gloss, example.glosses)))
    if len(lines) == 1:
        body = f"\\textit{{{' '.join(lines[0])}}}\n"
    else:
        rows = "".join(f"  {' '.join(map(_item, line))} \\\\\n" for line in lines)
        body = f"\\g{'l' * len(lines)}\n{rows}"
    translation = f"\\glt {_escaped(example.translation)}\n" if example.translation else ""
    return f"\\begin{{exe}}\n\\ex\n{body}{translation}\\end{{exe}}\n\n"


def _item(text: str) -> str:
    """gb4e cuts a line at spaces, so an item that is empty or has a space needs braces."""
    return f"{{{text}}}" if not text or " " in text else text


def _gloss(gloss: str) -> str:
    return "".join(
        f"\\textsc{{{_escaped(text)}}}" if is_label else _escaped(text)
        for text, is_label in runs(gloss)
    )


def _escaped(text: str) -> str:
    text = _CONTROL_OR_SPACE.sub(" ", text).translate(LATEX_ESCAPES)
    return _LIGATURE.sub(r"\1\\/", text).replace('"', r"\textquotedbl{}")
