"""Choosing among the texts on offer, and getting them with their licences shown first."""

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from platformdirs import user_cache_path

from baat.collection.fetching import sites
from baat.collection.fetching.cache import Cache, copy
from baat.collection.fetching.downloads import Downloader, Missing, Unavailable
from baat.collection.fetching.languages import Languages
from baat.collection.fetching.offers import Fetched, Licence, Offer, remark
from baat.errors import InputError, notes, warnings_noted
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
        self._web = Downloader(base_url or os.environ.get("BAAT_FETCH_URL"), delay, timeout)
        self._offers: dict[str, list[Offer]] = {}
        self._languages: dict[tuple[str, ...], Languages] = {}
        self.unread: dict[str, str] = {}
        """The collections whose catalogue could not be had, and why."""

    def bible(self, query: str) -> Path:
        """The file of a language's fullest Bible."""
        [choices] = self.choose(query)
        if choices[0].is_treebank:
            raise InputError(f"{query} is a treebank, not a Bible.")
        return self.fetch(choices).files[0]

    def find(self, query: str | None = None, *, treebanks: bool = False) -> list[Offer]:
        """All texts, or those that a query may mean; with ``treebanks``, no Bibles."""
        languages = self._among(sites.TREEBANKS if treebanks else sites.SITES)
        if query is None:
            return [it for code in sorted(languages.offers) for it in languages.offers[code]]
        if found := languages.related(query):
            return found
        raise self._nothing("treebank" if treebanks else "text", query, languages)

    def cached(self) -> list[Fetched]:
        return [fetched for name in sites.SITES for fetched in self.cache.all(name)]

    def choose(self, query: str, *, treebanks: bool = False) -> list[list[Offer]]:
        """What to get, as choices for ``fetch``: one Bible, or each of the language's treebanks."""
        named = query.partition(":")[0].lower()
        if ":" in query and named in sites.SITES:
            collections, treebanks = [named], named in sites.TREEBANKS
        else:
            collections = list(sites.TREEBANKS if treebanks else sites.BIBLES)
        languages = self._among(collections)
        if not (offers := languages.only(query)):
            raise self._nothing("treebank" if treebanks else "Bible", query, languages)
        if treebanks:
            return [[offer] for offer in offers]
        allowed = [it for it in offers if self._may_have(it) or self.cache.get(it)]
        if not allowed:
            raise InputError(_refusal(next((it for it in offers if it.downloadable), offers[0])))
        if others := [it.id for it in offers if it != allowed[0]]:
            shown = ", ".join(others[:SHOWN_OTHERS] + ["..."] * (len(others) > SHOWN_OTHERS))
            notes.info(
                "The fullest New Testament that can be had is chosen. Others: %s. "
                "`baat fetch %s --list` compares them.",
                *(shown, offers[0].code),
            )
        return [allowed]

    def choose_all(self, *, treebanks: bool = False) -> list[list[Offer]]:
        """Every treebank, or a Bible for each language that has some of the New Testament."""
        if treebanks:
            return [[offer] for offer in self.find(treebanks=True)]
        offers = self._among(sites.BIBLES).offers
        usable = [
            [it for it in offers[code] if self._may_have(it) and it.chapters != 0]
            for code in sorted(offers)
        ]
        if left := usable.count([]):
            notes.info("Languages left out for their rights or lack of a New Testament: %d.", left)
        return list(filter(None, usable))

    def fetch(self, choices: Sequence[Offer], folder: PathLike | None = None) -> Fetched:
        """The first of the choices that can be had. It is also copied to ``folder``, if given."""
        offer, *others = choices
        try:
            fetched = self._fetch(offer)
        except (Missing, Unavailable) as error:
            if isinstance(error, Unavailable):  # No second best is downloaded for a passing fault.
                others = [it for it in others if self.cache.get(it)]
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
            # Only the ASCII in these pages is of use.
            return self._web.get(url, PAGE_MEGABYTES).decode(errors="replace")

        return sites.SITES[offer.collection].licence(offer, read)

    def _may_have(self, offer: Offer) -> bool:
        return offer.downloadable and (offer.redistributable or self.restricted)

    def _fetch(self, offer: Offer) -> Fetched:
        kept = self.cache.get(offer)
        renew = self.refresh and self._may_have(offer)
        if kept and not (renew and kept.offer.version != offer.version):
            notes.info("%s\n  Licence: %s\n  Already downloaded.", kept.offer, kept.licence)
            return kept
        if not self._may_have(offer):
            raise InputError(_refusal(offer))
        site = sites.SITES[offer.collection]
        licence = self.licence(offer)
        notes.info("%s\n  Licence: %s\n  Downloading...", offer, licence)
        download = InputFile.of(offer.id, self._web.get(site.address(offer), site.megabytes))
        if download.head.lstrip()[:14].lower().startswith((b"<!doctype html", b"<html")):
            raise Unavailable("a web page came in its place. Try again later.", offer.id)
        try:
            with warnings_noted():  # A reader's remarks on a text are for when it is used.
                offer, files = site.files(offer, download)
        except InputError as error:
            raise Missing(f"the download was not kept: {remark(str(error))}") from None
        return self.cache.put(offer, licence, files)

    def _among(self, collections: Iterable[str]) -> Languages:
        """What these collections list, and what was downloaded from them but is listed no more."""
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
            pages = {url: self._web.get(url, PAGE_MEGABYTES) for url in site.catalogues}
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

    def _nothing(self, kind: str, query: str, languages: Languages) -> InputError:
        where = " in what could be searched" * bool(self.unread)
        return InputError(f"no {kind} was found for {query!r}{where}.{languages.advice(query)}")


def _refusal(offer: Offer) -> str:
    subject = f"{offer.id}, the Bible in {offer.language},"
    if not offer.downloadable:
        return f"{subject} is not offered for download. Ask its publisher: {offer.rights}"
    return (
        f"{subject} may not be redistributed ({offer.rights}). If its terms allow your use, "
        f"run: baat fetch {offer.id} --restricted"
    )


def _days_old(path: Path) -> float:
    return (time.time() - path.stat().st_mtime) / 86_400
