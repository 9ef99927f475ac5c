from typing import TYPE_CHECKING

import click

from baat.cli import options
from baat.cli.group import Command

if TYPE_CHECKING:
    from baat.text import Tokeniser


@click.command(cls=Command)
@click.argument("text", type=options.INPUT)
@options.file("--model", metavar="MODEL", help="A tagger, to propose and rank.")
@options.lexicon
@options.file("--morphology", help="Affixes, to guess at unknown words.")
@options.file("--rules", help="Context rules, one a line.")
@options.threshold("Offer the tagger's tags from this probability up.  [default: 0.02]")
@options.tagset
@options.output
@options.source_format
@options.tokeniser
@options.encoding
@options.language
def preannotate(
    text: str,
    model: str | None,
    lexicons: tuple[str, ...],
    morphology: str | None,
    rules: str | None,
    threshold: float | None,
    tagset: str | None,
    output: str | None,
    source: str | None,
    tokeniser: "Tokeniser",
    encoding: str | None,
) -> None:
    """List each word's possible tags, for a person to choose from.

    Delete the wrong tags in la_<PRO|ICF|ARTD>, and the file is gold for train and evaluate.

    \b
    baat preannotate story.txt --model my.baat --lexicon words.tsv -o story.pre.txt
    """

    import baat
    from baat.annotation import preannotation
    from baat.annotation.morphology import read_morphology
    from baat.annotation.rules import read_rules
    from baat.cli.terminal import emit
    from baat.errors import notes
    from baat.formats.given import tagset_of
    from baat.formats.lexicons import read_lexicon
    from baat.storage.outputs import check_unused

    if not (model or lexicons or morphology):
        raise click.UsageError("give a --model, a --lexicon or a --morphology.")
    check_unused(output, "corrections")
    tagger = baat.load(model) if model else None
    scheme = tagset_of(tagset) or (tagger.tagset if tagger else None)
    tokeniser = options.tokeniser_for(tagger, tokeniser)
    corpus = preannotation.preannotate(
        baat.read(text, format=source, encoding=encoding, tokeniser=tokeniser),
        tagger,
        read_lexicon(lexicons, scheme),
        read_morphology(morphology, scheme) if morphology else None,
        read_rules(rules) if rules else (),
        tagset=scheme,
        threshold=preannotation.THRESHOLD if threshold is None else threshold,
    )
    emit([corpus], output, "preannotated")
    sizes = list(map(len, preannotation.readings(corpus)))
    one, none = sizes.count(1), sizes.count(0)
    several = len(sizes) - one - none
    notes.info("%s", f"Words with one reading: {one:,}; several: {several:,}; none: {none:,}.")
