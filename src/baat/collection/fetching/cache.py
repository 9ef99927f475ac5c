"""Where catalogues and texts are kept, and the copies of them in a user's folder."""

import filecmp
import hashlib
import json
import re
import shutil
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from baat.collection.fetching.offers import Fetched, Licence, Offer
from baat.errors import InputError
from baat.storage import atomic_write, save_bytes

RECORD = "about.json"
LICENCES = "LICENCE.txt"  # Readers of folders know this name for no text.


class Cache:
    """A text has a folder. Its record is written last, so a text without one does not count."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def catalogue(self, collection: str, url: str) -> Path:
        return self.root / collection / url.rpartition("/")[2]

    def get(self, offer: Offer) -> Fetched | None:
        return _read(self._folder(offer) / RECORD)

    def all(self, collection: str) -> list[Fetched]:
        return list(filter(None, map(_read, sorted((self.root / collection).glob(f"*/{RECORD}")))))

    def put(self, offer: Offer, licence: Licence, files: dict[str, bytes]) -> Fetched:
        folder = self._folder(offer)
        folder.mkdir(parents=True, exist_ok=True)
        sizes = {name: len(data) for name, data in files.items()}
        record = {"offer": asdict(offer), "licence": licence, "files": sizes}
        about = json.dumps(record, ensure_ascii=False, indent=1).encode()
        # An earlier version stays usable until all of this one is on the disk.
        with ExitStack() as drafts:
            for name, data in ({RECORD: about} | files).items():
                stream = drafts.enter_context(atomic_write(folder / name))
                stream.write(data)
                stream.flush()
            (folder / RECORD).unlink(missing_ok=True)
        return Fetched(offer, licence, [folder / name for name in files])

    def _folder(self, offer: Offer) -> Path:
        """The digest parts names that a file system would confuse, and avoids reserved ones."""
        digest = hashlib.sha256(offer.name.encode()).hexdigest()[:8]
        return self.root / offer.collection / f"{_harmless(offer.name)}-{digest}"


def copy(fetched: Fetched, folder: Path) -> Fetched:
    """Put a Bible in ``folder`` under its code, or a treebank in a subfolder. Nothing is lost."""
    offer = fetched.offer
    place = folder / f"UD_{_harmless(offer.name)}" if offer.is_treebank else folder
    place.mkdir(parents=True, exist_ok=True)
    for file in fetched.files:
        rivals = [file.name] if offer.is_treebank else [file.stem, f"{file.stem}.*"]
        for path in (path for pattern in rivals for path in place.glob(pattern)):
            if path.name != file.name or not filecmp.cmp(file, path, shallow=False):
                advice = "Move it away, or choose another folder."
                raise InputError(f"this is not {offer.id}, and was kept. {advice}", str(path))
    copies = [place / file.name for file in fetched.files]
    credits = folder / LICENCES
    name = (place if offer.is_treebank else copies[0]).name
    line = f"{name}: {offer.id}, {offer.title}. {fetched.licence}\n".encode()
    if line not in (before := credits.read_bytes() if credits.exists() else b""):
        save_bytes(credits, before + line)
    for file, path in zip(fetched.files, copies, strict=True):
        if not path.exists():
            with file.open("rb") as source, atomic_write(path) as stream:
                shutil.copyfileobj(source, stream)
    return fetched._replace(files=copies)


def _harmless(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:60]


def _read(path: Path) -> Fetched | None:
    """None if the record or any of its files is absent or damaged."""
    try:
        record = json.loads(path.read_bytes())
        files = {path.with_name(name): size for name, size in record["files"].items()}
        if any(file.stat().st_size != size for file, size in files.items()):
            return None
        return Fetched(Offer(**record["offer"]), Licence(*record["licence"]), list(files))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
