"""Tagged text as Jupyter shows it: each word above its coloured tag."""

import zlib
from collections.abc import Sequence
from html import escape
from typing import Protocol

from baat.corpus.arrays import UPOS
from baat.text.scripts import direction_of

SENTENCES, WORDS, LETTERS = 20, 200, 60
# The open classes are far apart, and each closed class is a paler neighbour of one of them.
OPEN = {"NOUN": 210, "PROPN": 265, "VERB": 5, "ADJ": 125, "ADV": 45, "INTJ": 315}
CLOSED = {"PRON": 190, "DET": 150, "NUM": 95, "AUX": 20, "PART": 335, "ADP": 60}
CLOSED |= {"CCONJ": 245, "SCONJ": 290}

# Styles are inline, as notebook viewers drop style sheets. A tag has both its colours stated and
# a word neither, so that light and dark themes both work.
_ROW = "display:flex;flex-wrap:wrap;gap:.4em .5em;margin:.7em 0"
_WORD = "display:flex;flex-direction:column;align-items:center"
_TAG = "font-size:.75em;padding:0 .35em;border-radius:.3em;color:#111;background-color:"


class ShownWord(Protocol):
    """What is needed of a word to show it."""

    @property
    def form(self) -> str: ...
    @property
    def tag(self) -> str: ...
    @property
    def confidence(self) -> float | None: ...
    def __getitem__(self, layer: str) -> str: ...


def corpus_html(shown: Sequence[str], sentences: int, words: int) -> str:
    """``shown`` is the HTML of the first sentences. The numbers are those of the whole corpus."""
    note = f"Sentences: {sentences:,}. Words: {words:,}."
    if sentences > len(shown):
        note += f" The first {len(shown)} sentences are shown."
    return f"<div>{''.join(shown)}<small>{note}</small></div>"


def sentence_html(words: Sequence[ShownWord], length: int, verse: str) -> str:
    """``words`` are the first words of a sentence that has ``length`` words."""
    parts = list(map(_word, words))
    if verse:
        parts.insert(0, f'<b dir="ltr">{verse}</b>')
    if length > len(words):
        parts.append(f'<small dir="ltr">and {length - len(words):,} more</small>')
    direction = direction_of(word.form[:LETTERS] for word in words)
    # Two dollar signs would otherwise be typeset as a formula.
    plain = "tex2jax_ignore mathjax_ignore"
    return f'<div class="{plain}" dir="{direction}" style="{_ROW}">{" ".join(parts)}</div>'


def _word(word: ShownWord) -> str:
    details = [word["upos"] and word["xpos"], word["feats"], word["lemma"]]
    if word.confidence is not None:
        details.append(f"{word.confidence:.0%}")
    title = " ".join(map(_text, filter(None, details)))
    tag = (
        word.tag and f' <span dir="auto" style="{_TAG}{_colour(word.tag)}">{_text(word.tag)}</span>'
    )
    # Signs take the sentence's direction, so that brackets face the right way.
    own = ' dir="auto"' * any(map(str.isalnum, word.form[:LETTERS]))
    form = f"<span{own}>{_text(word.form)}</span>"
    return f'<span style="{_WORD}" title="{title}">{form}{tag}</span>'


def _text(text: str) -> str:
    return escape(text if len(text) <= LETTERS else f"{text[:LETTERS]}…")


def _colour(tag: str) -> str:
    """The same for a tag in every corpus."""
    hue = (OPEN | CLOSED).get(tag)
    if hue is None and tag in UPOS:
        return "#ddd"
    hue = hue or zlib.crc32(tag.encode(errors="replace")) % 360
    return f"hsl({hue},75%,{88 if tag in CLOSED else 76}%)"
