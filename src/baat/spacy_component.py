"""A tagger as the spaCy component ``baat``.

spaCy imports this module for every pipeline, through an entry point, so the rest of baat is
imported only when a component is used. Nothing else in baat imports this module or spaCy.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.parts_of_speech import IDS
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc, Span, Token
from spacy.training.iob_utils import iob_to_biluo, tags_to_entities

from baat.errors import InputError

if TYPE_CHECKING:
    from baat.corpus import Corpus
    from baat.tagging import Tagger

MODEL_FILE = "model.baat"
"""The name of the model file inside a saved spaCy pipeline."""
_SENTENCIZER = Sentencizer()


@Language.factory(
    "baat",
    default_config={"model": None},
    assigns=["token.pos", "token.tag", "token.morph", "token.lemma"],
)
def make(nlp: Language, name: str, model: str | None) -> "Component":
    """Create the component, for ``nlp.add_pipe("baat", config={"model": "my.baat"})``."""
    return Component(name, model)


class Component:
    """A spaCy pipeline component that tags documents with a baat tagger.

    It holds the bytes of the model file, so that a saved pipeline does not need that file.
    """

    def __init__(self, name: str, model: str | None) -> None:
        self.name = name
        self.model = model
        self._tagger: Tagger | None = None
        # A saved pipeline is built from its config before its data is read, on a computer that
        # may lack this file. So a missing file is an error only when the tagger is needed.
        self._data: bytes | None = None
        with suppress(OSError):
            if model and Path(model).is_file():
                self._data = Path(model).read_bytes()

    @property
    def tagger(self) -> "Tagger":
        """The tagger, which is loaded when it is first used."""
        if self._tagger is None:
            from baat.storage import InputFile
            from baat.tagging import load

            self._tagger = load(InputFile.of(self.model or MODEL_FILE, self.to_bytes()))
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
        self.model = None
        self._data = data
        self._tagger = None
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        from baat.storage import save_bytes

        save_bytes(Path(path, MODEL_FILE), self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(Path(path, MODEL_FILE).read_bytes())

    def __getstate__(self) -> dict[str, Any]:
        """Pickle only the bytes of the model. Each process loads its own tagger from them."""
        return self.__dict__ | {"_tagger": None}

    def _annotate(self, docs: list[Doc]) -> None:
        """Tag the sentences of all the documents together, and set the tags on their tokens."""
        tagger = self.tagger
        tagged = tagger.tag([words for doc in docs for words in _sentences(doc)])
        layer = tagger.layers[0]
        if tagger.gives_tags and layer in ("upos", "xpos"):
            _set_parts_of_speech(docs, tagger, tagged)
        elif tagger.gives_tags:
            _set_other_layer(docs, layer, tagged.layer(layer).tolist())
        for name in tagger.analysis_layers:
            if name == "lemma":
                _set_lemmas(docs, tagged.layer(name).tolist())
            else:
                _set_other_layer(docs, name, tagged.layer(name).tolist())


def _set_lemmas(docs: list[Doc], lemmas: list[str]) -> None:
    remaining = iter(lemmas)
    for token in chain.from_iterable(docs):
        token.lemma_ = token.text if token.is_space else next(remaining)


def _set_parts_of_speech(docs: list[Doc], tagger: "Tagger", tagged: "Corpus") -> None:
    """Set ``pos``, ``tag`` and ``morph`` on each token, from the corpus that the tagger made."""
    universal = tagged.layer("upos")
    tags = tagged.layer("xpos") if "xpos" in tagger.layers else universal
    tagset = tagger.tagset
    if "upos" not in tagger.layers and tagset:
        mapped = (tagset[tag].upos if tag in tagset else None for tag in tags.values)
        universal = tags.recode(upos or "" for upos in mapped)
    has_feats = "feats" in tagger.layers
    feats = tagged.layer("feats")
    feats = feats.recode(map(_valid_features, feats.values))
    annotations = zip(universal.tolist(), tags.tolist(), feats.tolist(), strict=True)
    # A list of all the tokens would be slower, as it would trigger many full garbage collections.
    for token in chain.from_iterable(docs):
        if token.is_space:
            token.pos_, token.tag_ = "SPACE", "_SP"
            continue
        upos, tag, features = next(annotations)
        token.tag_ = tag or upos
        if upos and upos in IDS:  # An induced class, or a tag without a UPOS, does not set `pos`.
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
        doc_tags = list(islice(remaining, len(words)))
        for token, tag in zip(words, doc_tags, strict=True):
            token._.set(layer, tag)
        if layer == "ner" and bio.are_bio(doc_tags):
            doc.ents = tuple(
                Span(doc, words[first].i, words[last].i + 1, label)
                for label, first, last in tags_to_entities(iob_to_biluo(doc_tags))
            )


def _sentences(doc: Doc) -> list[list[str]]:
    """Return the words of each sentence, without whitespace tokens.

    If the document has no sentence boundaries, they are guessed, but they are not set on it.
    """
    tokens = [(token.text, token.is_space) for token in doc]
    if doc.has_annotation("SENT_START"):
        starts = [token.is_sent_start for token in doc]
    else:
        starts = _SENTENCIZER.predict([doc])[0]
        for index, (text, _) in enumerate(tokens):
            if text.count("\n") > 1:  # An empty line also ends a sentence.
                starts[index] = True
    later_starts = [index for index in range(1, len(doc)) if starts[index]]
    return [
        [text for text, is_space in tokens[start:stop] if not is_space]
        for start, stop in pairwise([0, *later_starts, len(doc)])
    ]


def _valid_features(feats: str) -> str:
    """Keep only the features of the form ``Name=Value``, because spaCy accepts no others."""
    return "|".join(pair for pair in feats.split("|") if pair.count("=") == 1)
