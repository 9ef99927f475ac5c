"""The cache of catalogues and texts, and copying from it to a user's folder."""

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
LICENCES = "LICENCE.txt"  # When baat reads a folder, it skips a file of this name.


class Cache:
    """Each text has a folder. Its record is written last, and shows that the text is complete."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def catalogue(self, collection: str, url: str) -> Path:
        return self.root / collection / url.rpartition("/")[2]

    def get(self, offer: Offer) -> Fetched | None:
        return read_record(self._folder(offer) / RECORD)

    def all(self, collection: str) -> list[Fetched]:
        return list(
            filter(None, map(read_record, sorted((self.root / collection).glob(f"*/{RECORD}"))))
        )

    def put(self, offer: Offer, licence: Licence, files: dict[str, bytes]) -> Fetched:
        folder = self._folder(offer)
        folder.mkdir(parents=True, exist_ok=True)
        sizes = {name: len(data) for name, data in files.items()}
        record = {"offer": asdict(offer), "licence": licence, "files": sizes}
        about = json.dumps(record, ensure_ascii=False, indent=1).encode()
        # An earlier version stays usable until all of this one is on the disk.
        with ExitStack() as temporary_files:
            for name, data in ({RECORD: about} | files).items():
                stream = temporary_files.enter_context(atomic_write(folder / name))
                stream.write(data)
                stream.flush()
            (folder / RECORD).unlink(missing_ok=True)
        return Fetched(offer, licence, [folder / name for name in files])

    def _folder(self, offer: Offer) -> Path:
        """The digest separates names that differ only in case, and avoids reserved names."""
        digest = hashlib.sha256(offer.name.encode()).hexdigest()[:8]
        return self.root / offer.collection / f"{_safe_name(offer.name)}-{digest}"


def copy(fetched: Fetched, folder: Path) -> Fetched:
    """Copy a Bible to ``folder``, or a treebank to a subfolder of it. No text is replaced."""
    offer = fetched.offer
    target = folder / f"UD_{_safe_name(offer.name)}" if offer.is_treebank else folder
    target.mkdir(parents=True, exist_ok=True)
    for file in fetched.files:
        patterns = [file.name] if offer.is_treebank else [file.stem, f"{file.stem}.*"]
        for path in (path for pattern in patterns for path in target.glob(pattern)):
            if path.name != file.name or not filecmp.cmp(file, path, shallow=False):
                advice = "Move it away, or choose another folder."
                raise InputError(f"this is not {offer.id}, and was kept. {advice}", str(path))
    copies = [target / file.name for file in fetched.files]
    credits = folder / LICENCES
    name = (target if offer.is_treebank else copies[0]).name
    line = f"{name}: {offer.id}, {offer.title}. {fetched.licence}\n".encode()
    if line not in (before := credits.read_bytes() if credits.exists() else b""):
        save_bytes(credits, before + line)
    for file, path in zip(fetched.files, copies, strict=True):
        if not path.exists():
            with file.open("rb") as source, atomic_write(path) as stream:
                shutil.copyfileobj(source, stream)
    return fetched._replace(files=copies)


def _safe_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:60]


def read_record(path: Path) -> Fetched | None:
    """None if the record or any of its files is absent or damaged."""
    try:
        record = json.loads(path.read_bytes())
        files = {path.with_name(name): size for name, size in record["files"].items()}
        if any(file.stat().st_size != size for file, size in files.items()):
            return None
        return Fetched(Offer(**record["offer"]), Licence(*record["licence"]), list(files))
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
