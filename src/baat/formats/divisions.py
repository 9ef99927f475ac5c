"""The texts in what a user gives: files, `# newdoc`s of CoNLL-U, and chapters of a Bible."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath

import numpy as np

from baat.corpus import Corpus, Layer
from baat.corpus.verses import CHAPTER, chapter_label
from baat.formats.arguments import Given, items_of
from baat.formats.corpora.identifiers import NEWDOC, documents, relabelled, sentence_ids
from baat.formats.reading import by_file, stream
from baat.text import Tokeniser


def files_of(text: Given, tokeniser: Tokeniser | None, encoding: str | None) -> Iterator[Corpus]:
    for item in items_of(text):
        if isinstance(item, Corpus):
            yield item
        else:
            yield from by_file(stream(item, tokeniser=tokeniser, encoding=encoding))


def texts_of(parts: Sequence[Corpus]) -> Layer:
    """The text that each sentence belongs to. Two texts may have one name."""
    names, lengths = [], []
    for number, part in enumerate(parts, 1):
        name = part.name or f"text {number}"
        starts = {0: name}
        if part.verses is not None:
            firsts = np.flatnonzero(np.diff(part.verses[:, 0] // CHAPTER, prepend=-1)).tolist()
            starts |= {at: f"{name}, {chapter_label(part.verses[at, 0])}" for at in firsts}
        for at, comment in enumerate(part.comments or ()):
            found = NEWDOC.search(comment)
            # In a folder, a file's first document is named after the file.
            if found and not (
                at == 0 and found[1] and PurePath(name).as_posix().endswith(found[1])
            ):
                starts[at] = f"{name}, {found[1] or f'from sentence {at + 1}'}"
        for start, stop in pairwise([*sorted(starts), len(part)] if len(part) else []):
            names.append(starts[start])
            lengths.append(stop - start)
    return Layer(names, np.repeat(np.arange(len(names), dtype=np.int32), lengths))


def with_origins(chosen: Corpus, indices: Sequence[int], parts: Sequence[Corpus]) -> Corpus:
    """Sentences that were chosen from among those of ``parts``, each with its document and its id.

    One that has no id gets the name of its file and its number there: ``story.txt-12``.
    """
    names = [PurePath(part.name).name.removesuffix(".gz") for part in parts]
    if len(set(names)) < len(names):
        names = [PurePath(part.name).as_posix() for part in parts]
    sources, ids = [], []
    for place, (part, name) in enumerate(zip(parts, names, strict=True), 1):
        sources += documents(part, name)
        prefix = (name or f"text{place}").replace("/", "-")  # CoNLL-U reserves the slash in ids.
        ids += [given or f"{prefix}-{number}" for number, given in enumerate(sentence_ids(part), 1)]
    return relabelled(chosen, [sources[at] for at in indices], [ids[at] for at in indices])
