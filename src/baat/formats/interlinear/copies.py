"""Putting tags into a copy of a user's ELAN or FLEx file."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise, takewhile

from baat.corpus import Corpus
from baat.errors import InputError, notes
from baat.formats import xml
from baat.formats.interlinear.phrases import divide, to_corpus
from baat.formats.interlinear.reading import EDITABLE, detect
from baat.formats.naming import check_name
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike, atomic_write, extension
from baat.text import Tokeniser


class TaggedCopy:
    """``corpus`` is the file's text. Tag it, ``fill`` the copy with the result, and ``save``."""

    def __init__(self, file: InputFile, format: str, tokeniser: Tokeniser | None = None) -> None:
        if file.head and detect(file) != format:
            raise file.error(
                Message(
                    "tags go into a copy of a .{format} file, and this is not one.", format=format
                )
            )
        self._file, self._name, self._format = file, format, EDITABLE[format]
        self._root = xml.parse(file, intact=True)
        self._phrases = divide(
            list(self._format.phrases(self._root, file)), tokeniser or Tokeniser()
        )
        if not self._phrases:
            raise file.error("there are no words in here.")
        self.corpus = to_corpus(self._phrases).untagged()

    @staticmethod
    def format_of(path: PathLike | None, format: str | None) -> str | None:
        """The format of the copy, if this output is to be one."""
        format = format or extension(path or "")[1:]
        return format if format in EDITABLE else None

    def fill(self, tagged: Corpus, *, corrected: bool = False, overwrite: bool = False) -> None:
        """Give a tag to each word that has none. This can be done once.

        ``corrected`` tags come from a person and also replace a program's. Only ``overwrite``
        replaces those that a person gave.
        """
        tags, changed, kept = self._match(tagged), [], 0
        for phrase in self._phrases:
            words = []
            for word in phrase.words:
                tag = next(tags)
                if not tag or (tag == word.tag and not (corrected and word.guessed)):
                    continue
                # In ELAN a guess may have been corrected since, and nothing would show it.
                if word.tag and not (overwrite or (corrected and word.guessed)):
                    kept += 1
                    continue
                word.tag, word.guessed = tag, not corrected
                words.append(word)
            if words:
                changed.append((phrase, words))
        try:
            self._format.put_tags(self._root, changed)
        except ValueError:
            raise InputError("a tag has a character that XML cannot hold.", tagged.name) from None
        notes.info(Message("Tags written: {count}.", count=sum(len(words) for _, words in changed)))
        if kept:
            note = Message("Words that keep the different tag that they had: {count}.", count=kept)
            notes.warning(
                note + Technical("`overwrite=True` replaces them.") if corrected else note
            )

    def render(self) -> bytes:
        from lxml.etree import tostring

        return tostring(self._root.getroottree(), encoding="UTF-8", xml_declaration=True) + b"\n"

    def save(self, path: PathLike) -> None:
        check_name(path, [f".{self._name}", ".xml"])
        with atomic_write(path) as stream:
            stream.write(self.render())

    def _match(self, tagged: Corpus) -> Iterator[str]:
        """The tag of each of the file's words, found by its letters so that splits do no harm."""
        if not tagged.has(tagged.tag_layer):
            raise InputError("this has no tags.", tagged.name)
        ours, theirs = (_letters(it.surface()[0].tolist()) for it in (self.corpus, tagged))
        if (text := "".join(ours)) != (other := "".join(theirs)):
            same = sum(takewhile(bool, map(str.__eq__, text, other)))
            place = next(
                (at for at, end in enumerate(accumulate(map(len, theirs))) if end > same), -1
            )
            line = None if tagged.lines is None else int(tagged.lines[place])
            cause = Message(
                "at {word!r}, this stops being the text of {file}.",
                word=tagged.forms[place],
                file=self._file.name,
            )
            raise InputError(cause, tagged.name, line)
        tags, all_tags = {}, tagged.tags.tolist()
        ends = [0, *accumulate(map(len, theirs))]
        for first, last in pairwise(tagged.token_offsets().tolist()):
            tags[ends[first], ends[last]] = "+".join(filter(None, all_tags[first:last]))
        spans = list(pairwise([0, *accumulate(map(len, ours))]))
        if recut := sum(span not in tags for span in spans):
            notes.warning(
                Message(
                    "Words that get no tag, as they were split or joined: {recut}.", recut=recut
                )
            )
        return (tags.get(span, "") for span in spans)


def _letters(forms: Iterable[str]) -> list[str]:
    return ["".join(unicodedata.normalize("NFD", form).split()) for form in forms]
