"""Web addresses and HTTP replies, for both crawling and downloading."""

from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote, urljoin

from urllib3.exceptions import HTTPError
from urllib3.util import parse_url

NAME = "baat"
"""The name of this program in the user agent and in robots.txt."""
MAX_ADDRESS = 2000
MAX_REDIRECTS = 5
PORTS = {"http": 80, "https": 443}


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def location(self) -> str | None:
        if self.status not in (301, 302, 303, 307, 308) or "location" not in self.headers:
            return None
        return quote(self.headers["location"].encode("latin-1"), safe="%/:?#[]@!$&'()*+,;=")


def address(link: str, base: str = "") -> str | None:
    """The normalised URL. None if the link is not HTTP or HTTPS, or if it has a password."""
    try:
        url = parse_url(urljoin(base, link.strip()))
    except (ValueError, HTTPError):
        return None
    if url.scheme not in PORTS or not url.host or url.auth is not None:
        return None
    port = None if url.port == PORTS[url.scheme] else url.port
    normalised = url._replace(port=port, path=url.path or "/", fragment=None).url
    return normalised if len(normalised) <= MAX_ADDRESS else None


def site_of(url: str) -> str:
    """The host, with the port if it is not the default. HTTP and HTTPS count as one site."""
    return url.split("/", 3)[2]
