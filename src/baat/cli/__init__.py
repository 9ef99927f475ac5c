"""The command line. Each command parses its options, calls the library and prints the result.

Command modules import the library inside their functions, so that ``--help`` never loads NumPy.
"""

from baat.cli.group import MainGroup

main = MainGroup(
    "baat",
    help="From a Bible translation to a tagger, corpora and a translation model, offline.",
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
