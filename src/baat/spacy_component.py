"""A tagger as the spaCy component ``baat``.

spaCy imports this module for every pipeline, through an entry point, so the rest of baat is
imported only when a component is used. Nothing else in baat imports this module or spaCy.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.parts_of_speech import IDS
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span, Token
from spacy.training.iob_utils import iob_to_biluo, tags_to_entities

from baat.errors import InputError

if TYPE_CHECKING:
    from baat.tagging import Tagger

SAVED = "model.baat"
_SENTENCIZER = Sentencizer()


@Language.factory(
    "baat", default_config={"model": None}, assigns=["token.pos", "token.tag", "token.morph"]
)
def make(nlp: Language, name: str, model: str | None) -> "Component":
    return Component(name, model)


class Component:
    """Holds the model file's bytes, so that a saved pipeline does not need the file."""

    def __init__(self, name: str, model: str | None) -> None:
        self.name, self.model = name, model
        self._tagger: Tagger | None = None
        # A saved pipeline is built from its config before its data is read, on a computer that
        # may lack this file. So the lack is an error only when the tagger is needed.
        self._data: bytes | None = None
        with suppress(OSError):
            if model and Path(model).is_file():
                self._data = Path(model).read_bytes()

    @property
    def tagger(self) -> "Tagger":
        if self._tagger is None:
            from baat.storage import InputFile
            from baat.tagging import load

            self._tagger = load(InputFile.of(self.model or SAVED, self.to_bytes()))
        return self._tagger

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        stream = iter(docs)
        while batch := list(islice(stream, batch_size)):
            self._annotate(batch)
            yield from batch

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        if self._data is not None:
            return self._data
        if self.model:
            raise InputError("this tagger cannot be read. Check the path.", self.model)
        raise InputError('name a tagger: nlp.add_pipe("baat", config={"model": "my.baat"})')

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.model, self._data, self._tagger = None, data, None
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        from baat.storage import save_bytes

        save_bytes(Path(path, SAVED), self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, SAVED).read_bytes())

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_tagger": None}

    def _annotate(self, docs: list[Doc]) -> None:
        tagger = self.tagger
        tagged = tagger.tag([words for doc in docs for words in _sentences(doc)])
        if (layer := tagger.layers[0]) not in ("upos", "xpos"):
            _set_other_layer(docs, layer, tagged.layer(layer).tolist())
            return
        universal = tagged.layer("upos")
        tags = tagged.layer("xpos") if "xpos" in tagger.layers else universal
        if "upos" not in tagger.layers and (tagset := tagger.tagset):
            universal = tags.recode((it in tagset and tagset[it].upos) or "" for it in tags.values)
        feats = tagged.layer("feats")
        feats, has_feats = feats.recode(map(_features, feats.values)), "feats" in tagger.layers
        found = zip(universal.tolist(), tags.tolist(), feats.tolist(), strict=True)
        # Holding a batch's tokens would keep the garbage collector going over the whole heap.
        for token in (token for doc in docs for token in doc):
            if token.is_space:
                token.pos_, token.tag_ = "SPACE", "_SP"
                continue
            upos, tag, features = next(found)
            token.tag_ = tag or upos
            if upos and upos in IDS:  # Classes, and tags with no place in UPOS, leave it as it was.
                token.pos = IDS[upos]
            if has_feats:
                token.set_morph(features)  # type: ignore[attr-defined]


def _set_other_layer(docs: list[Doc], layer: str, tags: list[str]) -> None:
    """Put the tags in ``token._.LAYER``. BIO tags in the layer ``ner`` also become ``doc.ents``."""
    from baat.corpus.tagsets import bio

    if not Token.has_extension(layer):
        Token.set_extension(layer, default="")
    remaining = iter(tags)
    for doc in docs:
        words = [token for token in doc if not token.is_space]
        own = list(islice(remaining, len(words)))
        for token, tag in zip(words, own, strict=True):
            token._.set(layer, tag)
        if layer == "ner" and bio.are_bio(own):
            doc.ents = tuple(
                Span(doc, words[first].i, words[last].i + 1, label)
                for label, first, last in tags_to_entities(iob_to_biluo(own))
            )


def _sentences(doc: Doc) -> list[list[str]]:
    """The words of each sentence. Boundaries that the Doc lacks are guessed, and are not set."""
    pairs = [(token.text, token.is_space) for token in doc]
    if doc.has_annotation("SENT_START"):
        starts = [token.is_sent_start for token in doc]
    else:
        starts = _SENTENCIZER.predict([doc])[0]
        starts = [start or it.count("\n") > 1 for start, (it, _) in zip(starts, pairs, strict=True)]
    bounds = [0, *(at for at, start in enumerate(starts) if start and at), len(doc)]
    spans = (slice(*ends) for ends in pairwise(bounds))
    return [[word for word, space in pairs[span] if not space] for span in spans]


def _features(feats: str) -> str:
    """spaCy takes only pairs of a name and a value."""
    return "|".join(pair for pair in feats.split("|") if pair.count("=") == 1)
