"""The commands ``ask``, ``teach``, ``interview``."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

import baat
from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat import Interview
    from baat.annotation.interview import Question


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
    options.tokenising,
    options.encoding,
]
_GLOSSES: list[options.Option] = [
    click.option("--gloss", metavar="eng|fra", help="Show glosses in this language only."),
    options.file(
        "--translation",
        help="Take glosses from your own translation, with a line for each sentence of TEXT.",
    ),
]


def with_interview(*, glosses: bool) -> options.Option:
    """Add the arguments and options that describe an interview."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(_OPTIONS + _GLOSSES if glosses else _OPTIONS):
            command = option(command)
        return command

    return decorate


def _tagger(model: str) -> str | None:
    return None if model.lower() == NO_MODEL else model


@click.command(cls=Command)
@with_interview(glosses=True)
@click.option(
    "-n", "count", type=click.IntRange(1), default=50, metavar="N", help="How many questions."
)
@options.output_to("SHEET", "Write the questions as .xlsx, .csv or .tsv.", required=True)
@options.side
def ask(model: str, output: str, **settings: Any) -> None:
    """Write the best next questions as a sheet for a speaker.

    MODEL is the tagger to improve, or the word `none`.

    \b
    baat ask my.baat news.txt -n 50 -o round1.xlsx
    baat ask my.baat news.txt --answers round1.xlsx -o round2.xlsx
    """
    questions = baat.ask(tagger=_tagger(model), **settings)
    questions.save(output)
    advice = "Have its column `tag` filled in, then run `baat teach`."
    click.echo(f"Wrote {len(questions):,} questions to {output}. {advice}", err=True)


@click.command(cls=Command)
@with_interview(glosses=False)
@options.model_output
@options.seed
@options.side
def teach(model: str, output: str, **settings: Any) -> None:
    """Make a better tagger from a speaker's answers.

    MODEL and TEXT are those given to `ask`.

    \b
    baat teach my.baat news.txt --answers round1.xlsx --answers round2.xlsx -o better.baat
    """
    tagger = baat.teach(tagger=_tagger(model), **settings)
    tagger.save(output)
    record = tagger.provenance["interview"]
    answered, skipped = len(record["answers"]), len(record["skipped"])
    click.echo(
        f"Learned from {answered:,} answers ({skipped:,} skipped). Saved {output}.", err=True
    )


KEYS = "Type a number or a tag. ? skips, < goes back, * lists the tags, and ! ends."


@click.command(cls=Command)
@with_interview(glosses=True)
@click.option(
    "--sheet",
    type=options.OUTPUT,
    default="answers.tsv",
    metavar="SHEET",
    help="Every answer is saved here at once. If it exists, the interview goes on from it.",
)
@options.output_to("MODEL", "Save the tagger too.")
@options.side
def interview(model: str, sheet: str, output: str | None, **settings: Any) -> None:
    """Answer questions in the terminal, one word at a time.

    MODEL is the tagger to improve, or the word `none`.

    \b
    baat interview my.baat news.txt -o better.baat
    """
    session = baat.Interview(tagger=_tagger(model), sheet=sheet, **settings)
    click.echo(KEYS)
    question = session.next()
    with suppress(click.Abort):  # Ctrl-C and the end of input end it like `!`.
        while question and (reply := _reply(session, question)) != "!":
            if reply == "<":
                question = session.asked[-1] if session.asked else question
                session.forget(question)
                continue
            if reply == "?":
                session.skip(question)
            else:
                session.answer(question, reply)
            question = session.next()
    click.echo(f"\n{len(session.asked):,} answers are in {sheet}.")
    if output and session.answers:
        session.tagger().save(output)
        click.echo(f"Saved {output}.")


def _reply(session: "Interview", question: "Question") -> str:
    """Show a question until the reply is a tag or a key."""
    tagset, word = session.tagset, click.style(f"[{question.word}]", fg="yellow", bold=True)
    click.echo(f"\n{len(session.answers) + 1}. {question.before} {word} {question.after}")
    for other in session.occurrences(question.index, 2):
        click.secho("   {2} [{3}] {4}".format(*session.context(other)), dim=True)
    if question.gloss:
        click.echo(f"   Perhaps: {question.gloss}")
    numbered = {str(number): tag for number, (tag, _) in enumerate(question.likely, 1)}
    for number, tag in numbered.items():
        click.echo(f"   {number}  {tag:<6} {tagset.explain(tag)}")
    while True:
        reply = click.prompt("", prompt_suffix="> ").strip()
        if reply in ("?", "<", "!"):
            return reply
        if reply == "*":
            click.echo("\n".join(f"   {tag:<6} {tagset.explain(tag)}" for tag in tagset))
        elif meant := numbered.get(reply) or tagset.resolve(reply):
            return meant
        else:
            click.echo(f"{tagset.refusal(reply)}\n{KEYS}")
