"""Pre-annotated text, which lists the possible tags of each word: ``la_<PRO|ICF|ARTD> fi_<AV>``.

Each line is a sentence. A person deletes the wrong tags, and only then can the file be read.
A backslash escapes another backslash or a special character of the format, and ``\\s`` is a
space. Document names and sentence ids have lines of their own, as in CoNLL-U.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from baat.corpus import Corpus
from baat.formats.corpora.identifiers import comments_for, identifiers, is_comment, without_comments
from baat.formats.corpora.tagged import CorpusBuilder, lines_of, missing_tag, sentences
from baat.messages import Message
from baat.storage import InputFile

LAYER = "readings"
"""The layer that holds each word's possible tags, with ``TAG_SEPARATOR`` between them."""
TAG_SEPARATOR = "\t"

_ITEM = re.compile(r"((?:\\[^ \t]|(?!_<)[^ \t])++)_<((?:\\.|[^<>\\])*+)>|[^ \t]+")
"""A word and its list of tags, as two groups, or any other run of characters without a space."""
_BRACKETED = re.compile(r"\S_<[^<>\n]*+>")
_AFTER_TAGS = re.compile(r"(?<=>)[^\S ]+(?=[^\s\w>]++_<)")
"""The no-break space that Word puts before French punctuation. It separates two words."""
_TAG = re.compile(r"(?:\\.|[^\s|])+")
_ESCAPE = re.compile(r"\\([\\<>|s])")


def matches(preview: str) -> bool:
    words = without_comments(preview).replace("\n", " ")
    items = [item[0] for item in islice(_ITEM.finditer(words), 300)]
    return 2 * sum("_" in item for item in items) > len(items) and has_readings(preview)


def has_readings(text: str) -> bool:
    """Return whether any word in the text has a list of tags in brackets."""
    return bool(_BRACKETED.search(text))


def read(file: InputFile) -> Iterator[Corpus]:
    yield parse(file.read_text(), file)


def parse(text: str, file: InputFile) -> Corpus:
    """Parse a text in which every word has exactly one tag left. Any other word is an error."""
    builder = CorpusBuilder()
    undecided: list[tuple[str, list[str], int]] = []
    for number, line in lines_of(text):
        if is_comment(line):
            builder.comment(line)
            continue
        for item in _ITEM.finditer(_AFTER_TAGS.sub(" ", line.strip())):
            word, tag_list = item.groups()
            if word is None:  # People also delete the brackets around the tag that they keep.
                word, _, tag_list = item[0].rpartition("_")
                if not word:
                    raise missing_tag(file, item[0], number, builder.tags)
                if "<" in tag_list or ">" in tag_list:
                    raise file.error(
                        Message("{item!r} lacks a bracket. Write word_<TAG>.", item=item[0][:60]),
                        number,
                    )
            tags = list(dict.fromkeys(map(_unescape, _TAG.findall(tag_list))))
            if len(tags) == 1:
                builder.add(_unescape(word), tags[0], number)
            else:
                undecided.append((_unescape(word), tags, number))
        builder.end_sentence()
    if undecided:
        word, tags, number = undecided[0]
        problem = Message("{word!r} has no tag. Type one between < and >.", word=word[:60])
        if tags:
            problem = Message(
                "{word!r} still has {count} readings ({tags}). Keep one.",
                word=word[:60],
                count=len(tags),
                tags=", ".join(tags)[:80],
            )
        if len(undecided) > 1:
            problem += Message("{count:,} words are left to decide.", count=len(undecided))
        raise file.error(problem, number)
    return builder.corpus(file)


def write(batches: Iterable[Corpus]) -> Iterator[str]:
    for corpus in batches:
        words = corpus.forms.recode(_escape(word, "(?<=_)<") for word in corpus.forms.values)
        readings = corpus.layers.get(LAYER, corpus.tags)
        tag_lists = readings.recode(
            _escape(tags, "[<>|]").replace(TAG_SEPARATOR, "|") for tags in readings.values
        )
        lines = zip(identifiers(corpus), sentences(corpus, words, tag_lists), strict=True)
        yield "".join(
            comments_for(*names) + " ".join(f"{word}_<{tags}>" for word, tags in line) + "\n"
            for names, line in lines
        )


def _escape(text: str, special: str) -> str:
    """Escape backslashes, spaces and whatever the regular expression ``special`` matches."""
    return re.sub(rf"\\|{special}", r"\\\g<0>", text).replace(" ", "\\s")


def _unescape(text: str) -> str:
    return _ESCAPE.sub(lambda match: match[1].replace("s", " "), text) if "\\" in text else text
