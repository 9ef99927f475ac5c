"""What the simple tagged formats share: telling tags from words, and gathering a corpus."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from baat.corpus import UPOS, Corpus, Layer
from baat.corpus.corpus import are_span_tags
from baat.errors import InputError, notes
from baat.formats.corpora.identifiers import comments_for
from baat.messages import Message
from baat.storage import InputFile
from baat.text.shapes import is_stop

NO_TAG = "_"

_CODE = re.compile(r"\W?[A-Z](?:[A-Z0-9\W_]\S*)?|[A-Z][a-z-]{3,}[0-9-]\S*")
_NAME = re.compile(r"[^\W\d]\S{0,15}")
_MARK = re.compile(r"[\W_]+")


def look_like_tags(words: Sequence[str], tags: Sequence[str], *, marked: bool) -> bool:
    """Whether these are tags rather than more words.

    ``marked`` says that something rarer in prose than a space stood between word and tag.
    """
    size, distinct = len(tags), len(set(tags))
    if not size or 2 * sum(tag in UPOS or tag == NO_TAG for tag in tags) >= size:
        return size > 0
    if are_span_tags(tags):
        return True
    repeated = size >= 20 and 2 * distinct <= len(set(words))
    if repeated and 2 * sum(tag.upper() in UPOS for tag in tags) > size:
        return True
    codes = sum(bool(_CODE.fullmatch(tag)) for tag in tags)
    marks = sum(bool(_MARK.fullmatch(tag)) for tag in tags)
    if 2 * codes >= size > 1 and codes + marks >= 0.7 * size:
        # Capitals alone prove little: there are surnames, acronyms and headlines.
        shouted = "".join(words).isupper()
        return repeated or (not shouted and (marked or any(map(is_stop, words))))
    # Tags in small letters give themselves away only by being few and short.
    few = 3 <= distinct <= len(set(words)) / 3
    return marked and few and sum(bool(_NAME.fullmatch(tag)) for tag in tags) >= 0.7 * size


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """Each line with its number. Word's line and page breaks end lines, but editors count none."""
    for number, line in enumerate(text.split("\n"), 1):
        for part in line.splitlines() or [""]:
            yield number, part


def missing_tag(file: InputFile, word: str, line: int, known: Sequence[str]) -> InputError:
    glued = [tag for tag in {*known, *UPOS} if len(tag) > 1 and word.endswith(tag)]
    tag = max(glued, key=len, default="")
    if tag == word:
        return file.error(Message("the tag {tag} has no word.", tag=tag), line)
    advice = (
        Message("Is it joined to the tag {tag}?", tag=tag)
        if tag
        else Message("Give every word a tag.")
    )
    return file.error(Message("{word!r} has no tag.", word=word[:60]) + advice, line)


@dataclass
class Builder:
    """Words gathered one at a time."""

    words: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    ends: set[int] = field(default_factory=set)
    comments: dict[int, str] = field(default_factory=dict)

    def add(self, word: str, tag: str, line: int) -> None:
        self.words.append(word)
        self.tags.append("" if tag == NO_TAG else tag)
        self.lines.append(line)

    def comment(self, text: str) -> None:
        """A comment on the sentence that comes next."""
        place = len(self.words)
        self.comments[place] = f"{self.comments.get(place, '')}{' '.join(text.split())}\n"

    def identify(self, document: str = "", sentence_id: str = "") -> None:
        """The id of the sentence that comes next, and the name of the document that it begins."""
        for line in comments_for(document, sentence_id).splitlines():
            self.comment(line)

    def end_sentence(self) -> None:
        if self.words:
            self.ends.add(len(self.words))

    def end_at_stops(self) -> None:
        self.ends.update(place for place, word in enumerate(self.words, 1) if is_stop(word))

    def corpus(self, file: InputFile | None = None) -> Corpus:
        """With the ``file`` that people typed it in, slips among universal tags are looked for."""
        size = len(self.words)
        offsets = sorted({0, *self.ends, size})
        corpus = Corpus(Layer.of(self.words), np.array(offsets, np.int64))
        comments = [self.comments.get(start, "") for start in offsets[:-1]]
        lines = np.array(self.lines, np.int32)
        corpus = replace(corpus, comments=comments if any(comments) else None, lines=lines)
        if not any(self.tags):
            return corpus
        tags = Layer.of(self.tags)
        tags = tags.recode(unicodedata.normalize("NFC", tag) for tag in tags.values)
        return _with_typed_tags(corpus, tags, file) if file else corpus.with_tags(tags)


def _with_typed_tags(corpus: Corpus, tags: Layer, file: InputFile) -> Corpus:
    """Among universal tags, "verb" is VERB. Any other slip is pointed out."""
    given = tags.where(bool)
    if 2 * tags.where(UPOS.__contains__).sum() > given.sum():
        tags = tags.recode(it.upper() if it.upper() in UPOS else it for it in tags.values)
    strays = np.flatnonzero(given & ~tags.where(UPOS.__contains__))
    corpus = corpus.with_tags(tags)
    if 0 < 10 * len(strays) <= given.sum() and corpus.tag_layer != "upos":
        assert corpus.lines is not None
        cause = Message(
            "{tag!r} is not a universal tag, though most here are.", tag=tags[strays[0]]
        )
        effect = Message("All were read as a tagset of your own (XPOS).")
        notes.warning(file.error(cause + effect, int(corpus.lines[strays[0]])).located)
    return corpus


def sentences(corpus: Corpus, *layers: Layer) -> list[list[tuple[str, ...]]]:
    """Each sentence that has words, as their values in these layers."""
    rows = list(zip(*(layer.tolist() for layer in layers), strict=True))
    return [rows[sentence.span] for sentence in corpus if len(sentence)]
