"""The free translations of sentences, which are comments such as ``# text_en = ...``."""

import re

from baat.corpus.arrays import CorpusArrays

COMMENT = re.compile(r"^# ?text[_[](?!translit|ortho|orig)([^\s=\]]+)\]? ?= ?(.*)", re.MULTILINE)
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
    """The first translation of each sentence, or "" if it has none."""
    return [next(iter(texts.values()), "") for texts in sentence_translations(corpus)]
