"""The type of file that each command writes, so that a wrong file name is refused early."""

from pathlib import Path
from typing import NamedTuple

import click

from baat.formats import naming, registry, replacing
from baat.formats.naming import MODEL, PICTURE, REPORT, TABLE, TAGSET, TEXT, VECTORS, extensions
from baat.formats.registry import CORPORA, ContentType
from baat.storage import extension


class OutputType(NamedTuple):
    """A type of output file, with the extensions that its name may have."""

    extensions: tuple[str, ...]
    kind: str | None = None
    """An existing model or filled-in sheet is replaced only by an output of the same kind."""


# A corrected copy of a text. Any document may contain USFM, so those extensions are allowed too.
_COPY = OutputType((*TEXT, ".usfm", ".sfm"), "copy")
_TAGGED = OutputType(extensions(*CORPORA), replacing.TAGGED)
_PAIRS = OutputType(extensions(ContentType.PAIRS))
_EDITABLE = (".eaf", ".flextext")

# The commands that write each type of file. "induce" means the option -o of that command, and
# "induce --sheet" means its option --sheet.
OUTPUT_TYPES = {
    OutputType(MODEL, "tagger"): "demo, bootstrap, train, induce, sources tagger, teach, interview",
    OutputType(MODEL, "source pack"): "sources build",
    OutputType(MODEL, "translator"): "mt train",
    OutputType(MODEL, "diacritics model"): "diacritics train",
    OutputType(VECTORS, replacing.VECTORS): "vectors train",
    OutputType((".zip",), replacing.BACKUP): "backup",
    OutputType(TABLE, replacing.ANSWERS): "interview --sheet",
    OutputType(TABLE): "ask, agree, audit, tagset check, morphology propose, morphology suggest, "
    "mt dictionary, induce --sheet, bootstrap --dictionary, filter --rejected, speller --left-out",
    OutputType((*TABLE, *extensions(ContentType.LEXICON))): "lexicon, morphology generate",
    _TAGGED: "select, bootstrap --tagged",
    OutputType((*_TAGGED.extensions, *_EDITABLE, ".tbt", ".tbx"), replacing.TAGGED): "tag",
    OutputType((*extensions(*CORPORA, ContentType.PAIRS), *_EDITABLE), replacing.TAGGED): "convert",
    OutputType((".conllu",)): "align tags",
    OutputType((".txt",)): "preannotate",
    _PAIRS: "align sentences, filter, filter --held-out",
    OutputType((".txt", ".tsv")): "align words",
    OutputType(TEXT): "crawl, mt translate",
    _COPY: "check, diacritics restore",
    OutputType(REPORT): "evaluate, compare, stats, search, sources list, vectors near, "
    "vectors score, mt score, check --report, fetch --report, select --report",
    OutputType((*TEXT, ".json")): "info",
    OutputType((".html", ".htm")): "topics",
    OutputType(PICTURE): "vectors plot, mt train --curves",
    OutputType(TAGSET): "tagset infer, morphology example",
    OutputType((*TAGSET, *REPORT)): "tagset show",
    OutputType((*TABLE, ".html", ".htm", ".docx", ".lift"), replacing.DICTIONARY): "dictionary",
    OutputType((".dic", ".oxt", ".kpj", ".zip")): "speller",
}
_BY_COMMAND = {
    name: product for product, names in OUTPUT_TYPES.items() for name in names.split(", ")
}
# The extensions for values of --to that are not in the format registry.
_OTHER_FORMATS = {"json": (".json",), "markdown": (".md",), "beads": (".txt", ".tsv")}


def output_type_of(command: str, param: click.Parameter) -> OutputType:
    """Return the type of file that this option of this command writes."""
    return _BY_COMMAND[command if "-o" in param.opts else f"{command} {param.opts[0]}"]


def check_output_type(
    output: Path, product: OutputType, format_name: str | None, inputs: list[Path]
) -> None:
    """Refuse a file name that does not suit the product, or the format chosen with --to."""
    if format_name and (format := registry.find(format_name)):
        naming.check_format(output, format)
    elif product is _COPY:  # A copy has the format of the original, unless that was not text.
        input_extensions = [extension(path) for path in inputs if _is_text(extension(path))]
        naming.check_name(output, [*product.extensions, *input_extensions])
    else:
        naming.check_name(output, _OTHER_FORMATS.get(format_name or "", product.extensions))
    replacing.check_replaceable(output, product.kind)


def _is_text(suffix: str) -> bool:
    return any(suffix in format.extensions and not format.binary for format in registry.formats())
