"""Open the folder ``workspace`` as its users would. Django is set up once in a process, so the
tests run this as a program.

It writes a backup, ``again.zip``; the downloads of project 1 that its argument names; and
``pages.json``, the status of every page that an account can reach by following links.
"""

import html
import json
import re
import sys
from pathlib import Path
from urllib.parse import parse_qs, urljoin, urlsplit

from baat.web.server import opened
from baat.web.workspace import Workspace


def crawl(client):
    """Addresses that differ only in the values of their query are visited once."""
    statuses, seen, waiting = {}, set(), ["/"]
    while waiting:
        address = waiting.pop()
        parts = urlsplit(address)
        kind = parts.path, *sorted(parse_qs(parts.query, keep_blank_values=True))
        if parts.netloc or parts.path.startswith("/static/") or kind in seen:
            continue
        seen.add(kind)
        response = client.get(address, follow=True)
        statuses[address] = response.status_code
        if response["Content-Type"].startswith("text/html"):
            links = re.findall(r'<a [^>]*href="([^"#]+)', response.text)
            waiting += [urljoin(address, html.unescape(link)) for link in links]
    return statuses


def visit(downloads):
    from django.test import Client

    from baat.web.backups import write_backup
    from baat.web.models import Project, User

    def signed_in(user):
        client = Client(SERVER_NAME="localhost")
        client.force_login(user)
        return client

    write_backup(Path("again.zip"))
    manager = signed_in(User.objects.get(username="manager"))
    for name, address in downloads.items():
        Path(name).write_bytes(manager.get(f"/p/1/{address}").getvalue())
    for project in Project.objects.exclude(deleted=None):
        manager.post(f"/p/{project.pk}/restore/")
    pages = {
        f"{user.username} {address}": status
        for user in User.objects.filter(is_active=True)
        for address, status in crawl(signed_in(user)).items()
    }
    Path("pages.json").write_text(json.dumps(pages), encoding="utf-8")


if __name__ == "__main__":
    with opened(Workspace("workspace", accounts=True)):
        visit(json.loads(sys.argv[1]))
