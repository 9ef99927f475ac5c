"""The free translations of sentences, which are comments such as ``# text_en = ...``."""

import re
from collections import Counter

from baat.corpus.arrays import CorpusArrays

COMMENT = re.compile(
    r"^# ?text[_[](?!translit|ortho|orig|gloss|phon)([^\s=\]]+)\]? ?= ?(.*)", re.MULTILINE
)
"""Treebanks also have such comments as ``text_translit``, which are not translations."""


def sentence_translations(corpus: CorpusArrays) -> list[dict[str, str]]:
    """For each sentence, its translations by language."""
    return [
        {language: text.strip() for language, text in COMMENT.findall(comments)}
        # Most comments have no translation, and `in` is much faster than the pattern.
        if "text_" in comments or "text[" in comments
        else {}
        for comments in corpus.comments or [""] * len(corpus)
    ]


def free_translations(corpus: CorpusArrays) -> list[str]:
    """One translation of each sentence, or "" if it has none.

    Of several, it is the one whose language the corpus has most often. A language code is preferred
    to a longer label, which may name something else.
    """
    found = sentence_translations(corpus)
    counts = Counter(label for texts in found for label in texts if texts[label])
    ranks = {label: (len(label.partition("-")[0]) <= 3, counts[label]) for label in counts}
    order = sorted(ranks, key=ranks.__getitem__, reverse=True)
    return [next(filter(None, map(texts.get, order)), "") for texts in found]
