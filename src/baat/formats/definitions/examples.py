"""The formats of numbered interlinear examples, which are only written."""

from baat.formats.registry import ContentType, Format, LazyModule
from baat.messages import Message

latex = LazyModule("examples.latex")
word = LazyModule("examples.word")

FORMATS = [
    Format(
        "word",
        ContentType.TAGGED,
        Message("Numbered examples for Word"),
        (".docx",),
        guessed=True,
        write=word.write,
        binary=True,
    ),
    Format(
        "latex",
        ContentType.TAGGED,
        Message("Numbered examples for LaTeX"),
        (".tex",),
        guessed=True,
        write=latex.write,
    ),
]
