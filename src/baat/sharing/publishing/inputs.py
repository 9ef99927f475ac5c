"""Reading the files to publish, each with its credits and the split that its name gives it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from baat.corpus import Bitext, Corpus
from baat.corpus.bitext import Languages
from baat.corpus.held_out import held_out_mask
from baat.errors import InputError
from baat.formats import folders
from baat.formats.bitexts.arguments import bitexts_of
from baat.formats.detection import detect, holds
from baat.formats.reading import items_of, read_tagged
from baat.formats.registry import ContentType
from baat.messages import Message
from baat.sharing.publishing.credits import Credit, credits_of
from baat.storage import InputFile, PathLike

Publishable = Corpus | Bitext | PathLike

_SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("dev", "devel", "development", "val", "valid", "validation"), "dev"),
    **dict.fromkeys(("test", "devtest", "heldout"), "test"),
}


@dataclass(frozen=True)
class Part:
    """A text to publish."""

    content: Corpus | Bitext
    credits: Sequence[Credit]
    split: str = ""
    """The split that all of it is already in, if any."""
    has_sample: bool = False
    """Whether its held-out sample is its whole test set. A tagger may have learned the rest."""


@dataclass(frozen=True)
class _File:
    file: InputFile
    given: InputFile
    """What the user named: this file, or a folder or zip."""

    @property
    def split(self) -> str:
        """The split in the file's name, or else in the name of a subfolder that it is in."""
        path, given = PurePath(self.file.name), PurePath(self.given.name)
        inside = path.relative_to(given) if given in path.parents else PurePath(path.name)
        words = re.findall(r"[^\W\d_]+", re.sub("held.out", "heldout", str(inside).lower()))
        return next((_SPLIT_NAMES[word] for word in reversed(words) if word in _SPLIT_NAMES), "")

    @property
    def is_tagged(self) -> bool:
        if holds(self.file) is ContentType.PAIRS:
            return False
        return detect(self.file, gold=True).holds in (ContentType.TAGGED, ContentType.INTERLINEAR)


def read_parts(
    inputs: Publishable | Sequence[Publishable], languages: Languages | None, encoding: str | None
) -> list[Part]:
    """Read tagged texts or sentence pairs. With ``languages``, every file is read as pairs."""
    parts: list[Part] = []
    files: dict[str, _File] = {}
    for item in items_of(inputs):
        if isinstance(item, Corpus | Bitext):
            credit = Credit(PurePath(item.name).name or f"text {len(parts) + 1}")
            if isinstance(item, Bitext) and languages and not all(item.languages):
                item = replace(item, languages=languages)
            parts.append(Part(item, [credit], has_sample=_has_sample(item)))
        else:
            files |= {found.file.name: found for found in _files_in(InputFile.at(item, encoding))}
    tagged = [found for found in files.values() if not languages and found.is_tagged]
    for found in tagged:
        credits = credits_of(found.file, found.given)
        for corpus in read_tagged(found.file):
            parts.append(Part(corpus, credits, found.split, _has_sample(corpus)))
    return parts + _read_pairs(
        [found for found in files.values() if found not in tagged], languages
    )


def _has_sample(content: Corpus | Bitext) -> bool:
    return isinstance(content, Corpus) and bool(held_out_mask(content).any())


def _files_in(given: InputFile) -> list[_File]:
    """The texts of a folder or zip. The books of a Bible stay together."""
    opened = folders.open_input(given)
    files = [opened] if holds(opened) is ContentType.VERSES else folders.files_in(opened)
    return [_File(file, given) for file in files]


def _read_pairs(files: Sequence[_File], languages: Languages | None) -> list[Part]:
    """Read each file of pairs, and each two files in a row that hold one language each."""
    if len(files) == 1 and holds(files[0].file) is ContentType.TEXT:
        try:
            next(bitexts_of([files[0].file], languages))
        except InputError:
            problem = Message("this has no tags and no translation, so it is not a data set.")
            raise files[0].file.error(problem) from None
    parts = []
    unread = list(files)
    for bitext in bitexts_of([found.file for found in files], languages):
        used = [unread.pop(0)]
        if bitext.name != used[0].file.name:
            used.append(unread.pop(0))
        credits = [credit for found in used for credit in credits_of(found.file, found.given)]
        parts.append(Part(bitext, list(dict.fromkeys(credits)), used[0].split or used[-1].split))
    return parts
