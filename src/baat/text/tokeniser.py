"""``Tokeniser``: the settings that say what a token is, and the regular expression built from
them.

The constants below are parts of that expression, in the syntax of the ``regex`` library.
"""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, get_args

import regex

from baat.text.letters import MODIFIER_APOSTROPHE, DeclaredMarks, normalise_letter_entries

Joint = Literal["whole", "left", "right", "apart"]
"""How a word is split at a mark between letters.

In order, the values give ``l'ami``, ``l' ami``, ``l 'ami`` and ``l ' ami``.
"""

# The apostrophes that Unicode calls letters (ʼ ʻ ꞌ) are not here. See ``normalise_apostrophes``.
APOSTROPHES = "'’‘`´′"
HYPHENS = "-‐‑"

# Besides letters, this Unicode property covers tone letters, the modifier colon and the marks that
# Armenian writes on vowels.
_WORD_FORMING = r"\p{Word_Break=ALetter}"
# Private-use characters are the letters of older fonts.
_LETTERS = rf"\p{{L}}\p{{M}}\p{{N}}\p{{Co}}{_WORD_FORMING}"
ALPHABETIC = rf"[\p{{L}}\p{{M}}\p{{Co}}{_WORD_FORMING}]"
_INVISIBLE = r"\p{Bidi_Control}\u00ad\u180e\u200c\u200d\u2060\ufeff"
_BLANKS = rf"\s\p{{Cc}}\u200b{_INVISIBLE}"
LETTER = f"[{_LETTERS}]"
_LETTER_RUN = f"{LETTER}[{_LETTERS}{_INVISIBLE}]*+"
_LETTER_WITH_MARKS = r"\p{L}\p{M}*"
_APOSTROPHE = f"[{APOSTROPHES}]{{1,2}}"
_HYPHEN = f"[{HYPHENS}]"
MARK = f"{_APOSTROPHE}(?:{_HYPHEN})?|{_HYPHEN}(?:{_APOSTROPHE})?"
"""An apostrophe or hyphen between letters, where some tokenisers split the word."""
# The characters that join two runs of letters into one token.
_JOINERS = [
    MARK,
    "[_·״՟]",  # Underscore, middle dot, and the abbreviation marks of Hebrew and Armenian.
    r"(?<=\d)[.,:/٫٬](?=\d)",  # In numbers, times and dates.
    r"\u202f(?=\p{Mongolian})(?<=[\p{Mongolian}\p{M}]\u202f)",  # Before a Mongolian suffix.
    r'"(?=\p{Hebrew})(?<=\p{Hebrew}")',  # In a Hebrew acronym.
    r"\.(?=(?:com|org|net|edu|gov|info)\b)",  # In a domain name.
]
INITIAL = r"(?:\p{Lu}\p{M}*|[B-DF-HJ-NP-TV-Z][b-df-hj-np-tvxz]{1,3})"
"""One capital, or a capitalised word with no vowel. A dot after it does not end a sentence."""
_HASHTAG = rf"\p{{L}}[{_LETTERS}_]*"
_ADDRESSES = [
    r"""(?:https?://|ftp://|www\.)(?:\([^\s()]*\)|[^\s()<>"«»“”])+(?<![.,;:!?'’\]…])""",
    r"\w[\w.+-]{0,63}+@\w[\w-]*+(?:\.\w[\w-]*+)+",
]
"""Web addresses and email addresses."""
_ABBREVIATIONS = [
    rf"(?:(?:\p{{Lu}}\p{{Ll}}\.(?=\p{{Lu}}\.)|{_LETTER_WITH_MARKS}\.)){{1,9}}{_LETTER_WITH_MARKS}(?!{LETTER})\.?",
    rf"{INITIAL}\.(?!\.)",
]
"""Abbreviations that are recognised by their form, such as ``U.S.A.``, ``J.`` and ``Dr.``."""
_PUNCTUATION = ["[.!?…]+", "-+", "``", "''", "::", "፡፡", r"(?=\p{So})\X", rf"[^{_BLANKS}]\p{{M}}*"]
"""Marks of several characters, then an emoji, and then any other single character."""
# Between two words, the Ethiopic word space is a space. Elsewhere it is a colon.
_SPACE = rf"(?:(?! )[{_BLANKS}]|(?<=[\w።])፡(?=\w))*"
# The characters that Python treats as white space, and U+0000, which no word may contain.
_WHITE_SPACE = r"\s\x00\x1c-\x1f"
_PRETOKENIZED_WORD = rf"[^{_WHITE_SPACE}]+(?:[\u00a0\u202f]+[^{_WHITE_SPACE}]+)*"


@dataclass(frozen=True)
class Tokeniser:
    """The settings for splitting text into words. Every model stores the ones it was trained with.

    For example, ``Tokeniser(apostrophe="left")`` splits ``l'ami`` into ``l'`` and ``ami``.
    """

    pretokenized: bool = False
    """Whether the text is already tokenised, with a sentence on each line and spaces between
    words.
    """
    abbreviations: tuple[str, ...] = ()
    """Words to keep whole, in upper or lower case. A dot is added to any that has only letters."""
    apostrophe: Joint = "whole"
    """How a word is split at an apostrophe. See ``Joint``."""
    hyphen: Joint = "whole"
    """How a word is split at a hyphen."""
    joints: Mapping[str, Joint] = field(default_factory=dict, hash=False)
    """Exceptions to those two settings, for a word (``aujourd'hui``) or an affix (``il-``)."""
    initials: bool = True
    """Whether an initial keeps its dot."""
    stops: Mapping[str, bool] = field(default_factory=dict, hash=False)
    """Whether a mark ends a sentence, where that differs from what Unicode says."""
    multiwords: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Rules that expand tokens into words, in the notation of ``baat.text.multiwords``."""
    ranges: bool = True
    """Whether those words form a multiword token (a range in CoNLL-U), or separate tokens."""
    letters: str | Sequence[str] = ()
    """Marks that are letters or mark tone, such as ``"- = a:"``. See ``baat.text.letters``."""

    def __post_init__(self) -> None:
        if not {self.apostrophe, self.hyphen, *self.joints.values()} <= set(get_args(Joint)):
            raise ValueError(f"apostrophe, hyphen and joints must be one of {get_args(Joint)}")
        words = {word for entry in self.abbreviations for word in entry.split()}
        object.__setattr__(self, "abbreviations", tuple(sorted(words)))
        object.__setattr__(self, "letters", normalise_letter_entries(self.letters))

    def including(self, other: "Tokeniser") -> "Tokeniser":
        """Return a copy of this tokeniser that also has another's abbreviations and letters."""
        abbreviations = self.abbreviations + other.abbreviations
        return replace(self, abbreviations=abbreviations, letters=(*self.letters, *other.letters))

    def state(self) -> dict[str, Any]:
        """Return the settings as JSON values, for saving in a model."""
        lists = {"abbreviations": list(self.abbreviations), "letters": list(self.letters)}
        return asdict(self) | lists

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Tokeniser":
        """Rebuild a tokeniser from the result of ``state``."""
        tokeniser = cls(**state)
        if "letters" in state or MODIFIER_APOSTROPHE not in str(state):
            return tokeniser

        # This model was saved before the ``letters`` setting existed. It was trained with ʼ as a
        # letter, so that is declared now, and its rules are converted to the current keys.
        def as_keys(rules: Mapping[str, Any]) -> dict[str, Any]:
            return dict(zip(rule_keys(list(rules)), rule_keys(list(rules.values())), strict=True))

        joints, multiwords = as_keys(tokeniser.joints), as_keys(tokeniser.multiwords)
        return replace(tokeniser, letters=MODIFIER_APOSTROPHE, joints=joints, multiwords=multiwords)

    @cached_property
    def marks(self) -> DeclaredMarks:
        """The marks of the ``letters`` setting, grouped by their position in a word."""
        return DeclaredMarks.of(() if self.pretokenized else tuple(self.letters))

    @cached_property
    def _treats_modifier_as_apostrophe(self) -> bool:
        splits_at_apostrophes = self.apostrophe != "whole" or any(
            "'" in rule for rule in self.joints
        )
        return (
            splits_at_apostrophes
            and not self.pretokenized
            and MODIFIER_APOSTROPHE not in self.marks.inner
        )

    def normalise_apostrophes(self, text: str) -> str:
        """Replace the modifier letter ``ʼ`` by ``'``, so that the apostrophe rules apply to it.

        This is done only if the tokeniser splits at apostrophes, and ``ʼ`` is not declared as a
        letter.
        """
        return (
            text.replace(MODIFIER_APOSTROPHE, "'") if self._treats_modifier_as_apostrophe else text
        )

    @cached_property
    def word(self) -> str:
        """The pattern of a word: runs of letters, and the marks that join them."""
        run = _LETTER_RUN
        marks = self.marks
        if marks.inner:
            # A declared mark is part of a word only next to a letter, so "12:" and "-5" are split.
            first = f"{_one_of(marks.first)}{{1,3}}(?={ALPHABETIC})"
            inner = f"(?<={ALPHABETIC}){_one_of(marks.inner)}{{1,3}}(?={ALPHABETIC})"
            last = f"{_one_of(marks.last)}|{_one_of(marks.final_or_sentence_end)}(?=[.,;:!?])"
            ending = f"(?<={ALPHABETIC})(?:{last}){{1,3}}(?!{LETTER})"
            run = f"(?:{first})?{run}(?:{inner}{run})*(?:{ending})?"
        return f"{run}(?:(?:{'|'.join(_JOINERS)}){run})*"

    @cached_property
    def abbreviation_spellings(self) -> frozenset[str]:
        """The abbreviations with their dots, in both Unicode forms (NFC and NFD)."""
        return frozenset(
            unicodedata.normalize(form, f"{word}." if regex.fullmatch(_LETTER_RUN, word) else word)
            for word in self.abbreviations
            for form in ("NFC", "NFD")
        )

    @cached_property
    def pattern(self) -> "regex.Pattern[str]":
        """The regular expression that matches one token and the spacing after it, as two groups.

        The token may be empty. The spacing ends at the first ordinary space.
        """
        if self.pretokenized:
            return regex.compile(rf"(?s)(?=.)({_PRETOKENIZED_WORD}|)((?:(?! )[{_WHITE_SPACE}])* ?)")
        longest_first = sorted(
            map(regex.escape, self.abbreviation_spellings), key=len, reverse=True
        )
        marks = self.marks
        # A listed abbreviation must not match only the start of a word, as "U.S." would in
        # "U.S.A." and "ng'" in "ng'ombe".
        word_continues = f"(?:{MARK})?{LETTER}"
        if marks.inner:
            word_continues += f"|{_one_of(marks.inner)}{{1,3}}{ALPHABETIC}|{_one_of(marks.last)}"
        ending = rf"(?:(?<=\.)(?!{_LETTER_WITH_MARKS}\.)|(?!{word_continues}))"
        listed = [f"(?i:{'|'.join(longest_first)}){ending}"] if longest_first else []
        # Most tokens are plain words before a space. For speed, that case is tried first.
        plain_word = rf"{_LETTER_RUN}(?={_one_of(',;', without=marks.last)}?\s? )"
        hashtag = _one_of("@#", without=marks.first) + _HASHTAG
        token = "|".join(
            [plain_word, *listed, *_ADDRESSES, hashtag, *_ABBREVIATIONS, self.word, *_PUNCTUATION]
        )
        return regex.compile(f"(?s)(?=.)({token}|)({_SPACE} ?)")


def _one_of(marks: str, without: str = "") -> str:
    """A pattern for any one of these characters. If there are none, it matches nothing."""
    codes = "".join(f"\\U{ord(mark):08x}" for mark in marks if mark not in without)
    return f"[{codes}]" if codes else "(?:(?!))"


def rule_keys(forms: Sequence[str]) -> list[str]:
    """Normalise forms for looking up rules: NFC, lower case, and one apostrophe and one hyphen.

    Unlike ``fold``, this keeps the number of characters, so that a position in the key is also a
    position in the NFC form.
    """
    text = unicodedata.normalize("NFC", "\0".join(forms)).replace("İ", "i").lower()
    for marks in APOSTROPHES + MODIFIER_APOSTROPHE, HYPHENS:
        for mark in marks[1:]:
            text = text.replace(mark, marks[0])
    return text.split("\0") if forms else []
