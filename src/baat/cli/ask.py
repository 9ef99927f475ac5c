from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command
from baat.cli.interviews import with_interview

if TYPE_CHECKING:
    from baat import Interview


@click.command(cls=Command)
@with_interview(glosses=True)
@click.option(
    "-n", "count", type=click.IntRange(1), default=50, metavar="N", help="How many questions."
)
@options.output_to("SHEET", "Write the questions as .xlsx, .csv or .tsv.", required=True)
@options.language
def ask(interview: "Interview", count: int, output: str) -> None:
    """Write the best next questions as a sheet for a speaker.

    MODEL is the tagger to improve, or the word `none`.

    \b
    baat ask my.baat news.txt -n 50 -o round1.xlsx
    baat ask my.baat news.txt --answers round1.xlsx -o round2.xlsx
    """
    from baat.annotation.interview.sheets import write_questions

    questions = interview.questions(count)
    write_questions(output, interview, questions)
    advice = "Have its column `tag` filled in, then run `baat teach`."
    click.echo(f"Wrote {len(questions):,} questions to {output}. {advice}", err=True)
