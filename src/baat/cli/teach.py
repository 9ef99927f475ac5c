from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command
from baat.cli.interviews import with_interview

if TYPE_CHECKING:
    from baat import Interview


@click.command(cls=Command)
@with_interview(glosses=False)
@options.model_output
@options.seed
@options.language
def teach(interview: "Interview", output: str, seed: int) -> None:
    """Make a better tagger from a speaker's answers.

    MODEL and TEXT are those given to `ask`.

    \b
    baat teach my.baat news.txt --answers round1.xlsx --answers round2.xlsx -o better.baat
    """
    interview.tagger(seed=seed).save(output)
    answered, skipped = len(interview.answers), len(interview.skipped)
    click.echo(
        f"Learned from {answered:,} answers ({skipped:,} skipped). Saved {output}.", err=True
    )
