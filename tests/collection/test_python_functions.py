"""The functions behind the commands, used from Python. The only server is the test's own."""

import io
import json
from pathlib import Path

import pytest
from collection.test_crawl import OURS, SAMPLE, page
from collection.test_fetch import WOLOF, site  # noqa: F401

import baat
from baat import InputError


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_fetch_lists_downloads_and_shows_its_cache(site):  # noqa: F811
    listing = baat.fetch("wol", list=True, delay=0)
    assert listing.files == []
    assert "Downloaded only with `restricted=True`." in str(listing)
    assert "ebible:wolNT" in list(listing.to_pandas()["id"])
    [bible] = baat.fetch("wol", output="bibles", delay=0).files
    assert bible.parent == Path("bibles")
    assert [entry.offer.id for entry in baat.fetch(cached=True).texts] == ["ebible:wolNT"]


def test_fetch_raises_for_one_failure_and_records_one_of_several(site):  # noqa: F811
    site.pages[WOLOF] = 404, {}, b""
    with pytest.raises(InputError):
        baat.fetch("ebible:wolNT", delay=0)
    result = baat.fetch(["ebible:wolNT", "kik"], delay=0)
    assert ([offer.code for offer, _ in result.failed], len(result.files)) == (["wol"], 1)


def test_crawl_takes_a_corpus_and_names_the_limit_that_stopped_it(site, baat_command):  # noqa: F811
    site.pages = {"/": page(OURS[0], links=["/a"]), "/a": page(OURS[1], links=["/b"])}
    settings = {"sample": baat.Corpus.from_lines(SAMPLE), "output": "web.txt", "delay": 0.001}
    with pytest.raises(InputError, match="more than 0"):
        baat.crawl(site.url, pages=-1, **settings)
    assert site.asked == []
    result = baat.crawl(site.url, pages=1, **settings)
    assert "Stopped by `pages=`" in str(result)
    assert json.loads(result.to_json())["waiting"] == 1
    Path("sample.txt").write_text("\n".join(SAMPLE), "utf-8")
    options = ["--sample", "sample.txt", "-o", "web.txt", "--delay", "0.001", "--pages", "1"]
    assert "from 2 pages. Stopped by --pages," in baat_command("crawl", site.url, *options).stdout


def test_extract_keeps_or_writes_the_same_text():
    Path("a.html").write_text("<html><p>Ñu dem.</p><p>Waaw.</p>", "utf-8")
    Path("b.html").write_text("<html><p>Baax na.</p>", "utf-8")
    files = [Path("a.html"), "missing.pdf", "b.html"]
    result = baat.extract(files)
    assert result.text == "Ñu dem.\n\nWaaw.\n\nBaax na.\n"
    assert [error.file for error in result.failures] == ["missing.pdf"]
    assert list(result.to_pandas()["paragraphs"]) == [2, 1]
    assert baat.extract(files, output="all.txt").documents == []
    baat.extract(files, output=(stream := io.StringIO()))
    assert Path("all.txt").read_text("utf-8") == stream.getvalue() == result.text


def test_extract_loses_no_file():
    Path("a.txt").write_text("Dem   na.", "utf-8")
    with pytest.raises(InputError, match="also an input"):
        baat.extract("a.txt", output="a.txt")
    with pytest.raises(InputError, match=r"missing\.pdf"):
        baat.extract("missing.pdf", output="a.txt")
    assert Path("a.txt").read_text("utf-8") == "Dem   na."


def test_check_gives_what_the_command_gives(baat_command):
    Path("old.txt").write_bytes("m$n\r\nmεn\r\n".encode())
    assert (
        baat.check("old.txt").to_json() + "\n" == baat_command("check", "old.txt", "--json").stdout
    )
    with pytest.raises(InputError, match="fix=True"):
        baat.check("old.txt").save("new.txt")
    result = baat.check(Path("old.txt"), map={"$": "ɛ"}, fix=True)
    assert repr(result) == "<CheckResult: map 1, look-alikes 1>"
    assert list(result.to_pandas()["line"]) == [1, 2]
    result.save("new.txt")
    assert Path("new.txt").read_bytes().decode() == result.repaired == "mɛn\r\nmɛn\r\n"
    with pytest.raises(InputError, match="also an input"):
        result.save("./old.txt")


def test_check_takes_a_corpus():
    result = baat.check(baat.Corpus.from_lines(["dem na", "mεn na"]), examples=0)
    assert result.report().rows[1] == ["look-alikes", 1, None, None, None, None]


def test_diacritics_from_a_corpus_a_model_and_paths():
    model = baat.train_diacritics(baat.Corpus.from_lines(["ñu dem kër ga"] * 20))
    model.save("marks.baat")
    Path("typed.txt").write_bytes(b"nu  dem ker ga\r\n")
    for given in model, Path("marks.baat"):
        assert baat.restore_diacritics(given, "typed.txt") == "ñu  dem kër ga\r\n"
