"""Dividing the input into texts, and recording which text each sentence comes from.

A text is a file, a document that starts with ``# newdoc`` in CoNLL-U, or a chapter of a Bible.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath

import numpy as np

from baat.corpus import Corpus, Layer
from baat.corpus.verses import BOOK, CHAPTER, chapter_label
from baat.formats.arguments import CorpusLike, items_of
from baat.formats.corpora.identifiers import NEWDOC, documents, relabelled, sentence_ids
from baat.formats.reading import by_file, stream
from baat.text import Tokeniser


def files_of(
    text: CorpusLike, tokeniser: Tokeniser | None, encoding: str | None
) -> Iterator[Corpus]:
    """Yield one corpus for each file. A folder or zip gives one for each file in it."""
    for item in items_of(text):
        if isinstance(item, Corpus):
            yield item
        else:
            yield from by_file(stream(item, tokeniser=tokeniser, encoding=encoding))


def texts_of(parts: Sequence[Corpus], *, books: bool = False) -> Layer:
    """Return a layer with the text of each sentence. Two texts may have the same name.

    With ``books``, a Bible is divided into its books, and not into chapters.
    """
    names, lengths = [], []
    for number, part in enumerate(parts, 1):
        starts = _text_starts(part, part.name or f"text {number}", books)
        for start, stop in pairwise([*sorted(starts), len(part)] if len(part) else []):
            names.append(starts[start])
            lengths.append(stop - start)
    return Layer(names, np.repeat(np.arange(len(names), dtype=np.int32), lengths))


def _text_starts(corpus: Corpus, name: str, books: bool) -> dict[int, str]:
    """Map the index of the first sentence of each text to that text's name."""
    starts = {0: name}
    if corpus.verses is not None:
        divisions = corpus.verses[:, 0] // (BOOK if books else CHAPTER)
        for sentence in np.flatnonzero(np.diff(divisions, prepend=-1)).tolist():
            chapter = chapter_label(corpus.verses[sentence, 0])
            starts[sentence] = f"{name}, {chapter.split()[0] if books else chapter}"
    for sentence, comment in enumerate(corpus.comments or ()):
        newdoc = NEWDOC.search(comment)
        if not newdoc:
            continue
        document = newdoc[1]
        # In a folder, a file's first document is named after the file. The name is not repeated.
        if sentence == 0 and document and PurePath(name).as_posix().endswith(document):
            continue
        title = document or f"from sentence {sentence + 1}"
        starts[sentence] = f"{name}, {title}"
    return starts


def with_origins(chosen: Corpus, indices: Sequence[int], parts: Sequence[Corpus]) -> Corpus:
    """Add the document name and sentence id to sentences that were chosen from ``parts``.

    ``indices`` are their positions among all the sentences of ``parts``. A sentence that has no id
    gets the name of its file and its number there, such as ``story.txt-12``.
    """
    names = [PurePath(part.name).name.removesuffix(".gz") for part in parts]
    if len(set(names)) < len(names):
        names = [PurePath(part.name).as_posix() for part in parts]
    sources, ids = [], []
    for part_number, (part, name) in enumerate(zip(parts, names, strict=True), 1):
        sources += documents(part, name)
        prefix = (name or f"text{part_number}").replace(
            "/", "-"
        )  # CoNLL-U reserves the slash in ids.
        ids += [
            own_id or f"{prefix}-{number}" for number, own_id in enumerate(sentence_ids(part), 1)
        ]
    return relabelled(
        chosen, [sources[index] for index in indices], [ids[index] for index in indices]
    )
