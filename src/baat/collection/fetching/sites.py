"""The addresses and formats of each collection's catalogue, licences and texts."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Protocol
from urllib.parse import quote

from baat.collection.fetching.downloads import Missing
from baat.collection.fetching.languages import three_letters
from baat.collection.fetching.offers import NEW_TESTAMENT_CHAPTERS, Licence, Offer, clean_text
from baat.corpus import Corpus
from baat.corpus.books import NEW_TESTAMENT
from baat.corpus.verses import split
from baat.errors import InputError
from baat.formats import tables
from baat.formats.bibles import read_bible
from baat.formats.corpora import conllu
from baat.storage import InputFile

_RAW = "https://raw.githubusercontent.com"
_UD = "UniversalDependencies"
_RESERVED_NAMES = ("aux", "con", "nul", "prn")  # Language codes that Windows forbids as file names.

Read = Callable[[str], str]
"""Gives the text of the page at an address."""


class Site(Protocol):
    title: str
    catalogues: Sequence[str]
    megabytes: int
    """The size limit for one download."""

    def offers(self, *catalogues: InputFile) -> Iterator[Offer]: ...

    def licence(self, offer: Offer, read: Read) -> Licence: ...

    def address(self, offer: Offer) -> str: ...

    def files(self, offer: Offer, download: InputFile) -> tuple[Offer, dict[str, bytes]]:
        """Read a download. Return the corrected offer, and the files under safe names."""


class _Bibles:
    megabytes = 100
    suffix: str

    def files(self, offer: Offer, download: InputFile) -> tuple[Offer, dict[str, bytes]]:
        data, bible = download.read_bytes(), read_bible(download)
        if not offer.counted:
            offer = replace(offer, chapters=_chapters_in(bible), counted=True)
        stem = f"{offer.code}_" if offer.code in _RESERVED_NAMES else offer.code
        return offer, {stem + self.suffix: data}


class EBible(_Bibles):
    title = "eBible.org"
    catalogues: Sequence[str] = ("https://ebible.org/Scriptures/translations.csv",)
    suffix = ".zip"

    def offers(self, *catalogues: InputFile) -> Iterator[Offer]:
        needed = ("languageCode", "translationId", "Redistributable", "downloadable", "NTchapters")
        words = ("languageName", "languageNameInEnglish", "title", "dialect", "Copyright")
        figures = ("NTverses", "OTverses", "UpdateDate", "sourceDate")
        for row in _records(catalogues[0], needed, (*words, *figures)):
            chapters = _number(row["NTchapters"])
            yield Offer(
                "ebible",
                row["translationId"],
                three_letters(row["languageCode"]),
                row["languageNameInEnglish"] or row["languageCode"],
                row["title"] + (row["dialect"] and f" ({row['dialect']})"),
                row["Copyright"] or "Copyright not stated",
                version=f"{row['UpdateDate']} {row['sourceDate']}",
                own_name=row["languageName"],
                chapters=chapters and min(chapters, NEW_TESTAMENT_CHAPTERS),
                verses=sum(_number(row[name]) or 0 for name in ("NTverses", "OTverses")),
                redistributable=row["Redistributable"].lower() == "true",
                downloadable=row["downloadable"].lower() == "true",
                counted=True,
            )

    def licence(self, offer: Offer, read: Read) -> Licence:
        url = f"https://ebible.org/{quote(offer.name, '')}/copr.htm"
        terms = ""
        if not offer.redistributable:
            terms = "; not to be redistributed"
        elif offer.rights.lower() != "public domain":
            terms = "; terms not determined, so read copr.htm in the zip before sharing"
            with suppress(InputError):
                link = r"creativecommons\.org/licenses/(by(?:-[a-z]{2})*)/?(\d\.\d)"
                if found := sorted(set(re.findall(link, read(url)))):
                    terms = "; " + " and ".join(f"CC {kind.upper()} {v}" for kind, v in found)
        return Licence(offer.rights + terms, url)

    def address(self, offer: Offer) -> str:
        return f"https://ebible.org/Scriptures/{quote(offer.name, '')}_usfm.zip"


class BibleCorpus(_Bibles):
    title = "bible-corpus"
    _root = f"{_RAW}/christos-c/bible-corpus/master"
    catalogues: Sequence[str] = (f"{_root}/metadata.csv",)
    suffix = ".xml"

    def offers(self, *catalogues: InputFile) -> Iterator[Offer]:
        needed = ("Filename", "ISO_639-3", "Language")
        for row in _records(catalogues[0], needed, ("Full", "Parts", "Year", "Script")):
            name = row["Filename"].removesuffix(".xml")
            whole = (row["Full"] == "True" or row["Parts"] == "NT") and not name.endswith("-PART")
            yield Offer(
                "bible-corpus",
                name,
                three_letters(row["ISO_639-3"]),
                row["Language"],
                f"Bible of {row['Year'] or 'unknown date'}",
                "CC0 as a collection; the translation's own copyright is not stated",
                chapters=NEW_TESTAMENT_CHAPTERS if whole else None,
                # Latin script has spaces already, so there the original is the better text.
                segmented=name.endswith("-tok") and row["Script"] != "Latin",
            )

    def licence(self, offer: Offer, read: Read) -> Licence:
        return Licence(offer.rights, "https://github.com/christos-c/bible-corpus")

    def address(self, offer: Offer) -> str:
        return f"{self._root}/bibles/{quote(offer.name, '')}.xml"


class UniversalDependencies:
    """The latest release. Large treebanks divide their files, so the whole archive is fetched."""

    title = "Universal Dependencies"
    _root = f"{_RAW}/{_UD}/docs-automation/master"
    catalogues: Sequence[str] = (f"{_root}/valdan/releases.json", f"{_root}/codes_and_flags.yaml")
    megabytes = 500
    _wanted_files = re.compile(
        r"[^/]+/([a-z]{2,3}_[\w-]{1,80}\.conllu|(?:README|LICENSE)\.(?:md|txt))", re.A
    )

    def offers(self, *catalogues: InputFile) -> Iterator[Offer]:
        listing, languages = catalogues
        # `lcode` is the code that the treebanks use. `iso3` is sometimes absent or wrong.
        entry = r"""^['"]?(\w[^:'"\n]*)['"]?: *\n(?: .*\n)*? +lcode: *['"]?(\w+)"""
        codes = dict(re.findall(entry, languages.read_text(), re.MULTILINE))
        try:
            releases = json.loads(listing.read_text())["releases"]
            latest = max(releases, key=lambda number: [int(part) for part in number.split(".")])
            names = [
                re.fullmatch(r"UD_((\w+)-\w+)", name) for name in releases[latest]["treebanks"]
            ]
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise listing.error("this is not a list of releases.") from None
        for name, language in (match.groups() for match in names if match):
            language = language.replace("_", " ")
            code = three_letters(codes.get(language, ""))
            title = clean_text(f"UD {latest}")
            yield Offer("ud", name, code, language, title, "Stated in its README", version=latest)

    def licence(self, offer: Offer, read: Read) -> Licence:
        readme = ""
        for name in ("README.md", "README.txt"):
            with suppress(Missing):
                readme = readme or read(f"{_RAW}/{_UD}/{self._path(offer, '/')}/{name}")
        stated = re.findall(r"^License:(.+)", readme, re.MULTILINE) or ["Not stated"]
        if re.search(r"^Includes text: *no", readme, re.MULTILINE | re.IGNORECASE):
            raise Missing("it has tags but no words, which are licensed separately.", offer.id)
        url = f"https://github.com/{_UD}/{self._path(offer, '/blob/')}/LICENSE.txt"
        return Licence(clean_text(stated[-1]), url)

    def address(self, offer: Offer) -> str:
        return f"https://github.com/{_UD}/{self._path(offer, '/archive/refs/tags/')}.zip"

    def files(self, offer: Offer, download: InputFile) -> tuple[Offer, dict[str, bytes]]:
        if not download.is_collection:
            raise download.error("this is not a zip.")
        matches = (
            (self._wanted_files.fullmatch(path), file) for path, file in download.members.items()
        )
        kept = {match[1]: file for match, file in matches if match}
        parts = [file for file in kept.values() if file.suffix == ".conllu"]
        if not sum(len(batch) for file in parts for batch in conllu.read(file)):
            raise download.error("there is no CoNLL-U sentence in here.")
        return offer, {name: file.read_bytes() for name, file in kept.items()}

    def _path(self, offer: Offer, between: str) -> str:
        return quote(f"UD_{offer.name}{between}r{offer.version}")


BIBLES: dict[str, Site] = {"ebible": EBible(), "bible-corpus": BibleCorpus()}
TREEBANKS: dict[str, Site] = {"ud": UniversalDependencies()}
SITES = BIBLES | TREEBANKS


def _chapters_in(bible: Corpus) -> int:
    """How many chapters of the New Testament it has."""
    references = [] if bible.verses is None else bible.verses.ravel().tolist()
    chapters = {split(reference)[:2] for reference in references}
    return min(sum(book in NEW_TESTAMENT for book, _chapter in chapters), NEW_TESTAMENT_CHAPTERS)


def listed(site: Site, catalogues: Sequence[InputFile]) -> list[Offer]:
    """The offers whose code is safe as a file name, and whose name is safe in an address."""
    offers = [
        offer
        for offer in site.offers(*catalogues)
        if re.fullmatch("[a-z]{3}", offer.code) and offer.name[:1].isalnum()
    ]
    if not offers:
        raise InputError("this lists no text.", catalogues[-1].name)
    return offers


def _records(
    file: InputFile, needed: Sequence[str], optional: Sequence[str]
) -> Iterator[dict[str, str]]:
    rows = tables.rows(file)
    names = dict.fromkeys([*needed, *optional], ())
    header = tables.find_header(rows, names, needed)
    if header is None:
        raise file.error("this is not the catalogue. The network may want you to sign in.")
    if len(rows[-1].cells) < len(rows[header.row_index].cells):
        raise file.error("this catalogue is cut short.", rows[-1].line)
    for row in rows[header.row_index + 1 :]:
        yield {name: clean_text(row.cell(header.columns.get(name))) for name in names}


def _number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 9 else None
