from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command
from baat.cli.interviews import with_interview

if TYPE_CHECKING:
    from baat import Interview
    from baat.annotation.interview import Question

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
@options.language
def interview(session: "Interview", sheet: str, output: str | None) -> None:
    """Answer questions in the terminal, one word at a time.

    MODEL is the tagger to improve, or the word `none`.

    \b
    baat interview my.baat news.txt -o better.baat
    """
    from baat.annotation.interview.sheets import resume, write_answers

    asked = resume(session, sheet) if Path(sheet).exists() else []
    click.echo(KEYS)
    question = session.next()
    with suppress(click.Abort):  # Ctrl-C and the end of input end it like `!`.
        while question and (reply := _reply(session, question)) != "!":
            if reply == "<":
                question = asked.pop() if asked else question
                session.forget(question)
            else:
                session.skip(question) if reply == "?" else session.answer(question, reply)
                asked.append(question)
            write_answers(sheet, session, asked)
            question = question if reply == "<" else session.next()
    click.echo(f"\n{len(asked):,} answers are in {sheet}.")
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
