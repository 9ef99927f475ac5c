"""How a request names the words that it edits, and how pages show words and tags."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from baat.annotation.editing import Word
from baat.annotation.interlinear import LINES
from baat.corpus import Tagset
from baat.web.core.pages.access import checked, malformed
from baat.web.core.pages.languages import describe_tag

CONTEXT = 8
"""How many words are shown on each side of a word in a concordance line."""


class TokenRef(NamedTuple):
    """A reference to a word: the id of its sentence, its index from 0, and its form."""

    sentence: int
    word: int
    form: str

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> "TokenRef":
        """Read a reference from JSON, and check the types of its values."""
        sentence, word, form = map(values.get, cls._fields)
        return cls(checked(sentence, int), checked(word, int), checked(form, str))

    def within(self, words: Sequence[Word]) -> Word | None:
        """The word in ``words`` that this refers to, or ``None`` if a split or a join moved it."""
        word = words[self.word] if self.word < len(words) else None
        return word if word and word["form"] == self.form else None


class SeenWord(NamedTuple):
    """A word as a page showed it. An edit sends this, so that conflicts can be detected."""

    sentence: int
    word: int
    form: str
    size: int
    """The sentence's length. This detects a split that moved an identical form to this index."""
    tag: str = ""
    """A person's tag, never a suggestion."""
    copy: int = 0
    """The id of the ``Annotation`` that was shown, in a double batch."""
    given: dict[str, str] = {}  # noqa: RUF012 (never modified)
    """People's values in the interlinear lines."""

    @classmethod
    def at(cls, sentence: int, words: Sequence[Word], word: int, copy: int = 0) -> "SeenWord":
        """Describe the word with the index ``word`` as it is now."""
        now = words[word]
        return cls(sentence, word, now["form"], len(words), now.get("tag", ""), copy, given(now))

    @classmethod
    def of(cls, posted: object) -> "SeenWord":
        """Read one word from a request's JSON."""
        values = cls._field_defaults | checked(posted, dict)
        types = cls.__annotations__
        simple = [checked(values.get(name), types[name]) for name in cls._fields[:-1]]
        return cls._make([*simple, line_values(values["given"])])

    @classmethod
    def all_of(cls, posted: object) -> list["SeenWord"]:
        return [cls.of(word) for word in checked(posted, list)]

    @classmethod
    def only(cls, posted: object) -> "SeenWord":
        """Read a list from a request's JSON that must have exactly one word."""
        words = cls.all_of(posted)
        if len(words) != 1:
            raise malformed()
        return words[0]

    def value(self, line: str) -> str:
        return self.tag if line == "tag" else self.given.get(line, "")

    @property
    def token_ref(self) -> TokenRef:
        return TokenRef(self.sentence, self.word, self.form)


class SeenSentence(NamedTuple):
    """A sentence as a page showed it. The fields mean what those of ``SeenWord`` do."""

    sentence: int
    forms: list[str]
    tags: list[str]
    copy: int = 0
    given: Sequence[dict[str, str]] = ()
    """For each word. It is empty if the page showed no interlinear lines."""

    @classmethod
    def at(cls, sentence: int, words: Sequence[Word], copy: int = 0) -> "SeenSentence":
        forms, tags = [word["form"] for word in words], [word.get("tag", "") for word in words]
        return cls(sentence, forms, tags, copy, list(map(given, words)))

    @classmethod
    def of(cls, posted: object) -> "SeenSentence":
        values = checked(posted, dict)
        forms, tags = strings(values.get("forms")), strings(values.get("tags"))
        lines = list(map(line_values, checked(values.get("given", []), list)))
        if len(forms) != len(tags) or len(lines) not in (0, len(forms)):
            raise malformed()
        sentence = checked(values.get("sentence"), int)
        copy = checked(values.get("copy", 0), int)
        return cls(sentence, forms, tags, copy, lines)

    def matches(self, now: "SeenSentence") -> bool:
        """Whether nothing that the page showed has changed."""
        return self.tags == now.tags and (not self.given or self.given == now.given)


def given(word: Word) -> dict[str, str]:
    """People's values in the interlinear lines of a word."""
    return {line: word[line] for line in LINES if line in word}


def line_values(posted: object) -> dict[str, str]:
    """Check that a value from a request has a string for each of some interlinear lines."""
    values = checked(posted, dict)
    if values.keys() - set(LINES):
        raise malformed()
    return {line: checked(value, str) for line, value in values.items()}


def strings(posted: object) -> list[str]:
    """Check that a value from a request is a list of strings, and return it."""
    return [checked(item, str) for item in checked(posted, list)]


def with_tags(words: Sequence[Word], lines: Iterable[str] = ("tag",)) -> str:
    """The words as ``form/TAG``, or with their values in other ``lines``, for a message."""
    keys = ["form", *lines]
    return " ".join("/".join(filter(None, map(word.get, keys))) for word in words)


def in_context(words: Sequence[Word], index: int) -> dict[str, str]:
    """A concordance line: the word at ``index``, with the text before and after it."""
    forms = [word["form"] for word in words]
    before, after = forms[max(0, index - CONTEXT) : index], forms[index + 1 : index + 1 + CONTEXT]
    return {"before": " ".join(before), "match": forms[index], "after": " ".join(after)}


def describe_tags(tagset: Tagset) -> list[dict[str, Any]]:
    """Each listed tag with its description and examples, for the menus of tags."""
    return [describe_tag(tagset, tag) for tag in tagset]
