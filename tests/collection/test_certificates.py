"""HTTPS against servers on 127.0.0.1, with certificates that the tests make."""

import ssl
from contextlib import ExitStack
from datetime import datetime

import pytest
import truststore
from collection.test_crawl import Site

from baat.collection.addresses import site_of
from baat.collection.crawling.client import Client, Limits, SiteUnavailable
from baat.collection.fetching.downloads import Downloader, Unavailable

trustme = pytest.importorskip("trustme", reason="it cannot be installed on Intel Macs")


def fetch(url):
    return Downloader(url, delay=0, timeout=10).get("https://page", 1)


def crawl(url):
    return Client([site_of(url)], Limits(delay=0)).get(f"{url}/page").body


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def serve(authority):
    def serve(name="127.0.0.1", issuer=authority, **dates):
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        issuer.issue_cert(name, **dates).configure_cert(tls)
        site = servers.enter_context(Site(tls))
        servers.callback(site.shutdown)
        site.pages["/page"] = 200, {}, b"text"
        return site

    with ExitStack() as servers:
        yield serve


@pytest.fixture
def trusted(authority, tmp_path, monkeypatch):
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))


@pytest.mark.parametrize("get", [fetch, crawl])
def test_the_system_decides_what_is_trusted(get, serve, authority, monkeypatch):
    class System(truststore.SSLContext):
        """A system that knows an authority of which Python has not heard."""

        def __init__(self, protocol):
            super().__init__(protocol)
            self.load_verify_locations(cadata=authority.cert_pem.bytes().decode())

    monkeypatch.setattr(truststore, "SSLContext", System)
    assert get(serve().url) == b"text"


@pytest.mark.parametrize("get", [fetch, crawl])
def test_a_variable_can_name_an_authority(get, serve, trusted):
    assert get(serve().url) == b"text"


@pytest.mark.parametrize("get", [fetch, crawl])
@pytest.mark.parametrize("fault", ["unknown authority", "expired", "another name"])
def test_a_refused_certificate_is_named_as_the_cause(get, serve, trusted, fault):
    settings = {
        "unknown authority": {"issuer": trustme.CA()},
        "expired": {"not_before": datetime(2001, 1, 1), "not_after": datetime(2002, 1, 1)},
        "another name": {"name": "site.example"},
    }
    site = serve(**settings[fault])
    with pytest.raises((Unavailable, SiteUnavailable), match="not trust the certificate") as error:
        get(site.url)
    assert "offline" not in str(error.value)
    assert site.asked == []


def test_a_refused_certificate_of_the_proxy_is_named_too(serve, monkeypatch):
    site, proxy = serve(), serve()
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("https_proxy", proxy.url)
    with pytest.raises(Unavailable, match="the proxy: this computer does not trust"):
        fetch(site.url)


def test_a_server_without_tls_is_not_called_offline():
    with Site() as site:
        with pytest.raises(Unavailable, match="gave no secure connection"):
            fetch(site.url.replace("http:", "https:"))
        site.shutdown()
