"""How a request names the words that it edits, and how pages show words and tags."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from baat.annotation.editing import Word
from baat.corpus import Tagset
from baat.web.core.pages.access import checked, malformed
from baat.web.core.pages.languages import explained

CONTEXT = 8


class TokenRef(NamedTuple):
    """Where a word is."""

    sentence: int
    word: int
    form: str

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "TokenRef":
        sentence, word, form = map(values.get, cls._fields)
        return cls(checked(sentence, int), checked(word, int), checked(form, str))

    def within(self, words: Sequence[Word]) -> Word | None:
        """The word, unless a split or a merge has moved it."""
        found = words[self.word] if self.word < len(words) else None
        return found if found and found["form"] == self.form else None


class SeenWord(NamedTuple):
    """A word as a page showed it."""

    sentence: int
    word: int
    form: str
    size: int
    """The sentence's length. After a split or a merge, a like word may stand in the same place."""
    tag: str = ""
    """A person's tag, never a suggestion."""
    copy: int = 0
    """The id of the ``Annotation`` that was shown, in a double batch."""

    @classmethod
    def at(cls, sentence: int, words: Sequence[Word], word: int, copy: int = 0) -> "SeenWord":
        return cls(
            sentence, word, words[word]["form"], len(words), words[word].get("tag", ""), copy
        )

    @classmethod
    def of(cls, posted: object) -> "SeenWord":
        values = cls._field_defaults | checked(posted, dict)
        kinds = cls.__annotations__
        return cls._make(checked(values.get(name), kinds[name]) for name in cls._fields)

    @classmethod
    def all_of(cls, posted: object) -> list["SeenWord"]:
        return [cls.of(word) for word in checked(posted, list)]

    @classmethod
    def only(cls, posted: object) -> "SeenWord":
        """From a list that must have exactly one word."""
        if len(words := cls.all_of(posted)) != 1:
            raise malformed()
        return words[0]

    @property
    def spot(self) -> TokenRef:
        return TokenRef(self.sentence, self.word, self.form)


class SeenSentence(NamedTuple):
    """A sentence as a page showed it. The fields mean what those of ``SeenWord`` do."""

    sentence: int
    forms: list[str]
    tags: list[str]
    copy: int = 0

    @classmethod
    def at(cls, sentence: int, words: Sequence[Word], copy: int = 0) -> "SeenSentence":
        forms, tags = [word["form"] for word in words], [word.get("tag", "") for word in words]
        return cls(sentence, forms, tags, copy)

    @classmethod
    def of(cls, posted: object) -> "SeenSentence":
        values = checked(posted, dict)
        forms, tags = strings(values.get("forms")), strings(values.get("tags"))
        if len(forms) != len(tags):
            raise malformed()
        sentence, copy = checked(values.get("sentence"), int), checked(values.get("copy", 0), int)
        return cls(sentence, forms, tags, copy)


def strings(posted: object) -> list[str]:
    return [checked(item, str) for item in checked(posted, list)]


def with_tags(words: Sequence[Word]) -> str:
    """For a message: each word, and its tag after a slash."""
    return " ".join("/".join(filter(None, [word["form"], word.get("tag")])) for word in words)


def in_context(words: Sequence[Word], at: int) -> dict[str, str]:
    forms = [word["form"] for word in words]
    before, after = forms[max(0, at - CONTEXT) : at], forms[at + 1 : at + 1 + CONTEXT]
    return {"before": " ".join(before), "match": forms[at], "after": " ".join(after)}


def described(tagset: Tagset) -> list[dict[str, Any]]:
    """The listed tags, as pickers show them."""
    return [explained(tagset, tag) for tag in tagset]
