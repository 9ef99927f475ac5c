"""Aligning the sentences of a document with those of its translation."""

from baat.alignment.sentences.aligner import align_documents, align_sentences
from baat.corpus.beads import Bead

__all__ = ["Bead", "align_documents", "align_sentences"]
