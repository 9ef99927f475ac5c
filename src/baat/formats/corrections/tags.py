"""Checking the tags that a person typed, and updating the columns that a new tag implies."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from baat.corpus import UPOS, Corpus, Layer, Tagset
from baat.corpus.arrays import file_and_line
from baat.corpus.tagsets.mapping import upos_of
from baat.errors import InputError, notes
from baat.formats.corpora.tagged import NO_TAG
from baat.formats.corrections.sheets import Correction
from baat.messages import Message, Technical

_FEATURES = re.compile(r"[^\s=|]+=[^\s=|]+(?:\|[^\s=|]+=[^\s=|]+)*")


class TagChecker:
    """Checks typed tags against the tagset, or else against the tags that the files use."""

    def __init__(self, files: Sequence[Corpus], tagset: Tagset | None) -> None:
        self.files = files
        self.tagset = tagset
        self._checked: dict[tuple[str, str, str], str] = {}
        self._new_tags: set[str] = set()

    def values(
        self, corpus: Corpus, layers: Sequence[str], typed: str, row: Correction
    ) -> dict[str, str]:
        """The value for each layer. With two layers, the first ``|`` divides their values."""
        parts = [*typed.split("|", len(layers) - 1), ""]
        values = {}
        for layer, part in zip(layers, parts, strict=False):
            key = corpus.name, layer, part
            if key not in self._checked:
                self._checked[key] = self._value(corpus, layer, part, row)
            values[layer] = self._checked[key]
        return values

    def _value(self, corpus: Corpus, layer: str, typed: str, row: Correction) -> str:
        if typed in ("", NO_TAG):
            return ""
        if layer == "feats":
            if not _FEATURES.fullmatch(typed):
                cause = Message("{tag!r} is not a list such as Case=Abl|Number=Plur.", tag=typed)
                raise row.error(cause)
            return "|".join(sorted(typed.split("|"), key=str.lower))
        if tagset := self._tagset_for(corpus, layer):
            if tag := tagset.resolve(typed):
                return tag
            raise row.error(tagset.unknown_tag_message(typed))
        used = {tag for file in self.files for tag in file.layer(layer).values}
        same_letters = [tag for tag in used if tag.casefold() == typed.casefold()]
        if typed in used or len(same_letters) == 1:
            return typed if typed in used else same_letters[0]
        if len(typed.split()) > 1 or not typed.strip("?"):
            raise row.error(Message("{tag!r} is not one tag. Give one, or none.", tag=typed))
        if typed not in self._new_tags:
            self._new_tags.add(typed)
            cause = Message("{tag!r} is a new tag, which no word had before.", tag=typed)
            notes.warning(row.error(cause + Technical("A `tagset=` can check it.")).located)
        return typed

    def _tagset_for(self, corpus: Corpus, layer: str) -> Tagset | None:
        if self.tagset and layer == self.tagset.layer_in(corpus):
            return self.tagset
        return Tagset.built_in("upos") if layer == "upos" else None


def changed_words(old: Corpus, new: Corpus, layer: str) -> NDArray[np.intp]:
    """The indices of the words whose value in this layer differs."""
    values = Layer.concatenate([old.layer(layer), new.layer(layer)]).ids
    return np.flatnonzero(values[: old.size] != values[old.size :])


def with_implied_columns(
    originals: Sequence[Corpus], corrected: Sequence[Corpus], tagset: Tagset | None
) -> list[Corpus]:
    """Give each word with a new XPOS the UPOS that it implies, in the files that have both.

    The tagset says what a tag implies. Without one, a tag implies the UPOS that all its words have.
    """
    upos_by_xpos: dict[str, set[str]] = defaultdict(set)
    for corpus in originals:
        pairs = zip(corpus.layer("xpos").tolist(), corpus.layer("upos").tolist(), strict=True)
        for xpos, upos in set(pairs):
            upos_by_xpos[xpos].update({upos} & set(UPOS))

    def possible_upos(xpos: str) -> set[str]:
        mapped = upos_of(tagset, xpos) if tagset and tagset.layer == "xpos" else None
        return {mapped} if mapped else upos_by_xpos[xpos]

    result = []
    for old, new in zip(originals, corrected, strict=True):
        if old.has("upos") and old.has("xpos"):
            new_xpos = set(changed_words(old, new, "xpos").tolist())
            new_upos = set(changed_words(old, new, "upos").tolist())
            xpos_layer = new.layer("xpos")
            possible = {tag: possible_upos(tag) for tag in xpos_layer.values if tag}
            implied = {
                word: min(tags)
                for word in new_xpos - new_upos
                if len(tags := possible.get(xpos_layer[word], ())) == 1
            }
            new = new.with_layers(upos=new.layer("upos").with_values(implied))
            _note_contradictions(new, sorted(new_xpos | new_upos), possible)
        result.append(new)
    return result


def _note_contradictions(
    corpus: Corpus, words: Sequence[int], possible: Mapping[str, set[str]]
) -> None:
    """Warn about corrected words whose UPOS does not go with their XPOS."""
    upos, xpos = corpus.layer("upos"), corpus.layer("xpos")
    wrong = [word for word in words if xpos[word] and upos[word] not in possible[xpos[word]]]
    if wrong:
        cause = Message(
            "{word!r} is now {upos} with the XPOS {xpos}, which may not go together. "
            "Such words: {count:,}. Correct their other column too.",
            word=corpus.forms[wrong[0]],
            upos=upos[wrong[0]],
            xpos=xpos[wrong[0]],
            count=len(wrong),
        )
        notes.warning(InputError(cause, *file_and_line(corpus, wrong[0])).located)
