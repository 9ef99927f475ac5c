"""A breadth-first web crawler that keeps the paragraphs in one language."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from baat.collection.addresses import MAX_REDIRECTS, address, site_of
from baat.collection.crawling.client import (
    Client,
    LimitReached,
    Limits,
    Postponed,
    SiteUnavailable,
    Skipped,
    redirect_reason,
)
from baat.collection.crawling.journal import READ, WAITING, Journal, Link
from baat.collection.crawling.pages import read as read_page
from baat.collection.language import LanguageModel
from baat.collection.texts import read_prose
from baat.errors import InputError, notes
from baat.formats.arguments import CorpusLike, items_of
from baat.formats.reading import in_language
from baat.messages import Message, Technical
from baat.progress import track
from baat.reporting import Report, Result, Text
from baat.storage import PathLike

MAX_FAILURES = 5
"""After this many failures in a row, a site is left for another run."""


@dataclass(frozen=True)
class CrawlResult(Result):
    """The state of a crawl, counted over all its runs.

    Attributes:
        paragraphs: How many paragraphs were kept.
        pages: How many pages were read.
        waiting: How many pages are known but not yet read.
        limit: The name of the limit that ended this run, if one did.
    """

    paragraphs: int
    pages: int
    waiting: int
    limit: str | None

    def message(self) -> Message:
        """The same facts, for a person to read."""
        template = "Kept {paragraphs:,} paragraphs from {pages:,} pages."
        if self.limit:
            template += f" Stopped by `{self.limit}=`, with {{waiting:,}} to go: run this again."
        elif self.waiting:
            template += " Still to read: {waiting:,}, beyond `depth=` or named above."
        return Technical(template, **asdict(self))

    def report(self) -> Report:
        data = asdict(self)
        return Report("Crawl", [Text(str(self.message()))], data, [[*data], [*data.values()]])


def crawl(
    urls: str | Sequence[str],
    *,
    sample: CorpusLike,
    output: PathLike,
    pages: int = Limits.pages,
    depth: int = Limits.depth,
    minutes: float = Limits.seconds / 60,
    megabytes: float = Limits.megabytes,
    page_megabytes: float = Limits.page_megabytes,
    delay: float = Limits.delay,
    contact: str | None = None,
    encoding: str | None = None,
    language: str | None = None,
) -> CrawlResult:
    """Collect the paragraphs in your language from web sites.

    Only the given sites are visited, and their robots.txt is obeyed. To continue a crawl, call
    this again with the same ``output``.

    Args:
        urls: One or more addresses to start from.
        sample: Text in your language, from which baat learns to recognise it: a corpus or a path,
            or a list of them.
        output: The text file to write. A table of sources and a journal are written beside it.
        pages: The most pages to request in this run.
        depth: The most links to follow from a starting address.
        minutes: The longest time for this run.
        megabytes: The most to download in this run, after decompression.
        page_megabytes: The most to download for one page or document.
        delay: Seconds between requests to a site.
        contact: An e-mail or web address at which the owners of the sites can reach you.
        encoding, language: As for ``baat.read``. They apply to ``sample``.

    Returns:
        A result that counts ``paragraphs``, ``pages`` and the pages still ``waiting``.

    Example:
        >>> site = "https://site.example/"
        >>> baat.crawl(site, sample="bible.usfm", output="web.txt")  # doctest: +SKIP
        CrawlResult(paragraphs=412, pages=37, waiting=0, limit=None)
    """
    if min(pages, minutes, megabytes, page_megabytes, delay) <= 0 or depth < 0:
        raise InputError(Technical("`depth=` must be 0 or more, and the other limits more than 0."))
    with in_language(language):
        model = LanguageModel.learn([read_prose(text, encoding) for text in items_of(sample)])
    limits = Limits(pages, depth, 60 * minutes, megabytes, page_megabytes, delay)
    return run_crawl(items_of(urls), model, output, limits, contact)


def run_crawl(
    urls: Iterable[str],
    language: LanguageModel,
    output: PathLike,
    limits: Limits,
    contact: str | None = None,
) -> CrawlResult:
    """Start or continue the crawl whose text is in ``output``."""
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
        except LimitReached as reached:
            limit = str(reached)
        return CrawlResult(journal.paragraphs(), journal.pages(READ), journal.pages(WAITING), limit)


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
        working = [site for site, count in failures.items() if count < MAX_FAILURES]
        sites = sorted(working, key=client.ready_at)
        link = next(filter(None, (journal.next(site, client.limits.depth) for site in sites)), None)
        if link is None:
            return
        site = site_of(link.url)
        try:
            state = _visit(link, client, journal, language)
            failures[site] = 0
        except Postponed as reason:
            template = "{url} was left for another run: {reason}."
            notes.warning(Message(template, url=link.url, reason=reason.args[0]))
            failures[site] += MAX_FAILURES if isinstance(reason, SiteUnavailable) else 1
            state = WAITING
        except Skipped as reason:
            state = str(reason)
            if not link.depth:
                notes.warning("%s was not read: %s.", link.url, reason)
                state = WAITING
        except InputError as error:
            notes.warning(error.located)
            state = str(error)
        journal.finish_page(link.url, state)
        yield


def _visit(link: Link, client: Client, journal: Journal, language: LanguageModel) -> str:
    reply = client.get(link.url)
    if reply.location:
        # The new address joins the queue, so that it is checked like every other.
        target = address(reply.location, link.url)
        if not target or not client.covers(target):
            raise Skipped(redirect_reason(target))
        if link.redirects == MAX_REDIRECTS or target == link.url:
            raise Skipped("it redirects without end")
        journal.add([Link(target, link.depth, link.redirects + 1)])
        return "redirected"
    document, links = read_page(link.url, reply)
    journal.add(Link(url, link.depth + 1) for url in links if client.covers(url))
    paragraphs = document.paragraphs + document.footnotes
    journal.keep(link.url, document, filter(language.accepts, paragraphs))
    return READ
