import click

from baat.cli import options
from baat.cli.group import Command


@click.command(cls=Command)
@click.argument("model", type=options.INPUT)
@options.files(
    "--gold", help="Add a score on this: tagged text, sentence pairs, correct text or word pairs."
)
@click.option(
    "--to",
    "target",
    type=click.Choice(["text", "markdown", "json"]),
    help="What to write.  [default: by the output's name, or text]",
)
@options.output
@options.as_json
@options.tagset
@options.encoding
def info(
    model: str,
    gold: tuple[str, ...],
    target: str | None,
    output: str | None,
    as_json: bool,
    tagset: str | None,
    encoding: str | None,
) -> None:
    """Show a model's card: its sources, licence and scores.

    \b
    baat info my.baat
    baat info my.baat --gold test.conllu -o card.md
    """
    from baat.cards import describe
    from baat.cli.terminal import emit_bytes
    from baat.storage import extension

    card = describe(model, gold, tagset=tagset, encoding=encoding)
    named = {".md": "markdown", ".json": "json"}.get(extension(output or ""), "text")
    forms = {"text": card.text, "markdown": card.markdown, "json": card.to_json}
    text = forms["json" if as_json else target or named]()
    emit_bytes([f"{text}\n".encode(errors="replace")], output)
