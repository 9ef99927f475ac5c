"""Forms about accounts that are sent twice, and the commands that start a team's workbench."""

import html
import os
import re
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from baat import shell
from baat.web.accounts import signing_in, teams
from baat.web.models import User
from benchmarks.visitor import Visitor

pytestmark = pytest.mark.usefixtures("contexts")
STORED = Path(__file__).parents[1] / "stored"
PASSWORD = "seven tall baobabs"
SAME_PAGE = {"csrfmiddlewaretoken": "from one showing of the page"}


def test_an_account_that_is_sent_twice_is_made_once_and_its_password_shown(person):
    admin, form = person("administrator"), SAME_PAGE | {"username": "awa"}
    first, second = (admin.post("/accounts/", form, follow=True) for _ in range(2))
    assert first.context["password"] == second.context["password"]
    assert User.objects.get(username="awa").check_password(second.context["password"])


def test_reloading_after_a_reset_shows_the_same_password(person):
    admin, awa = person("administrator"), person("viewer", "awa").user
    form = SAME_PAGE | {"action": "reset"}
    address = admin.post(f"/accounts/{awa.pk}/", form).url
    password = admin.get(address).context["password"]
    assert admin.post(f"/accounts/{awa.pk}/", form).url == address
    assert admin.get(address).context["password"] == password
    assert User.objects.get(pk=awa.pk).check_password(password)


@pytest.mark.parametrize("why", ["another administrator", "too late", "changed since"])
def test_a_password_is_shown_only_to_who_made_it_and_only_for_a_while(person, monkeypatch, why):
    admin = person("administrator")
    if why == "too late":
        monkeypatch.setattr(teams, "PASSWORD_MINUTES", 0)
    address = admin.post("/accounts/", {"username": "awa"}).url
    if why == "another administrator":
        admin = person("administrator", "other")
    if why == "changed since":
        User.objects.filter(username="awa").update(password="another hash")
    page = admin.get(address)
    assert page.context["password"] is None
    assert "no longer shown" in page.text


def test_an_account_is_renamed_and_keeps_its_password_and_session(person):
    admin, awa = person("administrator"), person("viewer", "awa")

    def rename(who, name):
        form = {"action": "rename", "username": name}
        return admin.post(f"/accounts/{who.user.pk}/", form)

    assert "already has that name" in rename(awa, "Administrator").text
    assert rename(awa, "Awa Ndiaye").status_code == 400
    for who, name in (awa, "Awa"), (admin, "Ñàmbi"):
        assert rename(who, name).url == "/accounts/"
        assert User.objects.get(pk=who.user.pk).username == name
        assert who.get("/").status_code == 200


def test_the_first_account_can_keep_the_name_that_the_form_offers(person):
    who, link = person("anonymous"), signing_in.start_path()
    offered = who.get(link).context["form"]["username"].value()
    form = {"username": offered, "password1": PASSWORD, "password2": PASSWORD}
    assert who.post(link, form).url == "/"
    assert who.post(link, form).url == "/"


@pytest.mark.parametrize(
    ("address", "form", "back"),
    [
        ("/accounts/", {"username": "two words"}, "/accounts/"),
        ("/p/{}/batches/new/", {"name": ""}, "/p/{}/batches/new/"),
        ("/p/{}/texts/99/remove/", {}, "/p/{}/"),
    ],
)
def test_switching_language_on_a_refused_form_stays_on_its_page(
    person, project, address, form, back
):
    admin, back = person("administrator"), back.format(project.pk)
    page = admin.post(address.format(project.pk), form, headers={"Referer": back}, follow=True).text
    target = html.unescape(re.search(r'name="next" value="(.*?)"', page)[1])
    assert admin.post("/language/", {"language": "fr", "next": target}).url == back


def fill_and_double_click(page, button, **fields):
    for name, value in fields.items():
        page.locator(f"#id_{name}").fill(value)
    with page.expect_navigation():
        page.get_by_role("button", name=button).dblclick(delay=30)


def test_double_clicks_from_the_first_account_to_a_changed_password(serve, new_page):
    server = serve("--accounts")
    admin, awa = new_page(base_url=server.url), new_page(base_url=server.url)
    admin.goto(server.link)
    fill_and_double_click(admin, "Make the account", password1=PASSWORD, password2=PASSWORD)
    admin.goto("/accounts/")
    fill_and_double_click(admin, "Make the account", username="awa")
    password = admin.locator("#password").inner_text()
    admin.reload()
    expect(admin.locator("#password")).to_have_text(password)

    awa.goto("/password/")
    fill_and_double_click(awa, "Sign in", username="awa", password=password)
    new = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    fill_and_double_click(awa, "Change the password", old_password=password, **new)
    expect(awa.get_by_text("Your password was changed.")).to_be_visible()


def test_a_double_click_under_work_with_others(page):
    page.get_by_role("link", name="Work with others").click()
    fill_and_double_click(page, "Save my account", password1=PASSWORD, password2=PASSWORD)
    expect(page.get_by_text("Your name and password were saved.")).to_be_visible()


@contextmanager
def pasted(command, folder):
    """Run it in a shell, on a free port. Gives the workspace that it names, and its link."""
    command += " --port 0 --no-browser --host 127.0.0.1"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        command, shell=True, cwd=folder, start_new_session=True, **pipes
    ) as shell:
        try:
            link = shell.stdout.readline().strip()
            assert link, shell.stderr.read()
            kept = next(line for line in shell.stderr if "is kept in" in line)
            yield Path(kept.partition("kept in ")[2].strip()), link
        finally:
            if shell.poll() is None:
                os.killpg(shell.pid, signal.SIGKILL)


@pytest.fixture(params=["installed", "run.py"])
def installation(request, tmp_path, monkeypatch):
    """In neither is baat on the PATH. This run.py skips the real one's installing."""
    if os.name == "nt":
        pytest.skip("stops the shell and its server as a process group")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.defpath)
    if request.param == "run.py":
        (tmp_path / "my baat").mkdir()
        program = f"{sys.executable!r}, [{sys.executable!r}, '-m', 'baat', *sys.argv[1:]]"
        (tmp_path / "my baat/run.py").write_text(f"import os, sys\nos.execv({program})\n")
        monkeypatch.setenv("BAAT_RUN_SCRIPT", "my baat/run.py")
    return request.param


def test_the_command_under_work_with_others_runs(installation, serve, tmp_path):
    server = serve(folder="Awa's work & mine")
    page = Visitor(server.link).send("/share/").decode()
    command = html.unescape(re.search(r'class="command".*?<code>(.*?)</code>', page)[1])
    server.process.kill()
    server.process.wait()
    assert ("run.py" in command) == (installation == "run.py")
    assert command.endswith(f"--host 0.0.0.0 --port {server.port}")
    with pasted(command, tmp_path.parent) as (workspace, _link):
        assert workspace == server.workspace


def test_the_command_that_restore_prints_runs_and_asks_for_accounts(installation, tmp_path):
    restore = [sys.executable, "-m", "baat", "restore", STORED / "schema2-backup.zip", "my work"]
    printed = subprocess.run(restore, capture_output=True, text=True, check=True).stderr
    with pasted(printed.partition("Open it with: ")[2].strip(), tmp_path.parent) as started:
        assert started[0] == tmp_path / "my work"
        with urlopen(started[1]) as page:
            assert "/login/" in page.url


@pytest.mark.parametrize(
    ("words", "line"),
    [
        (["baat", "serve", r"C:\Users\Awa Ndiaye\w"], r'baat serve "C:\Users\Awa Ndiaye\w"'),
        (["baat", "serve", r"D:\R&D", "--accounts"], r'baat serve "D:\R&D" --accounts'),
        (["baat", "check", "my texts\\", '= "'], r'baat check "my texts\\" "= """'),
        ([r"C:\My baat\python.exe", "-m", "baat"], r'cmd /c call "C:\My baat\python.exe" -m baat'),
    ],
)
def test_commands_are_quoted_for_windows(words, line):
    assert shell.quoted(words, windows=True) == line
