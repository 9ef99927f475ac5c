"""Workspaces and backups of both released schemas. Never write these files again.

``format1-*`` has schema 0001. ``schema2-*`` has schema 0002, and was made through the pages of that
release. Each account's password in it is "a stored password". It holds:

- the accounts manager, awa and bob (annotators), ɗemba (viewer) and gone (deactivated);
- project 1, whose tagset lost SYM and gained IDEO; project 2, deleted; project 3, empty;
- gold, interview answers, undone changes, merged and split sentences, and a removed document;
- a closed, an open and an unfinished double batch, and a single one;
- two lexicon files that overlap, entries typed by hand, affixes and their proposals;
- one tale in en, fr and wo. The en-fr alignment begins with a 2:1 pair. In fr-wo, two pairs were
  merged, confirmed and split again, and the last is not confirmed;
- fr-ff pairs tied to that tale, and fr-wo pairs with a translation model;
- a task with accepted, returned and rival translations and a machine draft. The manager corrected
  its second translation after accepting it.

``schema2-downloads.zip`` has what that release gave as downloads of project 1.
"""

import json
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

import baat

HERE = Path(__file__).parent
EVERY_PAIR = (
    "format=tsv&domain=tales&domain=toy&status=done&status=untranslated"
    "&licence=CC0&licence=CC+BY+4.0"
)
PAIRS = ["en-fr", "fr-wo", "en-wo", "fr-ff", "wo-ff", "en-ff"]
DOWNLOADS = {
    "format1": {},
    "schema2": {
        "corpus.conllu": "download/corpus/",
        "tagger.baat": "download/tagger/",
        "lexicon.csv": "lexicon/download/",
        "affixes.toml": "lexicon/download/?what=affixes",
        "tagset.toml": "tagset/file/",
    }
    | {
        f"{pair}.tsv": f"export/?source={pair[:2]}&target={pair[3:]}&{EVERY_PAIR}" for pair in PAIRS
    },
}


def opened(schema, stored, folder):
    """Open it with today's baat, which leaves in ``folder`` what visit.py describes."""
    if stored == "backup":
        backup = HERE / f"{schema}-backup.zip"
        restore = [sys.executable, "-m", "baat", "restore", backup, "workspace"]
        subprocess.run(restore, cwd=folder, check=True)
    else:
        with ZipFile(HERE / f"{schema}-workspace.zip") as archive:
            archive.extractall(folder / "workspace")
    visit = [sys.executable, HERE / "visit.py", json.dumps(DOWNLOADS[schema])]
    subprocess.run(visit, cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module", params=["workspace", "backup"])
def schema2(request, tmp_path_factory):
    return opened("schema2", request.param, tmp_path_factory.mktemp("schema2"))


def contents(backup):
    """Every file, and every cell by its table, row and column."""
    found = {}
    with ZipFile(backup) as archive:
        for name in archive.namelist():
            if name.startswith(("uploads/", "taggers/")):
                found[name] = archive.read(name)
            elif name.startswith("tables/"):
                columns, *rows = map(json.loads, archive.read(name).splitlines())
                for row in (dict(zip(columns, cells, strict=True)) for cells in rows):
                    found |= {(name, row["id"], column): cell for column, cell in row.items()}
    return found


def lost(schema, folder):
    """The stored files and cells that the upgraded workspace lacks, or has changed."""
    before, after = contents(HERE / f"{schema}-backup.zip"), contents(folder / "again.zip")
    assert len(before) > 1000
    return {key: value for key, value in before.items() if key not in after or after[key] != value}


def pages(folder):
    """The status of each page that was visited, by account and address."""
    return json.loads((folder / "pages.json").read_text(encoding="utf-8"))


def released(name):
    with ZipFile(HERE / "schema2-downloads.zip") as archive:
        return archive.read(name)


def test_schema_1_shows_every_page(tmp_path):
    visited = pages(opened("format1", "workspace", tmp_path))
    assert {page: status for page, status in visited.items() if status != 200} == {}
    for page in "review/", "history/", "texts/", "catalogue/1/", "tasks/1/":
        assert f"manager /p/1/{page}" in visited


def test_schema_2_loses_nothing(schema2):
    """But for two joined segments, which that release left behind when their pair was split."""
    rows = {key[:2] for key in lost("schema2", schema2)}
    assert rows == {
        *(("tables/parallel_segment.jsonl", pk) for pk in (21, 22)),
        *(("tables/parallel_segment_parts.jsonl", pk) for pk in (3, 4, 5, 6)),
    }


def test_schema_2_shows_every_page(schema2):
    visited = pages(schema2)
    assert {page: status for page, status in visited.items() if status != 200} == {}
    assert visited.keys() >= {
        "manager /p/1/batches/1/agreement/",
        "manager /p/1/batches/2/adjudicate/",
        "manager /p/1/alignments/2/",
        "manager /p/2/texts/",
        "manager /p/3/texts/",
        "awa /p/1/tasks/1/",
        "ɗemba /p/1/history/",
    }


@pytest.mark.parametrize("name", ["lexicon.csv", "affixes.toml", "tagset.toml"])
def test_schema_2_gives_the_files_that_it_gave(schema2, name):
    assert (schema2 / name).read_bytes() == released(name)


def test_schema_2_gives_the_gold_that_it_gave_and_a_tagger(schema2):
    def without_additions(conllu):
        """Downloads have gained comments, and the UPOS that the project's own tags imply."""
        lines = conllu.decode().splitlines()
        kept = [line for line in lines if not line.startswith("#") or line.startswith("# text =")]
        return [line.split("\t")[:3] + line.split("\t")[4:] for line in kept]

    corpus = schema2 / "corpus.conllu"
    assert without_additions(corpus.read_bytes()) == without_additions(released(corpus.name))
    assert baat.read(corpus).layer("upos")[0] == "NOUN"
    assert baat.evaluate(baat.load(schema2 / "tagger.baat"), baat.read(corpus)).accuracy > 0.9


@pytest.mark.parametrize("pair", PAIRS)
def test_schema_2_gives_the_pairs_that_it_gave(schema2, pair):
    """In any order, because that release put a pair of joined sentences in the wrong place."""
    now, then = (schema2 / f"{pair}.tsv").read_bytes(), released(f"{pair}.tsv")
    assert sorted(now.splitlines()) == sorted(then.splitlines())
