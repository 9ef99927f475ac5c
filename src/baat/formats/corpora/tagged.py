"""Code that the simple tagged formats have in common: recognising tags, and building a corpus."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from baat.corpus import UPOS, Corpus, Layer
from baat.corpus.tagsets.bio import are_span_tags
from baat.errors import InputError, notes
from baat.formats.corpora.identifiers import comments_for
from baat.messages import Message
from baat.storage import InputFile
from baat.text.shapes import is_stop

NO_TAG = "_"

_UPPERCASE_TAG = re.compile(r"\W?[A-Z](?:[A-Z0-9\W_]\S*)?|[A-Z][a-z-]{3,}[0-9-]\S*")
_SHORT_NAME = re.compile(r"[^\W\d]\S{0,15}")
_PUNCTUATION = re.compile(r"[\W_]+")


def look_like_tags(words: Sequence[str], tags: Sequence[str], *, marked: bool) -> bool:
    """Return whether the strings in ``tags`` look like tags, and not like more words.

    ``marked`` says that word and tag were separated by something that is rarer in prose than a
    space.
    """
    size = len(tags)
    if not size:
        return False
    if 2 * sum(tag in UPOS or tag == NO_TAG for tag in tags) >= size:
        return True
    n_distinct = len(set(tags))
    if are_span_tags(tags):
        return True
    are_repeated = size >= 20 and 2 * n_distinct <= len(set(words))
    if are_repeated and 2 * sum(tag.upper() in UPOS for tag in tags) > size:
        return True
    n_uppercase = sum(bool(_UPPERCASE_TAG.fullmatch(tag)) for tag in tags)
    n_punctuation = sum(bool(_PUNCTUATION.fullmatch(tag)) for tag in tags)
    if 2 * n_uppercase >= size > 1 and n_uppercase + n_punctuation >= 0.7 * size:
        # Capitals alone are weak evidence, because surnames, acronyms and headlines have them too.
        words_are_uppercase = "".join(words).isupper()
        return are_repeated or (not words_are_uppercase and (marked or any(map(is_stop, words))))
    # Tags in lower case can be recognised only because they are few and short.
    are_few = 3 <= n_distinct <= len(set(words)) / 3
    return (
        marked and are_few and sum(bool(_SHORT_NAME.fullmatch(tag)) for tag in tags) >= 0.7 * size
    )


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """Yield each line with its number.

    Word's line breaks and page breaks also end a line, but they do not change the number, because
    editors do not count them.
    """
    for number, line in enumerate(text.split("\n"), 1):
        for part in line.splitlines() or [""]:
            yield number, part


def missing_tag(file: InputFile, word: str, line: int, known_tags: Sequence[str]) -> InputError:
    """Return the error for a word without a tag. If the word ends in a tag, the error says so."""
    final_tags = [tag for tag in {*known_tags, *UPOS} if len(tag) > 1 and word.endswith(tag)]
    tag = max(final_tags, key=len, default="")
    if tag == word:
        return file.error(Message("the tag {tag} has no word.", tag=tag), line)
    advice = (
        Message("Is it joined to the tag {tag}?", tag=tag)
        if tag
        else Message("Give it a tag, or _ if it has none yet.")
    )
    return file.error(Message("{word!r} has no tag.", word=word[:60]) + advice, line)


def ends_in_tag(word: str, known_tags: Collection[str]) -> bool:
    """Return whether a word without a tag is a typing mistake, such as ``demVERB`` or ``VERB``."""
    capitals = re.search(r"[A-Z][A-Z0-9._-]+$", word)
    return capitals is not None and (capitals[0] in UPOS or capitals[0] in known_tags)


@dataclass
class CorpusBuilder:
    """Collects words and tags one at a time, and then makes a corpus of them."""

    words: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    ends: set[int] = field(default_factory=set)
    """The number of words that precede each sentence boundary."""
    comments: dict[int, str] = field(default_factory=dict)
    """The comments of each sentence, by the index of its first word."""

    def add(self, word: str, tag: str, line: int) -> None:
        self.words.append(word)
        self.tags.append("" if tag == NO_TAG else tag)
        self.lines.append(line)

    def comment(self, text: str) -> None:
        """Add a comment to the next sentence."""
        position = len(self.words)
        self.comments[position] = f"{self.comments.get(position, '')}{' '.join(text.split())}\n"

    def identify(self, document: str = "", sentence_id: str = "") -> None:
        """Set the id of the next sentence, and the name of the document that it begins."""
        for line in comments_for(document, sentence_id).splitlines():
            self.comment(line)

    def end_sentence(self) -> None:
        if self.words:
            self.ends.add(len(self.words))

    def end_at_stops(self) -> None:
        """End a sentence after each sentence-final punctuation mark."""
        self.ends.update(position for position, word in enumerate(self.words, 1) if is_stop(word))

    def corpus(self, file: InputFile | None = None) -> Corpus:
        """Return the corpus. If ``file`` is given, its tags are checked for typing mistakes."""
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
        return _with_checked_tags(corpus, tags, file) if file else corpus.with_tags(tags)


def _with_checked_tags(corpus: Corpus, tags: Layer, file: InputFile) -> Corpus:
    """Add tags that a person typed.

    If most tags are universal, "verb" is corrected to VERB, and a few other tags give a warning.
    """
    has_tag = tags.where(bool)
    if 2 * tags.where(UPOS.__contains__).sum() > has_tag.sum():
        tags = tags.recode(tag.upper() if tag.upper() in UPOS else tag for tag in tags.values)
    non_universal = np.flatnonzero(has_tag & ~tags.where(UPOS.__contains__))
    corpus = corpus.with_tags(tags)
    if 0 < 10 * len(non_universal) <= has_tag.sum() and corpus.tag_layer != "upos":
        assert corpus.lines is not None
        cause = Message(
            "{tag!r} is not a universal tag, though most here are.", tag=tags[non_universal[0]]
        )
        effect = Message("All were read as a tagset of your own (XPOS).")
        notes.warning(file.error(cause + effect, int(corpus.lines[non_universal[0]])).located)
    return corpus


def sentences(corpus: Corpus, *layers: Layer) -> list[list[tuple[str, ...]]]:
    """Return each sentence that has words, as a tuple per word of its values in these layers."""
    rows = list(zip(*(layer.tolist() for layer in layers), strict=True))
    return [rows[sentence.span] for sentence in corpus if len(sentence)]
