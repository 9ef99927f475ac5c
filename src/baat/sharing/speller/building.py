"""Making a spelling checker from texts, lexicons and declared affixes."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from baat.annotation.morphology import Morphology, MorphologyLike, morphology_of
from baat.corpus import Corpus, Lexicon
from baat.corpus.bitext import Languages
from baat.corpus.guesses import without_guesses
from baat.corpus.lexicon import Sense
from baat.errors import InputError
from baat.formats import read, tables
from baat.formats.arguments import (
    CorpusLike,
    Letters,
    LexiconLike,
    bible_tokeniser,
    corpora_of,
    items_of,
    tokeniser_of,
)
from baat.formats.bitexts import read_bitext, sides
from baat.formats.detection import holds
from baat.formats.lexicons.categories import extend_tagset
from baat.formats.lexicons.dictionaries import RawEntry
from baat.formats.lexicons.matching import match_categories
from baat.formats.lexicons.reading import read_senses
from baat.formats.registry import ContentType
from baat.sharing.speller import outliers, rules
from baat.sharing.speller.outliers import Outlier
from baat.sharing.speller.rules import RuleIndex
from baat.sharing.speller.saving import Speller
from baat.sharing.speller.words import Orthography, capitalised
from baat.storage import InputFile, PathLike
from baat.text import Tokeniser, fold

WordList = Collection[str] | PathLike
"""Words, or a file that lists them. A sheet has them in its column ``word``."""


def speller(
    texts: CorpusLike,
    *,
    lexicon: LexiconLike | None = (),
    affixes: MorphologyLike | None = None,
    accept: WordList | None = None,
    reject: WordList | None = None,
    language: str | None = None,
    languages: Languages | None = None,
    letters: Letters = (),
    encoding: str | None = None,
) -> Speller:
    """Make a spelling checker. Its affix rules also accept right words that the texts lack.

    Likely typos and foreign words in the texts are left out.

    Args:
        texts: Well-spelled text: a corpus or a file, or a list of these.
        lexicon: More right words: a lexicon or its file, or a list of these. They need no tags.
            A spelling that people corrected in a dictionary is rejected.
        affixes: Declared affixes, their file, or ``"wolof"`` for the example.
        accept: Words always to accept, or a file that lists them.
        reject: Words never to accept, or a file that lists them.
        language: The language's code, such as ``"wo"``. LibreOffice and Keyman need it. It also
            chooses the side of a file of sentence pairs.
        languages: The two languages of sentence pairs that do not name them: ``("fr", "wo")``.
        letters: As for baat.read.
        encoding: As for baat.read.

    Returns:
        A ``Speller``. It has ``accepts``, ``suggest`` and ``left_out``. Its method ``save``
        writes a .dic with its .aff, a .oxt for LibreOffice, a .kpj for Keyman, or a .zip of all.

    Example:
        >>> text = baat.Corpus.from_text("Xale yi dem nañu.")
        >>> checker = baat.speller(text, affixes="wolof", language="wo")
        >>> checker.accepts("demoon"), checker.suggest("nanu")
        (True, ['nañu'])
        >>> checker.save("wolof.oxt")
    """
    tokeniser = bible_tokeniser(texts, tokeniser_of(letters=letters))
    corpora = corpora_of(
        texts, lambda path: _read(InputFile.at(path, encoding), language, languages, tokeniser)
    )
    for corpus in corpora:
        corpus.check_word_separators()
    # Tagged text is split in many ways, but a spelling checker sees words as they are typed.
    text = Corpus.from_lines((line for corpus in corpora for line in corpus.texts()), tokeniser)
    orthography = Orthography(text, tokeniser.marks.inner)
    words = orthography.words(text)
    pairs = zip(words.values, words.counts().tolist(), strict=True)
    counts = {word: count for word, count in pairs if word and count}
    if not counts:
        raise InputError("there are no words in here.", corpora[0].name if corpora else "")

    lexicon = () if lexicon is None else lexicon
    text_words = set(fold(list(counts)))
    senses = read_senses(lexicon, encoding, text_words=text_words, keep_untagged=True)
    always_accepted = orthography.listed(_entries(accept, encoding))
    rejected = orthography.misspellings(senses) - always_accepted
    rejected |= orthography.listed(_entries(reject, encoding))
    rejected |= {word for word in counts if word.lower() in rejected}
    # A lexicon has no capitals, so the text says which of its words are names.
    accepted = {
        capitalised(word) if word not in counts and capitalised(word) in counts else word
        for word in orthography.of_senses(senses)
    }
    accepted |= always_accepted | orthography.listed(sense.spelling for sense in senses)
    suspects = {
        outlier.word: outlier
        for outlier in outliers.of_text(text, words, counts)
        if outlier.word not in accepted
    }
    suspects |= {word: Outlier(word, counts.get(word, 0), "rejected") for word in rejected}
    roots = _commonest_first((counts.keys() | accepted) - suspects.keys(), counts)

    morphology = morphology_of(affixes, encoding=encoding) if affixes else Morphology()
    known = _tags_for_affixes(morphology, corpora, lexicon, senses)
    declared = rules.declared_rules(morphology, roots, known, orthography)
    all_rules = declared + rules.learned_rules(roots)
    checker = Speller(roots, all_rules, letters=tokeniser.letters, language=language)
    return _with_exceptions(checker, RuleIndex(declared), suspects, counts)


def _read(
    file: InputFile, language: str | None, languages: Languages | None, tokeniser: Tokeniser
) -> Corpus:
    if languages and holds(file) is ContentType.PAIRS:
        return sides.of_bitext(read_bitext(file, languages=languages), language, tokeniser)
    return read(file, language=language, tokeniser=tokeniser)


def _with_exceptions(
    checker: Speller,
    declared: RuleIndex,
    suspects: Mapping[str, Outlier],
    counts: Mapping[str, int],
) -> Speller:
    """Settle the suspected words, and forbid the wrong words that the rules would accept."""
    rejected = {word for word in suspects if suspects[word].reason == "rejected"}
    # These must not pass as forms of other words: a frequent word with a typo, and any word that
    # is typed without its diacritics.
    typos = outliers.typos_of_frequent_words(checker.words)
    mistakes = set(filter(checker.rule_index.derives_by_one_rule, typos)) | (typos & set(suspects))
    mistakes |= checker.neighbours.by_bare_spelling.keys() - set(fold(list(checker.words)))
    mistakes |= {word for word in suspects if suspects[word].reason == "diacritics"}
    doubtful = (mistakes | set(suspects)) - set(checker.words) - rejected
    # Any other rare word that follows a rule is more likely an inflected form than a mistake.
    forbidden, regular = set(rejected), set()
    for word in filter(checker.rule_index.derives, doubtful):
        if word in mistakes and not declared.derives(word):
            forbidden.add(word)
        elif word in suspects:
            regular.add(word)
    left_out = _commonest_first(suspects.keys() - regular, counts)
    return replace(
        checker,
        words=_commonest_first([*checker.words, *regular], counts),
        forbidden=frozenset(forbidden),
        left_out=[suspects[word] for word in left_out if word in counts],
    )


def _commonest_first(words: Iterable[str], counts: Mapping[str, int]) -> dict[str, int]:
    ranked = sorted((-counts.get(word, 0), word) for word in words)
    return {word: -negated for negated, word in ranked}


def _tags_for_affixes(
    morphology: Morphology, corpora: Iterable[Corpus], lexicon: LexiconLike, senses: Sequence[Sense]
) -> Lexicon:
    """The tags that people gave to words. A category such as ``Noun`` gets the affixes' name."""
    tags = sorted({tag for affix in morphology.affixes for tag in affix.stem})
    if not tags:
        return Lexicon()
    parts = [item for item in items_of(lexicon) if isinstance(item, Lexicon)]
    for corpus in map(without_guesses, corpora):
        if corpus.has(corpus.tag_layer) and not set(tags).isdisjoint(corpus.tags.values):
            parts.append(Lexicon.from_corpus(corpus))
    tagged = [(entry.word, entry.tag) for part in parts for entry in part]
    listed = [
        RawEntry(0, sense.spelling or sense.form, sense.category)
        for sense in senses
        if sense.category
    ]
    names = match_categories(listed, extend_tagset(tags), {}, tagged)
    matched = Lexicon.of((item.word, names.get(item.category, item.category)) for item in listed)
    return Lexicon.merge([*parts, matched])


def _entries(words: WordList | None, encoding: str | None) -> Collection[str]:
    """The words themselves, all those of a file, or its column ``word`` if it has that header."""
    if isinstance(words, Collection) and not isinstance(words, str):
        return words
    if not words:
        return ()
    file = InputFile.at(words, encoding)
    rows = tables.rows(file)
    tables.check_letters(rows, file)
    header = tables.find_header(rows, {"word": ()})
    # Further down in a plain list, "word" is one of the words.
    if header and (header.row_index == 0 or len(rows[header.row_index].cells) > 1):
        return [row.cell(header.columns["word"]) for row in rows[header.row_index + 1 :]]
    return [cell for row in rows for cell in row.cells]
