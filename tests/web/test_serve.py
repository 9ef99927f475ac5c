import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from dataclasses import replace
from urllib.parse import quote

import pytest
import toy
from playwright.sync_api import expect

import baat
from baat.formats import render
from benchmarks.visitor import Visitor, until


def refused(*arguments):
    command = [sys.executable, "-m", "baat", "serve", "--no-browser", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1), result.stderr
    return result.stderr


def test_one_server_for_a_workspace_and_for_a_port(server, tmp_path):
    assert "already running" in refused(server.workspace, "--port", 0)
    assert "another --port" in refused(tmp_path / "other", "--port", server.port)


@pytest.mark.parametrize("option", ["--database", "--url"])
def test_addresses_that_make_no_sense(option, tmp_path):
    assert f"{option} takes" in refused(tmp_path / "w", option, "mysql://localhost/x")


def test_an_upgrade_is_preceded_by_a_backup(serve):
    first = serve()
    first.process.kill()
    first.process.wait()
    with closing(sqlite3.connect(first.workspace / "baat.sqlite3")) as database:
        database.executescript(
            "DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'"
        )
    assert serve().link.partition("key=")[2] == first.link.partition("key=")[2]
    (backup,) = (first.workspace / "backups").iterdir()
    with zipfile.ZipFile(backup) as archive:
        assert "tables/web_sentence.jsonl" in archive.namelist()


def download(page, control):
    with page.expect_download() as started:
        control.click()
    return started.value.path()


def test_from_a_bible_and_a_text_to_gold_in_a_browser(page, start_project, gospel):
    verses = list(dict.fromkeys(gospel.texts()))[:4]
    bible = "".join(render(replace(gospel, layers={}), "tsv"))
    home = start_project(bible=bible, text="\n\n".join(verses))
    page.get_by_role("button", name="Make a tagger").click()
    page.get_by_text("Next step:").wait_for(timeout=300_000)
    shown = page.request.get(f"{home}api/sentences").json()["sentences"]
    first, second = [it for it in shown if not it["blind"]][:2]

    page.goto(f"{home}review/?at={first['id']}&word=0")
    page.wait_for_selector(".word:focus")
    page.keyboard.type("intj\n")
    page.keyboard.press("Enter")
    expect(page.locator("#done")).to_contain_text("1 of")
    expect(page.locator("#saving")).to_have_text("Saved")
    page.goto(f"{home}review/?at={second['id']}&word=0")
    page.wait_for_selector(".word:focus")
    page.keyboard.type("sym\n")  # One tag does not make the others gold.
    expect(page.locator("#saving")).to_have_text("Saved")

    page.goto(f"{home}download/")
    gold = baat.read(download(page, page.get_by_role("button", name="Download the corpus")))
    assert gold.forms.tolist() == [word["form"] for word in first["words"]]
    assert gold.layer("upos").tolist() == ["INTJ", *(word["tag"] for word in first["words"][1:])]
    tagger = baat.load(download(page, page.get_by_role("link", name="Download the tagger")))
    assert toy.accuracy(tagger.tag(gospel), gospel) > 0.6


def test_markup_stays_text_on_every_screen(page, server):
    markup = "'><marquee>"
    visitor = Visitor(server.link)
    home = visitor.submit("/new/", name=f"{markup}name", tagset="gold")
    line = "{}\t{}word\t_\t_\t{}\t_\t_\t_\t_\t_\n".format
    tagged = line(1, markup, f"{markup}tag") + line(2, "a", "N")
    gold = "".join(f"# text_en = {markup}\n{tagged}{line(3, it, 'N')}\n" for it in range(30))
    visitor.upload(home, "gold", gold, f"{markup}file.conllu")
    visitor.upload(home, "text", line(1, markup, "_") + line(2, "b", "_"), "text.conllu")
    visitor.upload(home, "gold", line(1, "a", f"{markup}unknown"), f"{markup}bad.conllu")
    assert len(visitor.finish_jobs(home)) == 1
    until(lambda: b"download/tagger/" in visitor.send(f"{home}download/"))
    seen = ""
    for path in "/", *visitor.screens(home):
        response = page.goto(f"{path}?q={quote(markup)}word", wait_until="networkidle")
        assert response.ok, path
        assert page.locator("marquee").count() == 0, path
        seen += page.locator("body").text_content()
    for kind in "name", "word", "tag", "file", "unknown":
        assert markup + kind in seen
