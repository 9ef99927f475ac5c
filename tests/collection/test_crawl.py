"""Every server here is started by the test, on 127.0.0.1."""

import csv
import gzip
import io
import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path

import docx
import pytest
import toy

from baat.collection.addresses import address
from baat.collection.crawling.client import Limits
from baat.collection.crawling.crawler import run_crawl
from baat.collection.crawling.journal import Journal
from baat.collection.language import LanguageModel
from baat.errors import InputError

SAMPLE = list(toy.corpus(800).texts())
SENTENCES = list(toy.corpus(60, seed=5).texts())
OURS = [" ".join(SENTENCES[at : at + 4]) for at in range(0, 60, 4)]
FOREIGN = "The weather was fine yesterday, though the children stayed at home with their friends."


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers, time.monotonic()))
        answer = self.server.pages.get(self.path, (404, {}, b""))
        with suppress(OSError):
            if callable(answer):
                answer(self.wfile)
                return
            status, headers, body = answer
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Site(ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.pages, self.requests = {}, []
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def asked(self):
        return [path for path, _, _ in self.requests]


@pytest.fixture
def site():
    with Site() as server:
        yield server
        server.shutdown()


@pytest.fixture
def other():
    with Site() as server:
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def language():
    return LanguageModel.learn(SAMPLE)


@pytest.fixture
def run(site, language, baat_command):
    def run(*urls, **limits):
        return run_crawl(urls or [site.url], language, "web.txt", Limits(**{"delay": 0, **limits}))

    return run


def page(*paragraphs, links=(), head="", headers=None):
    body = "".join(f"<p>{text}</p>" for text in paragraphs)
    menu = "".join(f'<a href="{link}">link</a>' for link in links)
    html = f"<html><head>{head}</head><body><nav>{menu}</nav>{body}</body></html>"
    return 200, {"Content-Type": "text/html; charset=utf-8", **(headers or {})}, html.encode()


def moved(to):
    return 302, {"Location": to}, b""


def kept():
    return Path("web.txt").read_text("utf-8").rstrip("\n").split("\n\n")


def chain(site, length):
    for n in range(length):
        site.pages[f"/{n or ''}"] = page(OURS[n], links=[f"/{n + 1}"] * (n + 1 < length))


def test_paragraphs_in_the_language_are_kept_once_with_their_source(site, baat_command):
    made = docx.Document()
    made.add_paragraph(OURS[2])
    made.save(buffer := io.BytesIO())
    links = ["/a#top", "a", "/get?id=1", "/cut.pdf", "/t.txt", "/logo.png", "/gone", "mailto:a"]
    site.pages = {
        "/": page(OURS[0], FOREIGN, links=links, head="<title>=1+1</title>"),
        "/a": page(OURS[0].upper(), OURS[1]),
        "/get?id=1": (200, {}, buffer.getvalue()),
        "/cut.pdf": (200, {}, b"%PDF-1.4\n"),
        "/t.txt": (200, {"Content-Type": "text/plain"}, OURS[3].encode()),
    }
    Path("sample.txt").write_text("\n".join(SAMPLE), "utf-8")
    options = ["--sample", "sample.txt", "-o", "web.txt", "--delay", 0.001, "--json"]
    result = baat_command("crawl", site.url, *options)
    assert json.loads(result.stdout) == {"paragraphs": 4, "pages": 4, "waiting": 0, "limit": None}
    assert "cut.pdf" in result.stderr
    assert kept() == OURS[:4]
    assert site.asked == ["/robots.txt", "/", "/a", "/get?id=1", "/cut.pdf", "/t.txt", "/gone"]
    table = Path("web.txt.sources.tsv").read_text("utf-8").splitlines()
    first, second, *_ = csv.DictReader(table, delimiter="\t")
    assert (first["title"], second["line"], second["url"]) == ("'=1+1", "3", f"{site.url}/a")


def test_other_sites_get_no_request(site, other, run):
    away = other.url.removeprefix("http:")
    site.pages = {
        "/": page(OURS[0], links=[other.url, away, f"{site.url}@{away[2:]}", "/1", "/2", "/3"]),
        "/1": moved(other.url),
        "/2": moved("/1?again"),
        "/1?again": moved(away),
        "/3": page(OURS[1], links=["x"], head=f'<base href="{other.url}">'),
    }
    assert run().pages == 2
    assert not other.requests


def test_robots_that_redirect_to_another_site_close_this_one(site, other, run, caplog):
    site.pages = {"/robots.txt": moved(f"{other.url}/robots.txt"), "/": page(OURS[0])}
    assert run().pages == 0
    assert (site.asked, other.asked) == (["/robots.txt"], [])
    assert f"give {other.url}/ too" in caplog.text


def test_sites_that_were_given_may_lead_to_each_other_but_not_in_later_runs(site, other, run):
    site.pages = {"/": moved(f"{other.url}/a")}
    other.pages = {"/a": page(OURS[0], links=["/b"]), "/b": page(OURS[1])}
    run(site.url, other.url, depth=0)
    assert kept() == OURS[:1]
    run()
    assert "/b" not in other.asked


def test_robots_rules_hold_for_links_and_redirects(site, run):
    rules = b"\xef\xbb\xbfUser-agent: baat\nDisallow: /private\nDisallow: /*.pdf$\nCrawl-delay: 0.1"
    site.pages = {
        "/robots.txt": (200, {}, rules),
        "/": page(OURS[0], links=["/private/a", "/x/../private", "/%70rivate", "/a.pdf", "/go"]),
        "/go": moved("/private/b"),
    }
    run()
    assert site.asked == ["/robots.txt", "/", "/go"]
    assert all(b[2] - a[2] >= 0.09 for a, b in pairwise(site.requests))


@pytest.mark.parametrize(
    "robots",
    [(500, {}, b""), (403, {}, b""), (200, {}, b"User-agent: *\nCrawl-delay: 9999"), moved("")],
)
def test_a_site_is_left_alone_when_robots_cannot_be_obeyed(site, run, robots):
    site.pages = {"/robots.txt": robots, "/": page(OURS[0])}
    assert run().waiting == 1
    assert set(site.asked) == {"/robots.txt"}
    assert not Path("web.txt").exists()


def test_a_page_may_refuse_robots(site, run):
    site.pages = {
        "/": page(OURS[0], links=["/a"], head='<meta name="ROBOTS" content="noindex">'),
        "/a": page(OURS[1], links=["/b"], headers={"X-Robots-Tag": "nofollow"}),
    }
    run()
    assert kept() == [OURS[1]]
    assert "/b" not in site.asked


def test_requests_say_who_asks_and_carry_nothing_else(site, run):
    site.pages = {"/": page(links=["/a"], headers={"Set-Cookie": "id=1"})}
    run()
    headers = site.requests[-1][1]
    assert headers["User-Agent"].startswith("baat/")
    assert set(headers) == {"Host", "User-Agent", "Accept-Encoding", "Connection"}
    with pytest.raises(InputError, match="no user name") as error:
        run(site.url.replace("//", "//awa:secret@"))
    assert "secret" not in str(error.value)


def test_a_crawl_goes_on_from_its_limits(site, run):
    chain(site, 6)
    assert run(pages=2).limit == "pages"
    assert run(depth=3).waiting == 1
    assert kept() == OURS[:4]
    assert run().waiting == 0
    assert kept() == OURS[:6]
    pages = [path for path in site.asked if path != "/robots.txt"]
    assert len(pages) == len(set(pages))


def test_an_interrupted_crawl_loses_nothing(site, run, monkeypatch):
    chain(site, 4)
    keep = Journal.keep

    def interrupted(self, url, *arguments):
        keep(self, url, *arguments)
        if url.endswith("/2"):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "keep", interrupted)
        with pytest.raises(KeyboardInterrupt):
            run()
    assert kept() == OURS[:2]
    run()
    assert kept() == OURS[:4]


def test_a_busy_site_is_left_for_another_run(site, run):
    site.pages = {"/": page(links=["/a", "/b"]), "/a": (429, {}, b""), "/b": page(OURS[1])}
    assert run().waiting == 2
    assert "/b" not in site.asked
    site.pages["/a"] = page(OURS[0])
    run()
    assert kept() == OURS[:2]


def test_sizes_count_after_decompression(site, run, caplog):
    def packed(body):
        return 200, {"Content-Type": "text/html", "Content-Encoding": "gzip"}, gzip.compress(body)

    site.pages = {
        "/": page(links=["/bomb", "/cut", "/a"]),
        "/bomb": packed(b" " * (30 << 20)),
        "/cut": page(OURS[1], headers={"Content-Length": 99_999}),
        "/a": packed(page(OURS[0])[2]),
    }
    assert run(page_megabytes=1, megabytes=2).limit is None
    assert kept() == OURS[:1]
    assert "larger than 1 MB" in caplog.text
    assert run(megabytes=2).limit == "megabytes"


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX: ", b"HTTP/1.0 200 OK\r\n\r\n<html>"])
def test_a_trickle_is_cut_off(site, run, start, caplog):
    def trickle(stream):
        stream.write(start)
        for _ in range(1000):
            stream.write(b"a")
            time.sleep(0.01)

    site.pages = {"/": trickle}
    assert run(page_seconds=0.5).waiting == 1
    assert "too long" in caplog.text


def test_time_and_redirects_are_bounded(site, run):
    site.pages = {f"/{n or ''}": moved(f"/{n + 1}") for n in range(20)}
    assert run(seconds=0).limit == "minutes"
    assert not site.requests
    run()
    assert site.asked[-1] == "/5"


def test_files_that_are_not_the_crawls_own_are_kept(site, run):
    chain(site, 3)
    Path("web.txt").write_text("Mine", "utf-8")
    with pytest.raises(InputError, match="not from a crawl"):
        run()
    Path("web.txt").unlink()
    run(pages=1)
    with Journal.beside(Path("web.txt")), pytest.raises(InputError, match="another crawl"):
        run()
    Path("web.txt").write_text("Corrected", "utf-8")
    with pytest.raises(InputError, match="was edited"):
        run()
    assert kept() == ["Corrected"]


@pytest.mark.parametrize(
    ("link", "spelled"),
    [
        ("HTTP://127.0.0.1:80#top", "http://127.0.0.1/"),
        ("../kër gi?a=ŋ", "http://127.0.0.1/k%C3%ABr%20gi?a=%C5%8B"),
        ("javascript:void(0)", None),
        ("http://[", None),
        ("http://127.0.0.1:99999/", None),
    ],
)
def test_addresses_have_one_spelling(link, spelled):
    assert address(link, "http://127.0.0.1/a/b") == spelled
