"""Selecting the tags that the option ``level`` names, and mapping them if necessary.

A level is a column of tags (``upos``, ``xpos`` or ``feats``), a coarser level of the tagset, or any
other layer, such as ``ner``. The level ``universal`` has the 12 tags of Petrov, Das and McDonald
(2012).
"""

from dataclasses import replace

from baat.corpus.arrays import ALIGNED_TAGS_PREFIX, file_and_line
from baat.corpus.corpus import Corpus
from baat.corpus.misc import keys_of
from baat.corpus.tagsets import bio
from baat.corpus.tagsets.columns import with_implied_columns
from baat.corpus.tagsets.tagset import Tagset
from baat.errors import InputError
from baat.messages import Message, Technical

COLUMNS = ("upos", "xpos", "feats")
_NOT_TAGS = ("lemma", "head", "deps", "misc", "space", "token")
"""Layers whose values are not categories."""


def at_level(
    corpus: Corpus, level: str | None, tagset: Tagset | None = None
) -> tuple[Corpus, tuple[str, ...]]:
    """The corpus with its tags at that level, and the layers that hold them, the main one first.

    Mapped tags go into ``upos`` if they are UPOS, and otherwise into ``xpos``.
    """
    if level is None:
        main = tagset.layer_in(corpus) if tagset else corpus.tag_layer
        if main not in COLUMNS:
            return corpus, (main,)
        others = [name for name in COLUMNS if name != main and corpus.has(name)]
        return corpus, (main, *others)
    tagset_levels = tagset.levels if tagset else ()
    if is_other_layer(level, tagset):
        return _select_other_layer(corpus, level, tagset)
    corpus = corpus.with_main_layer("")
    if level == "feats":
        corpus, _ = at_level(corpus, "upos", tagset)
        return _require_layer(corpus, "feats"), ("upos", "feats")
    if level == "xpos":
        return _require_layer(corpus, level), (level,)
    if level == "upos":
        # We prefer the column ``upos`` to a mapping, unless it holds the tagset's own tags.
        if tagset and level in tagset_levels and not _has_upos(corpus, tagset):
            corpus = _map_to_level(corpus, level, tagset)
        return _require_layer(corpus, level), (level,)
    if level == "universal":
        if _has_valid_tags(corpus, "xpos", Tagset.built_in(level)):
            return corpus, ("xpos",)
        # Map from UPOS if the corpus has it, or if the tagset has no mapping of its own.
        if not tagset or level not in tagset_levels or _has_upos(corpus, tagset):
            corpus = _require_layer(corpus, "upos")
            tagset = Tagset.built_in("upos")
    assert tagset
    return _map_to_level(corpus, level, tagset), ("xpos",)


def with_only_level(corpus: Corpus, level: str | None, tagset: Tagset | None = None) -> Corpus:
    """Check the tags against the tagset, and drop the columns of tags that are not in ``level``.

    Every file format then writes the tags of that level. Without a level, no column is dropped,
    and those that the tagset implies are added.
    """
    if tagset:
        tagset.check(_require_layer(corpus, tagset.layer_in(corpus)))
    if tagset and not level:
        return with_implied_columns(_in_usual_column(corpus, tagset), tagset)
    corpus, layers = at_level(corpus, level, tagset)
    dropped = set(COLUMNS) - set(layers)
    layers_left = {name: layer for name, layer in corpus.layers.items() if name not in dropped}
    return replace(corpus, layers=layers_left)


def _in_usual_column(corpus: Corpus, tagset: Tagset) -> Corpus:
    """Move the tagset's own tags from the column of UPOS to that of XPOS, if that one is empty."""
    is_misplaced = tagset.layer == "xpos" and tagset.layer_in(corpus) == "upos"
    if is_misplaced and "upos" in tagset.levels and not corpus.has("xpos"):
        layers = {name: layer for name, layer in corpus.layers.items() if name != "upos"}
        return replace(corpus, layers=layers | {"xpos": corpus.layer("upos")})
    return corpus


def is_other_layer(level: str, tagset: Tagset | None = None) -> bool:
    """Whether the level can only be the name of a layer such as ``ner``."""
    return level not in _tag_levels(tagset)


def _tag_levels(tagset: Tagset | None) -> list[str]:
    """The names of the levels that are parts of speech or their features."""
    return list(dict.fromkeys([*COLUMNS, *(tagset.levels if tagset else ()), "universal"]))


def _select_other_layer(
    corpus: Corpus, level: str, tagset: Tagset | None
) -> tuple[Corpus, tuple[str, ...]]:
    """The corpus with the layer of that name as its tags. It may be a key of CoNLL-U's MISC."""
    name = " ".join(level.lower().split())  # Readers give layers their names in lower case.
    name = level if level in corpus.layers else name
    if not _is_categorical(name) or (corpus.size and not corpus.has(name)):
        available = dict.fromkeys([*corpus.layers, *keys_of(corpus.layer("misc"))])
        others = [layer for layer in available if _is_categorical(layer) and corpus.has(layer)]
        message = Message(
            "there is no level {level!r}. Choose from: {choices}.",
            level=level,
            choices=[*_tag_levels(tagset), *others],
        )
        advice = None if tagset else Technical("Other levels need `tagset=`.")
        raise InputError(message + advice, corpus.name)
    tags = corpus.layer(name)
    used = tags.compact().values
    if bio.are_bio(used) and bio.OUTSIDE not in used:
        # Such a file marks only the words inside spans.
        tags = tags.recode(tag or bio.OUTSIDE for tag in tags.values)
    return corpus.with_layers(**{name: tags}).with_main_layer(name), (name,)


def _is_categorical(layer: str) -> bool:
    """Whether it is one of the other layers that can serve as a level."""
    return layer not in (*COLUMNS, *_NOT_TAGS) and not layer.startswith(("_", ALIGNED_TAGS_PREFIX))


def _require_layer(corpus: Corpus, layer: str) -> Corpus:
    """Return the corpus, or raise an ``InputError`` if no word has a value in the layer."""
    # A tagger may well give no features to any word of a short text.
    if corpus.has(layer) or not corpus.size or (layer == "feats" and layer in corpus.layers):
        return corpus
    available = [name for name in COLUMNS if corpus.has(name)]
    message = Message("this has no {layer}.", layer=layer.upper())
    if available:
        message += Message("It has the levels: {levels}.", levels=available)
    if layer == "upos" and available:
        message += Technical("A `tagset=` can map its tags to UPOS.")
    raise InputError(message, corpus.name)


def _has_valid_tags(corpus: Corpus, layer: str, tagset: Tagset) -> bool:
    """Whether the layer has tags, and all of them are in the tagset."""
    return corpus.has(layer) and not tagset.unknown_tags(corpus, layer)


def _has_upos(corpus: Corpus, tagset: Tagset) -> bool:
    """Whether the column ``upos`` holds real UPOS tags, and not the tagset's own tags."""
    if tagset.layer_in(corpus) == "upos":
        return _has_valid_tags(corpus, "upos", Tagset.built_in("upos"))
    return corpus.has("upos")


def _map_to_level(corpus: Corpus, level: str, tagset: Tagset) -> Corpus:
    """The corpus with its tags mapped to a coarser level of the tagset."""
    target = "upos" if level == "upos" else "xpos"
    source = tagset.layer_in(corpus)
    if not corpus.has(source):
        return _require_layer(corpus, source)
    if not _has_valid_tags(corpus, source, tagset):
        # The tags may be at this level already, or at one on the way to it.
        for name in dict.fromkeys([level, *tagset.levels]):
            coarser = tagset.at_level(name)
            layer = coarser.layer_in(corpus)
            if _has_valid_tags(corpus, layer, coarser):
                if name == level:
                    return corpus.with_layers(**{target: corpus.layer(layer)})
                if level in coarser.levels and name != "upos":
                    return _map_to_level(corpus, level, coarser)
        tagset.check(corpus, source)
    tags = corpus.layer(source).compact()
    mapped = []
    for tag_id, tag in enumerate(tags.values):
        try:
            mapped.append(tagset.to_level(tag, level) if tag else "")
        except InputError as error:
            file, line = file_and_line(corpus, int((tags.ids == tag_id).argmax()))
            raise InputError(error.message, file, line) from None
    return corpus.with_layers(**{target: tags.recode(mapped)})
