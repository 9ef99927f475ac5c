"""Writing a dictionary as one web page, which works on a phone without a connection.

The entries are JSON inside the page. Its script draws only those that are being looked at.
"""

import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from baat.formats.lexicons.guesses import LEMMA, TAG
from baat.sharing.dictionary.alphabet import Alphabet
from baat.sharing.dictionary.entries import Article, by_initial, reverse_index
from baat.sharing.dictionary.wording import guess_mark, language_name, tag_name, wording
from baat.text import fold, plain


def to_page(
    articles: Sequence[Article],
    languages: Sequence[str],
    alphabet: Alphabet,
    title: str,
    language: str,
) -> str:
    words = wording(languages[0])
    headwords = [article.entry.word for article in articles]
    indexes = []
    for name in languages:
        if index := reverse_index(articles, name):
            letters = _letters([gloss for gloss, _ in index], Alphabet())
            indexes.append(
                {
                    "language": name,
                    "name": language_name(name, languages[0]),
                    "items": index,
                    "letters": letters,
                }
            )
    characters = sorted(set("".join(headwords).lower()) | set("’ʼ"))
    data = {
        "wording": words,
        "language": language,
        "languages": languages,
        "articles": [_article(article, languages) for article in articles],
        "letters": _letters(headwords, alphabet),
        "indexes": indexes,
        # A phone's keyboard may lack the special letters, so the search accepts plain ones.
        "plain": {
            letter: bare
            for letter, bare in zip(characters, plain(fold(characters)), strict=True)
            if letter != bare
        },
    }
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    has_guesses = any(article.entry.guesses() for article in articles)
    labels = {name: words[name] for name in ("search", "more", "script")}
    labels |= {"title": title, "about": words["about"] if has_guesses else ""}
    return Template(_asset("page.html")).substitute(
        {name: escape(label) for name, label in labels.items()},
        lang=languages[0],
        data=text.replace("<", "\\u003c"),  # So no text can end the script element.
        style=_asset("page.css"),
        code=_asset("page.js"),
    )


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _letters(words: Sequence[str], alphabet: Alphabet) -> list[tuple[str, int, int]]:
    """Each initial letter, with the number of its first word and the number after its last."""
    return [(letter, found[0], found[-1] + 1) for letter, found in by_initial(words, alphabet)]


def _article(article: Article, languages: Sequence[str]) -> list[Any]:
    """A list is shorter than an object. ``page.js`` names its items."""
    entry = article.entry
    tag = [tag_name(entry.tag, languages[0]), guess_mark(TAG in entry.confirmed)]
    glosses = [
        [entry.gloss(name), guess_mark(name in entry.confirmed, entry.confidence(name))]
        for name in languages
    ]
    examples = [
        [text, reference, *(translations.get(name, "") for name in languages)]
        for text, translations, reference in entry.examples
    ]
    forms = [[form.word, guess_mark(LEMMA in form.confirmed)] for form in article.forms]
    mark = guess_mark(not article.is_guess)
    return [entry.word, mark, tag, entry.count, forms, glosses, examples]
