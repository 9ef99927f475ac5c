from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command
from baat.cli.serve import no_browser_option, port_option, run

if TYPE_CHECKING:
    from baat.corpus import Corpus

SHOWN = ("GEN 1:1", "GEN 1:3", "RUT 2:2", "JON 1:4")


@click.command(cls=Command)
@options.output_to("MODEL", "Save the tagger too.")
@click.option("--serve", is_flag=True, help="Do it in the workbench, in the folder baat-demo.")
@port_option
@no_browser_option
def demo(output: str | None, serve: bool, port: int, no_browser: bool) -> None:
    """Watch a Chichewa tagger being made from a New Testament.

    \b
    baat demo
    baat demo --serve
    """
    if serve and output:
        raise click.UsageError("with --serve, download the tagger from the workbench.")
    from baat.cli.terminal import command_line
    from baat.corpus.verses import in_new_testament, label
    from baat.formats.bibles.chichewa import read_chichewa
    from baat.projection import bootstrap

    bible = read_chichewa()
    assert bible.verses is not None
    testament = bible.select(in_new_testament(bible.verses[:, 0]))
    if serve:
        _serve(testament, port, no_browser)
        return
    click.echo(f"Learning Chichewa from {len(testament):,} verses, with no labels.", err=True)
    tagger = bootstrap(testament)
    labels = [label(verse) for verse in bible.verses[:, 0]]
    click.echo("Verses that it has never seen:")
    for name, verse in zip(
        SHOWN, tagger.tag(bible.select([*map(labels.index, SHOWN)])), strict=True
    ):
        words = (word.form + click.style(f"/{word.tag}", fg="cyan") for word in verse)
        click.echo(f"\n{name}  {' '.join(words)}")
    if output:
        tagger.save(output)
    click.echo(f"\nFor your own language:\n  {command_line('bootstrap', 'BIBLE', '-o', 'my.baat')}")


def _serve(bible: "Corpus", port: int, no_browser: bool) -> None:
    from baat.web.workspace import Workspace

    def prepare() -> str:
        from baat.web import demo

        return demo.prepare("Chichewa", bible)

    run(Workspace("baat-demo"), port, no_browser, prepare)
