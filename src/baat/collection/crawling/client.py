"""The crawler's HTTP client. It visits only the given sites, and obeys their robots.txt."""

import http.client
import socket
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from threading import Event, Timer
from urllib.parse import urljoin

from protego import Protego
from urllib3 import BaseHTTPResponse
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError
from urllib3.util import parse_url

from baat.collection.addresses import MAX_REDIRECTS, NAME, PORTS, Reply, address, site_of
from baat.collection.certificates import certificate_problem, system_context
from baat.errors import InputError
from baat.messages import Technical
from baat.storage.limits import MB

ROBOTS_BYTES = MB // 2  # RFC 9309 requires a crawler to read at least this much.

_NO_TEXT = ("audio/", "video/", "font/", "text/css", "text/javascript", "application/javascript")


@dataclass(frozen=True)
class Limits:
    """The limits of one run. Sizes are counted after decompression."""

    pages: int = 500
    depth: int = 5
    seconds: float = 1800
    megabytes: float = 200
    page_megabytes: float = 20
    delay: float = 2
    page_seconds: float = 120


class LimitReached(Exception):
    """A limit on the whole run is reached."""


class Skipped(Exception):
    """This address will not be read, in this run or a later one."""


class Postponed(Exception):
    """This address may be read in another run."""


class SiteUnavailable(Postponed):
    """This site gets no more requests in this run."""


class Client:
    """Makes a new connection for each request, and uses no cookie, proxy or login."""

    def __init__(self, sites: Iterable[str], limits: Limits, contact: str | None = None) -> None:
        if contact and not (contact.isascii() and contact.isprintable()):
            raise InputError("a contact is an e-mail or web address, without accents.")
        self.limits = limits
        comment = f"language corpus crawler; {contact}" if contact else "language corpus crawler"
        self.agent = f"{NAME}/{version('baat')} ({comment})"
        self.deadline = time.monotonic() + limits.seconds
        self.bytes_left = int(limits.megabytes * MB)
        self.pages_left = limits.pages
        self.delays = dict.fromkeys(sites, limits.delay)
        self._last_request = dict.fromkeys(self.delays, float("-inf"))
        self._robots: dict[str, Protego] = {}
        self._tls = system_context()

    def covers(self, url: str) -> bool:
        return site_of(url) in self.delays

    def ready_at(self, site: str) -> float:
        return self._last_request[site] + self.delays[site]

    def get(self, url: str) -> Reply:
        """Request a page. A redirect is returned, not followed."""
        if not self.pages_left:
            raise LimitReached("pages")
        if not self._rules(url).can_fetch(url, NAME):
            raise Skipped("robots.txt forbids it")
        self.pages_left -= 1
        limit = int(self.limits.page_megabytes * MB)
        reply = self._request(url, limit)
        if reply.status in (429, 503):
            raise SiteUnavailable("the site is busy")
        if reply.status >= 500:
            raise Postponed(f"the site answered {reply.status}")
        if len(reply.body) > limit:
            size = self.limits.page_megabytes
            raise Postponed(
                Technical("it is larger than {size:g} MB (`page_megabytes=`)", size=size)
            )
        if reply.status != 200 and not reply.location:
            raise Skipped(f"the site answered {reply.status}")
        return reply

    def _rules(self, url: str) -> Protego:
        robots, site = urljoin(url, "/robots.txt"), site_of(url)
        if robots not in self._robots:
            rules = self._robots[robots] = Protego.parse(self._robots_text(robots))
            rate = rules.request_rate(NAME)
            rate_delay = rate.seconds / rate.requests if rate and rate.requests else 0
            self.delays[site] = max(self.delays[site], rules.crawl_delay(NAME) or 0, rate_delay)
        return self._robots[robots]

    def _robots_text(self, url: str) -> str:
        """The content of robots.txt. If it cannot be read, the site is not crawled."""
        for _ in range(MAX_REDIRECTS + 1):
            try:
                reply = self._request(url, ROBOTS_BYTES)
            except (Postponed, Skipped) as error:
                raise SiteUnavailable(*error.args) from None
            if reply.location:
                url = address(reply.location, url) or ""
                if not url or not self.covers(url):
                    raise SiteUnavailable(redirect_reason(url))
            elif reply.status // 100 not in (2, 4) or reply.status in (401, 403, 429):
                raise SiteUnavailable(f"the site answered {reply.status} for robots.txt")
            else:
                return reply.body.decode("utf-8-sig", "replace")
        raise SiteUnavailable("robots.txt redirects without end")

    def _request(self, url: str, limit: int) -> Reply:
        """All requests go through here. Reading stops soon after ``limit`` bytes."""
        if not self.covers(url):
            raise Skipped(redirect_reason(url))
        site, now = site_of(url), time.monotonic()
        if max(now, self.ready_at(site)) >= self.deadline:
            if self.delays[site] > 60:  # Other sites may be quicker.
                wait = self.delays[site]
                raise SiteUnavailable(
                    Technical("a wait of {wait:g} seconds would outlast `minutes=`", wait=wait)
                )
            raise LimitReached("minutes")
        time.sleep(max(self.ready_at(site) - now, 0))
        try:
            with self._response(url) as response:
                headers = {name.lower(): value for name, value in response.headers.itermerged()}
                if response.status == 200 and headers.get("content-type", "").startswith(_NO_TEXT):
                    raise Skipped("it is not text")
                body = self._body(response, limit) if response.status == 200 else b""
            return Reply(response.status, headers, body)
        except (OSError, HTTPError, http.client.HTTPException, UnicodeError) as error:
            if problem := certificate_problem(error):
                raise SiteUnavailable(problem) from None
            cause = error.__cause__ or error
            reason = getattr(cause, "strerror", None) or type(cause).__name__
            raise Postponed(f"it could not be fetched ({reason})") from None
        finally:
            self._last_request[site] = time.monotonic()

    @contextmanager
    def _response(self, url: str) -> Iterator[BaseHTTPResponse]:
        parts = parse_url(url)
        seconds = max(min(self.limits.page_seconds, self.deadline - time.monotonic()), 0.001)
        secure = partial(HTTPSConnection, ssl_context=self._tls)
        kind = secure if parts.scheme == "https" else HTTPConnection
        host = (parts.host or "").strip("[]")
        port = PORTS[str(parts.scheme)] if parts.port is None else parts.port
        with closing(kind(host, port, timeout=min(seconds, 30))) as connection:
            connection.connect()
            with _time_limit(connection.sock, seconds):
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
                raise LimitReached("megabytes")
        return bytes(body)


def redirect_reason(url: str | None) -> str:
    if not url:
        return "it redirects to an address that cannot be used"
    return f"it redirects to another site. To read that one, give {urljoin(url, '/')} too"


@contextmanager
def _time_limit(connection: socket.socket, seconds: float) -> Iterator[None]:
    """Limit the total time. A socket's own timeout restarts whenever a byte arrives."""
    expired = Event()

    def cut() -> None:
        expired.set()
        with suppress(OSError):
            socket.socket.shutdown(
                connection, socket.SHUT_RDWR
            )  # The plain socket, not its TLS layer.

    timer = Timer(seconds, cut)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if expired.is_set():
            raise Postponed("it took too long")
