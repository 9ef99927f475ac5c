"""What people have confirmed about words. It replaces the guesses of a draft."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import TypeVar

from baat.alignment.glosses import Gloss
from baat.corpus import Corpus, Lexicon, Tagset, morphemes
from baat.corpus.guesses import without_marked_guesses
from baat.corpus.word_types import usual_spellings, word_types
from baat.errors import notes
from baat.formats import tables
from baat.formats.bitexts.languages import code_of
from baat.formats.interlinear.phrases import UNKNOWN_LANGUAGE
from baat.formats.lexicons import drafts
from baat.formats.lexicons.dictionaries import RawEntry, is_free_form
from baat.formats.lexicons.drafts import EXAMPLE, WORD, Correction, split_glosses
from baat.formats.lexicons.guesses import LEMMA, SPELLING, TAG
from baat.formats.lexicons.matching import match_categories
from baat.formats.lexicons.reading import is_table, read_senses, senses_in
from baat.sharing.dictionary.entries import Entry
from baat.sharing.dictionary.stems import stem_categories, stem_glosses
from baat.sharing.dictionary.texts import without_attached_punctuation
from baat.storage import InputFile, PathLike
from baat.tagging import Tagger
from baat.text import Tokeniser, fold, has_letters

_HasWord = TypeVar("_HasWord", Entry, Correction)
_OF_ALL_SENSES = {WORD, SPELLING, LEMMA}
MIN_TAG_SHARE = 0.1  # A rarer tag of a word in the gold may be a slip, and gets no entry.


def from_tagger(tagger: Tagger, language: str) -> list[Correction]:
    """The words of the lexicon that a tagger was trained with."""
    return from_lexicon(tagger.lexicon, None, language) if tagger.lexicon else []


def from_lexicon(
    lexicon: Lexicon | PathLike,
    tagset: Tagset | None,
    language: str,
    encoding: str | None = None,
    *,
    tagged_words: Iterable[tuple[str, str]] = (),
    text_words: Collection[str] = (),
) -> list[Correction]:
    """The corrections in a draft's sheet, or the words of any other lexicon.

    ``language`` is that of the glosses that do not state one. A category that ``tagset`` lacks is
    kept as the lexicon spells it, but in a sheet it is an error.
    ``tagged_words`` help to find the tag for a category, and the folded ``text_words`` help to
    find the column of words.
    """

    @cache
    def language_for(code: str) -> str:
        return (
            language
            if code == UNKNOWN_LANGUAGE
            else code_of(code.partition("-")[0]) or code.lower()
        )

    source = lexicon if isinstance(lexicon, Lexicon) else InputFile.at(lexicon, encoding)
    if isinstance(source, InputFile) and is_table(source):
        sheets = tables.named_sheets(source)
        if (corrections := drafts.draft_in(sheets, source, tagset)) is not None:
            return corrections
        if drafts.is_projected(sheets):
            warning = source.error("a program guessed these tags, so they are not used.")
            notes.warning(warning.located)
            return []
        senses = senses_in(sheets, source, text_words, tagset, keep_untagged=True)
    else:
        senses = read_senses(lexicon, encoding, keep_untagged=True)
    categorised = [RawEntry(0, sense.form, sense.category) for sense in senses]
    tags = match_categories(categorised, tagset, {}, list(tagged_words)) if tagset else {}

    corrections = []
    for form, headword, category, meanings, spelling in senses:
        glosses: dict[str, list[str]] = {}
        for code, meaning in meanings:
            glosses.setdefault(language_for(code), []).extend(split_glosses(meaning))
        if is_word(form):
            lemma = headword if headword != form and is_free_form(headword) else ""
            tag = tags.get(category, category)
            corrections.append(Correction(form, tag, lemma, glosses, spelling=spelling))
    return corrections


def is_word(form: str) -> bool:
    """Whether a form of a lexicon gets an entry. An affix or a clitic does not."""
    return is_free_form(form) and "=" not in (form[0], form[-1])


def from_gold(gold: Corpus, layer: str, tokeniser: Tokeniser, language: str) -> list[Correction]:
    """The usual tags of each word in a gold text, each with its commonest lemma and its glosses."""
    gold = without_attached_punctuation(without_marked_guesses(gold), tokeniser)
    types = word_types(gold)
    spellings = usual_spellings(gold.forms, types)
    tags = gold.layer(layer) if gold.has(layer) else stem_categories(gold)
    columns = tags, gold.layer(morphemes.LEMMA), stem_glosses(gold)
    rows = Counter(zip(types.ids.tolist(), *(column.tolist() for column in columns), strict=True))
    tag_counts: dict[int, Counter[str]] = {}
    for (word, tag, _lemma, _gloss), count in rows.items():
        tag_counts.setdefault(word, Counter())[tag] += count * bool(tag)
    merged: dict[tuple[int, str], Correction] = {}
    for (word, tag, lemma, gloss), _count in rows.most_common():
        is_slip = tag and tag_counts[word][tag] < MIN_TAG_SHARE * tag_counts[word].total()
        if is_slip or not has_letters(spellings[word]) or not (tag or lemma or gloss):
            continue
        old = merged.get((word, tag), Correction(spellings[word], tag))
        meanings = [*old.glosses.get(language, ()), *split_glosses(gloss)]
        merged[word, tag] = old._replace(
            lemma=old.lemma or lemma, glosses={language: meanings} if meanings else {}
        )
    return list(merged.values())


def corrected(
    entries: Sequence[Entry],
    omitted: Sequence[str],
    sources: Iterable[Sequence[Correction]],
    languages: Sequence[str],
) -> tuple[list[Entry], list[str]]:
    """Apply the corrections of each source in turn. Return the entries and the omitted words.

    What a source says about a word replaces what was guessed or confirmed before.
    """
    entries_by_word = by_word(entries)
    omitted_by_word = dict(zip(fold(omitted), omitted, strict=True))
    for source in sources:
        for word, statements in by_word(source).items():
            if kept := [statement for statement in statements if not statement.omitted]:
                old = entries_by_word.get(word, [Entry(kept[0].word)])
                entries_by_word[word] = _corrected_word(old, kept, languages)
                omitted_by_word.pop(word, None)
            else:
                omitted_by_word[word] = statements[0].word
    groups = (group for word, group in entries_by_word.items() if word not in omitted_by_word)
    return [entry for group in groups for entry in group], list(omitted_by_word.values())


def by_word(items: Sequence[_HasWord]) -> dict[str, list[_HasWord]]:
    """Group entries or corrections by their folded word."""
    groups: dict[str, list[_HasWord]] = {}
    for word, item in zip(fold([item.word for item in items]), items, strict=True):
        groups.setdefault(word, []).append(item)
    return groups


def _corrected_word(
    entries: Sequence[Entry], statements: Sequence[Correction], languages: Sequence[str]
) -> list[Entry]:
    """Return an entry for each tag that the word has after these statements."""
    tags = [s.shown_tag for s in statements if s.shown_tag or s.has_no_tag]
    result = []
    for tag in dict.fromkeys(tags or [entry.tag for entry in entries]):
        entry = next((entry for entry in entries if entry.tag == tag), None)
        if not entry:
            # A corrected tag keeps the confirmed glosses. For a further sense they are guesses.
            first = entries[0]
            kept = (
                first.confirmed & _OF_ALL_SENSES if first.tag in tags else first.confirmed - {TAG}
            )
            entry = replace(first, tag=tag, confirmed=kept)
        about = [s for s in statements if s.shown_tag in (tag, "")]
        result.append(_corrected_entry(entry, about, languages))
    return result


def _corrected_entry(entry: Entry, about: Sequence[Correction], languages: Sequence[str]) -> Entry:
    lemma = next((statement.lemma for statement in about if statement.lemma), "")
    spelling = next((statement.spelling for statement in about if statement.spelling), "")
    glosses = {}
    for language in languages:
        if given := [s.glosses[language] for s in about if language in s.glosses]:
            texts = dict.fromkeys(text for texts in given for text in texts)
            glosses[language] = [Gloss(text, 1.0) for text in texts]
    example = next((statement.example for statement in about if statement.example), None)
    examples = entry.examples
    if example:  # It replaces the one that the sheet showed.
        examples = [example, *examples[1:]] if example.text else []
    said = {
        WORD: not entry.count,  # No text has the word, so people have added it.
        TAG: any(statement.tag or statement.has_no_tag for statement in about),
        LEMMA: bool(lemma),
        SPELLING: bool(spelling),
        EXAMPLE: bool(example),
    }
    return replace(
        entry,
        lemma=lemma or entry.lemma,
        spelling=spelling or entry.spelling,
        glosses={**entry.glosses, **glosses},
        examples=examples,
        confirmed=entry.confirmed.union(glosses, filter(said.get, said)),
    )
