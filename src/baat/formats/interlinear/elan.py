"""Reading ELAN's annotation format, ``.eaf``, and writing tags into it.

``elan_tiers`` decides what each tier holds. This module builds phrases from the tiers.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from baat.formats import xml
from baat.formats.interlinear.elan_tiers import Annotation, Tier, read_tiers, transcription_tiers
from baat.formats.interlinear.import_summary import Use, UseCounts, log_summary
from baat.formats.interlinear.morphemes import (
    Morpheme,
    stem_tag,
    word_indices_by_hyphens,
    word_tags,
)
from baat.formats.interlinear.phrases import UNKNOWN_LANGUAGE, Phrase, Word
from baat.formats.interlinear.xml_editing import append, insert
from baat.messages import Message
from baat.storage import InputFile

Uses = dict[Annotation, Use]
"""What each annotation was used for. An annotation that is missing here was left out."""

_ANNOTATOR = "baat"
"""The annotator named on the tiers that baat adds. Tags on those tiers are read as guesses."""
_STEREOTYPES = {"words": "Symbolic_Subdivision", "pos": "Symbolic_Association"}
# The children of the root element, in the order that the EAF schema requires.
_SECTIONS = [
    "LICENSE",
    "HEADER",
    "TIME_ORDER",
    "TIER",
    "LINGUISTIC_TYPE",
    "LOCALE",
    "LANGUAGE",
    "CONSTRAINT",
]


class _Location(NamedTuple):
    """Where a phrase or word is in the XML: its tier, its annotation id, and its tag's element."""

    tier: xml.Element
    id: str
    tag: "xml.Element | None" = None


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
            phrase_of[annotation] = _read_phrase(tier, annotation, uses)
    _add_translations(tiers, transcriptions, phrase_of, uses)
    log_summary(_count_uses(tiers, uses), file.name)
    return (
        phrase_of[annotation]
        for annotation in sorted(phrase_of, key=lambda annotation: annotation.start)
    )


def _count_uses(tiers: list[Tier], uses: Uses) -> UseCounts:
    counts: UseCounts = Counter()
    for tier in tiers:
        is_wanted = tier.role in ("tags", "translation")
        for annotation in tier.non_empty:
            if annotation in uses:
                counts[uses[annotation], tier.name] += 1
            else:
                counts[Use.UNMATCHED if is_wanted else Use.OTHER, tier.name] += 1
    return counts


def _read_phrase(tier: Tier, annotation: Annotation, uses: Uses) -> Phrase:
    """Build a phrase from an annotation and those under it, and record their ``uses``."""
    location = _Location(tier.node, annotation.id)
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
    _tag_by_hyphens(phrase, tier, annotation, uses)
    return phrase


def _tag_annotations(tier: Tier, annotation: Annotation) -> Iterator[tuple[Tier, Annotation]]:
    """Yield the tags that depend on an annotation or on its gloss, each with its tier."""
    for child in tier.children:
        for below in child.children_of(annotation):
            if child.role == "tags":
                yield child, below
            elif not child.is_subdivision and child.role != "morphemes":
                yield from _tag_annotations(child, below)


def _read_morphemes(tier: Tier, annotation: Annotation, uses: Uses) -> list[Morpheme]:
    """Return the morphemes under a word or sentence, or none if they have no categories."""
    morphemes = []
    for morpheme in tier.children_of(annotation):
        tags = [tag for _, tag in _tag_annotations(tier, morpheme)]
        morphemes.append((morpheme.value, tags[0].value if tags else ""))
        if tags:
            uses[morpheme] = Use.MORPHEMES
            uses[tags[0]] = Use.TAGS
    return morphemes if any(category for _, category in morphemes) else []


def _read_word(tier: Tier, annotation: Annotation, uses: Uses) -> Word:
    """Build a word. Its tag is its own if it has one, and otherwise comes from its morphemes."""
    uses[annotation] = Use.WORDS
    morphemes = []
    for child in tier.children:
        if child.role != "glosses":
            morphemes += _read_morphemes(child, annotation, uses)
    line = xml.line(annotation.node)
    location = _Location(tier.node, annotation.id)
    for tag_tier, tag in _tag_annotations(tier, annotation):
        guessed = tag_tier.node.get("ANNOTATOR") == _ANNOTATOR
        uses[tag] = Use.GUESSES if guessed else Use.TAGS
        word = Word(annotation.value, line, tag.value, guessed, location._replace(tag=tag.node))
        if word.tag:
            return word
    categorised = [(form, category) for form, category in morphemes if category]
    return Word(annotation.value, line, stem_tag(categorised), node=location)


def _tag_by_hyphens(phrase: Phrase, tier: Tier, annotation: Annotation, uses: Uses) -> None:
    """Tag the words from morphemes that depend directly on the sentence, and not on words.

    The hyphens of the affixes show which morphemes form a word.
    """
    for child in tier.children:
        if child.is_word_tier or not child.is_subdivision:
            continue
        morpheme_uses: Uses = {}
        morphemes = _read_morphemes(child, annotation, morpheme_uses)
        if not morphemes:
            continue
        text_words = [
            Word(form, phrase.line, needs_tokenising=True) for form in phrase.text.split()
        ]
        words = phrase.words or text_words
        forms = [form for form, _ in morphemes]
        if word_indices := word_indices_by_hyphens(forms, [word.form for word in words]):
            for word, tag in zip(
                words, word_tags(morphemes, word_indices, len(words)), strict=True
            ):
                word.tag = word.tag or tag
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


def write_tags(root: xml.Element, changed: Sequence[tuple[Phrase, list[Word]]]) -> None:
    """Write the tags of the changed words into the XML.

    New words and tags go on new tiers, because the user's tiers may have a controlled vocabulary.
    A tag that already has an annotation is replaced in place.
    """
    counter = root.find("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']")
    # New annotation ids continue from the highest number that is in use.
    used_ids = [node.get("ANNOTATION_ID", "") for node in root.iterfind("TIER/ANNOTATION/*")]
    if counter is not None:
        used_ids.append(counter.text or "")
    numbers = count(max(map(int, re.findall(r"\d{1,15}", " ".join(used_ids))), default=0) + 1)
    tiers: dict[tuple[xml.Element, str], xml.Element] = {}

    def annotate(
        parent: _Location, role: str, value: str, previous: _Location | None = None
    ) -> _Location:
        """Add an annotation under ``parent``, on baat's tier of ``words`` or of ``pos``."""
        if (parent.tier, role) not in tiers:
            tiers[parent.tier, role] = _find_or_add_tier(root, parent.tier, role)
        tier = tiers[parent.tier, role]
        annotation_id = f"a{next(numbers)}"
        wrapper = append(tier, "ANNOTATION")
        node = append(
            wrapper, "REF_ANNOTATION", ANNOTATION_ID=annotation_id, ANNOTATION_REF=parent.id
        )
        if previous:
            node.set("PREVIOUS_ANNOTATION", previous.id)
        append(node, "ANNOTATION_VALUE").text = value
        wrapper.tail = wrapper.tail or "\n"
        return _Location(tier, annotation_id)

    # An earlier run may have left an empty annotation under a word. It is used again.
    own_annotations = {
        node.get("ANNOTATION_REF"): node
        for node in root.iterfind(f"TIER[@ANNOTATOR='{_ANNOTATOR}']/ANNOTATION/REF_ANNOTATION")
    }
    for phrase, words in changed:
        if phrase.words[0].node is None:
            previous = None
            for word in phrase.words:
                previous = word.node = annotate(phrase.node, "words", word.form, previous)
        for word in words:
            node = own_annotations.get(word.node.id) if word.node.tag is None else word.node.tag
            if node is None or (value := node.find("ANNOTATION_VALUE")) is None:
                annotate(word.node, "pos", word.tag)
            else:
                value.text = word.tag
                node.attrib.pop("CVE_REF", "")  # ELAN would show that entry, not the value.
    if counter is not None:
        counter.text = str(next(numbers) - 1)


def _find_or_add_tier(root: xml.Element, parent: xml.Element, role: str) -> xml.Element:
    """Return baat's tier of words or tags under ``parent``. Add it and its type if needed."""
    type_name = f"{_ANNOTATOR}-{role}"
    parent_name = parent.get("TIER_ID", "")
    for tier in root.iterfind(f"TIER[@LINGUISTIC_TYPE_REF='{type_name}']"):
        if tier.get("PARENT_REF") == parent_name:
            return tier
    stereotype = _STEREOTYPES[role]
    if root.find(f"CONSTRAINT[@STEREOTYPE='{stereotype}']") is None:
        _add_section(root, "CONSTRAINT", STEREOTYPE=stereotype)
    if root.find(f"LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID='{type_name}']") is None:
        attributes = {"GRAPHIC_REFERENCES": "false", "TIME_ALIGNABLE": "false"}
        _add_section(
            root,
            "LINGUISTIC_TYPE",
            CONSTRAINTS=stereotype,
            LINGUISTIC_TYPE_ID=type_name,
            **attributes,
        )
    used_names = {tier.get("TIER_ID") for tier in root.iterfind("TIER")}
    base_name = parent_name.removeprefix(f"{_ANNOTATOR}-words@")
    names = (f"{type_name}{number or ''}@{base_name}" for number in count())
    name = next(name for name in names if name not in used_names)
    tier = _add_section(
        root,
        "TIER",
        ANNOTATOR=_ANNOTATOR,
        LINGUISTIC_TYPE_REF=type_name,
        PARENT_REF=parent_name,
        TIER_ID=name,
    )
    if speaker := parent.get("PARTICIPANT"):
        tier.set("PARTICIPANT", speaker)
    return tier


def _add_section(root: xml.Element, tag: str, **attributes: str) -> xml.Element:
    """Add a child to the root element, at the position that the schema requires."""
    earlier = _SECTIONS[: _SECTIONS.index(tag) + 1]
    index = max(index for index, child in enumerate(root) if child.tag in earlier)
    return insert(root, index + 1, tag, **attributes)
