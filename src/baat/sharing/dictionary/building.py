"""``baat.dictionary``: a draft bilingual dictionary from a tagger, texts and people's work."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from baat.corpus import Bitext, Corpus, morphemes
from baat.corpus.bitext import Languages
from baat.corpus.guesses import without_marked_guesses
from baat.errors import InputError, notes, without_notes
from baat.formats import read_gold
from baat.formats.arguments import CorpusLike, LexiconLike, corpora_of, items_of
from baat.formats.bitexts.languages import code_of
from baat.formats.bitexts.units import language_code
from baat.formats.interlinear.phrases import UNKNOWN_LANGUAGE
from baat.messages import Message, Technical
from baat.projection.glosses import LANGUAGE_TAGS
from baat.sharing.dictionary import corrections
from baat.sharing.dictionary.draft import DraftDictionary
from baat.sharing.dictionary.drafting import guess_entries
from baat.sharing.dictionary.stems import stem_glosses
from baat.sharing.dictionary.texts import Aligner, read_text
from baat.storage import PathLike
from baat.tagging import Tagger, tagger_of

TextLike = Corpus | Bitext | PathLike


def dictionary(
    tagger: Tagger | PathLike,
    texts: TextLike | Sequence[TextLike] = (),
    *,
    gloss: str | None = None,
    lexicon: LexiconLike = (),
    gold: CorpusLike = (),
    min_count: int = 1,
    alphabet: str = "",
    title: str = "",
    language: str | None = None,
    languages: Languages | None = None,
    encoding: str | None = None,
    threads: int | None = None,
) -> DraftDictionary:
    """Draft a bilingual dictionary from a Bible, sentence pairs and any other text.

    Args:
        tagger: A tagger or its file. It guesses the parts of speech, and lemmas and glosses if it
            has learned them.
        texts: Bibles, sentence pairs and other texts: corpora, bitexts or files.
        gloss: The one language in which glosses are guessed, such as ``"eng"`` or ``"fra"``. By
            default they are guessed in every language that the texts give.
        lexicon: Corrected sheets of this dictionary, or any other lexicons. They replace the
            guesses. Where they disagree, the later one counts.
        gold: Texts that people have tagged or glossed. These replace the guesses too.
        min_count: Leave out the words that occur less often, unless people have confirmed them.
        alphabet: The letters in their order, with spaces between them: ``"a b d ɖ dz e ɛ"``.
        title: The title of the web page and of the Word file.
        language: The name or code of the words' language, such as ``"wo"``. FLEx needs it.
        languages, encoding: As for baat.read_bitext.
        threads: How many cores to use. The result is the same.

    Returns:
        A ``DraftDictionary``. Its method ``save`` writes .xlsx, .csv, .tsv, .html, .docx or .lift.

    Example:
        >>> words = baat.dictionary("my.baat", "story.txt", lexicon="words.tsv")
        >>> words["bi"].tag, sorted(words["bi"].confirmed)
        ('DET', ['tag'])
        >>> words.save("dictionary.html")
    """
    code = language_code(language) if language else UNKNOWN_LANGUAGE
    model = tagger_of(tagger, needs_tags=False)
    gold_texts = corpora_of(gold, partial(read_gold, encoding=encoding, needs_tags=False))
    other_texts = [
        text
        if isinstance(text, Corpus | Bitext)
        else read_text(text, model.tokeniser, languages, encoding)
        for text in items_of(texts)
    ]
    if not gold_texts:
        _suggest_gold(other_texts)
    only = gloss and (code_of(gloss) or language_code(gloss).lower())
    result = draft(model, [*other_texts, *gold_texts], only, threads)
    unstated = result.wanted_languages[0]
    tagset = model.known_tags if model.gives_tags else None
    sources = [corrections.from_tagger(model, unstated)]
    if gold_texts:
        text = Corpus.concatenate(gold_texts)
        has_layer = model.gives_tags and text.has(model.layers[0])
        layer = model.layers[0] if has_layer else text.tag_layer
        sources.append(corrections.from_gold(text, layer, model.tokeniser, unstated))
    words = corrections.by_word(result.entries)
    for item in items_of(lexicon):
        known = model.tagged_words() if tagset else ()
        sources.append(
            corrections.from_lexicon(
                item, tagset, unstated, encoding, tagged_words=known, text_words=words
            )
        )
    result = result.with_corrections(*sources)
    kept = [entry for entry in result.entries if entry.count >= min_count or entry.confirmed]
    if not kept:
        raise InputError(Message("no word occurs {count} times or more.", count=min_count))
    if not any(entry.glosses for entry in kept):
        notes.warning(Message("No word has a gloss. Add a Bible, or texts with translations."))
    return replace(result, entries=kept, title=title, language=code, alphabet=alphabet)


def draft(
    tagger: Tagger,
    texts: Sequence[Corpus | Bitext],
    gloss: str | None = None,
    threads: int | None = None,
) -> DraftDictionary:
    """Return the dictionary of these texts, with nothing but guesses.

    Its first language is that of the glosses which do not state one.
    """
    aligner = Aligner(tagger, gloss, threads)
    first = gloss or _language_of_glosses(aligner, texts)
    aligned = [part for text in texts for part in aligner.aligned(text)]
    linked = [name for part in aligned for name in part.links]
    languages = [gloss] if gloss else [*dict.fromkeys([first, *LANGUAGE_TAGS.values(), *linked])]
    entries = guess_entries(tagger, aligned, languages, aligner.pack, threads)
    return DraftDictionary(entries, languages)


def _language_of_glosses(aligner: Aligner, texts: Iterable[Corpus | Bitext]) -> str:
    """The language of the glosses that do not state one.

    A glossed text is glossed in the language of its translations. Without such a text, they are
    taken for English.
    """
    for text in texts:
        if isinstance(text, Corpus) and stem_glosses(text).where(bool).any():
            return aligner.translation_language(text) or UNKNOWN_LANGUAGE
    return "en"


def _suggest_gold(texts: Iterable[Corpus | Bitext]) -> None:
    """Only the user knows whether people or a program annotated a text."""
    for text in texts:
        if isinstance(text, Corpus):
            with without_notes():
                checked = without_marked_guesses(text)
            if checked.has(checked.tag_layer) or checked.has(morphemes.GLOSSES):
                advice = Technical("its annotation is not used. If people made it, use `gold=`.")
                notes.info(InputError(advice, text.name).located)
