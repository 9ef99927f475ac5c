"""Commands that ask a speaker about words (active learning): ask, teach and interview."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

import baat
from baat.cli import options
from baat.cli.group import Command
from baat.reporting.plurals import counted

if TYPE_CHECKING:
    from baat import Interview
    from baat.annotation.interview import Question


NO_MODEL = "none"  # The value of MODEL that starts without a tagger.

_INTERVIEW_OPTIONS: list[options.Option] = [
    click.argument("model", type=options.INPUT),
    click.argument("text", type=options.INPUT),
    options.file(
        "--answers",
        multiple=True,
        metavar="SHEET",
        help="A filled-in sheet. Can be repeated. A later sheet corrects an earlier one.",
    ),
    options.tagset,
    options.level,
    options.tokenising,
    options.encoding,
]
_GLOSS_OPTIONS: list[options.Option] = [
    click.option("--gloss", metavar="eng|fra", help="Show glosses in this language only."),
    options.file(
        "--translation",
        help="Take glosses from your own translation, with a line for each sentence of TEXT.",
    ),
]


def interview_options(*, glosses: bool) -> options.Option:
    """Add the arguments and options that describe an interview."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        all_options = _INTERVIEW_OPTIONS + _GLOSS_OPTIONS if glosses else _INTERVIEW_OPTIONS
        for option in reversed(all_options):
            command = option(command)
        return command

    return decorate


def _tagger_path(model: str) -> str | None:
    return None if model.lower() == NO_MODEL else model


@click.command(cls=Command)
@interview_options(glosses=True)
@click.option(
    "-n",
    "count",
    type=click.IntRange(1),
    default=50,
    metavar="N",
    help="How many questions to write.",
)
@click.option("--review", is_flag=True, help="Write all the answers so far, by tag, to correct.")
@options.output_to("SHEET", "Write the questions as .xlsx, .csv or .tsv.", required=True)
@options.side
def ask(model: str, output: str, **settings: Any) -> None:
    """Write a sheet of the most useful questions for a speaker.

    MODEL is the tagger to improve, or the word `none`.

    \b
    baat ask my.baat news.txt -n 50 -o round1.xlsx
    baat ask my.baat news.txt --answers round1.xlsx -o round2.xlsx
    baat ask my.baat news.txt --answers round1.xlsx --review -o review.xlsx
    """
    questions = baat.ask(tagger=_tagger_path(model), **settings)
    questions.save(output)
    if settings["review"]:
        rows, advice = "answers", "Correct its column `tag`, then give it last to `baat teach`."
    else:
        rows, advice = "questions", "Have its column `tag` filled in, then run `baat teach`."
    click.echo(f"Wrote {len(questions):,} {rows} to {output}. {advice}", err=True)


@click.command(cls=Command)
@interview_options(glosses=False)
@options.model_output
@options.seed
@options.side
def teach(model: str, output: str, **settings: Any) -> None:
    """Make a better tagger from a speaker's answers.

    Give the same MODEL and TEXT that you gave to `baat ask`.

    \b
    baat teach my.baat news.txt --answers round1.xlsx --answers round2.xlsx -o better.baat
    """
    tagger = baat.teach(tagger=_tagger_path(model), **settings)
    tagger.save(output)
    record = tagger.provenance["interview"]
    answered = len(record["answers"])
    skipped = len(record["skipped"])
    click.echo(
        f"Learned from {answered:,} answers ({skipped:,} skipped). Saved {output}.", err=True
    )


INSTRUCTIONS = "Type a number or a tag. ? skips, < goes back, * lists the tags, and ! ends."


@click.command(cls=Command)
@interview_options(glosses=True)
@click.option(
    "--sheet",
    type=options.OUTPUT,
    default="answers.tsv",
    metavar="SHEET",
    help="Each answer is saved here immediately. If the file exists, the interview continues.",
)
@options.output_to("MODEL", "Also save the tagger.")
@options.side
def interview(model: str, sheet: str, output: str | None, **settings: Any) -> None:
    """Answer questions in the terminal, one word at a time.

    MODEL is the tagger to improve, or the word `none`.

    \b
    baat interview my.baat news.txt -o better.baat
    """
    session = baat.Interview(tagger=_tagger_path(model), sheet=sheet, **settings)
    click.echo(INSTRUCTIONS)
    question = session.next()
    with suppress(click.Abort):  # Ctrl-C and the end of input have the same effect as `!`.
        while question and (reply := _read_reply(session, question)) != "!":
            if reply == "<":
                question = session.asked[-1] if session.asked else question
                session.forget(question)
                continue
            if reply == "?":
                session.skip(question)
            else:
                session.answer(question, reply)
                _show_effect(session, question)
            question = session.next()
    click.echo(f"\n{len(session.asked):,} answers are in {sheet}.")
    if output and session.answers:
        session.tagger().save(output)
        click.echo(f"Saved {output}.")


def _show_effect(session: "Interview", question: "Question") -> None:
    effects = session.effects()
    settled = counted(effects[question.index], "word")
    total = f"{sum(effects.values()):,} of {session.text.size:,}"
    click.secho(f"   This answer settled {settled}. All answers: {total}.", fg="green")


def _read_reply(session: "Interview", question: "Question") -> str:
    """Show a question, and prompt until the reply is a tag or one of ``?``, ``<`` and ``!``."""
    tagset = session.tagset
    word = click.style(f"[{question.word}]", fg="yellow", bold=True)
    click.echo(f"\n{len(session.answers) + 1}. {question.before} {word} {question.after}")
    for translation in question.translations.values():
        click.secho(f"   {translation}", italic=True)
    for occurrence in session.occurrences(question.index, 2):
        before, form, after = session.context(occurrence)[2:5]
        click.secho(f"   {before} [{form}] {after}", dim=True)
    if question.again:
        click.echo("   This word is asked again, to check an earlier answer.")
    if question.gloss:
        click.echo(f"   Perhaps: {question.gloss}")
    tag_of_number = {str(number): tag for number, (tag, _) in enumerate(question.likely, 1)}
    width = max(map(len, [*tagset, *tag_of_number.values()]))
    for number, tag in tag_of_number.items():
        click.echo(f"   {number}  {tag:<{width}}  {tagset.explain(tag)}")
    while True:
        reply = click.prompt("", prompt_suffix="> ").strip()
        if reply in ("?", "<", "!"):
            return reply
        if reply == "*":
            click.echo("\n".join(f"   {tag:<{width}}  {tagset.explain(tag)}" for tag in tagset))
        elif chosen_tag := tag_of_number.get(reply) or tagset.resolve(reply):
            return chosen_tag
        else:
            click.echo(f"{tagset.unknown_tag_message(reply)}\n{INSTRUCTIONS}")
