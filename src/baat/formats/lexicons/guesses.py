"""The marks that say which values of a draft dictionary are guesses.

The marks repeat the guesses, as in ``tag=NOUN | en=house, home``. A value that differs from its
mark was changed by a person, so people need not say what they have corrected.
"""

from collections.abc import Mapping

# Beside these fields there are the glosses. They are named after their language, such as `en`.
TAG = "tag"
LEMMA = "lemma"
SPELLING = "spelling"
TRAIT = "baat-guessed"
"""The LIFT trait that holds the marks."""
FORM_TRAIT = "baat-confirmed"
"""The LIFT trait that holds what people have confirmed about a form, written like the marks."""
CONFIRMED = "Confirmed"
"""The status that a person gives to a sense in FLEx, to say that its guesses are right."""
_SEPARATOR = " | "


def to_marks(guesses: Mapping[str, str]) -> str:
    return _SEPARATOR.join(f"{field}={value}" for field, value in guesses.items() if value)


def from_marks(marks: str) -> dict[str, str]:
    """
    >>> from_marks("tag=NOUN | en=house, home")
    {'tag': 'NOUN', 'en': 'house, home'}
    """
    items = (item.partition("=") for item in marks.split(_SEPARATOR))
    return {field.strip(): value.strip() for field, _, value in items if value}
