"""Recording which layers a tagger filled, in a comment such as ``# predicted = lemma,upos``.

People correct a tagger's output by hand and then train on it. So this comment, unlike the marks of
``guesses``, does not keep a sentence out of training. It only says that the values began as
guesses, and ``baat.publish`` asks whether people have checked them.
"""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from baat.corpus.corpus import Corpus
from baat.corpus.morphemes import ANALYSIS_LAYERS

_COMMENT = re.compile(r"^# ?predicted ?=(.*)\n", re.MULTILINE)
_ADDED_LAYERS = ("upos", "xpos", "feats", *ANALYSIS_LAYERS)
"""A tagger may fill these beside its own layers, if the text has no values in them."""


def with_predicted_layers(tagged: Corpus, given: Corpus, replaced: Collection[str]) -> Corpus:
    """Record the layers that a tagger ``replaced`` in the ``given`` corpus, or added to it."""
    added = [
        name
        for name in _ADDED_LAYERS
        if name in tagged.layers and name not in replaced and not given.has(name)
        if tagged.has(name)
    ]
    return replace(tagged, predicted=tuple(sorted({*given.predicted, *replaced, *added})))


def predicted_layers(comments: str) -> set[str]:
    """The layers that a sentence's comments name as predicted."""
    return {name.strip() for names in _COMMENT.findall(comments) for name in names.split(",")}


def without_predicted_comment(comments: str) -> str:
    return _COMMENT.sub("", comments)


def with_predicted_comments(comments: Iterable[str], layers: Collection[str]) -> list[str]:
    """Each sentence's comments, with these layers added to the predicted ones."""

    def comment(names: Iterable[str]) -> str:
        return f"# predicted = {','.join(sorted(names))}\n"

    usual = comment(layers)
    return [
        without_predicted_comment(existing) + comment(predicted_layers(existing).union(layers))
        if "predicted" in existing
        else existing + usual
        for existing in comments
    ]
