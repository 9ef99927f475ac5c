"""Reading the XML format of GATE, the General Architecture for Text Engineering.

The annotation is stand-off: the text has numbered nodes in it, and each annotation runs from one
node to another. A file may have several sets of annotations.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from baat.corpus import Corpus
from baat.formats import xml
from baat.formats.interlinear.phrases import Phrase, Word
from baat.storage import InputFile
from baat.text.shapes import is_stop

_TAG_FEATURES = ("category", "upos", "pos", "tag", "xpos")
"""The names of the features that may hold a token's tag, in order of preference."""


class Span(NamedTuple):
    """An annotation of the characters ``text[start:end]``, and its line in the file."""

    start: int
    end: int
    tag: str
    line: int


def phrases(file: InputFile) -> Iterator[Phrase]:
    """Yield the sentences, with the tokens of the annotation set that has the most tags."""
    root = xml.parse(file)
    body = root.find("TextWithNodes")
    if body is None:
        return
    text = body.text or ""
    # A node's id is an offset in UTF-16 units, so offsets in characters are counted here.
    offsets = {}
    for node in body:
        offsets[node.get("id")] = len(text)
        text += node.tail or ""

    annotation_sets = root.findall("AnnotationSet")
    token_sets = [sorted(_spans(element, "token", offsets, file)) for element in annotation_sets]
    tokens = max(token_sets, key=_count_tags_and_tokens, default=[])
    tokens = [token for token in tokens if text[token.start : token.end].strip()]
    if not tokens:
        yield from (Phrase(xml.line(body), line) for line in Corpus.from_text(text).texts())
        return
    sentence_sets = [
        list(_spans(element, "sentence", offsets, file)) for element in annotation_sets
    ]
    sentences = max(sentence_sets, key=len)
    boundaries = sorted(edge for sentence in sentences for edge in (sentence.start, sentence.end))
    if not boundaries:
        boundaries = [token.end for token in tokens if is_stop(text[token.start : token.end])]
    for _, group in groupby(tokens, lambda token: bisect_right(boundaries, token.start)):
        spans = list(group)
        words = [Word(text[span.start : span.end], span.line, span.tag) for span in spans]
        yield Phrase(words[0].line, text[spans[0].start : spans[-1].end], words)


def _count_tags_and_tokens(tokens: list[Span]) -> tuple[int, int]:
    return sum(bool(token.tag) for token in tokens), len(tokens)


def _spans(
    annotation_set: xml.Element, kind: str, offsets: dict[str | None, int], file: InputFile
) -> Iterator[Span]:
    """Yield a set's annotations of one kind. ``offsets`` gives each node's offset in the text."""
    for annotation in annotation_set.iterfind("Annotation"):
        if annotation.get("Type", "").lower() != kind:
            continue
        start, end = annotation.get("StartNode"), annotation.get("EndNode")
        line = xml.line(annotation)
        if start not in offsets or end not in offsets:
            raise file.error("this annotation's nodes are not in the text.", line)
        features = {
            feature.findtext("Name", "").lower(): feature.findtext("Value", "")
            for feature in annotation
        }
        tag = next((features[name] for name in _TAG_FEATURES if features.get(name)), "")
        yield Span(offsets[start], offsets[end], tag, line)
