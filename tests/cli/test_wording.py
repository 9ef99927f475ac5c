"""The library names parameters and functions, and the terminal names options and commands."""

import click
import pytest

from baat.cli import main
from baat.cli.wording import for_terminal
from baat.messages import Message, Technical

TRAIN = click.Context(main.get_command(click.Context(main), "train"))


@pytest.mark.parametrize(
    ("python", "terminal"),
    [
        ("Give `encoding='cp1252'`.", "Give --encoding cp1252."),
        ("Give `languages=('fr', 'wo')`.", "Give --languages fr wo."),
        ("Give `include_held_out=True`.", "Give --include-held-out."),
        ("Give `start=` or `gold=`.", "Give --from or GOLD."),
        ("Use `baat.extract` with `ocr=False`.", "Use `baat extract` with --no-ocr."),
        ("Use `baat.merge_lexicons` with `gold=`.", "Use `baat lexicon` with --gold."),
    ],
)
def test_each_interface_has_its_own_words(python, terminal):
    message = Message("Wrong.") + Technical(python)
    assert (str(message), for_terminal(message, TRAIN)) == (
        f"Wrong. {python}",
        f"Wrong. {terminal}",
    )


def test_a_users_text_is_never_reworded():
    assert for_terminal(Technical("{word} is bad.", word="`a=b`"), TRAIN) == "`a=b` is bad."
