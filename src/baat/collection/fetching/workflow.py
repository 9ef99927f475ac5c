"""``baat.fetch``: downloading or listing the texts of several languages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from baat.collection.fetching.fetcher import Fetcher
from baat.collection.fetching.offers import Fetched, Offer
from baat.errors import InputError, notes
from baat.messages import Message, Technical
from baat.reporting import Report, Result, Text
from baat.storage import PathLike

MAX_LICENCE_REQUESTS = 12
"""Each licence takes a request, so a longer list shows only what the catalogue says."""


class Entry(NamedTuple):
    """A Bible or a treebank. It has no files until it is downloaded."""

    offer: Offer
    licence: str
    files: list[Path]

    @classmethod
    def of(cls, fetched: Fetched) -> "Entry":
        return cls(fetched.offer, str(fetched.licence), fetched.files)


@dataclass(repr=False)
class FetchResult(Result):
    """The texts that ``baat.fetch`` downloaded or listed.

    Attributes:
        cache: The folder where downloads are kept.
        unsearched: The collections whose catalogue could not be read, each with the reason.
        texts: Each text, with its licence and its files.
        failed: The texts that could not be downloaded, each with the reason.
        is_listing: Whether the texts were only listed.
    """

    cache: Path
    unsearched: dict[str, str]
    texts: list[Entry] = field(default_factory=list)
    failed: list[tuple[Offer, str]] = field(default_factory=list)
    is_listing: bool = False

    @property
    def files(self) -> list[Path]:
        """The files of all the texts."""
        return [file for entry in self.texts for file in entry.files]

    def lines(self) -> Iterator[str | Message]:
        """What a person reads: the downloaded files, or a description of each listed text."""
        if not self.is_listing:
            yield from map(str, self.files)
            return
        for offer, licence, files in self.texts:
            yield str(offer)
            yield f"  Licence: {licence}"
            yield from (f"  {file}" for file in files)
            if not offer.downloadable:
                yield "  Not offered for download."
            elif not offer.redistributable and not files:
                yield Technical("  Downloaded only with `restricted=True`.")

    def report(self) -> Report:
        texts: list[dict[str, Any]] = [
            {"id": offer.id, **asdict(offer), "licence": licence, "files": list(map(str, files))}
            for offer, licence, files in self.texts
        ]
        data = {
            "cache": str(self.cache),
            "texts": texts,
            "failed": [
                {"id": offer.id, "code": offer.code, "error": error} for offer, error in self.failed
            ],
            "unsearched": self.unsearched,
        }
        columns = ["id", "code", "language", "title", "chapters", "verses", "licence"]
        rows = [[*(text[name] for name in columns), "; ".join(text["files"])] for text in texts]
        blocks = [Text("\n".join(map(str, self.lines())))]
        return Report("Public texts", blocks, data, [[*columns, "files"], *rows])

    def __repr__(self) -> str:
        return f"<FetchResult: {len(self.texts):,} texts, {len(self.failed):,} failed>"


class FetchError(InputError):
    """The only text that was wanted could not be downloaded. ``result`` records the failure."""

    def __init__(self, cause: InputError, result: FetchResult) -> None:
        super().__init__(cause.message, cause.file, cause.line)
        self.result = result


def fetch(
    languages: str | Sequence[str] = (),
    *,
    list: bool = False,
    treebanks: bool = False,
    all: bool = False,
    cached: bool = False,
    output: PathLike | None = None,
    restricted: bool = False,
    refresh: bool = False,
    cache: PathLike | None = None,
    base_url: str | None = None,
    delay: float = 1,
    timeout: float = 30,
) -> FetchResult:
    """Download public Bibles or treebanks, or list them. A downloaded text then works offline.

    If several texts are wanted, one failure does not stop the others: see ``failed`` in the
    result. If only one is wanted, a failure raises ``InputError``.

    Args:
        languages: One or more names of languages, ISO 639 codes, or ids from a listing.
        list: Show the texts and their licences, and download none.
        treebanks: Take Universal Dependencies treebanks instead of Bibles.
        all: Take every language. Call again to continue after an interruption.
        cached: Show the texts that are already downloaded.
        output: A folder that gets a copy of each text.
        restricted: Allow Bibles that may not be redistributed.
        refresh: Read the catalogues again, and replace texts that have a new version.
        cache: The folder where downloads are kept. By default, ``BAAT_FETCH_CACHE`` or the
            user's cache folder.
        base_url: The address of a mirror. By default, ``BAAT_FETCH_URL`` or the sites themselves.
        delay: Seconds between requests to a site.
        timeout: Seconds to wait for a site that does not answer.

    Returns:
        A result with ``files``, ``texts`` and ``failed``.

    Example:
        >>> baat.fetch(cached=True, cache="downloads").files
        []
        >>> [bible] = baat.fetch("wolof").files  # doctest: +SKIP
    """
    queries = [languages] if isinstance(languages, str) else [*languages]
    if cached and (queries or all or list or output):
        raise InputError(Technical("`cached=True` shows every downloaded text. Give it alone."))
    if queries and all:
        raise InputError(Technical("name a language or give `all=True`, but not both."))
    if not (queries or all or list or cached):
        raise InputError(
            Technical("name a language, or else give `all=True`, `list=True` or `cached=True`.")
        )
    if list and output:
        raise InputError(Technical("`list=True` downloads nothing, so it takes no `output=`."))
    if delay < 0 or timeout <= 0:
        raise InputError(Technical("`delay=` must be 0 or more, and `timeout=` more than 0."))
    fetcher = Fetcher(
        cache=cache,
        base_url=base_url,
        restricted=restricted,
        refresh=refresh,
        delay=delay,
        timeout=timeout,
    )
    if cached:
        notes.info("Downloads are kept in %s", fetcher.cache.root)
        return _listing(fetcher, map(Entry.of, fetcher.cached()))
    if list:
        return _listing(fetcher, _catalogue_entries(fetcher, queries, treebanks))
    return _download(fetcher, queries, treebanks, output)


def _listing(fetcher: Fetcher, entries: Iterable[Entry]) -> FetchResult:
    return FetchResult(fetcher.cache.root, fetcher.unread, list(entries), is_listing=True)


def _catalogue_entries(fetcher: Fetcher, queries: list[str], treebanks: bool) -> Iterator[Entry]:
    searches = [fetcher.find(query, treebanks=treebanks) for query in queries]
    searches = searches or [fetcher.find(treebanks=treebanks)]
    offers = dict.fromkeys(offer for found in searches for offer in found)
    for offer in offers:
        if fetched := fetcher.cache.get(offer):
            yield Entry(offer, str(fetched.licence), fetched.files)
        elif len(offers) > MAX_LICENCE_REQUESTS:
            yield Entry(offer, offer.rights, [])
        else:
            yield Entry(offer, _licence_text(fetcher, offer), [])


def _licence_text(fetcher: Fetcher, offer: Offer) -> str:
    try:
        return str(fetcher.licence(offer))
    except InputError as error:
        return f"{offer.rights} ({error})"


def _download(
    fetcher: Fetcher, queries: list[str], treebanks: bool, output: PathLike | None
) -> FetchResult:
    # All names are looked up first, so that a misspelt one is reported before any download.
    wanted = [
        choices for query in queries for choices in fetcher.choose(query, treebanks=treebanks)
    ]
    wanted = wanted or fetcher.choose_all(treebanks=treebanks)
    result = FetchResult(fetcher.cache.root, fetcher.unread)
    for number, choices in enumerate(wanted, 1):
        try:
            result.texts.append(Entry.of(fetcher.fetch(choices, output)))
        except InputError as error:
            is_new = all(reason != str(error) for _, reason in result.failed)
            result.failed.append((choices[0], str(error)))
            if len(wanted) == 1:
                raise FetchError(error, result) from None
            if is_new:
                notes.warning(Message("Failed: {error}", error=error.located))
        else:
            if len(wanted) > 1:
                notes.info("  %d of %d.", number, len(wanted))
    if result.failed:
        codes = ", ".join(offer.code for offer, _ in result.failed)
        notes.warning(
            "%d of %d could not be had: %s. Run this again to try those.",
            *(len(result.failed), len(wanted), codes),
        )
    return result
