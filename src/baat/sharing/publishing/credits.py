"""Finding the licence and the authors of each text, and choosing the licence of the data set."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from baat.collection import licences
from baat.collection.fetching.cache import LICENCES, RECORD, read_record
from baat.errors import InputError, notes
from baat.formats.folders import MANIFEST
from baat.messages import Message, Technical
from baat.storage import InputFile

_FETCHED = re.compile(r"(?P<credit>.*?)\. (?P<terms>(?:(?!\. ).)*) <(?P<address>[^<>]*)>")
"""A line of the list of licences that ``baat.fetch`` writes, after the name of the file."""
_TREEBANK_FILE = re.compile(r"-ud-\w+\.conllu")


class Credit(NamedTuple):
    """A text that is part of a data set."""

    title: str
    licence: str = ""
    """Empty if it is not known."""
    credit: str = ""
    """Who made the text, and where it comes from."""


def credits_of(file: InputFile, given: InputFile) -> list[Credit]:
    """What is recorded about a file. ``given`` is that file, or the folder or zip that it is in.

    The records are those of an earlier data set, of ``baat.fetch`` and of Universal Dependencies.
    """
    path = Path(file.name).absolute()
    if manifest := _manifest_of(file, given):
        return _published_credits(manifest)
    found = _in_treebank(path) or _fetched(path) or _fetched(Path(given.name).absolute())
    return [found or Credit(path.name)]


def choose_licence(credits: Sequence[Credit], licence: str | None, permission: bool) -> str:
    """Return the licence of the data set, and check that the licence of each text allows it.

    By default it is the strictest licence of the texts. A user who names a ``licence`` answers for
    the texts whose licence is unknown.
    """
    known = [credit for credit in credits if credit.licence]
    unknown = [credit.title for credit in credits if not credit.licence]
    if unknown and not licence:
        advice = Technical(
            "If you have the right to share them, name a licence: `licence='CC-BY-4.0'`.",
            elsewhere=Message("If you have the right to share them, choose a licence."),
        )
        problem = Message("the licence of these texts is unknown: {texts}.", texts=unknown)
        raise InputError(problem + advice)
    if unknown and known:
        note = Message(
            "You have put these texts under {licence}: {texts}.", licence=licence, texts=unknown
        )
        notes.warning(note)

    def conflicts(name: str) -> list[Credit]:
        return [credit for credit in known if not licences.allows(credit.licence, name)]

    # The names are sorted so that the choice does not depend on the order of the files.
    names = sorted({credit.licence for credit in known}, reverse=True)
    chosen = licence or min(names, key=lambda name: len(conflicts(name)))
    if (refused := conflicts(chosen)) and not (permission and licence):
        title, terms, _ = refused[0]
        remedy = Message("Leave it out.")
        if licences.is_shareable(terms):
            remedy = Message("Leave it out, or choose another licence.")
            problem = Message(
                "its licence, {terms}, does not allow a data set under {licence}.",
                terms=terms,
                licence=chosen,
            )
        else:
            problem = Message("its licence is not one that allows sharing: {terms}.", terms=terms)
        advice = Technical(
            "Leave it out. If its owners have agreed, give `licence=` and `permission=True`.",
            elsewhere=remedy,
        )
        raise InputError(problem + advice, title)
    return chosen


def _manifest_of(file: InputFile, given: InputFile) -> InputFile | None:
    """The manifest of the published data set that this file is a split of, if there is one."""
    path = Path(file.name).absolute().parent.parent / MANIFEST
    if path.is_file():
        return InputFile.at(path)
    members = given.members.values() if given.is_collection else ()
    return next((member for member in members if Path(member.name).absolute() == path), None)


def _published_credits(manifest: InputFile) -> list[Credit]:
    """The credit of an earlier data set. It passes on the credits of that data set's texts."""
    try:
        record = json.loads(manifest.read_text())
        texts = [", ".join(filter(None, text.values())) for text in record["texts"]]
        credit = "; ".join([*record["credits"], *texts])
        licence = "" if record["licence"] == licences.UNKNOWN else str(record["licence"])
        return [Credit(str(record["name"]), licence, credit)]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise manifest.error("this JSON is damaged or cut short.") from None


def _in_treebank(path: Path) -> Credit | None:
    """The credit in the metadata of a Universal Dependencies treebank's README."""
    readmes = sorted(path.parent.glob("README.*")) if _TREEBANK_FILE.search(path.name) else []
    for readme in readmes:
        text = readme.read_text("utf-8", "replace")
        fields = dict(re.findall(r"^(License|Contributors): *(.*\S)", text, re.MULTILINE))
        if "License" in fields:
            return Credit(path.parent.name, fields["License"], fields.get("Contributors", ""))
    return None


def _fetched(path: Path) -> Credit | None:
    """The credit of a text that ``baat.fetch`` has in its cache, or has copied to a folder."""
    if (fetched := read_record(path.with_name(RECORD))) and path in fetched.files:
        line = f"{fetched.offer.id}, {fetched.offer.title}. {fetched.licence}"
        return _fetched_credit(path.name, line)
    for listed in path, path.parent:  # A treebank is listed by the name of its folder.
        if listed.name and (listing := listed.with_name(LICENCES)).is_file():
            for line in reversed(listing.read_text("utf-8", "replace").splitlines()):
                if line.startswith(f"{listed.name}: "):
                    return _fetched_credit(listed.name, line.removeprefix(f"{listed.name}: "))
    return None


def _fetched_credit(title: str, line: str) -> Credit | None:
    if not (match := _FETCHED.fullmatch(line)):
        return None
    # The terms may begin with a copyright notice, and may name several licences.
    terms = match["terms"].rpartition("; ")[2]
    is_unknown = re.search(r"(?i)not (stated|determined)", terms)
    return Credit(title, "" if is_unknown else terms, line)
