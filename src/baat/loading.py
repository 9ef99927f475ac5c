"""``baat.load``, which opens a model of any kind. It imports only the code for that kind."""

import re
from pkgutil import resolve_name
from typing import Any

from baat.storage import InputFile, PathLike, container

_LOADERS = {
    "tagger": "baat.tagging:load",
    "translator": "baat.translation:load",
    "diacritics model": "baat.collection.diacritics:Restorer.load",
    "source pack": "baat.projection.pack:SourcePack.load",
    "word vectors": "baat.distribution.vectors:Vectors.load",
}
"""For each kind of model, the function that opens it, as ``module:name``."""

_FIRST_KEY = re.compile(rb'\{"kind": "([a-z ]+)"')
"""Matches the start of a model's JSON manifest, and captures the kind of the model."""


def load(path: PathLike) -> Any:
    """Open a model that baat has saved, whatever its kind.

    Args:
        path: A tagger, translator, diacritics model or source pack, or a ``.vec`` file.

    Returns:
        A ``Tagger``, ``Translator``, ``Restorer``, ``SourcePack`` or ``Vectors``.

    Example:
        >>> tagger = baat.load("my.baat")
        >>> tagger.method
        'crf'
    """
    file = InputFile.at(path)
    kind = _kind_of(file)
    if kind not in _LOADERS:
        raise file.error("this was made by a newer baat. Upgrade baat to open it.")
    # Only the loader of taggers takes a file that is already open.
    return resolve_name(_LOADERS[kind])(file if kind == "tagger" else path)


def _kind_of(file: InputFile) -> str:
    """The kind of model in a file, such as ``tagger``."""
    if not file.is_collection and file.suffix == ".vec":
        return "word vectors"
    # baat writes the kind first, so the whole manifest need not be parsed twice.
    manifest = file.members.get(container.MANIFEST) if file.is_collection else None
    match = _FIRST_KEY.match(manifest.head) if manifest else None
    if match:
        return match[1].decode()
    with container.manifest_of(file) as parsed_manifest:
        return str(parsed_manifest["kind"])
