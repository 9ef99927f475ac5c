"""The fixed words of a printed dictionary, in the language of its first glosses."""

from collections.abc import Mapping

_ENGLISH = {
    "title": "Dictionary",
    "en": "English",
    "fr": "French",
    "und": "Meanings",
    "words": "Words",
    "index": "Index",
    "forms": "Forms",
    "count": "× in the texts",
    "search": "Search for a word or a meaning",
    "nothing": "Nothing was found.",
    "more": "Show more",
    "guess": "a guess by the computer",
    "about": "This is a draft. A ? marks a guess by the computer, which nobody has checked. "
    "A ?? marks a doubtful guess.",
    "script": "Open this file in a web browser, such as Chrome or Firefox.",
}
_FRENCH = {
    "title": "Dictionnaire",
    "en": "Anglais",
    "fr": "Français",
    "und": "Sens",
    "words": "Mots",
    "index": "Index",
    "forms": "Formes",
    "count": "× dans les textes",
    "search": "Chercher un mot ou un sens",
    "nothing": "Aucun résultat.",
    "more": "Afficher la suite",
    "guess": "proposition de l’ordinateur",
    "about": "Ceci est une ébauche. Le signe ? marque une proposition de l’ordinateur, que "
    "personne n’a vérifiée. Le signe ?? marque une proposition douteuse.",
    "script": "Ouvrez ce fichier dans un navigateur, comme Chrome ou Firefox.",
}
_TAGS = {
    "ADJ": ("adjective", "adjectif"),
    "ADP": ("adposition", "adposition"),
    "ADV": ("adverb", "adverbe"),
    "AUX": ("auxiliary", "auxiliaire"),
    "CCONJ": ("conjunction", "conjonction"),
    "DET": ("determiner", "déterminant"),
    "INTJ": ("interjection", "interjection"),
    "NOUN": ("noun", "nom"),
    "NUM": ("numeral", "numéral"),
    "PART": ("particle", "particule"),
    "PRON": ("pronoun", "pronom"),
    "PROPN": ("name", "nom propre"),
    "SCONJ": ("subordinator", "subordonnant"),
    "VERB": ("verb", "verbe"),
    "X": ("other", "autre"),
}
DOUBTFUL = 0.3  # A gloss with a lower confidence gets two question marks.


def wording(language: str) -> Mapping[str, str]:
    return _FRENCH if language == "fr" else _ENGLISH


def language_name(code: str, language: str) -> str:
    """The name of a language of the glosses, or its code in capitals."""
    return wording(language).get(code, code.upper())


def tag_name(tag: str, language: str) -> str:
    """The name of a universal tag. A tag of another tagset is shown as it is."""
    return _TAGS[tag][language == "fr"] if tag in _TAGS else tag


def guess_mark(is_confirmed: bool, confidence: float | None = None) -> str:
    if is_confirmed:
        return ""
    return "??" if confidence is not None and confidence < DOUBTFUL else "?"
