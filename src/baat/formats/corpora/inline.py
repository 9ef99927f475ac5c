"""A sentence a line, with each tag joined to its word: ``word/TAG`` or ``word_TAG``.

The last separator counts. A backslash escapes a separator or itself, and ``\\s`` is a space.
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
    Builder,
    lines_of,
    look_like_tags,
    missing_tag,
    sentences,
)
from baat.messages import Message
from baat.storage import InputFile

_ITEM = re.compile(r"[^ \t]+")
_ID = re.compile(r"\[(\w[\w.:-]*)\]")
# The Penn Treebank brackets phrases, gives each a line, and rules off paragraphs.
_PENN = re.compile(r"[\[\]]|={4,}")
_ESCAPE = re.compile(r"\\([\\/_s])")


@dataclass(frozen=True)
class Inline:
    separator: str

    def matches(self, preview: str, *, expected: bool = False) -> bool:
        items = [
            item
            for item in without_comments(preview).split(None, 3000)[:3000]
            if not _PENN.fullmatch(item) and not _ID.fullmatch(item)
        ]
        pairs = [pair for pair in map(self._split, items) if all(pair)]
        if not pairs or len(pairs) < 0.65 * len(items):
            return False
        words, tags = zip(*pairs, strict=True)
        if expected and len(pairs) == len(items) and any(map(str.isalpha, tags)):
            return True
        return look_like_tags(words, tags, marked=True)

    def read(self, file: InputFile) -> Iterator[Corpus]:
        text, built = file.read_text(), Builder()
        if self.separator == "_" and preannotated.has_readings(text):
            yield preannotated.parse(text, file)  # Only its start has lost its brackets.
            return
        penn = bool(re.search(r"^ *(?:\[ .* \]|={4,}) *$", text, re.MULTILINE))
        # Word puts a no-break space before French punctuation. After a tag, it parts two words.
        after_tag = re.compile(rf"((?<!\\){self.separator}[^\s{self.separator}]++)\s+")
        for number, line in lines_of(text):
            if is_comment(line):
                built.comment(line)
                continue
            odd = not line.isprintable()
            items = _ITEM.findall(after_tag.sub(r"\1 ", line.strip()) if odd else line.strip())
            if items and (id_ := _ID.fullmatch(items[0])):
                built.identify(sentence_id=id_[1])
                del items[0]
            items = [item for item in items if not (penn and _PENN.fullmatch(item))]
            for item in items:
                word, tag = self._split(item)
                if not word or not tag:
                    raise missing_tag(file, word or tag, number, built.tags)
                built.add(word, tag, number)
            if not (penn and items):
                built.end_sentence()
        if penn:
            built.end_at_stops()
        yield built.corpus(file)

    def write(self, batches: Iterable[Corpus]) -> Iterator[str]:
        for corpus in batches:
            if corpus.size and not corpus.has(corpus.tag_layer):
                message = Message(
                    "this has no tags to write. For the words alone, use the format 'tokens'."
                )
                raise InputError(message, corpus.name)
            words = corpus.forms.recode(
                _escape(it) if it.isprintable() else self._hide(it) for it in corpus.forms.values
            )
            tags = corpus.tags.recode(self._hide(tag or NO_TAG) for tag in corpus.tags.values)
            lines = sentences(corpus, words, tags)
            yield "".join(" ".join(map(self.separator.join, line)) + "\n" for line in lines)

    def _hide(self, text: str) -> str:
        return _escape(text).replace(self.separator, f"\\{self.separator}")

    def _split(self, item: str) -> tuple[str, str]:
        # Escapes are masked, so that the search for the separator passes over them.
        place = (_ESCAPE.sub("..", item) if "\\" in item else item).rfind(self.separator)
        if place < 0:  # The word is a bare backslash, in a file that knows no escapes.
            place = item.rfind(self.separator)
        return (item, "") if place < 0 else (_unescape(item[:place]), _unescape(item[place + 1 :]))


def _escape(text: str) -> str:
    return text.replace("\\", "\\\\").replace(" ", "\\s")


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: match[1].replace("s", " "), text) if "\\" in text else text


SLASH, UNDERSCORE = Inline("/"), Inline("_")
