"""Every server here is started by the test, on 127.0.0.1. All texts and catalogues are invented."""

import errno
import gzip
import io
import json
import os
import time
import zipfile
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from collection.test_crawl import Site

import baat
from baat.collection.fetching import Fetcher, cache, downloads, sites
from baat.formats.tables.writing import delimited
from baat.projection.batch.inputs import by_language
from baat.storage import atomic_write

EBIBLE = "/ebible.org/Scriptures"
CATALOGUE = f"{EBIBLE}/translations.csv"
WOLOF = f"{EBIBLE}/wolNT_usfm.zip"
RAW = "/raw.githubusercontent.com"
CORPUS = f"{RAW}/christos-c/bible-corpus/master"
UD = f"{RAW}/UniversalDependencies"
TREEBANK = "/github.com/UniversalDependencies/UD_Wolof-WTB/archive/refs/tags/r2.10.zip"

HEADER = "languageCode translationId languageNameInEnglish languageName Redistributable"
HEADER += " downloadable NTchapters NTverses Copyright UpdateDate"
ROWS = [
    ("wol", "wolMark", "Wolof", "Wolof", True, True, 16, 678),
    ("wol", "wolNT", "Wolof", "Wolof", True, True, 260, 7600),
    ("wol", "wolShut", "Wolof", "Wolof", False, True, 260, 7950),
    ("kik", "kik", "Kikuyu", "Gĩkũyũ", True, True, 260, 7900),
    ("twi", "aka", "Twi", "Twi", True, True, 260, 7900),
    ("hau", "hausa", "Hausa", "Hausa", False, True, 260, 7900),
    ("yor", "yor", "Yoruba", "Yorùbá", True, False, 260, 7900),
    ("con", "con", "Cofán", "A'ingae", True, True, 260, 7900),
    ("dnj", "dnj", "Dan", "Dan", True, True, 260, 7900),
    ("swh", "swh", "Swahili", "Kiswahili", True, True, 260, 7900),
    ("swc", "swc", "Swahili, Congo", "Kingwana", True, True, 260, 7900),
    ("hbo", "hbo", "Hebrew, Ancient", "עברית", True, True, 0, 0),
]
METADATA = """Filename,ISO_639-3,Language,Speakers,Full,Parts,Year
Wolof-NT.xml,wol,Wolof,"4,000",False,NT,1988
K'iche'-NT.xml,quc,K’iche’,"1,000",False,NT,1995
Danish.xml,dan,Danish,,True,,1550
Irish-PART.xml,gle,Irish,,,,
"""
CES = '<cesDoc><text><seg id="b.MAR.1.1" type="verse"> Ŋaam {} </seg></text></cesDoc>'
SENTENCE = "1\tDem\tdem\tVERB\t_\t_\t0\troot\t_\t_\n\n"
CODES = (
    "Norwegian:\n  lcode: 'no'\n  iso3: nor\nOld Irish:\n  lcode: sga\n"
    "Wolof:\n  flag: SN\n  lcode: wo\n"
)
PORTAL = (200, {}, b"<!DOCTYPE html><html><body>Please sign in</body></html>")


def ok(body):
    return 200, {}, body if isinstance(body, bytes) else body.encode()


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def bible(word):
    book = f"\\id MRK\n\\c 1\n\\p\n\\v 1 Ŋaam {word}\n"
    return zipped({"71-MRKx.usfm": book, "00-FRTx.usfm": "\\id FRT\n", "copr.htm": "<html/>"})


def catalogue(rows, date="2020-01-01"):
    rows = [(*row, "Copyright © 2010 A Mission", date) for row in rows]
    return ok("\ufeff" + delimited([HEADER.split(), *rows], quote_all=True))


def in_turn(site, path, *answers):
    """Give these answers first, and then the usual one."""
    waiting = [*answers]

    class Pages(dict):
        def get(self, asked, default):
            return waiting.pop(0) if asked == path and waiting else super().get(asked, default)

    site.pages = Pages(site.pages)


@pytest.fixture
def site(monkeypatch, tmp_path):
    with Site() as server:
        monkeypatch.setenv("BAAT_FETCH_URL", server.url)
        monkeypatch.setenv("BAAT_FETCH_CACHE", str(tmp_path / "cache"))
        treebanks = ["UD_Wolof-WTB", "UD_Norwegian-Blank", "UD_Old_Irish-X"]
        releases = {"2.10": {"treebanks": treebanks}, "2.9": {"treebanks": ["UD_Wolof-Old"]}}
        parts = ["wo_wtb-ud-train-a.conllu", "wo_wtb-ud-test.conllu", "../wo_x.conllu"]
        parts += ["not-to-release/wo_draft.conllu"]
        members = {f"UD/{name}": SENTENCE for name in parts} | {"UD/LICENSE.txt": "CC"}
        server.pages = {
            CATALOGUE: catalogue(ROWS),
            f"{CORPUS}/metadata.csv": ok(METADATA),
            f"{UD}/docs-automation/master/valdan/releases.json": ok(
                json.dumps({"releases": releases})
            ),
            f"{UD}/docs-automation/master/codes_and_flags.yaml": ok(CODES),
            f"{UD}/UD_Wolof-WTB/r2.10/README.md": ok("License: CC BY-SA 4.0\nIncludes text: yes"),
            f"{UD}/UD_Norwegian-Blank/r2.10/README.txt": ok("License: GPL\nIncludes text: no"),
            TREEBANK: (302, {"Location": "/archive.zip"}, b""),
            "/archive.zip": ok(zipped(members)),
            "/ebible.org/wolNT/copr.htm": ok(
                "<a href='http://creativecommons.org/licenses/by-nc-nd/4.0/'>terms</a>"
            ),
        }
        for _, name, *_ in ROWS:
            server.pages[f"{EBIBLE}/{name}_usfm.zip"] = ok(bible(name))
        for name in "Wolof-NT", "K%27iche%27-NT", "Danish", "Irish-PART":
            server.pages[f"{CORPUS}/bibles/{name}.xml"] = ok(CES.format(name[:5]))
        yield server
        server.shutdown()


@pytest.fixture
def fetch(site, baat_command):
    return lambda *arguments, **more: baat_command("fetch", "--delay", 0, *arguments, **more)


def text_of(result):
    [text] = baat.read(result.stdout.strip()).texts()
    return text.removeprefix("Ŋaam ")


def texts_asked(site):
    return [path for path in site.asked if path.endswith((".zip", ".xml"))]


def ids(result):
    return [text["id"] for text in json.loads(result.stdout)["texts"]]


def test_the_fullest_shareable_bible_is_chosen_and_its_licence_shown(fetch, site):
    result = fetch("Wolof")
    assert text_of(result) == "wolNT"
    assert "A Mission; CC BY-NC-ND 4.0" in result.stderr
    assert "ebible:wolMark" in result.stderr
    assert site.asked[-2:] == ["/ebible.org/wolNT/copr.htm", WOLOF]


def test_a_licence_that_cannot_be_read_is_not_guessed(fetch, site):
    site.pages["/ebible.org/wolNT/copr.htm"] = 403, {}, b""
    assert "terms not determined" in fetch("wol").stderr


def test_a_list_has_all_collections_and_licences_but_downloads_no_text(fetch, site):
    shown = fetch("wo", "--list").stdout
    for part in "bible-corpus:Wolof-NT", "CC BY-NC-ND 4.0", "ud:Wolof-WTB", "CC BY-SA 4.0":
        assert part in shown
    assert "only with --restricted" in shown
    assert "16 of 260" in shown
    assert len(ids(fetch("--list", "--json"))) == len(ROWS) + 4 + 3
    assert ids(fetch("Old Irish", "--list", "--json")) == ["ud:Old_Irish-X"]
    assert not texts_asked(site)


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("WOL", "wolNT"),
        ("wo", "wolNT"),
        ("GIKUYU", "kik"),
        ("gĩkũyũ", "kik"),
        ("Kiche", "K%27i"),
        ("Akan", "aka"),
        ("code:dan", "Danis"),
        ("ga", "Irish"),
        ("irlandais", "Irish"),
        ("Danois", "Danis"),
        ("Swahili", "swh"),
        ("ebible:WOLMARK", "wolMark"),
        ("bible-corpus:Wolof-NT", "Wolof"),
    ],
)
def test_names_codes_and_ids(fetch, query, text):
    assert text_of(fetch(query)) == text


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("ouolof", "Did you mean Wolof (wol)?"),
        ("Congo", "Congo Swahili (swc)"),
        ("wolNT", "Did you mean ebible:wolNT?"),
        ("dan", "Danish (dan) or Dan (dnj). Which?"),
        ("Ga", "Ga (gaa) or Irish (gle)"),
        ("sw", "(swc) or "),
        ("bam", "no Bible was found"),
        ("", "no Bible was found"),
        ("hausa", "`baat fetch` with ebible:hausa and --restricted"),
        ("yoruba", "not offered for download"),
    ],
)
def test_a_doubt_or_a_refusal_downloads_nothing(fetch, site, query, advice):
    result = fetch("kik", query, status=1)
    assert advice in result.stderr
    assert result.stderr.count("\n") == 1
    assert not texts_asked(site)


def test_a_restricted_bible_needs_asking_for_once(fetch):
    assert "not to be redistributed" in fetch("hau", "--restricted").stderr
    assert text_of(fetch("hau")) == "hausa"
    assert "ebible:hausa" not in ids(fetch("--all", "--json"))
    assert "not offered" in fetch("yor", "--restricted", status=1).stderr


def test_a_treebank_keeps_its_own_files_and_nothing_else(fetch):
    result = fetch("wolof", "--treebanks", "-o", "gold")
    assert "CC BY-SA 4.0" in result.stderr
    names = ["LICENSE.txt", "wo_wtb-ud-test.conllu", "wo_wtb-ud-train-a.conllu"]
    assert sorted(path.name for path in Path("gold/UD_Wolof-WTB").iterdir()) == names
    assert len(baat.read("gold/UD_Wolof-WTB")) == 2
    found = by_language("gold", ["hau", "wol"])
    assert {name: [path.name for path in found[name]] for name in found} == {"wol": names[1:]}
    assert "no words" in fetch("nor", "--treebanks", status=1).stderr
    assert "Norwegian (nor)" in fetch("nob", "--treebanks", status=1).stderr


def test_offline_the_cache_serves(fetch, site, closed_address):
    offline = ["--base-url", closed_address]
    message = fetch("wol", *offline, status=1).stderr
    assert "Are you offline?" in message
    assert message.count("\n") == 1
    path = fetch("ebible:wolMark").stdout
    assert fetch("wol", *offline).stdout == path
    assert "0 days ago" in fetch("ebible:wolMark", "--refresh", *offline).stderr
    assert "Are you offline?" in fetch("kik", *offline, status=1).stderr
    Path("cache/ebible/translations.csv").write_bytes(b"\0")
    assert fetch("wolof", *offline).stdout == path
    site.requests.clear()
    assert path.strip() in fetch("--cached").stdout
    assert not site.requests


def test_a_collection_that_is_down_is_named(fetch, site):
    site.pages[CATALOGUE] = PORTAL
    result = fetch("wol")
    assert text_of(result) == "Wolof"
    assert "eBible.org was not searched" in result.stderr
    assert not Path("cache/ebible").exists()
    assert json.loads(fetch("--all", "--json", status=1).stdout)["unsearched"].keys() == {"ebible"}


def test_texts_change_only_on_refresh_or_damage(fetch, site):
    path = Path(fetch("kik").stdout.strip())
    path.write_bytes(b"PK")
    assert text_of(fetch("kik")) == "kik"
    site.pages[CATALOGUE] = catalogue(ROWS, "2026-01-01")
    site.pages[f"{EBIBLE}/kik_usfm.zip"] = ok(bible("revised"))
    os.utime("cache/ebible/translations.csv", (0, 0))
    assert text_of(fetch("kik")) == "kik"
    assert site.asked.count(CATALOGUE) == 2
    assert text_of(fetch("kik", "--refresh")) == "revised"


def test_a_refresh_on_a_full_disk_keeps_the_earlier_text(fetch, site, monkeypatch):
    @contextmanager
    def full_disk(path):
        if path.suffix == ".zip":
            raise OSError(errno.ENOSPC, "No space left on device")
        with atomic_write(path) as stream:
            yield stream

    fetch("kik")
    site.pages[CATALOGUE] = catalogue(ROWS, "2026-01-01")
    monkeypatch.setattr(cache, "atomic_write", full_disk)
    assert "No space" in fetch("kik", "--refresh", status=1).stderr
    site.pages.clear()
    assert text_of(fetch("kik")) == "kik"


def test_all_fills_a_folder_goes_past_a_failure_and_resumes(fetch, site):
    in_turn(site, WOLOF, *[(500, {}, b"")] * downloads.ATTEMPTS)
    assert "1 of 10 could not be had: wol" in fetch("--all", "-o", "bibles", status=1).stderr
    site.requests.clear()
    fetch("--all", "-o", "bibles")
    assert texts_asked(site) == [WOLOF]
    files = [path for path in Path("bibles").iterdir() if path.suffix != ".txt"]
    assert {path.stem for path in files} >= {"wol", "twi", "con_", "quc"}
    assert [len(baat.read(path)) for path in files] == [1] * 10
    assert Path("bibles/LICENCE.txt").read_text("utf-8").count("\n") == 10


@pytest.mark.parametrize("name", ["wol.zip", "wol.tsv"])
def test_a_users_file_is_never_replaced_or_doubled(fetch, name):
    Path(name).write_bytes(b"mine")
    assert "was kept" in fetch("wol", "-o", ".", status=1).stderr
    assert [path.read_bytes() for path in Path().glob("wol*")] == [b"mine"]


def test_names_from_a_catalogue_stay_in_the_cache_and_off_the_terminal(fetch, site):
    odd = "a/../../../C:\\nul*."
    rows = [("wol", odd, "\x1b[2JWolof"), ("../x", "x", "X"), ("kik", "..", "Kikuyu")]
    site.pages[CATALOGUE] = catalogue([(*row, "", True, True, 260, 9) for row in rows])
    site.pages[f"{EBIBLE}/a%2F..%2F..%2F..%2FC%3A%5Cnul%2A._usfm.zip"] = ok(bible("odd"))
    assert not any("\x1b" in it.language or it.code == "kik" for it in Fetcher(delay=0).find())
    result = fetch("wol")
    assert text_of(result) == "odd"
    folder = Path(result.stdout.strip()).parent
    assert folder.parent.samefile("cache/ebible")
    assert folder.name.replace("-", "_").isidentifier()


def stall(stream):
    time.sleep(0.3)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (PORTAL, "a web page came"),
        (ok(bible("x")[:-30]), "not kept"),
        (ok(b""), "empty"),
        (ok(zipped({"copr.htm": "<html/>"})), "not kept"),
        ((200, {"Content-Length": 9999}, bible("x")), "cut short"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(2 << 20))), "larger than 1 MB"),
        ((302, {"Location": WOLOF}, b""), "without end"),
        ((403, {}, b""), "403"),
        ((429, {"Retry-After": 9999}, b""), "429"),
        (stall, "stalled"),
    ],
)
def test_a_bad_download_is_never_cached(fetch, site, monkeypatch, answer, cause):
    monkeypatch.setattr(sites.EBible, "megabytes", 1)
    fetch("ebible:wolNT", "--list")
    site.pages[WOLOF] = answer
    timeout = 0.2 if answer is stall else 30
    assert cause in fetch("ebible:wolNT", "--timeout", timeout, status=1).stderr
    assert not list(Path("cache").glob("*/*/*"))


def test_a_trickle_ends(fetch, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_SECONDS", -1)
    assert "took more than" in fetch("wol", status=1).stderr


def test_a_redirect_to_another_site_is_not_followed(fetch, site):
    with Site() as other:
        site.pages[WOLOF] = 302, {"Location": other.url}, b""
        assert "another site" in fetch("wol", status=1).stderr
        other.shutdown()
    assert not other.requests


def test_a_passing_fault_is_tried_again_and_a_lasting_one_gives_the_next_bible(fetch, site):
    in_turn(site, WOLOF, (503, {}, b""), (200, {"Content-Length": 99}, b"PK"))
    assert text_of(fetch("wol")) == "wolNT"
    del site.pages[WOLOF]
    result = fetch("wol", "--cache", "second")
    assert text_of(result) == "wolMark"  # That of bible-corpus proves to have only one chapter.
    assert "Taking bible-corpus:Wolof-NT instead" in result.stderr


def test_a_busy_site_is_left_alone(fetch, site):
    site.pages[f"{EBIBLE}/kik_usfm.zip"] = 429, {}, b""
    assert "2 of 2" in fetch("kik", "twi", status=1).stderr
    assert len(texts_asked(site)) == downloads.ATTEMPTS


def test_requests_are_paced(fetch, site):
    fetch("kik", "--delay", 0.05)
    assert min(b - a for a, b in pairwise(at for _, _, at in site.requests)) >= 0.05


def test_the_systems_proxy_is_used(fetch, site, monkeypatch, closed_address):
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", site.url.replace("//", "//me:secret@"))
    site.pages = {closed_address + path: page for path, page in site.pages.items()}
    assert text_of(fetch("kik", "--base-url", closed_address)) == "kik"
    assert site.requests[0][1]["Proxy-Authorization"].startswith("Basic ")


@pytest.mark.parametrize("arguments", ["", "wol --all", "--cached wol", "wol --list -o x"])
def test_options_that_make_no_sense_together(fetch, site, arguments):
    fetch(*arguments.split(), status=1)
    assert not site.requests


def test_bootstrap_by_language(site, baat_command, gospel):
    baat.write(replace(gospel, layers={}), "mark.usfm")
    site.pages[WOLOF] = ok(zipped({"MRK.usfm": Path("mark.usfm").read_bytes()}))
    Fetcher(delay=0).bible("wol")
    site.requests.clear()
    result = baat_command("bootstrap", "--language", "wol", "-o", "wol.baat", "--json")
    assert json.loads(result.stdout)["verses"] == 678
    assert "CC BY-NC-ND" in result.stderr
    assert not site.requests
    baat_command("bootstrap", "mark.usfm", "--language", "wol", "-o", "x.baat", status=2)
    baat_command("bootstrap", "-o", "x.baat", status=2)


def test_a_fetched_folder_is_a_batch(fetch, site, baat_command, gospel):
    baat.write(replace(gospel.select(range(40)), layers={}), "mark.usfm", "usfm")
    book = {"71-MRK.usfm": Path("mark.usfm").read_bytes(), "copr.htm": "<html/>"}
    site.pages[WOLOF] = ok(zipped(book))
    fetch("wol", "con", "quc", "-o", "bibles")
    shown = baat_command("batch", "bibles", "-o", "made", "--threads", 1, "--json", status=1)
    results = {it["language"]: it for it in json.loads(shown.stdout)}
    assert list(results) == ["con_", "quc", "wol"]
    assert "quc.xml: it has only 1 New Testament verse" in results["quc"]["error"]
    assert baat.load("made/taggers/wol.baat").provenance["verses"] == 40


def corpus_lists(site, *rows):
    header = "Filename,ISO_639-3,Language,Script,Full"
    lines = [
        f"{name}.xml,{code},{name.partition('-')[0]},{script},True" for name, code, script in rows
    ]
    site.pages[f"{CORPUS}/metadata.csv"] = ok("\n".join([header, *lines, ""]))
    for name, *_ in rows:
        site.pages[f"{CORPUS}/bibles/{name}.xml"] = ok(CES.format(name))


@pytest.mark.parametrize("query", ["Albanian", "albanais", "sq", "sqi", "alb"])
def test_bibliographic_codes_are_normalised(fetch, site, query):
    corpus_lists(site, ("Albanian", "alb", "Latin"))
    assert Path(fetch(query).stdout.strip()).name == "sqi.xml"


def test_text_with_spaces_is_taken_for_scripts_without_them(fetch, site):
    rows = [("Thai", "tha", "Thai"), ("Vietnamese", "vie", "Latin")]
    corpus_lists(site, *rows, *((f"{name}-tok", *rest) for name, *rest in rows))
    site.pages[CATALOGUE] = catalogue([("tha", "thaNT", "Thai", "Thai", True, True, 260, 7900)])
    assert text_of(fetch("tha")) == "Thai-tok"
    assert ids(fetch("vie", "--json")) == ["bible-corpus:Vietnamese"]


def test_chapters_are_counted_where_the_catalogue_does_not(fetch, site):
    site.pages[CATALOGUE] = catalogue(ROWS[:1])
    assert "whole" not in fetch("wol", "--list").stdout
    assert text_of(fetch("wol")) == "wolMark"
    assert "1 of 260 New Testament chapters" in fetch("bible-corpus:Wolof-NT", "--list").stdout
    assert text_of(fetch("wol")) == "wolMark"
    assert len(texts_asked(site)) == 2
