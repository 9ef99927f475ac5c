"""Writing tags into a copy of a user's ELAN or FLEx file, and keeping everything else in it."""

import unicodedata
from collections.abc import Iterator
from itertools import accumulate, pairwise

from baat.corpus import Corpus
from baat.errors import InputError, notes
from baat.formats import xml
from baat.formats.interlinear.phrases import to_corpus, tokenise_phrases
from baat.formats.interlinear.reading import EDITABLE_FORMATS, detect
from baat.formats.naming import check_name
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike, atomic_write, extension
from baat.text import Tokeniser
from baat.text.multiwords import common_prefix_length


class TaggedCopy:
    """A copy of an ELAN or FLEx file, to which tags can be added.

    ``corpus`` is the file's text without tags. Tag it, pass the result to ``fill``, and then call
    ``save``. ``format`` is ``eaf`` or ``flextext``.
    """

    def __init__(self, file: InputFile, format: str, tokeniser: Tokeniser | None = None) -> None:
        if file.head and detect(file) != format:
            raise file.error(
                Message(
                    "tags go into a copy of a .{format} file, and this is not one.", format=format
                )
            )
        self._file = file
        self._format_name = format
        self._format_module = EDITABLE_FORMATS[format]
        self._root = xml.parse(file, intact=True)
        self._phrases = tokenise_phrases(
            list(self._format_module.phrases(self._root, file)), tokeniser or Tokeniser()
        )
        if not self._phrases:
            raise file.error("there are no words in here.")
        self.corpus = to_corpus(self._phrases).untagged()

    @staticmethod
    def format_of(path: PathLike | None, format: str | None) -> str | None:
        """Return ``eaf`` or ``flextext`` if the output has one of those formats, or else None."""
        format = format or extension(path or "")[1:]
        return format if format in EDITABLE_FORMATS else None

    def fill(self, tagged: Corpus, *, corrected: bool = False, overwrite: bool = False) -> None:
        """Copy the tags of ``tagged`` to the words that have none. Call this only once.

        With ``corrected``, the tags come from a person, so they also replace the tags that a
        program guessed. With ``overwrite``, they replace all tags, even those that a person gave.
        """
        tags = self._align_tags(tagged)
        changed = []
        conflicts = 0
        for phrase in self._phrases:
            changed_words = []
            for word in phrase.words:
                tag = next(tags)
                replaces_guess = corrected and word.guessed
                if not tag or (tag == word.tag and not replaces_guess):
                    continue
                # One guess does not replace another, because a person may have corrected the older
                # one in ELAN, which does not record that.
                if word.tag and not (overwrite or replaces_guess):
                    conflicts += 1
                    continue
                word.tag = tag
                word.guessed = not corrected
                changed_words.append(word)
            if changed_words:
                changed.append((phrase, changed_words))
        try:
            self._format_module.write_tags(self._root, changed)
        except ValueError:
            raise InputError("a tag has a character that XML cannot hold.", tagged.name) from None
        notes.info(
            Message(
                "Tags written: {count}.",
                count=sum(len(changed_words) for _, changed_words in changed),
            )
        )
        if conflicts:
            note = Message(
                "Words that keep the different tag that they had: {count}.", count=conflicts
            )
            notes.warning(
                note + Technical("`overwrite=True` replaces them.") if corrected else note
            )

    def render(self) -> bytes:
        """Return the copy as UTF-8 XML."""
        from lxml.etree import tostring

        return tostring(self._root.getroottree(), encoding="UTF-8", xml_declaration=True) + b"\n"

    def save(self, path: PathLike) -> None:
        check_name(path, [f".{self._format_name}", ".xml"])
        with atomic_write(path) as stream:
            stream.write(self.render())

    def _align_tags(self, tagged: Corpus) -> Iterator[str]:
        """Return the tag that ``tagged`` has for each of the file's words.

        Words are matched by their character spans. A word that ``tagged`` splits or joins
        differently gets no tag, and does not shift the tags after it.
        """
        if not tagged.has(tagged.tag_layer):
            raise InputError("this has no tags.", tagged.name)
        file_tokens = _normalised_tokens(self.corpus)
        tagged_tokens = _normalised_tokens(tagged)
        self._check_same_text(file_tokens, tagged_tokens, tagged)
        word_tags = tagged.tags.tolist()
        ends = [0, *accumulate(map(len, tagged_tokens))]
        tags_by_span = {}
        for first, last in pairwise(tagged.token_offsets().tolist()):
            # The words of a multiword token give one tag, such as ADP+DET.
            tags_by_span[ends[first], ends[last]] = "+".join(filter(None, word_tags[first:last]))
        spans = list(pairwise([0, *accumulate(map(len, file_tokens))]))
        if unmatched := sum(span not in tags_by_span for span in spans):
            notes.warning(
                Message(
                    "Words that get no tag, as they were split or joined: {recut}.", recut=unmatched
                )
            )
        return (tags_by_span.get(span, "") for span in spans)

    def _check_same_text(
        self, file_tokens: list[str], tagged_tokens: list[str], tagged: Corpus
    ) -> None:
        """Raise an error at the first word of ``tagged`` that differs from the file's text."""
        file_text = "".join(file_tokens)
        tagged_text = "".join(tagged_tokens)
        if file_text == tagged_text:
            return
        common_length = common_prefix_length(file_text, tagged_text)
        ends = accumulate(map(len, tagged_tokens))
        # If the tagged text only stops early, the error names its last word.
        index = next((index for index, end in enumerate(ends) if end > common_length), -1)
        line = None if tagged.lines is None else int(tagged.lines[index])
        cause = Message(
            "at {word!r}, this stops being the text of {file}.",
            word=tagged.forms[index],
            file=self._file.name,
        )
        raise InputError(cause, tagged.name, line)


def _normalised_tokens(corpus: Corpus) -> list[str]:
    """Return the tokens in one Unicode form and without spaces, so that they can be compared."""
    tokens = corpus.surface()[0].tolist()
    return ["".join(unicodedata.normalize("NFD", token).split()) for token in tokens]
