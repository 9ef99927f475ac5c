"""What counts as a word: a language's conventions, and the pattern that follows from them."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, get_args

import regex

from baat.text.letters import MODIFIER_APOSTROPHE, Marks, entries_of

Joint = Literal["whole", "left", "right", "apart"]
"""Where a mark between letters goes: ``l'ami``, ``l' ami``, ``l 'ami`` or ``l ' ami``."""

# The apostrophes that Unicode calls letters (ʼ ʻ ꞌ) are not here. See ``Tokeniser.straighten``.
APOSTROPHES = "'’‘`´′"
HYPHENS = "-‐‑"

# Besides letters, this has tone letters, the modifier colon and the marks of Armenian vowels.
_WORD_FORMING = r"\p{Word_Break=ALetter}"
# Private-use characters are the letters of older fonts.
_LETTERS = rf"\p{{L}}\p{{M}}\p{{N}}\p{{Co}}{_WORD_FORMING}"
ALPHABETIC = rf"[\p{{L}}\p{{M}}\p{{Co}}{_WORD_FORMING}]"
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
    "[_·״՟]",
    r"(?<=\d)[.,:/٫٬](?=\d)",
    r"\u202f(?=\p{Mongolian})(?<=[\p{Mongolian}\p{M}]\u202f)",
    r'"(?=\p{Hebrew})(?<=\p{Hebrew}")',
    r"\.(?=(?:com|org|net|edu|gov|info)\b)",
]
INITIAL = r"(?:\p{Lu}\p{M}*|[B-DF-HJ-NP-TV-Z][b-df-hj-np-tvxz]{1,3})"
"""One capital, or a capitalised word with no vowel: a dot after it ends no sentence."""
_HASHTAG = rf"\p{{L}}[{_LETTERS}_]*"
_ADDRESSES = [
    r"""(?:https?://|ftp://|www\.)(?:\([^\s()]*\)|[^\s()<>"«»“”])+(?<![.,;:!?'’\]…])""",
    r"\w[\w.+-]{0,63}+@\w[\w-]*+(?:\.\w[\w-]*+)+",
]
_DOTTED = [
    rf"(?:(?:\p{{Lu}}\p{{Ll}}\.(?=\p{{Lu}}\.)|{_INITIAL}\.)){{1,9}}{_INITIAL}(?!{LETTER})\.?",
    rf"{INITIAL}\.(?!\.)",
]
_MARKS = ["[.!?…]+", "-+", "``", "''", "::", "፡፡", r"(?=\p{So})\X", rf"[^{_BLANKS}]\p{{M}}*"]
# Between two words, the Ethiopic word space is a space. Elsewhere it is a colon.
_SPACE = rf"(?:(?! )[{_BLANKS}]|(?<=[\w።])፡(?=\w))*"
# White space as Python has it, and U+0000, which no word may hold.
_GAPS = r"\s\x00\x1c-\x1f"
_GIVEN_WORD = rf"[^{_GAPS}]+(?:[\u00a0\u202f]+[^{_GAPS}]+)*"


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
    letters: str | Sequence[str] = ()
    """Marks that are letters or tone, such as ``"- = a:"``. See ``baat.text.letters``."""

    def __post_init__(self) -> None:
        if not {self.apostrophe, self.hyphen, *self.joints.values()} <= set(get_args(Joint)):
            raise ValueError(f"apostrophe, hyphen and joints must be one of {get_args(Joint)}")
        words = {word for entry in self.abbreviations for word in entry.split()}
        object.__setattr__(self, "abbreviations", tuple(sorted(words)))
        object.__setattr__(self, "letters", entries_of(self.letters))

    def including(self, other: "Tokeniser") -> "Tokeniser":
        """This tokeniser, with the abbreviations and letters of another too."""
        abbreviations = self.abbreviations + other.abbreviations
        return replace(self, abbreviations=abbreviations, letters=(*self.letters, *other.letters))

    def state(self) -> dict[str, Any]:
        lists = {"abbreviations": list(self.abbreviations), "letters": list(self.letters)}
        return asdict(self) | lists

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Tokeniser":
        tokeniser = cls(**state)
        if "letters" in state or MODIFIER_APOSTROPHE not in str(state):
            return tokeniser

        # A model from before that setting. Its gold had ʼ as a letter, and its rules spell it so.
        def folded(rules: Mapping[str, Any]) -> dict[str, Any]:
            return dict(zip(keys_of(list(rules)), keys_of(list(rules.values())), strict=True))

        joints, multiwords = folded(tokeniser.joints), folded(tokeniser.multiwords)
        return replace(tokeniser, letters=MODIFIER_APOSTROPHE, joints=joints, multiwords=multiwords)

    @cached_property
    def marks(self) -> Marks:
        return Marks.of(() if self.pretokenized else tuple(self.letters))

    @cached_property
    def _straightens(self) -> bool:
        cuts = self.apostrophe != "whole" or any("'" in rule for rule in self.joints)
        return cuts and not self.pretokenized and MODIFIER_APOSTROPHE not in self.marks.inner

    def straighten(self, text: str) -> str:
        """The text as the rules see it. If apostrophes cut words, ``ʼ`` is one unless declared."""
        return text.replace(MODIFIER_APOSTROPHE, "'") if self._straightens else text

    @cached_property
    def word(self) -> str:
        """The pattern of a word: runs of letters, and the marks that join them."""
        run, marks = _RUN, self.marks
        if marks.inner:
            # A declared mark belongs to a word only beside a letter, so "12:" and "-5" are cut.
            first = f"{_one_of(marks.first)}{{1,3}}(?={ALPHABETIC})"
            inner = f"(?<={ALPHABETIC}){_one_of(marks.inner)}{{1,3}}(?={ALPHABETIC})"
            last = f"{_one_of(marks.last)}|{_one_of(marks.last_or_stop)}(?=[.,;:!?])"
            ending = f"(?<={ALPHABETIC})(?:{last}){{1,3}}(?!{LETTER})"
            run = f"(?:{first})?{run}(?:{inner}{run})*(?:{ending})?"
        return f"{run}(?:(?:{'|'.join(_JOINERS)}){run})*"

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
            return regex.compile(rf"(?s)(?=.)({_GIVEN_WORD}|)((?:(?! )[{_GAPS}])* ?)")
        longest_first = sorted(map(regex.escape, self.listed), key=len, reverse=True)
        # "U.S." must not cut "U.S.A." short, nor "ng'" "ng'ombe".
        marks = self.marks
        more = f"(?:{MARK})?{LETTER}"
        if marks.inner:
            more += f"|{_one_of(marks.inner)}{{1,3}}{ALPHABETIC}|{_one_of(marks.last)}"
        ending = rf"(?:(?<=\.)(?!{_INITIAL}\.)|(?!{more}))"
        known = [f"(?i:{'|'.join(longest_first)}){ending}"] * bool(self.listed)
        # Most chunks are bare words, which need not be tried against every other shape.
        bare = rf"{_RUN}(?={_one_of(',;', without=marks.last)}?\s? )"
        hashtag = _one_of("@#", without=marks.first) + _HASHTAG
        token = "|".join([bare, *known, *_ADDRESSES, hashtag, *_DOTTED, self.word, *_MARKS])
        return regex.compile(f"(?s)(?=.)({token}|)({_SPACE} ?)")


def _one_of(marks: str, without: str = "") -> str:
    """A pattern for any one of these characters. If there are none, it matches nothing."""
    codes = "".join(f"\\U{ord(mark):08x}" for mark in marks if mark not in without)
    return f"[{codes}]" if codes else "(?:(?!))"


def keys_of(forms: Sequence[str]) -> list[str]:
    """Forms as conventions know them: composed, in lower case, with one apostrophe and hyphen.

    Unlike ``fold`` this keeps a letter for each letter, so that words can be spelt from a key.
    """
    text = unicodedata.normalize("NFC", "\0".join(forms)).replace("İ", "i").lower()
    for marks in APOSTROPHES + MODIFIER_APOSTROPHE, HYPHENS:
        for mark in marks[1:]:
            text = text.replace(mark, marks[0])
    return text.split("\0") if forms else []
