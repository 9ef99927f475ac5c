"""The queue and the results of a crawl. They are saved after each page, so a crawl can resume."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from baat.collection.addresses import site_of
from baat.collection.duplicates import duplicate_key
from baat.errors import InputError
from baat.formats.documents import Document
from baat.formats.tables.writing import write_table
from baat.storage import InputFile, atomic_write

WAITING, READ = "waiting", "read"
_APPLICATION = int.from_bytes(b"baat")
_TABLES = f"""
PRAGMA application_id = {_APPLICATION};
CREATE TABLE IF NOT EXISTS pages (
    url UNIQUE, site, depth, redirects, state DEFAULT '{WAITING}', run DEFAULT 0, date, title, ocr
);
CREATE INDEX IF NOT EXISTS queue ON pages (site, state, depth);
CREATE TABLE IF NOT EXISTS paragraphs (key UNIQUE, url, text);
CREATE TABLE IF NOT EXISTS exports (digest UNIQUE);
"""


class Link(NamedTuple):
    url: str
    depth: int = 0
    redirects: int = 0


def companions(output: Path) -> tuple[Path, Path]:
    """The paths of the table of sources and of the journal, which are beside the text."""
    return Path(f"{output}.sources.tsv"), Path(f"{output}.crawl")


class Journal:
    def __init__(self, database: sqlite3.Connection, output: Path) -> None:
        self.database, self.output = database, output
        self.run = self._query_number("SELECT coalesce(max(run), 0) + 1 FROM pages")

    @classmethod
    @contextmanager
    def beside(cls, output: Path) -> Iterator["Journal"]:
        """Open the journal of ``output``. The text is written at the end, also after an error."""
        path = companions(output)[1]
        if output.exists() and not path.exists():
            raise InputError("this file is not from a crawl. Choose another name.", str(output))
        try:
            with closing(sqlite3.connect(path, timeout=0)) as database:
                database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT;")
                if database.execute("PRAGMA application_id").fetchone()[0] not in (0, _APPLICATION):
                    raise sqlite3.DatabaseError("it belongs to another program")
                database.executescript(_TABLES)
                journal = cls(database, output)
                journal._check_unedited()
                try:
                    yield journal
                finally:
                    database.rollback()
                    journal._export()
        except sqlite3.Error as error:
            busy = "another crawl is using it" if "locked" in str(error) else error
            raise InputError(f"the crawl cannot be saved here: {busy}.", str(path)) from None

    def add(self, links: Iterable[Link]) -> None:
        self.database.executemany(
            "INSERT INTO pages (url, depth, redirects, site) VALUES (?, ?, ?, ?) ON CONFLICT (url)"
            " DO UPDATE SET depth = excluded.depth WHERE excluded.depth < depth",
            ((*link, site_of(link.url)) for link in links),
        )

    def next(self, site: str, depth: int) -> Link | None:
        """The waiting page of least depth that has not been tried in this run."""
        row = self.database.execute(
            "SELECT url, depth, redirects FROM pages"
            " WHERE site = ? AND state = ? AND depth <= ? AND run < ? ORDER BY depth, rowid",
            (site, WAITING, depth, self.run),
        ).fetchone()
        return Link(*row) if row else None

    def keep(self, url: str, document: Document, paragraphs: Iterable[str]) -> None:
        today = datetime.now(UTC).date().isoformat()
        self.database.execute(
            "UPDATE pages SET date = ?, title = ?, ocr = ? WHERE url = ?",
            (today, document.title[:200], document.ocr, url),
        )
        self.database.executemany(
            "INSERT OR IGNORE INTO paragraphs VALUES (?, ?, ?)",
            ((duplicate_key(text), url, text) for text in paragraphs),
        )

    def finish_page(self, url: str, state: str) -> None:
        """Commit the page's state together with its links and paragraphs."""
        query = "UPDATE pages SET state = ?, run = ? WHERE url = ?"
        self.database.execute(query, (state, self.run, url))
        self.database.commit()

    def pages(self, state: str) -> int:
        return self._query_number("SELECT count(*) FROM pages WHERE state = ?", state)

    def paragraphs(self) -> int:
        return self._query_number("SELECT count(*) FROM paragraphs")

    def _query_number(self, query: str, *values: str) -> int:
        return self.database.execute(query, values).fetchone()[0]

    def _check_unedited(self) -> None:
        if self.output.exists():
            digest = hashlib.sha256(InputFile.at(self.output).read_bytes()).hexdigest()
            if not self._query_number("SELECT count(*) FROM exports WHERE digest = ?", digest):
                advice = "Rename it to keep your changes, and run this again."
                raise InputError(f"this was edited after the crawl. {advice}", str(self.output))

    def _export(self) -> None:
        rows = self.database.execute(
            "SELECT text, url, date, title, ocr FROM paragraphs JOIN pages USING (url)"
            " ORDER BY paragraphs.rowid"
        ).fetchall()
        if not rows:
            return
        data = "\n".join(f"{text}\n" for text, *_ in rows).encode()
        digest = hashlib.sha256(data).hexdigest()
        self.database.execute("INSERT OR IGNORE INTO exports VALUES (?)", [digest])
        self.database.commit()
        self._check_unedited()  # Somebody may have edited it during the crawl.
        with atomic_write(self.output) as stream:
            stream.write(data)
        sources = [
            (2 * number + 1, url, date, title, "yes" if ocr else "no")
            for number, (_, url, date, title, ocr) in enumerate(rows)
        ]
        write_table(companions(self.output)[0], [("line", "url", "date", "title", "ocr"), *sources])
