"""Finding the texts of a language from its name or code."""

from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache

from iso639 import Lang, iter_langs

from baat.collection.fetching.offers import Offer
from baat.errors import InputError
from baat.formats.bitexts.languages import code_of
from baat.formats.tables.reading import normalise_names

MAX_SHOWN = 12
CODE_PREFIX = "code:"


@cache
def _by_code() -> dict[str, Lang]:
    languages = [language for language in iter_langs() if language.pt3]
    return {
        code: language
        for language in languages
        for code in (language.pt1, language.pt2b, language.pt3)
        if code
    }


def three_letters(code: str) -> str:
    """The ISO 639-3 code for any ISO 639 code. An unknown code is returned unchanged."""
    return _by_code()[code].pt3 if code in _by_code() else code


def _index(names: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    pairs = list(names)
    index = defaultdict(set)
    for key, (_, code) in zip(normalise_names([name for name, _ in pairs]), pairs, strict=True):
        if key:
            index[key].add(code)
    return dict(index)


@cache
def _standard_names() -> dict[str, set[str]]:
    languages = _by_code().values()
    return _index(
        (name, language.pt3)
        for language in languages
        for name in (language.name, *language.other_names())
    )


def _members(code: str) -> list[str]:
    """The languages that a macrolanguage such as Fulah stands for."""
    return [member.pt3 for member in _by_code()[code].individuals()] if code in _by_code() else []


class Languages:
    def __init__(self, offers: Iterable[Offer]) -> None:
        self.offers: dict[str, list[Offer]] = {}
        """By language code, the best first."""
        for offer in sorted(offers, key=Offer.rank):
            self.offers.setdefault(offer.code, []).append(offer)
        self._all = [offer for code in sorted(self.offers) for offer in self.offers[code]]
        self._names = _index(
            (name, offer.code) for offer in self._all for name in (offer.language, offer.own_name)
        )

    def related(self, query: str) -> list[Offer]:
        """The texts of every language that the query may mean."""
        codes = [
            member for code in self._possible_codes(query) for member in (code, *_members(code))
        ]
        found = [offer for code in dict.fromkeys(codes) for offer in self.offers.get(code, [])]
        return self._with_id(query) or found

    def exact(self, query: str) -> list[Offer]:
        """The texts of the one language that the query means. An ambiguous query is an error."""
        if found := self._with_id(query):
            return found
        codes = sorted(
            {
                member
                for code in self._possible_codes(query)
                for member in self._codes_with_texts(code)
            }
        )
        if len(codes) > 1 and any(code in self.offers for code in codes):
            plain = query.strip().lower()
            hint = f" (for {plain}, write {CODE_PREFIX}{plain})" if plain in codes else ""
            raise InputError(
                f"{query!r} may be {self._list_names(codes)}. Which? Give its code{hint}."
            )
        return self.offers.get(codes[0], []) if codes else []

    def advice(self, query: str) -> str:
        """What the user may have meant, as a sentence."""
        [key] = normalise_names([query.rpartition(":")[2].removeprefix("UD_")])
        meant = self._possible_codes(query)
        ids = _index((offer.name, offer.id) for offer in self._all).get(key)
        if ids and not meant:
            return f" Did you mean {' or '.join(sorted(ids))}?"
        macrolanguages = [code for code in self.offers if not meant.isdisjoint(_members(code))]
        names = [name for name in sorted(self._names) if len(key) > 3 and key in name]
        names += get_close_matches(key, self._names, cutoff=0.7)
        codes = [*macrolanguages, *(code for name in names for code in sorted(self._names[name]))]
        return f" Did you mean {self._list_names(list(dict.fromkeys(codes)))}?" if codes else ""

    def _with_id(self, query: str) -> list[Offer]:
        if ":" not in query:
            return []
        similar_ids = _index((offer.id, offer.id) for offer in self._all).get(
            normalise_names([query])[0], set()
        )
        return [offer for offer in self._all if offer.id in ({query} & similar_ids or similar_ids)][
            :1
        ]

    def _possible_codes(self, query: str) -> set[str]:
        """Many codes are also names: ``dan`` is Danish, and Dan is spoken in Côte d'Ivoire."""
        query = query.strip()
        code = three_letters(query.lower().removeprefix(CODE_PREFIX))
        coded = {code} if code in self.offers or code in _by_code() else set()
        if query.lower().startswith(CODE_PREFIX):
            return coded
        [key] = normalise_names([query])
        if key in self._names or (coded and query.islower()):
            return coded | self._names.get(key, set())
        named = _standard_names().get(key, set())
        usual = code_of(query)  # This also knows the names in French.
        return coded | named | ({three_letters(usual)} if usual else set())

    def _codes_with_texts(self, code: str) -> list[str]:
        """A macrolanguage with no text of its own stands for those of its members that have one."""
        members = [member for member in _members(code) if member in self.offers]
        return [code] if code in self.offers or not members else members

    def _list_names(self, codes: list[str]) -> str:
        names = [
            f"{_by_code()[code].name if code in _by_code() else self.offers[code][0].language}"
            f" ({code})"
            for code in codes
        ]
        more = [f"{len(names) - MAX_SHOWN} more"] if len(names) > MAX_SHOWN else []
        *first, last = *names[:MAX_SHOWN], *more
        return f"{', '.join(first)} or {last}" if first else last
