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

    Of several, it is the one whose language the corpus has most often. Labels that are not language
    codes may name something else, so they count only in a corpus that has no codes.
    """
    found = sentence_translations(corpus)
    counts = Counter(label for texts in found for label in texts if texts[label])
    labels = [label for label, _ in counts.most_common()]
    order = [label for label in labels if len(label.partition("-")[0]) <= 3] or labels
    return [next(filter(None, map(texts.get, order)), "") for texts in found]
