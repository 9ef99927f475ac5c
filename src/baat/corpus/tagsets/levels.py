"""What ``level`` means, wherever tags are read.

A level is a column of tags, a coarser level of the tagset, or any other layer, such as ``ner``.
"""

from dataclasses import replace

from baat.corpus.aligned_tags import CLUE
from baat.corpus.corpus import Corpus
from baat.corpus.misc import keys_of
from baat.corpus.tagsets import bio
from baat.corpus.tagsets.tagset import Tagset, place_of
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
        return corpus, (main, *(name for name in COLUMNS if name != main and corpus.has(name)))
    own = tagset.levels if tagset else ()
    if is_other_layer(level, tagset):
        return _other_layer(corpus, level, tagset)
    corpus = corpus.with_main_layer("")
    if level == "feats":
        return _having(at_level(corpus, "upos", tagset)[0], "feats"), ("upos", "feats")
    if level == "xpos":
        return _having(corpus, level), (level,)
    if level == "upos":
        # A column of UPOS is better than a mapping, unless the tagset's own tags are in it.
        if tagset and level in own and not _has_upos(corpus, tagset):
            corpus = _mapped(corpus, level, tagset)
        return _having(corpus, level), (level,)
    if level == "universal":
        if _all_in(corpus, "xpos", Tagset.built_in(level)):
            return corpus, ("xpos",)
        if not tagset or level not in own or _has_upos(corpus, tagset):
            corpus, tagset = _having(corpus, "upos"), Tagset.built_in("upos")
    assert tagset
    return _mapped(corpus, level, tagset), ("xpos",)


def reduced(corpus: Corpus, level: str | None, tagset: Tagset | None = None) -> Corpus:
    """The corpus, checked, with only a level's tags, so that every format writes those."""
    if tagset:
        tagset.check(_having(corpus, tagset.layer_in(corpus)))
    corpus, layers = at_level(corpus, level, tagset)
    dropped = set(COLUMNS) - set(layers)
    kept = {name: layer for name, layer in corpus.layers.items() if name not in dropped}
    return replace(corpus, layers=kept)


def is_other_layer(level: str, tagset: Tagset | None = None) -> bool:
    """Whether the level can only be the name of a layer such as ``ner``."""
    return level not in _tag_levels(tagset)


def _tag_levels(tagset: Tagset | None) -> list[str]:
    return list(dict.fromkeys([*COLUMNS, *(tagset.levels if tagset else ()), "universal"]))


def _other_layer(
    corpus: Corpus, level: str, tagset: Tagset | None
) -> tuple[Corpus, tuple[str, ...]]:
    """The corpus with the layer of that name as its tags. It may be a key of CoNLL-U's MISC."""
    name = " ".join(level.lower().split())  # Readers give layers their names in lower case.
    name = level if level in corpus.layers else name
    if not _is_categorical(name) or (corpus.size and not corpus.has(name)):
        found = dict.fromkeys([*corpus.layers, *keys_of(corpus.layer("misc"))])
        others = [layer for layer in found if _is_categorical(layer) and corpus.has(layer)]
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
    return layer not in (*COLUMNS, *_NOT_TAGS) and not layer.startswith(("_", CLUE))


def _having(corpus: Corpus, layer: str) -> Corpus:
    # A tagger may well give no features to any word of a short text.
    if corpus.has(layer) or not corpus.size or (layer == "feats" and layer in corpus.layers):
        return corpus
    found = [name for name in COLUMNS if corpus.has(name)]
    message = Message("this has no {layer}.", layer=layer.upper())
    if found:
        message += Message("It has the levels: {levels}.", levels=found)
    if layer == "upos" and found:
        message += Technical("A `tagset=` can map its tags to UPOS.")
    raise InputError(message, corpus.name)


def _all_in(corpus: Corpus, layer: str, tagset: Tagset) -> bool:
    return corpus.has(layer) and not tagset.strays(corpus, layer)


def _has_upos(corpus: Corpus, tagset: Tagset) -> bool:
    if tagset.layer_in(corpus) == "upos":
        return _all_in(corpus, "upos", Tagset.built_in("upos"))
    return corpus.has("upos")


def _mapped(corpus: Corpus, level: str, tagset: Tagset) -> Corpus:
    target = "upos" if level == "upos" else "xpos"
    source = tagset.layer_in(corpus)
    if not corpus.has(source):
        return _having(corpus, source)
    if not _all_in(corpus, source, tagset):
        # The tags may be at this level already, or at one on the way to it.
        for name in dict.fromkeys([level, *tagset.levels]):
            coarser = tagset.at_level(name)
            layer = coarser.layer_in(corpus)
            if _all_in(corpus, layer, coarser):
                if name == level:
                    return corpus.with_layers(**{target: corpus.layer(layer)})
                if level in coarser.levels and name != "upos":
                    return _mapped(corpus, level, coarser)
        tagset.check(corpus, source)
    tags = corpus.layer(source).compact()
    mapped = []
    for value, tag in enumerate(tags.values):
        try:
            mapped.append(tag and tagset.to_level(tag, level))
        except InputError as error:
            raise InputError(
                error.message, *place_of(corpus, int((tags.ids == value).argmax()))
            ) from None
    return corpus.with_layers(**{target: tags.recode(mapped)})
