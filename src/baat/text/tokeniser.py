"""What counts as a word: a language's conventions, and the pattern that follows from them."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Literal, get_args

import regex

Joint = Literal["whole", "left", "right", "apart"]
"""Where a mark between letters goes: ``l'ami``, ``l' ami``, ``l 'ami`` or ``l ' ami``."""

# The apostrophes that Unicode calls letters (ʼ ʻ ꞌ) need no rule.
APOSTROPHES = "'’‘`´′"
HYPHENS = "-‐‑"

# With tone letters, the modifier colon and equals sign, and private-use letters of older fonts.
_LETTERS = r"\p{L}\p{M}\p{N}\p{Co}\u02e5-\u02e9\u02d7\ua789\ua78a"
_INVISIBLE = r"\p{Bidi_Control}\u00ad\u180e\u200c\u200d\u2060\ufeff"
_BLANKS = rf"\s\p{{Cc}}\u200b{_INVISIBLE}"
LETTER = f"[{_LETTERS}]"
_RUN = f"{LETTER}[{_LETTERS}{_INVISIBLE}]*+"
_INITIAL = r"\p{L}\p{M}*"
_APOSTROPHE, _HYPHEN = f"[{APOSTROPHES}]{{1,2}}", f"[{HYPHENS}]"
MARK = f"{_APOSTROPHE}(?:{_HYPHEN})?|{_HYPHEN}(?:{_APOSTROPHE})?"
"""What may join two runs of letters, and may be where a corpus cuts them."""
_JOINERS = [
    MARK,
    "[_·״׳]",
    r"(?<=\d)[.,:/٫٬](?=\d)",
    r"\u202f(?=\p{Mongolian})(?<=[\p{Mongolian}\p{M}]\u202f)",
    r'"(?=\p{Hebrew})(?<=\p{Hebrew}")',
    r"\.(?=(?:com|org|net|edu|gov|info)\b)",
]
WORD = f"{_RUN}(?:(?:{'|'.join(_JOINERS)}){_RUN})*"
INITIAL = r"(?:\p{Lu}\p{M}*|[B-DF-HJ-NP-TV-Z][b-df-hj-np-tvxz]{1,3})"
"""One capital, or a capitalised word with no vowel: a dot after it ends no sentence."""
_WHOLE = [
    r"""(?:https?://|ftp://|www\.)(?:\([^\s()]*\)|[^\s()<>"«»“”])+(?<![.,;:!?'’\]…])""",
    r"\w[\w.+-]{0,63}+@\w[\w-]*+(?:\.\w[\w-]*+)+",
    rf"[@#]\p{{L}}[{_LETTERS}_]*",
    rf"(?:(?:\p{{Lu}}\p{{Ll}}\.(?=\p{{Lu}}\.)|{_INITIAL}\.)){{1,9}}{_INITIAL}(?!{LETTER})\.?",
    rf"{INITIAL}\.(?!\.)",
]
_MARKS = ["[.!?…]+", "-+", "``", "''", "::", "፡፡", r"(?=\p{So})\X", rf"[^{_BLANKS}]\p{{M}}*"]
# Between letters, the Ethiopic word space is a space. Elsewhere it is a colon.
_SPACE = rf"(?:(?! )[{_BLANKS}]|(?<=\w)፡(?=\w))*"
_GIVEN_WORD = r"[^\s\p{Cc}]+(?:[\u00a0\u202f]+[^\s\p{Cc}]+)*"


@dataclass(frozen=True)
class Tokeniser:
    """How text is cut into words. Every model stores the one it was trained with."""

    pretokenized: bool = False
    """Each line is a sentence, and spaces alone separate its words."""
    abbreviations: tuple[str, ...] = ()
    """Words to keep whole, in any case. One that is all letters stands for itself with a dot."""
    apostrophe: Joint = "whole"
    hyphen: Joint = "whole"
    joints: Mapping[str, Joint] = field(default_factory=dict, hash=False)
    """Exceptions to those two, for a word (``aujourd'hui``) or an affix (``il-``, ``-ci``)."""
    initials: bool = True
    """Whether an initial keeps its dot."""
    stops: Mapping[str, bool] = field(default_factory=dict, hash=False)
    """Whether a mark ends a sentence, where that differs from what Unicode says."""
    multiwords: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Tokens and their words, in the notation of ``baat.text.multiwords``."""
    ranges: bool = True
    """Whether those words stay one multiword token, or become tokens of their own."""

    def __post_init__(self) -> None:
        if not {self.apostrophe, self.hyphen, *self.joints.values()} <= set(get_args(Joint)):
            raise ValueError(f"apostrophe, hyphen and joints must be one of {get_args(Joint)}")
        words = {word for entry in self.abbreviations for word in entry.split()}
        object.__setattr__(self, "abbreviations", tuple(sorted(words)))

    def state(self) -> dict[str, Any]:
        return asdict(self) | {"abbreviations": list(self.abbreviations)}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Tokeniser":
        return cls(**state)

    @cached_property
    def listed(self) -> frozenset[str]:
        """The abbreviations as they are written."""
        return frozenset(
            unicodedata.normalize(form, f"{word}." if regex.fullmatch(_RUN, word) else word)
            for word in self.abbreviations
            for form in ("NFC", "NFD")
        )

    @cached_property
    def pattern(self) -> "regex.Pattern[str]":
        """Matches a token, if one comes next, and the spacing after it up to one plain space."""
        if self.pretokenized:
            return regex.compile(rf"(?s)(?=.)({_GIVEN_WORD}|)((?:(?! )[\s\p{{Cc}}])* ?)")
        longest_first = sorted(map(regex.escape, self.listed), key=len, reverse=True)
        # "U.S." must not cut "U.S.A." short, nor "ng'" "ng'ombe".
        ending = rf"(?:(?<=\.)(?!{_INITIAL}\.)|(?!(?:{MARK})?{LETTER}))"
        known = [f"(?i:{'|'.join(longest_first)}){ending}"] * bool(self.listed)
        # Most chunks are bare words, which need not be tried against every other shape.
        token = "|".join([rf"{_RUN}(?=[,;]?\s? )", *known, *_WHOLE, WORD, *_MARKS])
        return regex.compile(f"(?s)(?=.)({token}|)({_SPACE} ?)")


def keys_of(forms: Sequence[str]) -> list[str]:
    """Forms as conventions know them: composed, in lower case, with one apostrophe and hyphen.

    Unlike ``fold`` this keeps a letter for each letter, so that words can be spelt from a key.
    """
    text = unicodedata.normalize("NFC", "\0".join(forms)).replace("İ", "i").lower()
    for marks in APOSTROPHES, HYPHENS:
        for mark in marks[1:]:
            text = text.replace(mark, marks[0])
    return text.split("\0") if forms else []
