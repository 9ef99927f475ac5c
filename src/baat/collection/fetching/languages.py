"""From what a user calls a language to the texts in it."""

from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache

from iso639 import Lang, iter_langs

from baat.collection.fetching.offers import Offer
from baat.errors import InputError
from baat.formats.bitexts.languages import code_of
from baat.formats.tables.reading import keys

SHOWN = 12
AS_CODE = "code:"


@cache
def _by_code() -> dict[str, Lang]:
    languages = [it for it in iter_langs() if it.pt3]
    return {code: it for it in languages for code in (it.pt1, it.pt2b, it.pt3) if code}


def three_letters(code: str) -> str:
    """The ISO 639-3 code for any ISO 639 code. A code that it lacks is kept."""
    return _by_code()[code].pt3 if code in _by_code() else code


def _index(names: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    pairs = list(names)
    index = defaultdict(set)
    for key, (_, code) in zip(keys([name for name, _ in pairs]), pairs, strict=True):
        if key:
            index[key].add(code)
    return dict(index)


@cache
def _standard_names() -> dict[str, set[str]]:
    languages = _by_code().values()
    return _index((name, it.pt3) for it in languages for name in (it.name, *it.other_names()))


def _members(code: str) -> list[str]:
    """The languages that a macrolanguage such as Fulah stands for."""
    return [it.pt3 for it in _by_code()[code].individuals()] if code in _by_code() else []


class Languages:
    def __init__(self, offers: Iterable[Offer]) -> None:
        self.offers: dict[str, list[Offer]] = {}
        """By language code, the best first."""
        for offer in sorted(offers, key=Offer.rank):
            self.offers.setdefault(offer.code, []).append(offer)
        self._all = [offer for code in sorted(self.offers) for offer in self.offers[code]]
        self._names = _index(
            (name, it.code) for it in self._all for name in (it.language, it.own_name)
        )

    def related(self, query: str) -> list[Offer]:
        """The texts of every language that the query may mean."""
        codes = [it for code in self._meanings(query) for it in (code, *_members(code))]
        found = [offer for code in dict.fromkeys(codes) for offer in self.offers.get(code, [])]
        return self._with_id(query) or found

    def only(self, query: str) -> list[Offer]:
        """The texts of the one language that the query means. A doubt is put to the user."""
        if found := self._with_id(query):
            return found
        codes = sorted({it for code in self._meanings(query) for it in self._narrowed(code)})
        if len(codes) > 1 and any(code in self.offers for code in codes):
            plain = query.strip().lower()
            hint = f" (for {plain}, write {AS_CODE}{plain})" * (plain in codes)
            raise InputError(f"{query!r} may be {self._named(codes)}. Which? Give its code{hint}.")
        return self.offers.get(codes[0], []) if codes else []

    def advice(self, query: str) -> str:
        """What the user may have meant, as a sentence."""
        [key] = keys([query.rpartition(":")[2].removeprefix("UD_")])
        meant = self._meanings(query)
        ids = _index((it.name, it.id) for it in self._all).get(key)
        if ids and not meant:
            return f" Did you mean {' or '.join(sorted(ids))}?"
        wider = [code for code in self.offers if not meant.isdisjoint(_members(code))]
        names = [name for name in sorted(self._names) if len(key) > 3 and key in name]
        names += get_close_matches(key, self._names, cutoff=0.7)
        codes = [*wider, *(code for name in names for code in sorted(self._names[name]))]
        return f" Did you mean {self._named(list(dict.fromkeys(codes)))}?" if codes else ""

    def _with_id(self, query: str) -> list[Offer]:
        if ":" not in query:
            return []
        alike = _index((it.id, it.id) for it in self._all).get(keys([query])[0], set())
        return [it for it in self._all if it.id in ({query} & alike or alike)][:1]

    def _meanings(self, query: str) -> set[str]:
        """Many codes are also names: ``dan`` is Danish, and Dan is spoken in Côte d'Ivoire."""
        query = query.strip()
        code = three_letters(query.lower().removeprefix(AS_CODE))
        coded = {code} if code in self.offers or code in _by_code() else set()
        if query.lower().startswith(AS_CODE):
            return coded
        [key] = keys([query])
        if key in self._names or (coded and query.islower()):
            return coded | self._names.get(key, set())
        named = _standard_names().get(key, set())
        usual = code_of(query)  # This also knows the names in French.
        return coded | named | ({three_letters(usual)} if usual else set())

    def _narrowed(self, code: str) -> list[str]:
        """A macrolanguage with no text of its own stands for those of its members that have one."""
        members = [it for it in _members(code) if it in self.offers]
        return [code] if code in self.offers or not members else members

    def _named(self, codes: list[str]) -> str:
        names = [
            f"{_by_code()[code].name if code in _by_code() else self.offers[code][0].language}"
            f" ({code})"
            for code in codes
        ]
        more = [f"{len(names) - SHOWN} more"] * (len(names) > SHOWN)
        *first, last = *names[:SHOWN], *more
        return f"{', '.join(first)} or {last}" if first else last
