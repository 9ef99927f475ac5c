"""What a tagset says about words: its examples, and the tag of each punctuation mark."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from baat.corpus.lexicon import Entry, Lexicon
from baat.corpus.tagsets.tagset import Tagset

_EXPLANATION = re.compile(r"(?<!\S)\([^()]*\w[^()]*\)")
"""Matches the ``(the)`` of the example ``bi (the)``."""
_SYMBOLS = "%‰&#@§"
"""Unicode classes these as punctuation, but they stand for words."""
USUAL_MARKS = '.,:;?!("-'
_OTHER_NAMES = {".": "period", "!": "exclamation point"}
"""Usual names of punctuation marks, besides their names in Unicode."""


def example_lexicon(tagset: Tagset) -> Lexicon:
    """The tagset's example words as a lexicon, without their explanations in brackets.

    >>> example_lexicon(Tagset.built_in("wolof")).readings("bi")
    ('ARTD', 'PREL')
    """
    return Lexicon.of(
        Entry(word, tag, kind="complete" if is_punctuation(word) else "example")
        for tag in tagset
        for word in example_words(tagset, tag)
    )


def example_words(tagset: Tagset, tag: str) -> list[str]:
    """The examples of a tag that are single words of the user's language."""
    examples = list(tagset[tag].examples)
    # The universal tagsets explain their tags with English words. A tagset that was made by
    # editing one of them still has these.
    for name in "upos", "universal":
        for entry in Tagset.built_in(name).tags.values():
            if set(entry.examples) <= set(examples):
                english = [word for word in entry.examples if not is_punctuation(word)]
                examples = [word for word in examples if word not in english]
    words = (_EXPLANATION.sub("", example).split() for example in examples)
    single = (parts for parts in words if len(parts) == 1 or all(map(is_punctuation, parts)))
    return [word for parts in single for word in parts]


def is_punctuation(word: str) -> bool:
    """Whether a word has only punctuation marks."""
    return bool(word) and all(
        unicodedata.category(letter)[0] == "P" and letter not in _SYMBOLS for letter in word
    )


def punctuation_tags(tagset: Tagset, marks: Iterable[str]) -> dict[str, str]:
    """The tag of each punctuation mark. The result is empty if the tagset has no such tag.

    A mark that is no example gets the tag that is named after it, such as COMMA. Failing that, it
    gets the tag of a similar mark, or the most general punctuation tag.

    >>> punctuation_tags(Tagset.built_in("wolof"), [",", "«"])
    {',': '$,', '«': '$('}
    """
    examples = {tag: example_words(tagset, tag) for tag in tagset}
    tags = [tag for tag in tagset if _is_punctuation_tag(tagset, tag, examples[tag])]

    def preference(mark: str, tag: str) -> tuple[bool | int, ...]:
        groups = {_mark_group(word) for word in examples[tag] if is_punctuation(word)}
        names = {_letters(tag), _letters(tagset[tag].description)}
        return (
            mark in examples[tag],
            not names.isdisjoint(_names_of(mark)),
            _mark_group(mark) in groups,
            tag == "PUNCT",
            not groups and not _is_named_after_mark(tag),
            len({unicodedata.category(word[0]) for word in examples[tag]}),
            len(groups),
        )

    return {mark: max(tags, key=lambda tag: preference(mark, tag)) for mark in marks if tags}


def _is_punctuation_tag(tagset: Tagset, tag: str, examples: Sequence[str]) -> bool:
    entry = tagset[tag]
    if entry.upos:
        return entry.upos == "PUNCT"
    if examples:
        return 2 * sum(map(is_punctuation, examples)) > len(examples)
    names = _letters(tag), _letters(entry.description)
    is_general = any(name.startswith(("punc", "ponct")) for name in names)
    return is_general or is_punctuation(tag) or _is_named_after_mark(tag)


def _mark_group(mark: str) -> str:
    """A name that similar marks share, such as all quotation marks or all dashes."""
    name = unicodedata.name(mark[0], "")
    for group in "QUOTATION", "QUESTION", "EXCLAMATION", "FULL STOP", "COMMA", "SEMICOLON":
        if group in name:
            return "ELLIPSIS" if mark.startswith("..") else group
    if mark == "…":
        return "ELLIPSIS"
    category = unicodedata.category(mark[0])
    return {"Ps": "BRACKET", "Pe": "BRACKET", "Pd": "DASH"}.get(category, name)


def _names_of(mark: str) -> set[str]:
    names = unicodedata.name(mark, "") if len(mark) == 1 else "", _OTHER_NAMES.get(mark, "")
    return {_letters(name) for name in names if name}


def _is_named_after_mark(tag: str) -> bool:
    return any(_letters(tag) in _names_of(mark) for mark in ".,:;?!")


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text)).lower()
