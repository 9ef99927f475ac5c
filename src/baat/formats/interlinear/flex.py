"""FLEx's interlinear export, ``.flextext``."""

from collections.abc import Iterator, Sequence

from baat.formats import xml
from baat.formats.interlinear.editing import append, content, insert
from baat.formats.interlinear.phrases import UNKNOWN, Phrase, Word, stem_tag

_STATUS, _OURS = "analysisStatus", "guessByStatisticalAnalysis"


def phrases(root: xml.Element) -> Iterator[Phrase]:
    # Some versions of FLEx call a phrase <word>, so it is known by its place.
    for node in root.iterfind(".//phrases/*"):
        words = [word for it in node.iterfind("words/word") if (word := _word(it)).form]
        first = node.find(".//item[@type='txt']")
        language = UNKNOWN if first is None else first.get("lang", UNKNOWN)
        phrase = Phrase(xml.line(node), content(_item(node, "txt")), words, language, node=node)
        phrase.label = content(_item(node, "segnum"))
        for item in node.iterfind("item[@type='gls']"):
            phrase.translate(item.get("lang", UNKNOWN), content(item))
        yield phrase


def _item(node: xml.Element, kind: str) -> "xml.Element | None":
    """In the first writing system that has one."""
    return next(
        (it for it in node.iterchildren("item") if it.get("type") == kind and content(it)), None
    )


def _word(node: xml.Element) -> Word:
    morphs = [
        (content(_item(it, "txt")), content(_item(it, "msa")))
        for it in node.iterfind("morphemes/morph")
    ]
    form = content(_item(node, "txt")) or content(_item(node, "punct"))
    form = form or "".join(morph.strip("-=") for morph, _ in morphs)
    tag = content(source := _item(node, "pos"))
    if not Word(form, 0, tag).tag:
        tag, source = stem_tag(morphs), node.find("morphemes")
    guessed = source is not None and source.get(_STATUS) in ("guess", _OURS)
    return Word(form, xml.line(node), tag, guessed, node)


def put_tags(root: xml.Element, changed: Sequence[tuple[Phrase, list[Word]]]) -> None:
    """Write these words' tags. A guess is marked as one."""
    models = root.find(".//item[@type='pos']"), root.find(".//item[@type='gls']")
    language = next((it.get("lang", "en") for it in models if it is not None), "en")
    for phrase, words in changed:
        if phrase.words[0].node is None:
            _add_words(phrase)
        for word in words:
            if _item(word.node, "punct") is not None:
                continue
            # The category may stand in several languages, and all but the new one would be wrong.
            old = word.node.findall("item[@type='pos']")
            item = append(word.node, "item", type="pos", lang=language)
            item.text = word.tag
            if word.guessed:
                item.set(_STATUS, _OURS)
            for stale in old:
                word.node.remove(stale)


def _add_words(phrase: Phrase) -> None:
    node = phrase.node
    if (holder := node.find("words")) is None:
        holder = insert(node, node.index(_item(node, "txt")) + 1, "words")
    for word in phrase.words:
        word.node = append(holder, "word")
        kind = "punct" if word.is_punctuation else "txt"
        append(word.node, "item", type=kind, lang=phrase.language).text = word.form
