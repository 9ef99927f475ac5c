"""Converting: what to read a file as, so that it can be written in another format."""

from collections.abc import Iterator

from baat.corpus import Bitext, Corpus, Tagset
from baat.corpus.bitext import Languages
from baat.corpus.tagsets.levels import reduced
from baat.formats import detection, folders, registry
from baat.formats.bitexts import quran, read_bitext, translated, verses
from baat.formats.interlinear import TaggedCopy
from baat.formats.reading import by_file, chosen_language, format_called, read_tagged, stream
from baat.formats.registry import Format, Holds
from baat.storage import InputFile, PathLike
from baat.text import Tokeniser


def convert(
    path: PathLike,
    other: PathLike | None = None,
    *,
    to: str,
    keep_tags: bool = False,
    format: str | None = None,
    languages: Languages | None = None,
    tagset: Tagset | None = None,
    level: str | None = None,
    encoding: str | None = None,
    tokeniser: Tokeniser | None = None,
) -> Bitext | Iterator[Corpus]:
    """Sentence pairs for ``write_bitext``, or batches for ``write``, whichever suits ``to``.

    ``other`` is a translation of ``path``, and ``format`` is that of ``path`` if it is known.
    ``keep_tags`` is for an output that can hold either: tagged text then never becomes pairs.
    """
    file, tokeniser = folders.opened(path, encoding), tokeniser or Tokeniser()
    paired = bool(other or languages)
    if not paired and to == "tsv" and verses.is_quran(file):
        found = quran.read(file)
        labels = [quran.label(verse.first, verse.last) for verse in found]
        return Bitext(labels, [verse.text for verse in found])
    if paired or (
        _is_read_as_pairs(file, format, to)
        and not (keep_tags and _has_tags(file, format, tokeniser))
    ):
        pairs = read_bitext(file, other, languages=languages, encoding=encoding)
        if registry.find(to, Holds.PAIRS):
            return pairs
        return iter([translated.as_corpus(pairs, tokeniser)])
    batches = stream(file, format=format, tokeniser=tokeniser)
    if tagset or level:
        # Every tag is checked before anything is written.
        return iter([reduced(part, level, tagset) for part in by_file(batches)])
    return batches


def with_tags(
    path: PathLike,
    tags: PathLike,
    *,
    to: str,
    overwrite: bool = False,
    tagset: Tagset | None = None,
    level: str | None = None,
    encoding: str | None = None,
    tokeniser: Tokeniser | None = None,
) -> bytes:
    """A copy of an ELAN or FLEx file, with the corrected tags in the file ``tags``."""
    copy = TaggedCopy(folders.one_file(path, encoding), to, tokeniser or Tokeniser())
    tagged = Corpus.concatenate(read_tagged(tags))
    if tagset or level:
        tagged = reduced(tagged, level, tagset)
    copy.fill(tagged, corrected=True, overwrite=overwrite)
    return copy.render()


def _is_read_as_pairs(file: InputFile, stated: str | None, to: str) -> bool:
    """Some names serve several kinds of content: ``tsv`` holds pairs, but also a Bible's verses."""
    for_pairs = registry.find(to, Holds.PAIRS) is not None
    if for_pairs and not registry.find(to, *registry.CORPORA):
        return True
    if chosen_language.get():
        return False
    source = format_called(stated) if stated else detection.detect(file)
    if source.holds is Holds.PAIRS:
        return for_pairs or to == "conllu"  # CoNLL-U keeps each translation as a comment.
    return for_pairs and to != "csv" and not stated and _may_have_translations(file, source, to)


def _has_tags(file: InputFile, stated: str | None, tokeniser: Tokeniser) -> bool:
    source = format_called(stated) if stated else detection.detect(file)
    if source.holds not in (Holds.TAGGED, Holds.INTERLINEAR):
        return False
    batches = stream(file, format=stated, tokeniser=tokeniser)
    return any(batch.has(batch.tag_layer) for batch in batches)


def _may_have_translations(file: InputFile, source: Format, to: str) -> bool:
    if source.name == "conllu" and to == "tsv":  # Without translations, it may be a Bible.
        return not folders.is_folder(file) and translated.has_translations(file.preview())
    return source.name == "conllu" or source.holds in (Holds.INTERLINEAR, Holds.TEXT)
