import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from baat.formats import render

SAVE = """async ([url, version, word]) => {
  const { save } = await import("/static/baat/api.js");
  save(url, { version, op: { kind: "tag", word, tag: "VERB" } });
}"""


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
        assert archive.namelist() == ["baat.sqlite3"]


def test_from_a_bible_to_a_tagger_in_a_browser(page, start_project, gospel):
    start_project("<b>Toy</b>", bible="".join(render(replace(gospel, layers={}), "tsv")))
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>Toy</b>")
    page.get_by_role("button", name="Make a tagger").click()
    page.get_by_text("Next step: Review sentences").wait_for(timeout=300_000)
    page.get_by_role("navigation").get_by_role("link", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the tagger").click()
    assert zipfile.is_zipfile(download.value.path())


def test_saves_outlast_a_dead_server_and_a_closed_page(page, server, serve, start_project):
    home = start_project(text="Dem na ci.")
    server.process.kill()
    server.process.wait()
    for word in range(2):
        page.evaluate(SAVE, [f"{home}api/sentences/1", word + 1, word])
    expect(page.locator("#connection")).to_contain_text("2 changes are kept")
    page.goto("about:blank")
    serve(port=server.port)
    page.goto(home)
    page.locator("#saving", has_text="Saved").wait_for()
    (sentence,) = page.request.get(f"{home}api/sentences").json()["sentences"]
    assert [word["tag"] for word in sentence["words"]] == ["VERB", "VERB", "", ""]
    assert page.evaluate("localStorage.length") == 0
