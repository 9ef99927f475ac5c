"""A real bundle, from its starter to a downloaded tagger and corpus.

BAAT_TEST_BUNDLE names the folder that `python run.py bundle` made. On Linux, a bundle for Windows
is run with Wine, in the prefix that WINEPREFIX names.
"""

import os
import re
import signal
import subprocess
import time
from dataclasses import replace
from pathlib import Path
from urllib.parse import urljoin

import pytest
import requests
import toy

import baat
from baat.formats import render
from benchmarks.visitor import request_for
from tools.bundle import start

BUNDLE = Path(os.environ.get("BAAT_TEST_BUNDLE", "")).resolve()
FOR_WINDOWS = (BUNDLE / "start-baat.bat").exists()
WINE = ["wine"] if FOR_WINDOWS and os.name != "nt" else []

pytestmark = pytest.mark.skipif(
    "BAAT_TEST_BUNDLE" not in os.environ, reason="BAAT_TEST_BUNDLE names no bundle"
)


@pytest.fixture
def link(tmp_path):
    """The link that the starter prints. The settings of another Python must not disturb it."""
    if FOR_WINDOWS:
        command = [*WINE, "cmd", "/c", r".\start-baat.bat"]
    else:
        command = list(BUNDLE.glob("start-baat.*"))
    others = {"PYTHONHOME": str(tmp_path / "none"), "USERPROFILE": str(tmp_path)}
    if not WINE:
        others["HOME"] = str(tmp_path)
    with subprocess.Popen(
        [*command, "--no-browser"],
        cwd=BUNDLE,
        env=os.environ | others,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        printed = ""
        while "key=" not in printed and (line := process.stdout.readline()):
            printed += line.decode(errors="replace")
        try:
            assert "key=" in printed, printed
            assert re.search(r"kept in .*baat-workbench.baat-workspace", printed)
            yield printed.split()[-1]
        finally:
            if WINE:
                subprocess.call(["wineserver", "--kill"])
            elif FOR_WINDOWS:
                subprocess.call(["taskkill", "/T", "/F", "/PID", str(process.pid)])
            else:
                os.killpg(process.pid, signal.SIGKILL)


class Browser(requests.Session):
    """Paths are relative to the project's page, once there is one."""

    def __init__(self, link):
        super().__init__()
        self.trust_env = False
        self.home = link
        self.get(link)

    def request(self, method, path, **options):
        token = next((it.value for it in self.cookies if it.name.startswith("baat-csrf")), "")
        url = urljoin(self.home, path)
        response = super().request(method, url, headers={"X-CSRFToken": token}, **options)
        assert response.ok, response.text
        return response

    def finish_jobs(self):
        while True:
            jobs = self.get("api/jobs").json()["jobs"]
            assert [job["error"] for job in jobs if job["state"] == "failed"] == []
            if all(job["state"] == "done" for job in jobs):
                return
            time.sleep(0.5)


def test_from_the_starter_to_a_tagger_and_a_corpus(link, gospel, tmp_path):
    browser = Browser(link)
    browser.get("/new/")
    browser.home = browser.post("/new/", data={"name": "Ŋgala", "tagset": "upos"}).url
    bible = "".join(render(replace(gospel, layers={}), "usfm")).encode()
    browser.post("texts/", data={"kind": "bible"}, files={"uploads": ("Márk.usfm", bible)})
    browser.finish_jobs()
    browser.post("bootstrap/")
    browser.finish_jobs()
    (tmp_path / "made.baat").write_bytes(browser.get("download/tagger/?older=1").content)
    tagged = baat.load(tmp_path / "made.baat").tag(gospel.untagged())
    assert toy.accuracy(tagged, gospel) > 0.8

    sentence = browser.get("api/sentences").json()["sentences"][0]
    edit = request_for(sentence, kind="accept", tags=tagged[0].tags)
    browser.post("api/edit", json={"change": "first"} | edit)
    (tmp_path / "gold.conllu").write_bytes(browser.get("download/corpus/").content)
    (gold,) = baat.read(tmp_path / "gold.conllu")
    assert (gold.words, gold.tags) == (tagged[0].words, tagged[0].tags)

    for tab in "neighbours", "topics":
        before = browser.get(f"explore/?tab={tab}").text.count('class="language"')
        browser.post(f"explore/?tab={tab}")
        browser.finish_jobs()
        assert browser.get(f"explore/?tab={tab}").text.count('class="language"') > before
    assert start.wrong_files(BUNDLE / "program") == []


def test_the_command_passes_its_arguments_unchanged(tmp_path):
    """It trains vectors too, since only the command uses gensim."""
    (program,) = BUNDLE.glob("bin/baat*")

    def run(*arguments):
        done = subprocess.run(
            [*WINE, program, *arguments], cwd=tmp_path, input=b"", capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    lines = ["Xale bi dem na kër ga."] * 20 + toy.corpus(1200).texts()
    (tmp_path / "à lire.txt").write_text("\n".join(lines), "utf-8")
    assert "kër" in run("search", "kë.*|%PATH%", "à lire.txt")
    run("vectors", "train", "à lire.txt", "--method", "skipgram", "-o", "à lire.vec")
    assert "kër" in (tmp_path / "à lire.vec").read_text("utf-8")
