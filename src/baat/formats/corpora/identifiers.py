"""Document names and sentence ids. A corpus keeps them as CoNLL-U does, in comments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from baat.corpus import Corpus
from baat.corpus.verses import label
from baat.storage import InputFile

NEWDOC = re.compile(r"^# ?newdoc\b(?: id ?= ?(.*))?", re.MULTILINE)
_SENT_ID = re.compile(r"^# ?sent_id ?= ?(.*)", re.MULTILINE)
_LINE = re.compile(r"^# ?(?:newdoc id|sent_id) ?=.*", re.MULTILINE)


def comments_for(document: str = "", sentence_id: str = "") -> str:
    """The comments of a sentence that has this id, and begins this document."""
    values = {"newdoc id": " ".join(document.split()), "sent_id": "_".join(sentence_id.split())}
    return "".join(f"# {key} = {value}\n" for key, value in values.items() if value)


def is_comment(line: str) -> bool:
    """Whether this is a line that ``comments_for`` writes."""
    return bool(_LINE.fullmatch(line.strip()))


def without_comments(text: str) -> str:
    return _LINE.sub("", text)


def sentence_ids(corpus: Corpus) -> list[str]:
    """Each sentence's id, which for a verse is like ``MAT_1:1``. It is "" if there is none."""
    ids = _values(corpus, _SENT_ID)
    if corpus.verses is None:
        return ids
    verses = zip(ids, corpus.verses.tolist(), strict=True)
    return [given or label(*verse).replace(" ", "_") for given, verse in verses]


def identifiers(corpus: Corpus) -> Iterator[tuple[str, str]]:
    """For each sentence that has words: the name of the document that it begins, and its id."""
    rows = zip(_values(corpus, NEWDOC), sentence_ids(corpus), corpus.lengths.tolist(), strict=True)
    return ((document, sentence_id) for document, sentence_id, length in rows if length)


def document_names(folder: InputFile, parts: Sequence[InputFile]) -> dict[str, str]:
    """For the name of each file that is read, its name inside the folder. One file needs none."""
    return {file.name: name for name, file in folder.members.items()} if len(parts) > 1 else {}


def as_document(corpus: Corpus, name: str) -> Corpus:
    """The corpus as the start of a document of that name, unless it names its own."""
    comments = list(corpus.comments or [""] * len(corpus))
    first = int(corpus.lengths.astype(bool).argmax())  # An empty sentence is never written.
    if not NEWDOC.search(comments[first]):
        comments[first] = comments_for(name) + comments[first]
    return replace(corpus, comments=comments)


def documents(corpus: Corpus, name: str) -> list[str]:
    """The document that each sentence is in. It is ``name`` until the corpus names another."""
    return [name := started or name for started in _values(corpus, NEWDOC)]


def relabelled(corpus: Corpus, documents: Sequence[str], ids: Sequence[str]) -> Corpus:
    """For sentences taken out of their order: each says which document it is from, and its id."""
    comments = []
    for number, given in enumerate(corpus.comments or [""] * len(corpus)):
        continues = number > 0 and documents[number] == documents[number - 1]
        others = [line for line in given.split("\n") if line and not NEWDOC.match(line)]
        sentence_id = "" if _SENT_ID.search(given) else ids[number]
        added = comments_for("" if continues else documents[number], sentence_id)
        comments.append(added + "".join(f"{line}\n" for line in others))
    return replace(corpus, comments=comments)


def _values(corpus: Corpus, pattern: re.Pattern[str]) -> list[str]:
    if not corpus.comments:
        return [""] * len(corpus)
    matches = map(pattern.search, corpus.comments)
    return [(match[1] or "").strip() if match else "" for match in matches]
