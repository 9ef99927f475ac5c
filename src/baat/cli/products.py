"""What each command writes, so that a wrong name for it is refused before the work starts."""

from pathlib import Path
from typing import NamedTuple

import click

from baat.formats import naming, registry, replacing
from baat.formats.naming import MODEL, PICTURE, REPORT, TABLE, TAGSET, TEXT, VECTORS, extensions
from baat.formats.registry import CORPORA, Holds
from baat.storage import extension


class Product(NamedTuple):
    extensions: tuple[str, ...]
    kind: str | None = None
    """A model or a filled sheet may be replaced only by something of its own kind."""


_COPY = Product((*TEXT, ".usfm", ".sfm"), "copy")  # Translators type USFM in any document.
_TAGGED = Product(extensions(*CORPORA), replacing.TAGGED)
_PAIRS = Product(extensions(Holds.PAIRS))
_EDITABLE = (".eaf", ".flextext")

# An option other than -o follows the name of its command.
PRODUCTS = {
    Product(MODEL, "tagger"): "demo, bootstrap, train, induce, sources tagger, teach, interview",
    Product(MODEL, "source pack"): "sources build",
    Product(MODEL, "translator"): "mt train",
    Product(MODEL, "diacritics model"): "diacritics train",
    Product(VECTORS, replacing.VECTORS): "vectors train",
    Product((".zip",), replacing.BACKUP): "backup",
    Product(TABLE, replacing.ANSWERS): "interview --sheet",
    Product(TABLE): "ask, search, agree, audit, morphology propose, morphology suggest, "
    "mt dictionary, induce --sheet, bootstrap --dictionary, filter --rejected",
    Product((*TABLE, *extensions(Holds.LEXICON))): "lexicon, morphology generate",
    _TAGGED: "select, bootstrap --tagged",
    Product((*_TAGGED.extensions, *_EDITABLE), replacing.TAGGED): "tag",
    Product((*extensions(*CORPORA, Holds.PAIRS), *_EDITABLE), replacing.TAGGED): "convert",
    Product((".conllu",)): "align tags",
    Product((".txt",)): "preannotate",
    _PAIRS: "align sentences, filter, filter --held-out",
    Product((".txt", ".tsv")): "align words",
    Product(TEXT): "crawl, mt translate",
    _COPY: "check, diacritics restore",
    Product(REPORT): "evaluate, compare, stats",
    Product((*TEXT, ".json")): "info",
    Product((".html", ".htm")): "topics",
    Product(PICTURE): "vectors plot, mt train --curves",
    Product(TAGSET): "tagset show, tagset infer",
}
_BY_COMMAND = {name: product for product, names in PRODUCTS.items() for name in names.split(", ")}
# What --to may name besides the registry's formats.
_OTHER_FORMATS = {"json": (".json",), "markdown": (".md",), "beads": (".txt", ".tsv")}


def product_of(command: str, param: click.Parameter) -> Product:
    return _BY_COMMAND[command if "-o" in param.opts else f"{command} {param.opts[0]}"]


def check_product(output: Path, product: Product, stated: str | None, inputs: list[Path]) -> None:
    """Refuse a name that does not suit the product, or the format ``stated`` with --to."""
    if stated and (format := registry.find(stated)):
        naming.check_format(output, format)
    elif product is _COPY:  # A copy has the format of the original, unless that was not text.
        own = [extension(path) for path in inputs if _is_text(extension(path))]
        naming.check_name(output, [*product.extensions, *own])
    else:
        naming.check_name(output, _OTHER_FORMATS.get(stated or "", product.extensions))
    replacing.check_replaceable(output, product.kind)


def _is_text(suffix: str) -> bool:
    return any(suffix in format.extensions and not format.binary for format in registry.formats())
