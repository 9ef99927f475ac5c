"""``baat.tag``: applying a tagger to a file, a text or a corpus."""

import os
import re
import sys
from collections.abc import Iterable
from dataclasses import replace

from baat.corpus import Corpus
from baat.errors import InputError
from baat.formats import render, stream, write
from baat.formats.arguments import Abbreviations, Letters, TagsetLike, tagset_of, tokeniser_of
from baat.formats.folders import one_file
from baat.formats.interlinear import TaggedCopy
from baat.formats.lexicons.reading import LexiconLike, read_for_tags, read_senses
from baat.formats.reading import in_language
from baat.formats.writing import format_of
from baat.messages import Technical
from baat.progress import track
from baat.storage import InputFile, PathLike
from baat.tagging import Tagger, in_tagset, tagger_of
from baat.tagging.analysis.glossing.dictionary import is_only_for_glossing
from baat.tagging.analysis.glossing.glosser import Glosser
from baat.tagging.training import with_dictionary
from baat.text import Tokeniser
from baat.threads import in_threads

_PARTS_OF_SPEECH = ("upos", "xpos")
_EXTENSION = re.compile(r"\w\.[A-Za-z][A-Za-z0-9]{1,8}")
"""Matches the end of a file's name, such as the ``y.txt`` of ``my story.txt``."""


def tag(
    model: Tagger | PathLike,
    text: Corpus | PathLike | InputFile,
    output: PathLike | None = None,
    *,
    to: str | None = None,
    confidence: bool = False,
    overwrite: bool = False,
    lexicon: LexiconLike = (),
    strict: bool = False,
    tagset: TagsetLike = None,
    format: str | None = None,
    encoding: str | None = None,
    language: str | None = None,
    pretokenized: bool = False,
    letters: Letters = (),
    abbreviations: Abbreviations = (),
    threads: int | None = None,
) -> Corpus | None:
    """Tag a file, a text or a corpus.

    Layers that the tagger does not fill are kept, so several taggers can be applied in turn.

    Args:
        model: A tagger, or the path of one.
        text: A corpus, the path of a file or folder, or running text. A string is taken as a path
            if it exists, has no spaces, or ends like a file's name. For such a text, use the
            tagger's own method ``tag``.
        output: Write this file, or ``"-"`` for standard output. The text is then tagged in batches.
            With a name that ends in ``.eaf``, ``.flextext`` or ``.sfm``, or with
            ``to="toolbox"``, it is a copy of the input with the guesses added.
        to: The format of ``output``. By default it follows the name, or is CoNLL-U.
        confidence: Add the probability of each tag and analysis.
        overwrite: Replace the lemmas and morphemes that the text already has. By default they are
            kept, and those that the tagger adds among them are marked as guesses.
        lexicon: Words with their tags: a lexicon, a path, or a list of them.
        strict: Allow no exception to the lexicon's complete entries.
        tagset: Give the tags of this tagset, through its mapping and its examples.
        format, encoding, language, letters: As for ``baat.read``.
        pretokenized: The text has one sentence a line, with spaces between its words.
        abbreviations: Words to keep whole, or the path of a list of them.
        threads: How many cores to use. The result is the same for any number.

    Returns:
        The tagged ``Corpus``, or ``None`` if it was written to ``output``.

    Example:
        >>> baat.tag("my.baat", "Muka bi guoon.")[0].tags
        ['NOUN', 'DET', 'VERB', 'PUNCT']
        >>> baat.tag("my.baat", "story.txt", output="story.conllu")
    """
    if to and output is None:
        raise InputError(Technical("`to=` goes with `output=`."))
    to = output_format(output, to)
    if confidence and to != "conllu":
        raise InputError(
            Technical("only CoNLL-U has room for `confidence=`; {format} has not.", format=to)
        )
    tagger = tagger_of(model, needs_tags=bool(tagset or strict))
    if scheme := tagset_of(tagset):
        tagger = in_tagset(tagger, scheme)
    tokeniser = tokeniser_of(
        replace(tagger.tokeniser, pretokenized=False),
        pretokenized=pretokenized,
        letters=letters,
        abbreviations=abbreviations,
    )
    with in_language(language):
        senses = read_senses(lexicon) if Glosser.name in tagger.analysers else []
        tagger = with_dictionary(tagger, senses) if senses else tagger
        if (lexicon or strict) and tagger.gives_tags and not is_only_for_glossing(senses):
            entries = read_for_tags(lexicon, tagger.known_tags, tagged_words=tagger.tagged_words())
            tagger = tagger.with_lexicon(entries, strict=strict)
        source = _corpus_or_file(text, tokeniser, encoding)
        if output is not None and TaggedCopy.format_of(None, to):
            _write_copy(tagger, source, tokeniser, output, to, threads)
            return None
        # Only CoNLL-U can hold both UPOS and XPOS. Other formats must get the new tags alone.
        replaces_tags = (
            to != "conllu" and tagger.gives_tags and tagger.layers[0] in _PARTS_OF_SPEECH
        )

        def tag_batch(batch: Corpus, threads: int | None = 1) -> Corpus:
            if replaces_tags:
                batch = _without_parts_of_speech(batch)
            return tagger.tag(batch, confidence=confidence, overwrite=overwrite, threads=threads)

        tagged: Iterable[Corpus]
        if isinstance(source, Corpus):
            tagged = [tag_batch(source, threads)]
        else:
            # Tagging releases the GIL, so it overlaps with reading and writing other batches.
            batches = stream(source, format=format, tokeniser=tokeniser)
            tagged = in_threads(tag_batch, batches, threads)
        if output is None:
            return Corpus.concatenate(list(tagged))
        if output == "-":
            sys.stdout.writelines(render(tagged, to))
        else:
            write(track(tagged, "Tagging"), output, to)
    return None


def output_format(output: PathLike | None, stated: str | None) -> str:
    """The format of the output: ``stated`` if it is given, or else the one for the file's name."""
    return TaggedCopy.format_of(output, stated) or format_of(output, stated)


def _corpus_or_file(
    text: Corpus | PathLike | InputFile, tokeniser: Tokeniser, encoding: str | None
) -> Corpus | InputFile:
    if isinstance(text, Corpus):
        return text
    if isinstance(text, str) and not _is_path(text):
        return Corpus.from_text(text, tokeniser)
    return InputFile.at(text, encoding)


def _is_path(text: str) -> bool:
    """Guess whether a string is a path, and not a text to tag.

    A name that looks like a path counts as one even if there is no such file. A mistyped name then
    gives an error, and is not tagged as if it were a word.
    """
    words = text.split()
    if not words or "\n" in text:
        return False
    if len(words) == 1 or _EXTENSION.search(words[-1]):
        return True
    return os.path.exists(text)  # noqa: PTH110 (Path.exists fails on a long text.)


def _without_parts_of_speech(corpus: Corpus) -> Corpus:
    layers = {name: layer for name, layer in corpus.layers.items() if name not in _PARTS_OF_SPEECH}
    return replace(corpus, layers=layers)


def _write_copy(
    tagger: Tagger,
    source: Corpus | InputFile,
    tokeniser: Tokeniser,
    output: PathLike,
    format: str,
    threads: int | None,
) -> None:
    """Write a copy of an ELAN, FLEx or Toolbox file, with guesses for what its words lack."""
    if isinstance(source, Corpus):
        raise InputError(
            Technical("tags go into a copy of a .{format} file. Give its path.", format=format)
        )
    if tagger.layers[0] not in _PARTS_OF_SPEECH:
        problem = Technical(
            "a .{format} file takes parts of speech, but this tagger gives {layer}. Write CoNLL-U.",
            format=format,
            layer=tagger.layers[0],
        )
        raise InputError(problem)
    copy = TaggedCopy(one_file(source), format, tokeniser)
    # Every word is analysed, and the copy takes only what does not contradict the file.
    copy.fill(tagger.tag(copy.corpus, overwrite=True, threads=threads))
    if output == "-":
        sys.stdout.buffer.write(copy.render())
    else:
        copy.save(output)
