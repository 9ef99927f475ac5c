"""What `ask`, `teach` and `interview` share."""

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from baat.cli import options

if TYPE_CHECKING:
    from baat.text import Tokeniser

NO_MODEL = "none"

_OPTIONS: list[options.Option] = [
    click.argument("model", type=options.INPUT),
    click.argument("text", type=options.INPUT),
    options.file(
        "--answers",
        multiple=True,
        metavar="SHEET",
        help="A filled-in sheet. Repeats; a later sheet corrects an earlier one.",
    ),
    options.tagset,
    options.level,
    options.tokeniser,
    options.encoding,
]
_GLOSSES: list[options.Option] = [
    click.option("--gloss", metavar="eng|fra", help="Show glosses in this language only."),
    options.file(
        "--translation",
        help="Take glosses from your own translation, with a line for each sentence of TEXT.",
    ),
]


def with_interview(*, glosses: bool) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add the arguments that describe an interview, and pass the command the interview itself."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**given: Any) -> None:
            names = "model", "text", "answers", "tagset", "level", "tokeniser", "encoding"
            shared = [given.pop(name, None) for name in (*names, "gloss", "translation")]
            command(_opened(*shared), **given)

        for option in reversed(_OPTIONS + _GLOSSES * glosses):
            run = option(run)
        return run

    return decorate


def _opened(
    model: str,
    text: str,
    answers: tuple[str, ...],
    tagset: str | None,
    level: str | None,
    tokeniser: "Tokeniser",
    encoding: str | None,
    gloss: str | None,
    translation: str | None,
) -> Any:
    from dataclasses import replace

    import baat
    from baat.annotation.interview.sheets import read_answers
    from baat.formats.reading import read_lines

    tagger = None if model.lower() == NO_MODEL else baat.load(model)
    tokeniser = options.tokeniser_for(tagger, tokeniser)
    translated = None
    if translation:
        lines = filter(str.strip, read_lines(translation, encoding))
        translated = replace(baat.Corpus.from_lines(lines), name=translation)
    corpus = baat.read(text, encoding=encoding, tokeniser=tokeniser)
    interview = baat.Interview(
        corpus, tagger, tagset=tagset, level=level, translation=translated, gloss_language=gloss
    )
    interview.tokeniser = replace(tokeniser, pretokenized=False)  # For the tagger that it teaches.
    for sheet in answers:
        read_answers(interview, sheet)
    return interview
