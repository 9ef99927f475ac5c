"""Gathering a language's paragraphs from web sites, nearest pages first."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from baat.collection.addresses import MAX_REDIRECTS, address, site_of
from baat.collection.crawling import pages
from baat.collection.crawling.client import (
    Client,
    Closed,
    Limits,
    Postponed,
    Skipped,
    Spent,
    elsewhere,
)
from baat.collection.crawling.journal import READ, WAITING, Journal, Link
from baat.collection.language import LanguageModel
from baat.errors import InputError, notes
from baat.progress import track
from baat.storage import PathLike

MAX_FAILURES = 5
"""In a row, before a site is left for another run."""
_BY_DEFAULT = Limits()


@dataclass(frozen=True)
class Summary:
    """Of all the runs so far."""

    paragraphs: int
    pages: int
    waiting: int
    limit: str | None
    """The limit that ended this run, if one did."""

    def __str__(self) -> str:
        kept = f"Kept {self.paragraphs:,} paragraphs from {self.pages:,} pages."
        if self.limit:
            return f"{kept} Stopped by --{self.limit}, with {self.waiting:,} to go: run this again."
        rest = f" Still to read: {self.waiting:,}, beyond --depth or named above."
        return kept + rest * bool(self.waiting)


def crawl(
    urls: Iterable[str],
    language: LanguageModel,
    output: PathLike,
    limits: Limits = _BY_DEFAULT,
    contact: str | None = None,
) -> Summary:
    """Start or go on with the crawl whose text is in ``output``."""
    if output == "-":
        raise InputError("a crawl is saved in a file, so that it can go on later. Name one.")
    starts = [_start(url) for url in urls]
    client = Client(map(site_of, starts), limits, contact)
    with Journal.beside(Path(output)) as journal:
        journal.add(map(Link, starts))
        limit = None
        try:
            for _ in track(_visits(client, journal, language), "Crawling", limits.pages):
                pass
        except Spent as spent:
            limit = str(spent)
        return Summary(journal.paragraphs(), journal.pages(READ), journal.pages(WAITING), limit)


def _start(given: str) -> str:
    url = address(given if "://" in given else f"https://{given}")
    if url is None:
        shown = given.rpartition("@")[2]
        rule = "It starts with http:// or https://, and has no user name or password."
        raise InputError(f"{shown!r} is not the address of a web page. {rule}")
    return url


def _visits(client: Client, journal: Journal, language: LanguageModel) -> Iterator[None]:
    failures = dict.fromkeys(client.delays, 0)
    while True:
        sites = sorted((it for it in failures if failures[it] < MAX_FAILURES), key=client.ready_at)
        link = next(filter(None, (journal.next(it, client.limits.depth) for it in sites)), None)
        if link is None:
            return
        site = site_of(link.url)
        try:
            state = _visit(link, client, journal, language)
            failures[site] = 0
        except Postponed as reason:
            notes.warning("%s was left for another run: %s.", link.url, reason)
            failures[site] += MAX_FAILURES if isinstance(reason, Closed) else 1
            state = WAITING
        except Skipped as reason:
            state = str(reason)
            if not link.depth:
                notes.warning("%s was not read: %s.", link.url, reason)
                state = WAITING
        except InputError as error:
            notes.warning("%s", error)
            state = str(error)
        journal.settle(link.url, state)
        yield


def _visit(link: Link, client: Client, journal: Journal, language: LanguageModel) -> str:
    reply = client.get(link.url)
    if reply.location:
        # The new address waits its turn like any other, and is checked like any other.
        target = address(reply.location, link.url)
        if not target or not client.covers(target):
            raise Skipped(elsewhere(target))
        if link.redirects == MAX_REDIRECTS or target == link.url:
            raise Skipped("it redirects without end")
        journal.add([Link(target, link.depth, link.redirects + 1)])
        return "redirected"
    document, links = pages.read(link.url, reply)
    journal.add(Link(url, link.depth + 1) for url in links if client.covers(url))
    paragraphs = document.paragraphs + document.footnotes
    journal.keep(link.url, document, filter(language.accepts, paragraphs))
    return READ
