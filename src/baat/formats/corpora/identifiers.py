"""Document names and sentence ids. A corpus keeps them as CoNLL-U does, in comments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from baat.corpus import Corpus
from baat.corpus.predicted import with_predicted_comments
from baat.corpus.verses import label
from baat.storage import InputFile

DETAILS = ("ref", "speaker", "start_ms", "end_ms")
"""The keys of the comments that say where a sentence of a field text comes from."""
_KEPT = (*DETAILS, "predicted")
"""The keys of the comments that tables and vertical files keep, beside the translations."""
NEWDOC = re.compile(r"^# ?newdoc\b(?: id ?= ?(.*))?", re.MULTILINE)
_SENT_ID = re.compile(r"^# ?sent_id ?= ?(.*)", re.MULTILINE)
_DETAIL = re.compile(rf"^# ?(text_\S+?|{'|'.join(_KEPT)}) ?= ?(.*)", re.MULTILINE)
_IDENTIFIER_COMMENT = re.compile(r"^# ?(?:newdoc id|sent_id) ?=.*", re.MULTILINE)


def comments_for(document: str = "", sentence_id: str = "") -> str:
    """Return the comment lines for a sentence that has this id and begins this document."""
    values = {"newdoc id": " ".join(document.split()), "sent_id": "_".join(sentence_id.split())}
    return "".join(f"# {key} = {value}\n" for key, value in values.items() if value)


def is_comment(line: str) -> bool:
    """Return whether this is a line that ``comments_for`` writes."""
    return bool(_IDENTIFIER_COMMENT.fullmatch(line.strip()))


def without_comments(text: str) -> str:
    """Remove the lines that ``comments_for`` writes."""
    return _IDENTIFIER_COMMENT.sub("", text)


def sentence_ids(corpus: Corpus) -> list[str]:
    """Return each sentence's id, or "" if it has none. A verse's default id is like ``MAT_1:1``."""
    ids = _comment_values(corpus, _SENT_ID)
    if corpus.verses is None:
        return ids
    verses = zip(ids, corpus.verses.tolist(), strict=True)
    return [sentence_id or label(*verse).replace(" ", "_") for sentence_id, verse in verses]


def identifiers(corpus: Corpus) -> Iterator[tuple[str, str]]:
    """Yield two strings for each sentence that has words: the document that it begins, and its id.

    Either may be "".
    """
    rows = zip(
        _comment_values(corpus, NEWDOC), sentence_ids(corpus), corpus.lengths.tolist(), strict=True
    )
    return ((document, sentence_id) for document, sentence_id, length in rows if length)


def details(corpus: Corpus) -> list[dict[str, str]]:
    """Return the translations, reference, speaker, times and predicted layers of each sentence.

    Sentences without words are left out.
    """
    comments = corpus.comments or [""] * len(corpus)
    if corpus.predicted:
        comments = with_predicted_comments(comments, corpus.predicted)
    rows = zip(comments, corpus.lengths.tolist(), strict=True)
    return [dict(_DETAIL.findall(lines)) for lines, length in rows if length]


def is_detail(key: str) -> bool:
    return key in _KEPT or bool(re.fullmatch(r"text_[^\s=]+", key))


def document_names(folder: InputFile, parts: Sequence[InputFile]) -> dict[str, str]:
    """Map each file's full name to its name inside the folder, if more than one file is read."""
    return {file.name: name for name, file in folder.members.items()} if len(parts) > 1 else {}


def as_document(corpus: Corpus, name: str) -> Corpus:
    """Mark the corpus as the start of a document of that name, unless it already begins one."""
    comments = list(corpus.comments or [""] * len(corpus))
    first = int(corpus.lengths.astype(bool).argmax())  # An empty sentence is never written.
    if not NEWDOC.search(comments[first]):
        comments[first] = comments_for(name) + comments[first]
    return replace(corpus, comments=comments)


def documents(corpus: Corpus, name: str) -> list[str]:
    """Return the document that each sentence is in.

    It is ``name`` until the corpus names another.
    """
    names = []
    for new_document in _comment_values(corpus, NEWDOC):
        name = new_document or name
        names.append(name)
    return names


def relabelled(corpus: Corpus, documents: Sequence[str], ids: Sequence[str]) -> Corpus:
    """Write each sentence's document and id in its comments, for sentences taken out of order.

    A sentence that already has an id keeps it.
    """
    comments = []
    for number, existing in enumerate(corpus.comments or [""] * len(corpus)):
        continues = number > 0 and documents[number] == documents[number - 1]
        others = [line for line in existing.split("\n") if line and not NEWDOC.match(line)]
        sentence_id = "" if _SENT_ID.search(existing) else ids[number]
        added = comments_for("" if continues else documents[number], sentence_id)
        comments.append(added + "".join(f"{line}\n" for line in others))
    return replace(corpus, comments=comments)


def _comment_values(corpus: Corpus, pattern: re.Pattern[str]) -> list[str]:
    """Return the value of the matching comment in each sentence, or "" where there is none."""
    if not corpus.comments:
        return [""] * len(corpus)
    matches = map(pattern.search, corpus.comments)
    return [(match[1] or "").strip() if match else "" for match in matches]
