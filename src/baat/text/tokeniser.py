"""What counts as a word: a language's conventions, and the pattern that follows from them."""

import unicodedata
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal, get_args

import regex

Joint = Literal["whole", "left", "right", "apart"]
"""Where a mark between letters goes: ``l'ami``, ``l' ami``, ``l 'ami`` or ``l ' ami``."""

# The apostrophes that Unicode calls letters (ʼ ʻ ꞌ) need no rule.
APOSTROPHES = "'’‘`´′"

# With tone letters, the modifier colon and equals sign, and private-use letters of older fonts.
_LETTERS = r"\p{L}\p{M}\p{N}\p{Co}\u02e5-\u02e9\u02d7\ua789\ua78a"
_INVISIBLE = r"\p{Bidi_Control}\u00ad\u180e\u200c\u200d\u2060\ufeff"
_BLANKS = rf"\s\p{{Cc}}\u200b{_INVISIBLE}"
_LETTER = f"[{_LETTERS}]"
_RUN = f"{_LETTER}[{_LETTERS}{_INVISIBLE}]*+"
_INITIAL = r"\p{L}\p{M}*"
_JOINERS = [
    "[_·״׳]",
    r"(?<=\d)[.,:/٫٬](?=\d)",
    r"\u202f(?=\p{Mongolian})(?<=[\p{Mongolian}\p{M}]\u202f)",
    r'"(?=\p{Hebrew})(?<=\p{Hebrew}")',
    r"\.(?=(?:com|org|net|edu|gov|info)\b)",
]
_WHOLE = [
    r"""(?:https?://|ftp://|www\.)(?:\([^\s()]*\)|[^\s()<>"«»“”])+(?<![.,;:!?'’\]…])""",
    r"\w[\w.+-]{0,63}+@\w[\w-]*+(?:\.\w[\w-]*+)+",
    rf"[@#]\p{{L}}[{_LETTERS}_]*",
    rf"(?:(?:\p{{Lu}}\p{{Ll}}\.(?=\p{{Lu}}\.)|{_INITIAL}\.)){{1,9}}{_INITIAL}(?!{_LETTER})\.?",
    # An initial, or a capitalised word with no vowel.
    r"(?:\p{Lu}\p{M}*|[B-DF-HJ-NP-TV-Z][b-df-hj-np-tvxz]{1,3})\.(?!\.)",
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

    def __post_init__(self) -> None:
        if not {self.apostrophe, self.hyphen} <= set(get_args(Joint)):
            raise ValueError(f"apostrophe and hyphen must be one of {get_args(Joint)}")
        words = {word for entry in self.abbreviations for word in entry.split()}
        object.__setattr__(self, "abbreviations", tuple(sorted(words)))

    def state(self) -> dict[str, Any]:
        return asdict(self) | {"abbreviations": list(self.abbreviations)}

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Tokeniser":
        return cls(**state)

    @cached_property
    def pattern(self) -> "regex.Pattern[str]":
        """Matches a token, if one comes next, and the spacing after it up to one plain space."""
        if self.pretokenized:
            return regex.compile(rf"(?s)(?=.)({_GIVEN_WORD}|)((?:(?! )[\s\p{{Cc}}])* ?)")
        listed = {
            unicodedata.normalize(form, f"{word}." if regex.fullmatch(_RUN, word) else word)
            for word in self.abbreviations
            for form in ("NFC", "NFD")
        }
        longest_first = sorted(map(regex.escape, listed), key=len, reverse=True)
        known = [f"(?i:{'|'.join(longest_first)})(?:(?<!{_LETTER})|(?!{_LETTER}))"] * bool(listed)
        # Most chunks are bare words, which need not be tried against every other shape.
        token = "|".join([rf"{_RUN}(?=[,;]?\s? )", *known, *_WHOLE, self._word(), *_MARKS])
        return regex.compile(f"(?s)(?=.)({token}|)({_SPACE} ?)")

    def _word(self) -> str:
        def marks(joint: Joint) -> list[str]:
            settings = {f"[{APOSTROPHES}]{{1,2}}": self.apostrophe, "[-‐‑]": self.hyphen}
            return [mark for mark, setting in settings.items() if setting == joint]

        whole = marks("whole")
        mixed = ["".join(whole), "".join(reversed(whole))] if len(whole) > 1 else []
        before = "".join(f"(?:(?<={_LETTER}){mark})?" for mark in marks("right"))
        after = "".join(f"(?:{mark}(?={_LETTER}))?" for mark in marks("left"))
        return f"{before}{_RUN}(?:(?:{'|'.join(whole + mixed + _JOINERS)}){_RUN})*{after}"
