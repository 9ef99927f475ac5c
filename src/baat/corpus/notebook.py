"""Tagged text as Jupyter shows it: each word above its coloured tag."""

import zlib
from collections.abc import Sequence
from html import escape
from typing import Protocol

from baat.corpus.arrays import UPOS
from baat.text.scripts import direction_of

# A notebook shows no more than this of a corpus, a sentence and a word.
MAX_SENTENCES = 20
MAX_WORDS = 200
MAX_CHARACTERS = 60

# Hues are in degrees. Those of the open word classes are far apart. Each closed class gets a paler
# colour, with a hue near that of a related open class.
OPEN_CLASS_HUES = {"NOUN": 210, "PROPN": 265, "VERB": 5, "ADJ": 125, "ADV": 45, "INTJ": 315}
CLOSED_CLASS_HUES = {
    "PRON": 190,
    "DET": 150,
    "NUM": 95,
    "AUX": 20,
    "PART": 335,
    "ADP": 60,
    "CCONJ": 245,
    "SCONJ": 290,
}

# Styles are inline, as notebook viewers drop style sheets. A tag sets both its text colour and
# its background, and a word sets neither, so that they can be read in light and dark themes.
_ROW_STYLE = "display:flex;flex-wrap:wrap;gap:.4em .5em;margin:.7em 0"
_WORD_STYLE = "display:flex;flex-direction:column;align-items:center"
_TAG_STYLE = "font-size:.75em;padding:0 .35em;border-radius:.3em;color:#111;background-color:"


class ShownWord(Protocol):
    """What is needed of a word to show it."""

    @property
    def form(self) -> str: ...
    @property
    def tag(self) -> str: ...
    @property
    def confidence(self) -> float | None: ...
    def __getitem__(self, layer: str) -> str: ...


def corpus_html(first_sentences: Sequence[str], sentences: int, words: int) -> str:
    """The HTML of the first sentences, followed by the size of the whole corpus."""
    note = f"Sentences: {sentences:,}. Words: {words:,}."
    if sentences > len(first_sentences):
        note += f" The first {len(first_sentences)} sentences are shown."
    return f"<div>{''.join(first_sentences)}<small>{note}</small></div>"


def sentence_html(words: Sequence[ShownWord], length: int, verse: str) -> str:
    """The HTML of ``words``, which are the first words of a sentence of ``length`` words."""
    parts = list(map(_word_html, words))
    if verse:
        parts.insert(0, f'<b dir="ltr">{verse}</b>')
    if length > len(words):
        parts.append(f'<small dir="ltr">and {length - len(words):,} more</small>')
    direction = direction_of(word.form[:MAX_CHARACTERS] for word in words)
    # Two dollar signs would otherwise be typeset as a formula.
    classes = "tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}" dir="{direction}" style="{_ROW_STYLE}">{" ".join(parts)}</div>'


def _word_html(word: ShownWord) -> str:
    details = [word["upos"] and word["xpos"], word["feats"], word["lemma"]]
    if word.confidence is not None:
        details.append(f"{word.confidence:.0%}")
    title = " ".join(map(_escaped, filter(None, details)))
    tag = ""
    if word.tag:
        style = _TAG_STYLE + _tag_colour(word.tag)
        tag = f' <span dir="auto" style="{style}">{_escaped(word.tag)}</span>'
    # Punctuation takes the sentence's direction, so that brackets face the right way.
    is_punctuation = not any(map(str.isalnum, word.form[:MAX_CHARACTERS]))
    direction = "" if is_punctuation else ' dir="auto"'
    form = f"<span{direction}>{_escaped(word.form)}</span>"
    return f'<span style="{_WORD_STYLE}" title="{title}">{form}{tag}</span>'


def _escaped(text: str) -> str:
    """The text as HTML, shortened if it is very long."""
    return escape(text if len(text) <= MAX_CHARACTERS else f"{text[:MAX_CHARACTERS]}…")


def _tag_colour(tag: str) -> str:
    """A CSS colour, which is the same in every corpus. A tag outside UPOS is hashed to a hue."""
    hue = (OPEN_CLASS_HUES | CLOSED_CLASS_HUES).get(tag)
    if hue is None and tag in UPOS:
        return "#ddd"
    hue = hue or zlib.crc32(tag.encode(errors="replace")) % 360
    lightness = 88 if tag in CLOSED_CLASS_HUES else 76
    return f"hsl({hue},75%,{lightness}%)"
