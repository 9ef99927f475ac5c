from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.text import Tokeniser


@click.command(cls=Command)
@click.argument("gold", type=options.INPUT, nargs=-1)
@options.model_output
@click.option(
    "--method",
    metavar="NAME",
    help=f"One of: {options.METHODS}. Without gold: graph, hmm2. The first is the default.",
)
@click.option("--from", "start", type=options.INPUT, metavar="MODEL", help="A tagger to build on.")
@options.text
@options.lexicon
@options.tagset
@options.level
@options.spelling
@options.encoding
@options.seed
@click.option(
    "--include-held-out", is_flag=True, help="Also learn from sentences marked as held out."
)
@options.language
def train(
    gold: tuple[str, ...],
    output: str,
    method: str | None,
    start: str | None,
    texts: tuple[str, ...],
    lexicons: tuple[str, ...],
    tagset: str | None,
    level: str | None,
    tokeniser: "Tokeniser",
    encoding: str | None,
    seed: int,
    include_held_out: bool,
) -> None:
    """Train a tagger on tagged text, or on a lexicon and raw text.

    \b
    baat train gold.conllu -o my.baat
    baat train gold.txt --from bible.baat --text news.txt -o my.baat
    baat train gold.txt --method neural --from bible.baat --text bible.zip -o my.baat
    baat train --lexicon words.tsv --text news.txt -o my.baat
    """
    import baat

    tagger = baat.train(
        gold,
        method=method,
        start=baat.load(start) if start else None,
        text=texts,
        lexicon=lexicons,
        tagset=tagset,
        level=level,
        abbreviations=tokeniser.abbreviations,
        letters=tokeniser.letters,
        encoding=encoding,
        seed=seed,
        include_held_out=include_held_out,
    )
    tagger.save(output)
    sources = [f"{tagger.provenance['words']:,} words"] if gold or texts else [str(start)]
    sources += [f"a lexicon of {len(tagger.lexicon):,}"] if tagger.lexicon else []
    layers = ", ".join(tagger.layers).upper()
    click.echo(f"Learned {layers} from {' and '.join(sources)}. Saved {output}.", err=True)
