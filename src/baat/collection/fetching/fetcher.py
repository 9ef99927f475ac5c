"""Choosing among the available texts, and downloading them after their licences are shown."""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from baat.collection.fetching import sites
from baat.collection.fetching.cache import Cache, copy
from baat.collection.fetching.downloads import Downloader, Missing, Unavailable
from baat.collection.fetching.languages import Languages
from baat.collection.fetching.offers import Fetched, Licence, Offer, clean_text
from baat.errors import InputError, capture_warnings, notes
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike, save_bytes

CATALOGUE_DAYS = 30
PAGE_MEGABYTES = 20
SHOWN_OTHERS = 5


class Fetcher:
    """Bibles from eBible.org and bible-corpus, and treebanks from Universal Dependencies.

    A query is a language's name or code, or the id of one text. ``restricted`` allows Bibles that
    may not be redistributed. ``refresh`` reads the catalogues again and replaces outdated texts.
    """

    def __init__(
        self,
        *,
        cache: PathLike | None = None,
        base_url: str | None = None,
        restricted: bool = False,
        refresh: bool = False,
        delay: float = 1,
        timeout: float = 30,
    ) -> None:
        root = cache or os.environ.get("BAAT_FETCH_CACHE")
        self.cache = Cache(Path(root) if root else user_cache_path("baat", False) / "texts")
        self.restricted, self.refresh = restricted, refresh
        self._downloader = Downloader(base_url or os.environ.get("BAAT_FETCH_URL"), delay, timeout)
        self._offers: dict[str, list[Offer]] = {}
        self._languages: dict[tuple[str, ...], Languages] = {}
        self.unread: dict[str, str] = {}
        """The collections whose catalogue could not be read, each with the reason."""

    def bible(self, query: str) -> Path:
        """Download the most complete Bible of a language, and return its file."""
        [choices] = self.choose(query)
        if choices[0].is_treebank:
            raise InputError(f"{query} is a treebank, not a Bible.")
        return self.fetch(choices).files[0]

    def find(self, query: str | None = None, *, treebanks: bool = False) -> list[Offer]:
        """All texts, or those that a query may mean; with ``treebanks``, no Bibles."""
        languages = self._languages_in(sites.TREEBANKS if treebanks else sites.SITES)
        if query is None:
            return [offer for code in sorted(languages.offers) for offer in languages.offers[code]]
        if found := languages.related(query):
            return found
        raise self._not_found("treebank" if treebanks else "text", query, languages)

    def cached(self) -> list[Fetched]:
        return [fetched for name in sites.SITES for fetched in self.cache.all(name)]

    def choose(self, query: str, *, treebanks: bool = False) -> list[list[Offer]]:
        """Lists of alternatives for ``fetch``: one list for a Bible, or one for each treebank."""
        named = query.partition(":")[0].lower()
        if ":" in query and named in sites.SITES:
            collections, treebanks = [named], named in sites.TREEBANKS
        else:
            collections = list(sites.TREEBANKS if treebanks else sites.BIBLES)
        languages = self._languages_in(collections)
        if not (offers := languages.exact(query)):
            raise self._not_found("treebank" if treebanks else "Bible", query, languages)
        if treebanks:
            return [[offer] for offer in offers]
        allowed = [offer for offer in offers if self._is_allowed(offer) or self.cache.get(offer)]
        if not allowed:
            raise InputError(
                _rights_message(next((offer for offer in offers if offer.downloadable), offers[0]))
            )
        if others := [offer.id for offer in offers if offer != allowed[0]]:
            shown = ", ".join(others[:SHOWN_OTHERS])
            if len(others) > SHOWN_OTHERS:
                shown += ", ..."
            notes.info(
                Technical(
                    "The fullest New Testament that can be had is chosen. Others: {others}. "
                    "To compare them, use `baat.fetch` with {code} and `list=True`.",
                    others=shown,
                    code=offers[0].code,
                )
            )
        return [allowed]

    def choose_all(self, *, treebanks: bool = False) -> list[list[Offer]]:
        """Every treebank, or a Bible for each language that has some of the New Testament."""
        if treebanks:
            return [[offer] for offer in self.find(treebanks=True)]
        offers = self._languages_in(sites.BIBLES).offers
        usable = [
            [offer for offer in offers[code] if self._is_allowed(offer) and offer.chapters != 0]
            for code in sorted(offers)
        ]
        if left := usable.count([]):
            notes.info("Languages left out for their rights or lack of a New Testament: %d.", left)
        return list(filter(None, usable))

    def fetch(self, choices: Sequence[Offer], folder: PathLike | None = None) -> Fetched:
        """Download the first available choice, and copy it to ``folder`` if that is given."""
        offer, *others = choices
        try:
            fetched = self._fetch(offer)
        except (Missing, Unavailable) as error:
            if isinstance(error, Unavailable):  # A temporary fault, so download no worse choice.
                others = [other for other in others if self.cache.get(other)]
            if not others:
                raise
            notes.warning("%s Taking %s instead.", error, others[0].id)
            return self.fetch(others, folder)
        if fetched.offer.counted and not offer.counted:
            notes.info("  It has: %s.", fetched.offer.extent)
            if others and others[0].rank() < fetched.offer.rank():
                notes.info("%s may have more chapters.", others[0].id)
                return self.fetch(sorted([fetched.offer, *others], key=Offer.rank), folder)
        return copy(fetched, Path(folder)) if folder else fetched

    def licence(self, offer: Offer) -> Licence:
        def read(url: str) -> str:
            # Only the ASCII characters of these pages are needed.
            return self._downloader.get(url, PAGE_MEGABYTES).decode(errors="replace")

        return sites.SITES[offer.collection].licence(offer, read)

    def _is_allowed(self, offer: Offer) -> bool:
        return offer.downloadable and (offer.redistributable or self.restricted)

    def _fetch(self, offer: Offer) -> Fetched:
        kept = self.cache.get(offer)
        renew = self.refresh and self._is_allowed(offer)
        if kept and not (renew and kept.offer.version != offer.version):
            notes.info("%s\n  Licence: %s\n  Already downloaded.", kept.offer, kept.licence)
            return kept
        if not self._is_allowed(offer):
            raise InputError(_rights_message(offer))
        site = sites.SITES[offer.collection]
        licence = self.licence(offer)
        notes.info("%s\n  Licence: %s\n  Downloading...", offer, licence)
        download = InputFile.of(offer.id, self._downloader.get(site.address(offer), site.megabytes))
        if download.head.lstrip()[:14].lower().startswith((b"<!doctype html", b"<html")):
            raise Unavailable("a web page came in its place. Try again later.", offer.id)
        try:
            with capture_warnings():  # The reader's warnings are shown when the text is used.
                offer, files = site.files(offer, download)
        except InputError as error:
            raise Missing(f"the download was not kept: {clean_text(str(error))}") from None
        return self.cache.put(offer, licence, files)

    def _languages_in(self, collections: Iterable[str]) -> Languages:
        """The texts that these collections list, and downloaded ones that they no longer list."""
        names = tuple(collections)
        if names not in self._languages:
            for name in names:
                if name not in self._offers:
                    self._offers[name] = self._collection(name)
            offers = [offer for name in names for offer in self._offers[name]]
            unread = [name for name in names if name in self.unread]
            if not offers:
                raise Unavailable(
                    f"{self.unread[unread[0]]} Nothing has been downloaded to {self.cache.root} "
                    "that would serve."
                )
            for name in unread:
                notes.warning("%s was not searched: %s", sites.SITES[name].title, self.unread[name])
            self._languages[names] = Languages(offers)
        return self._languages[names]

    def _collection(self, name: str) -> list[Offer]:
        offers = {fetched.offer.id: fetched.offer for fetched in self.cache.all(name)}
        for offer in self._catalogue(name):
            kept = offers.get(offer.id)
            if kept and kept.counted and not offer.counted:
                offer = replace(offer, chapters=kept.chapters, counted=True)
            offers[offer.id] = offer
        return list(offers.values())

    def _catalogue(self, name: str) -> list[Offer]:
        site = sites.SITES[name]
        paths = [self.cache.catalogue(name, url) for url in site.catalogues]
        kept: list[Offer] = []
        with suppress(InputError):
            kept = sites.listed(site, [InputFile.at(path, "utf-8") for path in paths])
        if kept and not self.refresh and _days_old(paths[0]) < CATALOGUE_DAYS:
            return kept
        try:
            pages = {url: self._downloader.get(url, PAGE_MEGABYTES) for url in site.catalogues}
            offers = sites.listed(site, [InputFile.of(*page, "utf-8") for page in pages.items()])
        except InputError as error:
            if kept:
                age = _days_old(paths[0])
                notes.warning("%s Using the list of %s from %d days ago.", error, site.title, age)
            else:
                self.unread[name] = str(error)
            return kept
        for path, page in zip(paths, pages.values(), strict=True):
            save_bytes(path, page)
        return offers

    def _not_found(self, kind: str, query: str, languages: Languages) -> InputError:
        where = " in what could be searched" if self.unread else ""
        return InputError(f"no {kind} was found for {query!r}{where}.{languages.advice(query)}")


def _rights_message(offer: Offer) -> Message:
    parts: dict[str, Any] = {"id": offer.id, "language": offer.language, "rights": offer.rights}
    if not offer.downloadable:
        return Message(
            "{id}, the Bible in {language}, is not offered for download. "
            "Ask its publisher: {rights}",
            **parts,
        )
    return Technical(
        "{id}, the Bible in {language}, may not be redistributed ({rights}). If its terms allow "
        "what you will do, use `baat.fetch` with {id} and `restricted=True`.",
        **parts,
    )


def _days_old(path: Path) -> float:
    return (time.time() - path.stat().st_mtime) / 86_400
