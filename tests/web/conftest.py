"""A workbench in this process for Django's test client, and real servers for a browser.

With BAAT_TEST_DATABASE set to a PostgreSQL URL, the first uses a new database on that server.
With BAAT_TEST_NO_SKIPS set, a test here that would be skipped fails.
BAAT_TEST_TIMEOUT is how many seconds a browser waits for something before the test fails.
"""

import atexit
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
import uuid
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright
from review_page import known_suggestions

from baat.formats import render
from baat.web.workspace import Workspace

# Playwright keeps an event loop running in this thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
FOLDER = tempfile.mkdtemp(prefix="baat-tests-")
atexit.register(shutil.rmtree, FOLDER, ignore_errors=True)


@contextmanager
def temporary_database(url):
    """The URL of an empty database, on the same PostgreSQL server as ``url``."""
    import psycopg

    name = f"baat_test_{secrets.token_hex(4)}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield urlsplit(url)._replace(path=f"/{name}").geturl()
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def own_database():
    """A new PostgreSQL database for this process, so that several can test at once. Or none."""
    if not (url := os.environ.get("BAAT_TEST_DATABASE")):
        return ""
    databases = ExitStack()
    atexit.register(databases.close)
    return databases.enter_context(temporary_database(url))


Workspace(FOLDER, own_database(), accounts=True).open()

from django.conf import settings  # noqa: E402
from django.core.files.base import ContentFile  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler  # noqa: E402
from django.core.wsgi import get_wsgi_application  # noqa: E402
from django.template import Template  # noqa: E402
from django.test import Client  # noqa: E402
from django.test.utils import instrumented_test_render  # noqa: E402
from django.utils import timezone  # noqa: E402

from baat.corpus import Tagset  # noqa: E402
from baat.web.core.background import jobs  # noqa: E402
from baat.web.core.changes import change_labels, history  # noqa: E402
from baat.web.core.project import documents, taggers  # noqa: E402
from baat.web.models import Job, Project, Role, User  # noqa: E402

settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# The default of five seconds is no longer than the outbox may pause, and would time the tests.
TIMEOUT = int(os.environ.get("BAAT_TEST_TIMEOUT", "60")) * 1000
expect.set_options(timeout=TIMEOUT)


def pytest_itemcollected(item):
    if "db" in item.fixturenames and "browser" not in item.fixturenames:
        item.add_marker("database")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("BAAT_TEST_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", report.longrepr[2]
    return report


@pytest.fixture
def new_database():
    """Each call gives the options that name an empty PostgreSQL database."""
    if not (url := os.environ.get("BAAT_TEST_DATABASE")):
        pytest.skip("BAAT_TEST_DATABASE names no PostgreSQL")
    with ExitStack() as databases:
        yield lambda: ("--database", databases.enter_context(temporary_database(url)))


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.postgresql)])
def database(request):
    """The options for a real server, once for each kind of database."""
    return () if request.param == "sqlite" else request.getfixturevalue("new_database")()


@pytest.fixture(scope="session")
def _migrated():
    call_command("migrate", verbosity=0)


@pytest.fixture
def _every_change_has_a_label():
    """Some kinds are put together at run time, so this checks each change that a test records."""
    unlabelled = set()

    def check(recorder, **_others):
        change = recorder.change
        if change_labels.label_of(change) == change_labels.UNKNOWN:
            unlabelled.add(change.kind)

    history.changed.connect(check)
    yield
    history.changed.disconnect(check)
    # History does not list autosaves, and the tests' own edits have no kind.
    assert not unlabelled - {"draft_translation", ""}, "Add these kinds to change_labels.py"


@pytest.fixture
def db(_migrated, _every_change_has_a_label):
    """An empty database. Changes are really committed, so threads see them."""
    call_command("flush", interactive=False, verbosity=0)


@pytest.fixture
def project(db):
    """With UPOS, no sentences and no held-out sample."""
    made = Project(name="Toy", held_out_percent=0)
    made.tagset = Tagset.built_in("upos")
    made.save()
    return made


@pytest.fixture
def contexts(monkeypatch):
    """Gives each response the ``context`` that its template was rendered with."""
    monkeypatch.setattr(Template, "_render", instrumented_test_render)


class Person(Client):
    """A test client. Paths without a leading slash are within its project."""

    def url(self, path):
        return path if path.startswith("/") else f"/p/{self.project.pk}/{path}"

    def generic(self, method, path, *arguments, **options):
        return super().generic(method, self.url(path), *arguments, **options)

    def api(self, path, body=None, status=200):
        """GET, or with a body POST, expecting ``status``. Gives the JSON that came back."""
        if body is None:
            response = self.get(path)
        else:
            response = self.post(path, json.dumps(body), "application/json")
        assert response.status_code == status, response.content
        return response.json()

    def save(self, path, body, status=200):
        """Send an edit as the outbox does."""
        return self.api(path, {"change": uuid.uuid4().hex} | body, status)

    def reverse(self, action, screen="review", status=200):
        """Press Undo or Redo on a screen. Gives None if there is nothing for it to act on."""
        change = self.api(f"api/history?screen={screen}")[action]
        return change and self.save(f"history/{change}/{action}/", {"summary": None}, status)

    def refused(self):
        """Their refused edits, on which they have still to decide."""
        return self.api("/api/refused")["edits"]


@pytest.fixture
def person(project):
    """``person("annotator")`` is signed in with that role; ``name`` makes a second such person.

    The other roles are viewer, manager, administrator, outsider and anonymous.
    """

    def sign_in(role, name=None, **options):
        client = Person(SERVER_NAME="localhost", **options)
        client.project = project
        if role != "anonymous":
            client.user, _ = User.objects.get_or_create(
                username=name or role, is_superuser=role == "administrator"
            )
            if role.upper() in Role.names:
                project.memberships.get_or_create(user=client.user, role=Role[role.upper()])
            client.force_login(client.user)
        return client

    return sign_in


@pytest.fixture
def run_jobs(db):
    """Do all queued jobs here and now. Gives the errors of those that have failed."""

    def run():
        while Job.objects.filter(state="queued").update(due=timezone.now()) and jobs.run_next():
            pass
        for project in Project.objects.all():
            taggers.current(project, wait=True)
        return list(Job.objects.filter(state="failed").values_list("error", flat=True))

    return run


@pytest.fixture
def add(project, run_jobs):
    """Read a string or a corpus into the project, as ``text``, ``gold`` or ``bible``."""

    def read_in(content, kind="text", name="file.txt"):
        if not isinstance(content, str):
            content = "".join(render(content, "tsv" if kind == "bible" else "conllu"))
        document = documents.add(project, kind, [ContentFile(content.encode(), name)])
        assert run_jobs() == []
        project.refresh_from_db()
        return list(document.sentences.order_by("position"))

    return read_in


@pytest.fixture
def serve(tmp_path):
    """Start ``baat serve`` with these options. Gives its ``process``, ``link``, ``url``, ``port``.

    Within one test it is always the same ``workspace``, so a second call is a restart.
    """
    started = []

    def start(*options, port=0, folder="workspace"):
        workspace, log = tmp_path / folder, tmp_path / "server.log"
        command = [sys.executable, "-m", "baat", "serve", workspace, "--no-browser"]
        with log.open("ab") as errors:
            process = subprocess.Popen(
                [*command, "--port", str(port), *options], stdout=subprocess.PIPE, stderr=errors
            )
        started.append(process)
        link = process.stdout.readline().decode().strip()
        assert link, log.read_text(encoding="utf-8")
        parts = urlsplit(link)
        url = f"{parts.scheme}://{parts.netloc}"
        return SimpleNamespace(
            process=process, link=link, url=url, port=parts.port, workspace=workspace, log=log
        )

    yield start
    for process in started:
        process.kill()
        process.wait()
        process.stdout.close()


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="package")
def chromium(request):
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    playwright = request.getfixturevalue("playwright")  # Only now, as it cannot start under Wine.
    with playwright.chromium.launch(executable_path=program) as launched:
        yield launched


@pytest.fixture(scope="package")
def firefox(request):
    """The ordinary Firefox, driven through WebDriver BiDi."""
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Firefox is not installed")
    playwright = request.getfixturevalue("playwright")
    with playwright.firefox.launch(channel="moz-firefox", executable_path=program) as launched:
        yield launched


@pytest.fixture
def browser(request):
    """Chromium, unless a test names others as this fixture's parameters."""
    return request.getfixturevalue(getattr(request, "param", "chromium"))


@pytest.fixture
def new_page(browser):
    """Each call gives a page with cookies of its own. A script error in one fails the test."""
    contexts, errors = [], []

    def open_(**options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(TIMEOUT)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda it: "Security Policy" in it.text and errors.append(it.text))
        return page

    yield open_
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture(scope="module")
def site():
    with ThreadedWSGIServer(("127.0.0.1", 0), WSGIRequestHandler) as server:
        server.set_app(get_wsgi_application())
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def visit(site, new_page):
    """Open a path in the browser as a ``person``, on a server in this process."""

    def open_(who, path, **options):
        page, name = new_page(**options), settings.SESSION_COOKIE_NAME
        page.context.add_cookies([{"name": name, "value": who.cookies[name].value, "url": site}])
        page.goto(site + who.url(path))
        return page

    return open_


@pytest.fixture
def review(person, visit, monkeypatch):
    """Open Review as someone, with known suggestions, and wait until a word has the focus."""
    monkeypatch.setattr(taggers, "suggest", known_suggestions)

    def open_(name="awa", role="annotator", query="", **options):
        page = visit(person(role, name), f"review/{query}", **options)
        page.wait_for_selector(".word:focus")
        return page

    return open_


@pytest.fixture
def saved(project):
    """Each sentence in the database once a page has nothing left to send, as ``form/TAG``."""

    def read(page):
        expect(page.locator("#saving")).to_have_text("Saved")
        return [
            " ".join("/".join(filter(None, [it["form"], it.get("tag")])) for it in sentence.words)
            for sentence in project.sentences
        ]

    return read


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def page(server, new_page):
    """A browser page that has followed the server's secret link."""
    opened = new_page(base_url=server.url)
    opened.goto(server.link)
    return opened


@pytest.fixture
def start_project(page):
    """In the browser: make a project, add ``kind=content`` files, and wait until they are read."""

    def start(name="Toy", **files):
        page.goto("/new/")
        page.get_by_label("Language").fill(name)
        page.get_by_role("button", name="Create the project").click()
        page.wait_for_url("**/p/*/")
        home = page.url
        for kind, content in files.items():
            page.goto(f"{home}texts/")
            upload = {"name": f"{kind}.txt", "mimeType": "text/plain", "buffer": content.encode()}
            page.set_input_files(f"#{kind}-uploads", upload)
            page.locator(f"form:has(#{kind}-uploads) button").click()
            page.wait_for_url(home)
            page.locator("[aria-current=step]").wait_for()
        return home

    return start
