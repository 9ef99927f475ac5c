"""Writing tags and analyses into a copy of an ELAN, FLEx or Toolbox file, and keeping the rest."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

from baat.corpus import Corpus
from baat.corpus.morphemes import ANALYSIS_LAYERS, LEMMA
from baat.errors import InputError, notes
from baat.formats import xml
from baat.formats.interlinear import elan_writing, flex, toolbox, toolbox_guesses
from baat.formats.interlinear.phrases import Phrase, Word, to_corpus, tokenise_phrases
from baat.formats.interlinear.reading import XML_READERS, detect
from baat.formats.naming import check_name
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike, atomic_write, extension
from baat.text import Tokeniser
from baat.text.multiwords import common_prefix_length

_EXTENSIONS = {
    "eaf": (".eaf", ".xml"),
    "flextext": (".flextext", ".xml"),
    "toolbox": (".sfm", ".tbt", ".tbx", ".txt"),
}
Changes = Sequence[tuple[Phrase, list[Word]]]


class _XmlDocument:
    def __init__(self, file: InputFile, format: str) -> None:
        self._root = xml.parse(file, intact=True)
        self._write = flex.write_tags if format == "flextext" else elan_writing.write_tags
        self.phrases = list(XML_READERS[format](self._root, file))

    def write(self, changed: Changes) -> None:
        self._write(self._root, changed)

    def render(self) -> bytes:
        from lxml.etree import tostring

        return tostring(self._root.getroottree(), encoding="UTF-8", xml_declaration=True) + b"\n"


class _ToolboxDocument:
    def __init__(self, file: InputFile) -> None:
        self._file = file
        self.phrases = list(toolbox.phrases(file))
        self._lines = re.findall(r".*\n|.+", file.read_text())

    def write(self, changed: Changes) -> None:
        toolbox_guesses.write(self._lines, changed)

    def render(self) -> bytes:
        """Keep the line ends and the encoding, which the user's Toolbox project expects."""
        text = "".join(self._lines)
        if b"\r\n" in self._file.head.replace(b"\0", b""):
            text = text.replace("\n", "\r\n")
        try:
            return text.encode(self._file.encoding)
        except UnicodeError:
            note = "The copy is in UTF-8, as a guess has a letter that {encoding} lacks."
            notes.warning(Technical(note, encoding=self._file.encoding))
            return text.encode()


class TaggedCopy:
    """A copy of an ELAN, FLEx or Toolbox file, to which tags and analyses can be added.

    ``corpus`` is the file's text without tags. Tag it, pass the result to ``fill``, and then call
    ``save``. ``format`` is ``eaf``, ``flextext`` or ``toolbox``.
    """

    def __init__(self, file: InputFile, format: str, tokeniser: Tokeniser | None = None) -> None:
        if file.head and detect(file) != format:
            name = "Toolbox" if format == "toolbox" else f".{format}"
            raise file.error(
                Message("tags go into a copy of a {format} file, and this is not one.", format=name)
            )
        self._file = file
        self._format_name = format
        self._document = (
            _ToolboxDocument(file) if format == "toolbox" else _XmlDocument(file, format)
        )
        self._phrases = tokenise_phrases(self._document.phrases, tokeniser or Tokeniser())
        if not self._phrases:
            raise file.error("there are no words in here.")
        self.corpus = to_corpus(self._phrases).untagged()

    @staticmethod
    def format_of(path: PathLike | None, format: str | None) -> str | None:
        """Return the name of the output's format if it is such a copy, or else None."""
        suffix = extension(path or "")
        if not format and suffix not in (".xml", ".txt"):
            format = next((name for name, known in _EXTENSIONS.items() if suffix in known), None)
        return format if format in _EXTENSIONS else None

    def fill(self, tagged: Corpus, *, corrected: bool = False, overwrite: bool = False) -> None:
        """Copy the tags and analyses of ``tagged`` to the words that have none. Call this once.

        With ``corrected``, the tags come from a person, so they also replace the tags that a
        program guessed. With ``overwrite``, they replace all tags, even those that a person gave.
        Corrected analyses are not written, and a warning counts them.
        """
        layers = [] if corrected else list(filter(tagged.has, ANALYSIS_LAYERS))
        if not layers and not tagged.has(tagged.tag_layer):
            raise InputError("this has no tags.", tagged.name)
        all_spans = list(self._align(tagged))
        if corrected:
            self._warn_of_other_analyses(tagged, all_spans)
        spans = iter(all_spans)
        tags = tagged.tags.tolist()
        values = {layer: tagged.layer(layer).tolist() for layer in layers}
        changed = []
        n_tags = n_analyses = conflicts = 0
        for phrase in self._phrases:
            changed_words = []
            for word in phrase.words:
                span = next(spans)
                # The words of a multiword token give one tag, such as ADP+DET.
                tag = "+".join(filter(None, tags[span]))
                replaces_guess = corrected and word.guessed
                is_new = bool(tag) and (tag != word.tag or replaces_guess)
                # One guess does not replace another, because a person may have corrected the older
                # one in ELAN, which does not record that.
                if is_new and word.tag and not (overwrite or replaces_guess):
                    conflicts += 1
                    is_new = False
                if is_new:
                    word.tag, word.guessed, word.corrected = tag, not corrected, corrected
                analysis = _analysis(values, span)
                is_analysed = not word.is_punctuation and word.add_guesses(analysis)
                n_tags += is_new
                n_analyses += is_analysed
                if is_new or is_analysed:
                    changed_words.append(word)
            if changed_words:
                changed.append((phrase, changed_words))
        try:
            self._document.write(changed)
        except ValueError:
            raise InputError("a tag has a character that XML cannot hold.", tagged.name) from None
        if tagged.has(tagged.tag_layer):
            notes.info(Message("Tags written: {count}.", count=n_tags))
        if layers:
            notes.info(Message("Words with a guessed analysis: {count}.", count=n_analyses))
        if conflicts:
            note = Message(
                "Words that keep the different tag that they had: {count}.", count=conflicts
            )
            notes.warning(
                note + Technical("`overwrite=True` replaces them.") if corrected else note
            )

    def render(self) -> bytes:
        return self._document.render()

    def save(self, path: PathLike) -> None:
        check_name(path, _EXTENSIONS[self._format_name])
        with atomic_write(path) as stream:
            stream.write(self.render())

    def _warn_of_other_analyses(self, tagged: Corpus, spans: Sequence[slice]) -> None:
        values = {
            layer: tagged.layer(layer).tolist() for layer in filter(tagged.has, ANALYSIS_LAYERS)
        }
        words = (word for phrase in self._phrases for word in phrase.words)
        count = sum(
            any(
                value and _nfd(value) != _nfd(word.analysis.get(layer, ""))
                for layer, value in _analysis(values, span).items()
            )
            for word, span in zip(words, spans, strict=True)
            if not word.is_punctuation
        )
        if count:
            message = Message(
                "Only tags are put back. Words whose lemma, morphemes or glosses differ, and must "
                "be corrected in FLEx or ELAN: {count}.",
                count=count,
            )
            notes.warning(message)

    def _align(self, tagged: Corpus) -> Iterator[slice]:
        """Return the words of ``tagged`` that stand for each of the file's words.

        Words are matched by their character spans. A word that ``tagged`` splits or joins
        differently gets none, and does not shift the words after it.
        """
        file_tokens = _normalised_tokens(self.corpus)
        tagged_tokens = _normalised_tokens(tagged)
        self._check_same_text(file_tokens, tagged_tokens, tagged)
        ends = [0, *accumulate(map(len, tagged_tokens))]
        words_by_span = {
            (ends[first], ends[last]): slice(first, last)
            for first, last in pairwise(tagged.token_offsets().tolist())
        }
        spans = list(pairwise([0, *accumulate(map(len, file_tokens))]))
        if unmatched := sum(span not in words_by_span for span in spans):
            notes.warning(
                Message(
                    "Words that get no tag, as they were split or joined: {recut}.", recut=unmatched
                )
            )
        return (words_by_span.get(span, slice(0)) for span in spans)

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


def _analysis(values: Mapping[str, Sequence[str]], span: slice) -> dict[str, str]:
    """One value in each layer for a token, which may have several words."""
    return {
        layer: ("+" if layer == LEMMA else "=").join(filter(None, column[span]))
        for layer, column in values.items()
    }


def _nfd(text: str) -> str:
    return unicodedata.normalize("NFD", text)


def _normalised_tokens(corpus: Corpus) -> list[str]:
    """Return the tokens in one Unicode form and without spaces, so that they can be compared."""
    tokens = corpus.surface()[0].tolist()
    return ["".join(_nfd(token).split()) for token in tokens]
