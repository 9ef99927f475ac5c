"""Asking sites for pages: only the sites given, as they allow, and within limits."""

import http.client
import socket
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from threading import Event, Timer
from urllib.parse import urljoin

from protego import Protego
from urllib3 import BaseHTTPResponse
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError
from urllib3.util import parse_url

from baat.collection.addresses import MAX_REDIRECTS, NAME, PORTS, Reply, address, site_of
from baat.errors import InputError
from baat.storage.inputs import MB

ROBOTS_BYTES = MB // 2  # The least that RFC 9309 lets a crawler read.

_NO_TEXT = ("audio/", "video/", "font/", "text/css", "text/javascript", "application/javascript")


@dataclass(frozen=True)
class Limits:
    """For one run. Sizes are counted after decompression."""

    pages: int = 500
    depth: int = 5
    seconds: float = 1800
    megabytes: float = 200
    page_megabytes: float = 20
    delay: float = 2
    page_seconds: float = 120


class Spent(Exception):
    """A limit on the whole run is reached."""


class Skipped(Exception):
    """This address is not to be read, now or later."""


class Postponed(Exception):
    """This address may be read in another run."""


class Closed(Postponed):
    """No more is to be asked of this site in this run."""


class Client:
    """Each request has a connection of its own, so there is no cookie, proxy or login to leak."""

    def __init__(self, sites: Iterable[str], limits: Limits, contact: str | None = None) -> None:
        if contact and not (contact.isascii() and contact.isprintable()):
            raise InputError("a contact is an e-mail or web address, without accents.")
        self.limits = limits
        self.agent = (
            f"{NAME}/{version('baat')} (language corpus crawler{f'; {contact}' * bool(contact)})"
        )
        self.deadline = time.monotonic() + limits.seconds
        self.bytes_left = int(limits.megabytes * MB)
        self.pages_left = limits.pages
        self.delays = dict.fromkeys(sites, limits.delay)
        self._last = dict.fromkeys(self.delays, float("-inf"))
        self._robots: dict[str, Protego] = {}

    def covers(self, url: str) -> bool:
        return site_of(url) in self.delays

    def ready_at(self, site: str) -> float:
        return self._last[site] + self.delays[site]

    def get(self, url: str) -> Reply:
        """A page. A redirect is returned, not followed."""
        if not self.pages_left:
            raise Spent("pages")
        if not self._rules(url).can_fetch(url, NAME):
            raise Skipped("robots.txt forbids it")
        self.pages_left -= 1
        limit = int(self.limits.page_megabytes * MB)
        reply = self._request(url, limit)
        if reply.status in (429, 503):
            raise Closed("the site is busy")
        if reply.status >= 500:
            raise Postponed(f"the site answered {reply.status}")
        if len(reply.body) > limit:
            raise Postponed(
                f"it is larger than {self.limits.page_megabytes:g} MB (--page-megabytes)"
            )
        if reply.status != 200 and not reply.location:
            raise Skipped(f"the site answered {reply.status}")
        return reply

    def _rules(self, url: str) -> Protego:
        robots, site = urljoin(url, "/robots.txt"), site_of(url)
        if robots not in self._robots:
            rules = self._robots[robots] = Protego.parse(self._robots_text(robots))
            rate = rules.request_rate(NAME)
            paced = rate.seconds / rate.requests if rate and rate.requests else 0
            self.delays[site] = max(self.delays[site], rules.crawl_delay(NAME) or 0, paced)
        return self._robots[robots]

    def _robots_text(self, url: str) -> str:
        """A site whose wishes cannot be learned is left alone."""
        for _ in range(MAX_REDIRECTS + 1):
            try:
                reply = self._request(url, ROBOTS_BYTES)
            except (Postponed, Skipped) as error:
                raise Closed(str(error)) from None
            if reply.location:
                url = address(reply.location, url) or ""
                if not url or not self.covers(url):
                    raise Closed(elsewhere(url))
            elif reply.status // 100 not in (2, 4) or reply.status in (401, 403, 429):
                raise Closed(f"the site answered {reply.status} for robots.txt")
            else:
                return reply.body.decode("utf-8-sig", "replace")
        raise Closed("robots.txt redirects without end")

    def _request(self, url: str, limit: int) -> Reply:
        """The only way out to the network. The body is cut short soon after ``limit`` bytes."""
        if not self.covers(url):
            raise Skipped(elsewhere(url))
        site, now = site_of(url), time.monotonic()
        if max(now, self.ready_at(site)) >= self.deadline:
            if self.delays[site] > 60:  # Other sites may be quicker.
                raise Closed(f"a wait of {self.delays[site]:g} seconds would outlast --minutes")
            raise Spent("minutes")
        time.sleep(max(self.ready_at(site) - now, 0))
        try:
            with self._response(url) as response:
                headers = {name.lower(): value for name, value in response.headers.itermerged()}
                if response.status == 200 and headers.get("content-type", "").startswith(_NO_TEXT):
                    raise Skipped("it is not text")
                body = self._body(response, limit) if response.status == 200 else b""
            return Reply(response.status, headers, body)
        except (OSError, HTTPError, http.client.HTTPException, UnicodeError) as error:
            cause = error.__cause__ or error
            reason = getattr(cause, "strerror", None) or type(cause).__name__
            raise Postponed(f"it could not be fetched ({reason})") from None
        finally:
            self._last[site] = time.monotonic()

    @contextmanager
    def _response(self, url: str) -> Iterator[BaseHTTPResponse]:
        parts = parse_url(url)
        seconds = max(min(self.limits.page_seconds, self.deadline - time.monotonic()), 0.001)
        kind = HTTPSConnection if parts.scheme == "https" else HTTPConnection
        host = (parts.host or "").strip("[]")
        port = PORTS[str(parts.scheme)] if parts.port is None else parts.port
        with closing(kind(host, port, timeout=min(seconds, 30))) as connection:
            connection.connect()
            with _cut_off(connection.sock, seconds):
                headers = {
                    "User-Agent": self.agent,
                    "Accept-Encoding": "gzip",
                    "Connection": "close",
                }
                connection.request("GET", parts.request_uri, headers=headers, preload_content=False)
                with connection.getresponse() as response:
                    yield response

    def _body(self, response: BaseHTTPResponse, limit: int) -> bytes:
        body = bytearray()
        while len(body) <= limit and (chunk := response.read(1 << 16)):
            body += chunk
            self.bytes_left -= len(chunk)
            if self.bytes_left < 0:
                raise Spent("megabytes")
        return bytes(body)


def elsewhere(url: str | None) -> str:
    if not url:
        return "it redirects to an address that cannot be used"
    return f"it redirects to another site. To read that one, give {urljoin(url, '/')} too"


@contextmanager
def _cut_off(connection: socket.socket, seconds: float) -> Iterator[None]:
    """A socket's own timeout starts afresh with each byte, so a trickle would never end."""
    late = Event()

    def cut() -> None:
        late.set()
        with suppress(OSError):
            socket.socket.shutdown(connection, socket.SHUT_RDWR)  # Beneath TLS, which is in use.

    timer = Timer(seconds, cut)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if late.is_set():
            raise Postponed("it took too long")
