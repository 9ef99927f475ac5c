"""Serving the workbench over HTTP, with waitress."""

import gc
import socket
import sys
import threading
import webbrowser
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from django.db import connection
from waitress.server import create_server

from baat.errors import InputError, notes
from baat.messages import Technical
from baat.web.server import opened, worker
from baat.web.workspace import Workspace, address_of, is_loopback

THREADS = 8
"""How many requests are served at the same time."""


SWITCH_INTERVAL = 0.001
"""How many seconds a thread may hold Python's global interpreter lock while another waits.

A save releases that lock at each query, so a long interval would slow saves beside a busy thread.
"""


def serve(
    workspace: Workspace,
    port: int,
    ready: Callable[[str], object],
    prepare: Callable[[], str] = lambda: "",
    *,
    browser: bool = False,
) -> None:
    """Serve until interrupted. ``ready`` is given the link to open.

    ``prepare`` runs once the database can be used, and gives the path that the link leads to.
    With ``browser``, the link is opened for a person who works alone.
    """
    workspace = replace(workspace, url=_origin(workspace.url))
    with opened(workspace), _listen(workspace.host, port) as listener:
        from django.conf import settings
        from django.core.wsgi import get_wsgi_application

        from baat.web.accounts.signing_in import start_path

        server = create_server(
            get_wsgi_application(),
            sockets=[listener],
            threads=THREADS,
            connection_limit=500,
            ident="baat",
            max_request_body_size=settings.MAX_UPLOAD + (1 << 20),
            **_proxy_options(workspace),
        )
        link = _base_url(workspace, listener.getsockname()[1]) + start_path(prepare())
        if not is_loopback(workspace.host) and not workspace.url.startswith("https:"):
            notes.warning(
                Technical("Passwords will cross the network unencrypted. See `url=` for TLS.")
            )
        sys.setswitchinterval(SWITCH_INTERVAL)
        threading.Thread(target=_warm_up, daemon=True).start()
        with worker.supervised():
            ready(link)
            if browser and workspace.alone:
                threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
            server.run()


def _warm_up() -> None:
    """Load the views and the latest tagger before anyone waits for them."""
    from django.urls import reverse

    from baat.web.core.project import taggers, verses
    from baat.web.models import TaggerVersion

    reverse("projects")
    if version := TaggerVersion.objects.filter(project__deleted=None).last():
        taggers.current(version.project)
        verses.prepare(version.project)
    connection.close()
    # Otherwise each full garbage collection walks all the libraries, and stops every request.
    gc.freeze()


def _origin(url: str) -> str:
    """Check the URL of a proxy, and return its scheme and host. An empty URL stays empty."""
    if not url:
        return ""
    try:
        parts = urlsplit(url.lower())
        if parts.scheme in ("http", "https") and parts.hostname and parts.path in ("", "/"):
            return f"{parts.scheme}://{parts.netloc}"
    except ValueError:
        pass
    raise InputError(
        Technical("`url=` takes an address with no path, such as https://baat.example.org.")
    )


def _proxy_options(workspace: Workspace) -> dict[str, Any]:
    """The options of waitress behind a proxy.

    Only a proxy on this computer is trusted to report the visitor's address.
    """
    if not workspace.url:
        return {}
    return {
        "url_scheme": urlsplit(workspace.url).scheme,
        "trusted_proxy": "::1" if ":" in workspace.host else "127.0.0.1",
        "trusted_proxy_headers": {"x-forwarded-for"},
    }


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        message = Technical(
            "cannot listen on {host}, port {port}: {cause}. Try another `port=` or `host=`.",
            host=host,
            port=port,
            cause=cause,
        )
        raise InputError(message) from None


def _base_url(workspace: Workspace, port: int) -> str:
    """The URL at which a browser on this computer reaches the server."""
    host = workspace.host
    address = address_of(workspace.host)
    if address and address.is_unspecified:
        host = "::1" if ":" in host else "127.0.0.1"
    if ":" in host:
        host = f"[{host}]"  # A URL has an IPv6 address in brackets.
    return workspace.url or f"http://{host}:{port}"
