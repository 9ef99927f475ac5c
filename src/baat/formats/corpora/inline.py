"""Tagged text with one sentence on each line, written as ``word/TAG`` or ``word_TAG``.

The tag follows the last separator. A backslash escapes a separator or another backslash, and
``\\s`` is a space.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from baat.corpus import Corpus
from baat.errors import InputError
from baat.formats.corpora import preannotated
from baat.formats.corpora.identifiers import is_comment, without_comments
from baat.formats.corpora.tagged import (
    NO_TAG,
    CorpusBuilder,
    lines_of,
    look_like_tags,
    missing_tag,
    sentences,
)
from baat.messages import Message
from baat.storage import InputFile

_ITEM = re.compile(r"[^ \t]+")
_SENTENCE_ID = re.compile(r"\[(\w[\w.:-]*)\]")
# The Penn Treebank puts each phrase in brackets on a line of its own, and a row of = signs between
# paragraphs.
_PENN_MARKUP = re.compile(r"[\[\]]|={4,}")
_ESCAPE = re.compile(r"\\([\\/_s])")


@dataclass(frozen=True)
class InlineFormat:
    """The reader and writer for one separator between a word and its tag."""

    separator: str

    def matches(self, preview: str, *, expected: bool = False) -> bool:
        """Return whether most items in the start of a file are a word joined to a tag.

        The test is less strict if tags are ``expected``.
        """
        items = [
            item
            for item in without_comments(preview).split(None, 3000)[:3000]
            if not _PENN_MARKUP.fullmatch(item) and not _SENTENCE_ID.fullmatch(item)
        ]
        pairs = [pair for pair in map(self._split, items) if all(pair)]
        if not pairs or len(pairs) < 0.65 * len(items):
            return False
        words, tags = zip(*pairs, strict=True)
        if expected and len(pairs) == len(items) and any(map(str.isalpha, tags)):
            return True
        return look_like_tags(words, tags, marked=True)

    def read(self, file: InputFile) -> Iterator[Corpus]:
        text = file.read_text()
        if self.separator == "_" and preannotated.has_readings(text):
            # This is pre-annotated text in which somebody deleted the brackets near the start.
            yield preannotated.parse(text, file)
            return
        builder = CorpusBuilder()
        is_penn = bool(re.search(r"^ *(?:\[ .* \]|={4,}) *$", text, re.MULTILINE))
        # Word puts a no-break space before French punctuation. After a tag, it separates two words.
        after_tag = re.compile(rf"((?<!\\){self.separator}[^\s{self.separator}]++)\s+")
        for number, line in lines_of(text):
            if is_comment(line):
                builder.comment(line)
                continue
            sentence = line.strip()
            if not line.isprintable():
                sentence = after_tag.sub(r"\1 ", sentence)
            items = _ITEM.findall(sentence)
            if items and (id_match := _SENTENCE_ID.fullmatch(items[0])):
                builder.identify(sentence_id=id_match[1])
                del items[0]
            items = [item for item in items if not (is_penn and _PENN_MARKUP.fullmatch(item))]
            for item in items:
                word, tag = self._split(item)
                if not word or not tag:
                    raise missing_tag(file, word or tag, number, builder.tags)
                builder.add(word, tag, number)
            if not (is_penn and items):
                builder.end_sentence()
        if is_penn:
            builder.end_at_stops()
        yield builder.corpus(file)

    def write(self, batches: Iterable[Corpus]) -> Iterator[str]:
        for corpus in batches:
            if corpus.size and not corpus.has(corpus.tag_layer):
                message = Message(
                    "this has no tags to write. For the words alone, use the format 'tokens'."
                )
                raise InputError(message, corpus.name)
            words = corpus.forms.recode(
                _escape(word) if word.isprintable() else self._escape_separators(word)
                for word in corpus.forms.values
            )
            tags = corpus.tags.recode(
                self._escape_separators(tag or NO_TAG) for tag in corpus.tags.values
            )
            lines = sentences(corpus, words, tags)
            yield "".join(" ".join(map(self.separator.join, line)) + "\n" for line in lines)

    def _escape_separators(self, text: str) -> str:
        return _escape(text).replace(self.separator, f"\\{self.separator}")

    def _split(self, item: str) -> tuple[str, str]:
        """Split an item into its word and its tag. The tag is "" if there is no separator."""
        # Escapes are masked, so that an escaped separator is not found.
        masked = _ESCAPE.sub("..", item) if "\\" in item else item
        position = masked.rfind(self.separator)
        if position < 0:  # The word may be a backslash, in a file that does not use escapes.
            position = item.rfind(self.separator)
        if position < 0:
            return item, ""
        return _unescape(item[:position]), _unescape(item[position + 1 :])


def _escape(text: str) -> str:
    return text.replace("\\", "\\\\").replace(" ", "\\s")


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: match[1].replace("s", " "), text) if "\\" in text else text


SLASH, UNDERSCORE = InlineFormat("/"), InlineFormat("_")
