"""Reading the texts to search, with their translations, documents and domains."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from baat.corpus import Corpus, Layer
from baat.corpus.bitext import Bitext
from baat.corpus.translations import free_translations
from baat.corpus.verses import label
from baat.errors import InputError, notes
from baat.formats import detection
from baat.formats.arguments import CorpusLike, items_of
from baat.formats.bitexts import read_bitext, sides, translated
from baat.formats.corpora.identifiers import NEWDOC
from baat.formats.divisions import texts_of
from baat.formats.labelled_texts import path_labels
from baat.formats.reading import by_file, stream
from baat.formats.registry import ContentType
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike
from baat.text import Tokeniser

_DOMAIN = re.compile(r"^# ?(?:meta::)?(?:domain|genre) ?= ?(.*)", re.MULTILINE)


class Inputs:
    """The texts of one search. ``files`` has a corpus for each file."""

    def __init__(
        self,
        texts: CorpusLike | Bitext,
        translation: PathLike | None,
        tokeniser: Tokeniser,
        *,
        format: str | None,
        encoding: str | None,
        language: str | None,
    ) -> None:
        items = items_of(texts)
        if not items:
            raise InputError(Technical("give at least one text to search."))
        self._paths = [item for item in items if isinstance(item, str | os.PathLike)]
        self._tokeniser = tokeniser
        self._format = format
        self._encoding = encoding
        self._language = language
        with sides.keeping_translations():
            if translation is None:
                self.files = [file for item in items for file in self._read(item)]
            elif len(items) == len(self._paths) == 1:
                self.files = [self._read_with_translation(self._paths[0], translation)]
            else:
                raise InputError(Technical("`translation=` needs exactly one file to search."))
        self._labels = self._path_labels()
        if language:
            self._leave_out_other_languages(language)

    def translations(self) -> list[str]:
        """The translation of each sentence, or "" if it has none."""
        return [text for file in self.files for text in free_translations(file)]

    def parts(self, per: str) -> Layer:
        """The document or the domain of each sentence."""
        if per == "document":
            documents = texts_of(self.files, books=True)
            return documents.recode(documents.values)
        domains = Layer.of(domain for file in self.files for domain in self._domains(file))
        if not any(domains.values):
            raise InputError(
                "these texts have no domains. Put them in a folder for each domain, as in "
                "corpus/laws and corpus/news, or give each document a line # domain = laws."
            )
        return domains

    def _read(self, item: Corpus | Bitext | PathLike | InputFile) -> list[Corpus]:
        if isinstance(item, Corpus):
            return [item]
        if isinstance(item, Bitext):
            return [sides.of_bitext(item, self._language, self._tokeniser)]
        batches = stream(
            item,
            format=self._format,
            encoding=self._encoding,
            tokeniser=self._tokeniser,
            language=self._language,
        )
        return list(by_file(batches))

    def _read_with_translation(self, path: PathLike, translation: PathLike) -> Corpus:
        """Pair two files line by line or verse by verse. Tagged text keeps its tags."""
        file = InputFile.at(path, self._encoding)
        bitext = read_bitext(file, translation, encoding=self._encoding, blanks=True)
        if not detection.is_annotated(file) or detection.holds(file) is ContentType.VERSES:
            return sides.of_bitext(replace(bitext, name=file.name), "source", self._tokeniser)
        corpus = Corpus.concatenate(self._read(file))
        texts = bitext.target
        if bitext.references:
            by_verse = dict(zip(bitext.references, texts, strict=True))
            verses = [] if corpus.verses is None else corpus.verses.tolist()
            texts = [by_verse.get(label(*verse), "") for verse in verses]
        if len(texts) != len(corpus):
            raise file.error("these sentences do not match the lines of the translation.")
        return translated.with_translations(corpus, texts)

    def _path_labels(self) -> dict[str, tuple[str, str]]:
        """The domain and language of each file, by its name. A pipe has neither."""
        paths = [path for path in self._paths if Path(path).is_file() or Path(path).is_dir()]
        languages = [self._language] if self._language else []
        return path_labels(paths, languages, self._encoding) if len(self.files) > 1 else {}

    def _leave_out_other_languages(self, language: str) -> None:
        """With ``laws/wo`` beside ``laws/fr``, count only the language that was asked for."""
        languages = [self._labels.get(file.name, ("", ""))[1] for file in self.files]
        named = [
            file.name
            for file, found in zip(self.files, languages, strict=True)
            if found.casefold() == language.casefold() and found in re.split(r"[/\\._]", file.name)
        ]
        if not named:
            return
        kept = [
            file
            for file, found in zip(self.files, languages, strict=True)
            if found.casefold() in ("", language.casefold()) or any(free_translations(file))
        ]
        if count := len(self.files) - len(kept):
            notes.info(Message("Files in other languages, left out: {count:,}.", count=count))
        self.files = kept

    def _domains(self, file: Corpus) -> Sequence[str]:
        """A comment names the domain up to the next document. Otherwise the folder does."""
        domain = folder = self._labels.get(file.name, ("", ""))[0]
        domains = []
        for comments in file.comments or [""] * len(file):
            if named := _DOMAIN.search(comments):
                domain = named[1].strip()
            elif NEWDOC.search(comments):
                domain = folder
            domains.append(domain)
        return domains
