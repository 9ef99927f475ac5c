"""Reading ELAN's annotation format, ``.eaf``.

``elan_tiers`` decides what each tier holds. This module builds phrases from the tiers.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from baat.corpus.morphemes import (
    GLOSSES,
    LEMMA,
    SEGMENTS,
    UNKNOWN,
    WORD_GLOSS,
    Morpheme,
    is_placeholder,
    split,
)
from baat.formats import xml
from baat.formats.interlinear.elan_tiers import Annotation, Tier, read_tiers, transcription_tiers
from baat.formats.interlinear.elan_writing import ANNOTATOR, Location
from baat.formats.interlinear.import_summary import Use, UseCounts, log_summary
from baat.formats.interlinear.morphemes import (
    analysis_of,
    by_word,
    stem_lemma,
    stem_tag,
    word_indices_by_hyphens,
)
from baat.formats.interlinear.phrases import UNKNOWN_LANGUAGE, Phrase, Word, clean_tag
from baat.messages import Message
from baat.storage import InputFile

Uses = dict[Annotation, Use]
"""What each annotation was used for. An annotation that is missing here was left out."""
_USES = {"glosses": Use.GLOSSES, "tags": Use.TAGS, "lemmas": Use.LEMMAS}


def phrases(root: xml.Element, file: InputFile) -> Iterator[Phrase]:
    """Return the phrases of all speakers, in order of time."""
    tiers = read_tiers(root)
    transcriptions = [tier for tier in transcription_tiers(tiers) if tier.annotations]
    if not transcriptions and (names := [tier.name for tier in tiers if tier.non_empty]):
        raise file.error(
            Message(
                "none of these tiers is known to hold the text: {tiers}. In ELAN, put the word "
                "'transcription' in the name of the one that does.",
                tiers=names,
            )
        )
    phrase_of: dict[Annotation, Phrase] = {}
    uses: Uses = {}
    for tier in transcriptions:
        for annotation in tier.annotations:
            phrase = phrase_of[annotation] = _read_phrase(tier, annotation, uses)
            # Tiers are often named after their speakers, without saying so.
            phrase.speaker = tier.speaker or (tier.name if len(transcriptions) > 1 else "")
            if annotation.end > annotation.start:
                phrase.start_ms, phrase.end_ms = annotation.start, annotation.end
    _add_translations(tiers, transcriptions, phrase_of, uses)
    log_summary(_count_uses(tiers, uses), file.name)
    return (
        phrase_of[annotation]
        for annotation in sorted(phrase_of, key=lambda annotation: annotation.start)
    )


def _count_uses(tiers: list[Tier], uses: Uses) -> UseCounts:
    counts: UseCounts = Counter()
    for tier in tiers:
        is_wanted = tier.role in ("tags", "translation", "morphemes")
        for annotation in tier.non_empty:
            if annotation in uses:
                counts[uses[annotation], tier.name] += 1
            else:
                counts[Use.UNMATCHED if is_wanted else Use.OTHER, tier.name] += 1
    return counts


def _read_phrase(tier: Tier, annotation: Annotation, uses: Uses) -> Phrase:
    """Build a phrase from an annotation and those under it, and record their ``uses``."""
    location = Location(tier.node, annotation.id)
    phrase = Phrase(
        xml.line(annotation.node), language=tier.language or UNKNOWN_LANGUAGE, node=location
    )
    if tier.role == "labels":
        phrase.label = annotation.value
        uses[annotation] = Use.REFERENCES
    else:
        phrase.text = annotation.value
        uses[annotation] = Use.TEXT
        if tier.parent and tier.parent.role == "labels" and annotation.parent:
            phrase.label = annotation.parent.value
            uses[annotation.parent] = Use.REFERENCES
    for child in tier.children:
        if child.is_word_tier and not phrase.words:
            phrase.words = [_read_word(child, word, uses) for word in child.children_of(annotation)]
    _analyse_by_hyphens(phrase, tier, annotation, uses)
    return phrase


def _is_guess(tier: Tier) -> bool:
    return tier.node.get("ANNOTATOR") == ANNOTATOR


def _dependents(tier: Tier, annotation: Annotation, role: str) -> Iterator[tuple[Tier, Annotation]]:
    """Yield the annotations of a role that depend on an annotation or on its gloss.

    Each comes with its tier.
    """
    for child in tier.children:
        for below in child.children_of(annotation):
            if child.role == role:
                yield child, below
            elif not child.is_subdivision and child.role != "morphemes":
                yield from _dependents(child, below, role)


def _value(tier: Tier, annotation: Annotation, role: str, uses: Uses, *, guessed: bool) -> str:
    """Return the gloss, lemma or category that a person, or else baat, gave to an annotation."""
    found = [pair for pair in _dependents(tier, annotation, role) if _is_guess(pair[0]) == guessed]
    # There may be a tier for each language, and a tier may divide a gloss into its parts.
    parts = [below for below_tier, below in found if below_tier is found[0][0]]
    if role != "glosses":
        parts = parts[:1]
    uses |= dict.fromkeys(parts, Use.GUESSES if guessed else _USES[role])
    value = " ".join(part.value for part in parts)
    return "" if is_placeholder(value) and (value != UNKNOWN or role == "lemmas") else value


class _Morph(NamedTuple):
    morpheme: Morpheme
    headword: str


def _read_morphemes(tier: Tier, annotation: Annotation, uses: Uses) -> list[_Morph]:
    """Return the morphemes under a word or sentence, or none if the tier does not hold any."""
    guessed = _is_guess(tier)
    morphs = []
    found: Uses = {}
    for part in tier.children_of(annotation):
        gloss, category, headword = (
            _value(tier, part, role, found, guessed=guessed) for role in _USES
        )
        found[part] = Use.GUESSES if guessed else Use.MORPHEMES
        morphs.append(_Morph(Morpheme(part.value, gloss, category), headword))
    is_glossed = tier.is_subdivision and any(morph.morpheme.gloss for morph in morphs)
    if tier.role == "morphemes" or is_glossed or any(morph.morpheme.category for morph in morphs):
        uses |= found
        return morphs
    return []


def _analysis(morphs: Sequence[_Morph]) -> dict[str, str]:
    morphemes = [morph.morpheme for morph in morphs]
    lemma = stem_lemma(morphemes, [morph.headword for morph in morphs])
    return analysis_of(morphemes) | ({LEMMA: lemma} if lemma else {})


def _read_word(tier: Tier, annotation: Annotation, uses: Uses) -> Word:
    """Build a word. Its tag is its own if it has one, and otherwise comes from its morphemes."""
    uses[annotation] = Use.WORDS
    word = Word(
        annotation.value, xml.line(annotation.node), node=Location(tier.node, annotation.id)
    )
    morphs, word.analysis = _read_analysis(tier, annotation, uses, guessed=False)
    word.add_guesses(_read_analysis(tier, annotation, uses, guessed=True)[1])
    for tag_tier, tag in _dependents(tier, annotation, "tags"):
        uses[tag] = Use.GUESSES if _is_guess(tag_tier) else Use.TAGS
        if clean_tag(tag.value):
            word.tag, word.guessed = clean_tag(tag.value), _is_guess(tag_tier)
            word.node = word.node._replace(tag=tag.node)
            return word
    word.tag = stem_tag(morph.morpheme for morph in morphs if morph.morpheme.category)
    return word


def _read_analysis(
    tier: Tier, annotation: Annotation, uses: Uses, *, guessed: bool
) -> tuple[list[_Morph], dict[str, str]]:
    """Return the morphemes that a person, or else baat, gave to a word, and the word's layers."""
    morphs: list[_Morph] = []
    for child in tier.children:
        if not morphs and child.role not in _USES and _is_guess(child) == guessed:
            morphs = _read_morphemes(child, annotation, uses)
    analysis = _analysis(morphs)
    if lemma := _value(tier, annotation, "lemmas", uses, guessed=guessed):
        analysis[LEMMA] = lemma
    if gloss := _value(tier, annotation, "glosses", uses, guessed=guessed):
        is_divided = 1 < len(split(gloss)) == len(split(analysis.get(SEGMENTS, "")))
        is_of_morphemes = GLOSSES not in analysis and (guessed or is_divided)
        analysis[GLOSSES if is_of_morphemes else WORD_GLOSS] = gloss
    return morphs, analysis


def _analyse_by_hyphens(phrase: Phrase, tier: Tier, annotation: Annotation, uses: Uses) -> None:
    """Analyse the words with morphemes that depend directly on the sentence, and not on words.

    The hyphens of the affixes show which morphemes form a word.
    """
    for child in tier.children:
        if child.is_word_tier or not child.is_subdivision:
            continue
        morpheme_uses: Uses = {}
        morphs = _read_morphemes(child, annotation, morpheme_uses)
        text_words = [
            Word(form, phrase.line, needs_tokenising=True) for form in phrase.text.split()
        ]
        words = phrase.words or text_words
        forms = [morph.morpheme.form for morph in morphs]
        if word_indices := word_indices_by_hyphens(forms, [word.form for word in words]):
            for word, group in zip(words, by_word(morphs, word_indices, len(words)), strict=True):
                word.tag = word.tag or stem_tag(morph.morpheme for morph in group)
                guesses = word.guesses()
                own = word.analysis.keys() - word.guessed_layers
                word.analysis = _analysis(group) | {layer: word.analysis[layer] for layer in own}
                word.guessed_layers.clear()
                word.add_guesses(guesses)
            phrase.words = words
            uses |= morpheme_uses


def _add_translations(
    tiers: list[Tier], transcriptions: list[Tier], phrase_of: dict[Annotation, Phrase], uses: Uses
) -> None:
    """Add each annotation of a translation tier to the phrase that it translates."""
    pairs = [
        (transcription, tier)
        for tier in tiers
        for transcription in transcriptions
        if _is_translation_of(tier, transcription)
    ]
    # If a speaker has several translation tiers, their names stand in for unknown languages.
    translated = [transcription for transcription, tier in pairs if tier.parent]
    has_several = len(translated) > len(set(translated))
    for transcription, tier in pairs:
        # A locale only selects a keyboard, so it shows the language only if the two differ.
        source_locale = transcription.node.get("DEFAULT_LOCALE", "")
        target_locale = tier.node.get("DEFAULT_LOCALE", "")
        if not source_locale or not target_locale or source_locale == target_locale:
            source_locale = target_locale = ""
        language = (
            tier.language or (tier.title if has_several else target_locale) or UNKNOWN_LANGUAGE
        )
        for annotation in tier.non_empty:
            source = annotation.parent
            if tier.parent is None:
                source = transcription.at((annotation.start + annotation.end) / 2)
            elif source and tier.parent is not transcription:
                source = next(iter(transcription.children_of(source)), None)
            if source and (phrase_of[source].text or phrase_of[source].words):
                phrase_of[source].translate(language, annotation.value)
                phrase_of[source].language = (
                    transcription.language or source_locale or UNKNOWN_LANGUAGE
                )
                uses[annotation] = Use.TRANSLATIONS


def _is_translation_of(tier: Tier, transcription: Tier) -> bool:
    """Return whether ``tier`` holds translations of the ``transcription`` tier.

    Such a tier is a child or a sibling of the transcription, or an independent tier that has the
    same speaker or none.
    """
    if tier.role not in ("translation", "glosses") or not tier.non_empty:
        return False
    if tier.parent:
        return tier.parent in (transcription, transcription.parent)
    return tier.speaker in ("", transcription.speaker)
