"""ELAN's annotation format, ``.eaf``."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from baat.formats import xml
from baat.formats.interlinear.account import Account, Use, report
from baat.formats.interlinear.editing import append, insert
from baat.formats.interlinear.morphemes import Morpheme, owners_by_hyphens, stem_tag, word_tags
from baat.formats.interlinear.phrases import UNKNOWN, Phrase, Word
from baat.formats.interlinear.tiers import Annotation, Tier, read_tiers, speech_tiers
from baat.messages import Message
from baat.storage import InputFile

Uses = dict[Annotation, Use]
"""What each annotation that was read served as."""

_US = "baat"
_STEREOTYPES = {"words": "Symbolic_Subdivision", "pos": "Symbolic_Association"}
_SECTIONS = ["LICENSE", "HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE"]
_SECTIONS += ["CONSTRAINT"]  # The schema's order, as far as anything is added.


class _Place(NamedTuple):
    tier: xml.Element
    id: str
    tag: "xml.Element | None" = None


def phrases(root: xml.Element, file: InputFile) -> Iterator[Phrase]:
    """Of all speakers, in order of time."""
    tiers = read_tiers(root)
    spoken = [tier for tier in speech_tiers(tiers) if tier.annotations]
    if not spoken and (names := [tier.name for tier in tiers if tier.filled]):
        raise file.error(
            Message(
                "none of these tiers is known to hold the text: {tiers}. In ELAN, put the word "
                "'transcription' in the name of the one that does.",
                tiers=names,
            )
        )
    found: dict[Annotation, Phrase] = {}
    uses: Uses = {}
    for tier in spoken:
        for annotation in tier.annotations:
            found[annotation] = _phrase(tier, annotation, uses)
    _translate(tiers, spoken, found, uses)
    report(_account(tiers, uses), file.name)
    return (found[annotation] for annotation in sorted(found, key=lambda it: it.start))


def _account(tiers: list[Tier], uses: Uses) -> Account:
    counts: Account = Counter()
    for tier in tiers:
        is_wanted = tier.role in ("tags", "translation")
        for annotation in tier.filled:
            if annotation in uses:
                counts[uses[annotation], tier.name] += 1
            else:
                counts[Use.UNMATCHED if is_wanted else Use.OTHER, tier.name] += 1
    return counts


def _phrase(tier: Tier, annotation: Annotation, uses: Uses) -> Phrase:
    place = _Place(tier.node, annotation.id)
    phrase = Phrase(xml.line(annotation.node), language=tier.language or UNKNOWN, node=place)
    if tier.role == "labels":
        phrase.label, uses[annotation] = annotation.value, Use.REFERENCES
    else:
        phrase.text, uses[annotation] = annotation.value, Use.TEXT
        if tier.parent and tier.parent.role == "labels" and annotation.parent:
            phrase.label, uses[annotation.parent] = annotation.parent.value, Use.REFERENCES
    for child in tier.children:
        if child.holds_words and not phrase.words:
            phrase.words = [_word(child, word, uses) for word in child.under(annotation)]
    _tag_by_hyphens(phrase, tier, annotation, uses)
    return phrase


def _tags(tier: Tier, annotation: Annotation) -> Iterator[tuple[Tier, Annotation]]:
    """Those that hang from the annotation, or from its gloss."""
    for child in tier.children:
        for below in child.under(annotation):
            if child.role == "tags":
                yield child, below
            elif not child.is_subdivision and child.role != "morphemes":
                yield from _tags(child, below)


def _morphemes(layer: Tier, annotation: Annotation, uses: Uses) -> list[Morpheme]:
    """The morphemes under a word or sentence, if any of them has a category."""
    found = []
    for morpheme in layer.under(annotation):
        tags = [tag for _, tag in _tags(layer, morpheme)]
        found.append((morpheme.value, tags[0].value if tags else ""))
        if tags:
            uses[morpheme], uses[tags[0]] = Use.MORPHEMES, Use.TAGS
    return found if any(category for _, category in found) else []


def _word(tier: Tier, annotation: Annotation, uses: Uses) -> Word:
    uses[annotation] = Use.WORDS
    layers = (
        _morphemes(child, annotation, uses) for child in tier.children if child.role != "glosses"
    )
    morphemes = [morpheme for layer in layers for morpheme in layer if morpheme[1]]
    line, place = xml.line(annotation.node), _Place(tier.node, annotation.id)
    for layer, tag in _tags(tier, annotation):
        ours = layer.node.get("ANNOTATOR") == _US
        uses[tag] = Use.GUESSES if ours else Use.TAGS
        word = Word(annotation.value, line, tag.value, ours, place._replace(tag=tag.node))
        if word.tag:
            return word
    return Word(annotation.value, line, stem_tag(morphemes), node=place)


def _tag_by_hyphens(phrase: Phrase, tier: Tier, annotation: Annotation, uses: Uses) -> None:
    """Morphemes may hang from the sentence itself. Their hyphens then show the words."""
    for layer in tier.children:
        if layer.holds_words or not layer.is_subdivision:
            continue
        used: Uses = {}
        morphemes = _morphemes(layer, annotation, used)
        if not morphemes:
            continue
        written = [Word(form, phrase.line, as_written=True) for form in phrase.text.split()]
        words = phrase.words or written
        forms = [form for form, _ in morphemes]
        if owners := owners_by_hyphens(forms, [word.form for word in words]):
            for word, tag in zip(words, word_tags(morphemes, owners, len(words)), strict=True):
                word.tag = word.tag or tag
            phrase.words = words
            uses |= used


def _translate(
    tiers: list[Tier], spoken: list[Tier], found: dict[Annotation, Phrase], uses: Uses
) -> None:
    links = [(speech, tier) for tier in tiers for speech in spoken if _translates(tier, speech)]
    # Tiers of unknown languages are told apart by name, if a speaker has more than one.
    dependent = [speech for speech, tier in links if tier.parent]
    by_name = len(dependent) > len(set(dependent))
    for speech, tier in links:
        # A tier's locale is only its keyboard, so it means something just where two differ.
        own, other = (it.node.get("DEFAULT_LOCALE", "") for it in (speech, tier))
        own, other = (own, other) if own and other and own != other else ("", "")
        language = tier.language or (tier.title if by_name else other) or UNKNOWN
        for annotation in tier.filled:
            said = annotation.parent
            if tier.parent is None:
                said = speech.at((annotation.start + annotation.end) / 2)
            elif said and tier.parent is not speech:
                said = next(iter(speech.under(said)), None)
            if said and (found[said].text or found[said].words):
                found[said].translate(language, annotation.value)
                found[said].language = speech.language or own or UNKNOWN
                uses[annotation] = Use.TRANSLATIONS


def _translates(tier: Tier, speech: Tier) -> bool:
    """A translation hangs from the phrase or from what holds the phrase, or shares its time."""
    if tier.role not in ("translation", "glosses") or not tier.filled:
        return False
    if tier.parent:
        return tier.parent in (speech, speech.parent)
    return tier.speaker in ("", speech.speaker)


def put_tags(root: xml.Element, changed: Sequence[tuple[Phrase, list[Word]]]) -> None:
    """New words and tags go on tiers of their own, as the user's may have a fixed vocabulary."""
    counter = root.find("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']")
    used = [it.get("ANNOTATION_ID", "") for it in root.iterfind("TIER/ANNOTATION/*")]
    used += [] if counter is None else [counter.text or ""]
    numbers = count(max(map(int, re.findall(r"\d{1,15}", " ".join(used))), default=0) + 1)
    tiers: dict[tuple[xml.Element, str], xml.Element] = {}

    def annotate(parent: _Place, role: str, value: str, previous: _Place | None = None) -> _Place:
        if (parent.tier, role) not in tiers:
            tiers[parent.tier, role] = _tier(root, parent.tier, role)
        tier, name = tiers[parent.tier, role], f"a{next(numbers)}"
        holder = append(tier, "ANNOTATION")
        node = append(holder, "REF_ANNOTATION", ANNOTATION_ID=name, ANNOTATION_REF=parent.id)
        if previous:
            node.set("PREVIOUS_ANNOTATION", previous.id)
        append(node, "ANNOTATION_VALUE").text = value
        holder.tail = holder.tail or "\n"
        return _Place(tier, name)

    blanks = {
        node.get("ANNOTATION_REF"): node
        for node in root.iterfind(f"TIER[@ANNOTATOR='{_US}']/ANNOTATION/REF_ANNOTATION")
    }
    for phrase, words in changed:
        if phrase.words[0].node is None:
            previous = None
            for word in phrase.words:
                previous = word.node = annotate(phrase.node, "words", word.form, previous)
        for word in words:
            node = blanks.get(word.node.id) if word.node.tag is None else word.node.tag
            if node is None or (value := node.find("ANNOTATION_VALUE")) is None:
                annotate(word.node, "pos", word.tag)
            else:
                value.text = word.tag
                node.attrib.pop("CVE_REF", "")  # ELAN would show that entry, not the value.
    if counter is not None:
        counter.text = str(next(numbers) - 1)


def _tier(root: xml.Element, parent: xml.Element, role: str) -> xml.Element:
    """Our tier of words or of tags under ``parent``, made with its type if it is not there."""
    kind, above = f"{_US}-{role}", parent.get("TIER_ID", "")
    for tier in root.iterfind(f"TIER[@LINGUISTIC_TYPE_REF='{kind}']"):
        if tier.get("PARENT_REF") == above:
            return tier
    stereotype = _STEREOTYPES[role]
    if root.find(f"CONSTRAINT[@STEREOTYPE='{stereotype}']") is None:
        _add(root, "CONSTRAINT", STEREOTYPE=stereotype)
    if root.find(f"LINGUISTIC_TYPE[@LINGUISTIC_TYPE_ID='{kind}']") is None:
        fixed = {"GRAPHIC_REFERENCES": "false", "TIME_ALIGNABLE": "false"}
        _add(root, "LINGUISTIC_TYPE", CONSTRAINTS=stereotype, LINGUISTIC_TYPE_ID=kind, **fixed)
    taken = {tier.get("TIER_ID") for tier in root.iterfind("TIER")}
    names = (f"{kind}{number or ''}@{above.removeprefix(f'{_US}-words@')}" for number in count())
    name = next(name for name in names if name not in taken)
    tier = _add(
        root, "TIER", ANNOTATOR=_US, LINGUISTIC_TYPE_REF=kind, PARENT_REF=above, TIER_ID=name
    )
    if speaker := parent.get("PARTICIPANT"):
        tier.set("PARTICIPANT", speaker)
    return tier


def _add(root: xml.Element, tag: str, **attributes: str) -> xml.Element:
    earlier = _SECTIONS[: _SECTIONS.index(tag) + 1]
    place = max(place for place, child in enumerate(root) if child.tag in earlier)
    return insert(root, place + 1, tag, **attributes)
