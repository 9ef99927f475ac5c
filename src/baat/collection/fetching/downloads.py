"""Downloading files from known sites, with rate limits and retries with exponential backoff."""

import http.client
import time
from importlib.metadata import version
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import urllib3
from urllib3.exceptions import ConnectTimeoutError, HTTPError, ProxyError, SSLError
from urllib3.util import make_headers, parse_url

from baat.collection.addresses import MAX_REDIRECTS, NAME, Reply, address, site_of
from baat.collection.certificates import certificate_problem, system_context
from baat.errors import InputError
from baat.storage.limits import MB

ATTEMPTS = 4
MAX_SECONDS = 3600
"""The total time for one file. The socket's timeout restarts whenever a byte arrives."""
MAX_WAIT = 60
_SITES = ("ebible.org", "github.com", "githubusercontent.com")


class Missing(InputError):
    """The site does not have this file, or not in a usable form. Asking again will not help."""


class Unavailable(InputError):
    """The file may be available later."""


class Downloader:
    """With a ``base``, ``https://HOST/PATH`` is requested as ``base/HOST/PATH``."""

    def __init__(self, base: str | None, delay: float, timeout: float) -> None:
        self.base = base and address(base.rstrip("/") + "/")
        if base and (not self.base or not self.base.endswith("/")):
            raise InputError("a base address looks like https://host/folder, without a password.")
        self.delay, self.timeout = delay, timeout
        self._next_request: dict[str, float] = {}
        self._reached: set[str] = set()
        self._failed_sites: dict[str, str] = {}
        self._pools: dict[str | None, urllib3.PoolManager] = {}

    def get(self, url: str, megabytes: int) -> bytes:
        if self.base:
            url = self.base + url.removeprefix("https://")
        for _ in range(MAX_REDIRECTS + 1):
            reply = self._request_with_retries(url, megabytes)
            if reply.status == 200:
                return reply.body
            if not reply.location:
                kind = Missing if reply.status in (404, 410) else Unavailable
                raise kind(f"the site answered {reply.status}.", url)
            target = address(reply.location, url)
            if not target or not self._is_allowed(target):
                advice = "If this network wants you to sign in, do that in a browser."
                raise Unavailable(f"it redirects to another site. {advice}", url)
            url = target
        raise Unavailable("it redirects without end.", url)

    def _is_allowed(self, url: str) -> bool:
        if self.base:
            return site_of(url) == site_of(self.base) and url.startswith(("https", self.base[:5]))
        host = f".{site_of(url)}"
        return url.startswith("https:") and host.endswith(tuple(f".{domain}" for domain in _SITES))

    def _request_with_retries(self, url: str, megabytes: int) -> Reply:
        """Request with retries. After a site fails as a whole, it gets no more requests."""
        site = site_of(url)
        if site in self._failed_sites:
            raise Unavailable(self._failed_sites[site])
        for attempt in range(1, ATTEMPTS + 1):
            time.sleep(max(self._next_request.get(site, 0) - time.monotonic(), 0))
            wait, whole_site = self.delay * 2**attempt, True
            try:
                reply = self._request(url, megabytes)
            except (ConnectTimeoutError, ProxyError, SSLError) as error:
                problem = _connection_problem(site, error)
                if site not in self._reached:
                    break  # The cause is probably lasting, so do not retry.
            except (OSError, HTTPError, http.client.HTTPException):
                problem, whole_site = f"{url}: the download was cut short or stalled.", False
            else:
                if reply.status < 500 and reply.status != 429:
                    return reply
                whole_site = reply.status in (429, 503)
                problem = f"{site if whole_site else url} answered {reply.status}. Try again later."
                if (retry_after := reply.headers.get("retry-after", "")).isdecimal():
                    wait = max(wait, float(retry_after))
                    if float(retry_after) > MAX_WAIT:
                        break
            finally:
                self._next_request[site] = time.monotonic() + self.delay
            if attempt < ATTEMPTS:
                self._next_request[site] = time.monotonic() + wait
        if whole_site:
            self._failed_sites[site] = problem
        raise Unavailable(problem)

    def _request(self, url: str, megabytes: int) -> Reply:
        deadline = time.monotonic() + MAX_SECONDS
        response = self._pool(url).request(
            "GET",
            url,
            headers={"User-Agent": f"{NAME}/{version('baat')}", "Accept-Encoding": "gzip"},
            timeout=self.timeout,
            retries=False,
            redirect=False,
            preload_content=False,
        )
        self._reached.add(site_of(url))
        with response:
            body = bytearray()
            while response.status == 200 and (chunk := response.read1(1 << 16)):
                body += chunk
                if len(body) > megabytes * MB:
                    raise Missing(f"it is larger than {megabytes} MB, which is the limit.", url)
                if time.monotonic() > deadline:
                    raise Unavailable(f"it took more than {MAX_SECONDS // 60} minutes.", url)
            headers = {name.lower(): value for name, value in response.headers.itermerged()}
            return Reply(response.status, headers, bytes(body))

    def _pool(self, url: str) -> urllib3.PoolManager:
        """Connections through the system's proxy, if there is one. Many universities require it."""
        proxy = getproxies().get(url.partition(":")[0])
        if proxy and proxy_bypass(site_of(url)):
            proxy = None
        if proxy not in self._pools:
            self._pools[proxy] = _pool_manager(proxy)
        return self._pools[proxy]


def _pool_manager(proxy: str | None) -> urllib3.PoolManager:
    context = system_context()
    if not proxy:
        return urllib3.PoolManager(ssl_context=context)
    try:
        url = parse_url(proxy if "://" in proxy else f"http://{proxy}")
        login = make_headers(proxy_basic_auth=url.auth and unquote(url.auth))
        return urllib3.ProxyManager(
            url._replace(auth=None).url,
            proxy_headers=login,
            ssl_context=context,
            proxy_ssl_context=context,
        )
    except ValueError:  # The address is left out of the message, as it may hold a password.
        raise Unavailable("the system's proxy is not an HTTP or HTTPS address.") from None


def _connection_problem(site: str, error: BaseException) -> str:
    is_proxy = isinstance(error, ProxyError)
    if problem := certificate_problem(error):
        return f"{'the proxy' if is_proxy else site}: {problem}."
    if isinstance(error, SSLError):
        return f"{site} gave no secure connection. If the network wants you to sign in, do that."
    reason = "the proxy failed" if is_proxy else getattr(error.__cause__, "strerror", None)
    return f"{site} cannot be reached ({reason or 'no answer'}). Are you offline?"
