"""GATE's XML: a text with nodes in it, and sets of annotations that run from node to node."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby

from baat.corpus import Corpus
from baat.formats import xml
from baat.formats.interlinear.phrases import Phrase, Word
from baat.storage import InputFile
from baat.text.shapes import is_stop

_TAGS = ("category", "upos", "pos", "tag", "xpos")

Span = tuple[int, int, str, int]
"""Start, end, tag and line."""


def phrases(file: InputFile) -> Iterator[Phrase]:
    root = xml.parse(file)
    if (body := root.find("TextWithNodes")) is None:
        return
    text, nodes = body.text or "", {}
    for node in body:  # Ids count UTF-16 units, so they are only names here.
        nodes[node.get("id")] = len(text)
        text += node.tail or ""

    def spans(annotations: xml.Element, kind: str) -> Iterator[Span]:
        for it in annotations.iterfind("Annotation"):
            if it.get("Type", "").lower() == kind:
                if not {it.get("StartNode"), it.get("EndNode")} <= nodes.keys():
                    raise file.error("this annotation's nodes are not in the text.", xml.line(it))
                features = {f.findtext("Name", "").lower(): f.findtext("Value", "") for f in it}
                tag = next(filter(None, map(features.get, _TAGS)), "")
                yield nodes[it.get("StartNode")], nodes[it.get("EndNode")], tag, xml.line(it)

    sets = root.findall("AnnotationSet")
    choices = (sorted(spans(annotations, "token")) for annotations in sets)
    tokens = max(
        choices, key=lambda it: (sum(bool(tag) for _, _, tag, _ in it), len(it)), default=[]
    )
    tokens = [token for token in tokens if text[token[0] : token[1]].strip()]
    if not tokens:
        yield from (Phrase(xml.line(body), line) for line in Corpus.from_text(text).texts())
        return
    sentences = max((list(spans(annotations, "sentence")) for annotations in sets), key=len)
    cuts = sorted(edge for sentence in sentences for edge in sentence[:2])
    cuts = cuts or [end for start, end, *_ in tokens if is_stop(text[start:end])]
    for _, run in groupby(tokens, lambda token: bisect_right(cuts, token[0])):
        inside = list(run)
        words = [Word(text[start:end], line, tag) for start, end, tag, line in inside]
        yield Phrase(words[0].line, text[inside[0][0] : inside[-1][1]], words)
