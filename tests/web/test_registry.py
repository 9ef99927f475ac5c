"""A screen is a folder and one line in the registry."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin

import grimp
from django.urls import reverse
from manual import recipe

from baat.web import registry
from tools import translations

WEB = Path(registry.__file__).parent
SCREENS = registry.IN_PROJECTS + registry.OUTSIDE_PROJECTS

*CONTENTS, MENU_LINE = recipe("Add a screen")
FILES = ["views.py", "tasks.py", "templates/page.html", "static/page.js"]
NEW_SCREEN = {"__init__.py": "", **dict(zip(FILES, CONTENTS, strict=True))}

# Runs the copy of baat.web that has the new screen.
VISIT = """
import json
import baat

baat.__path__.insert(0, ".")
from baat.web.server import opened
from baat.web.workspace import Workspace

with opened(Workspace("workspace", accounts=True)):
    from django.test import Client
    from baat.web.core.background import jobs
    from baat.web.models import Project, User

    Project.objects.create(name="Toy")
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.create(username="awa", is_superuser=True))
    client.post("/p/1/size/")
    cards = client.get("/p/1/api/jobs?screen=size").json()["jobs"]
    jobs.run_next()
    paths = {"home": "/p/1/", "page": "/p/1/size/", "script": "/static/size/page.js"}
    seen = {name: client.get(path).getvalue().decode() for name, path in paths.items()}
    print(json.dumps(seen | {"cards": [card["label"] for card in cards]}))
"""


def test_a_new_screen_needs_only_its_folder_and_one_line(tmp_path, monkeypatch):
    web = shutil.copytree(WEB, tmp_path / "web")
    for name, text in NEW_SCREEN.items():
        file = web / "screens" / "size" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text.lstrip(), encoding="utf-8")
    audit = 'Screen("screens/audit", _("Audit")),'
    listed = (web / "registry.py").read_text(encoding="utf-8")
    (web / "registry.py").write_text(listed.replace(audit, audit + MENU_LINE), encoding="utf-8")

    visit = subprocess.run([sys.executable, "-c", VISIT], cwd=tmp_path, capture_output=True)
    assert visit.returncode == 0, visit.stderr.decode()
    seen = json.loads(visit.stdout)
    assert '<a href="/p/1/size/">Corpus size</a>' in seen["home"]
    assert '<p id="size">0</p>' in seen["page"]
    assert "Sentences in all" in seen["script"]
    assert seen["cards"] == ["Counting the sentences"]

    monkeypatch.setattr(translations, "WEB", web)
    found = {
        text for domain in ("django", "djangojs") for _, text in translations.in_source(domain)
    }
    assert {"Corpus size", "Counting the sentences", "Count them now", "Sentences in all"} <= found


def test_every_folder_of_a_screen_is_listed_under_a_name_of_its_own():
    folders = {file.parent.relative_to(WEB).as_posix() for file in WEB.rglob("screens/*/views.py")}
    assert sorted(screen.folder for screen in SCREENS) == sorted(folders)
    assert set(registry.FOLDERS.values()) == folders | {"core", "parallel/core"}


def test_no_module_imports_from_a_screen_but_its_own():
    graph = grimp.build_graph("baat", cache_dir=None)
    for screen in SCREENS:
        package = registry.package_of(screen.folder)
        own = graph.find_descendants(package)
        for module in own:
            assert graph.find_modules_that_directly_import(module) <= own, module


def test_only_scripts_styles_and_pictures_are_served(person):
    visitor = person("anonymous")
    for prefix, folder in registry.FOLDERS.items():
        for file in filter(Path.is_file, (WEB / folder).rglob("*")):
            served = visitor.get(f"/static/{prefix}/{file.name}")
            is_static = file.suffix in (".js", ".css", ".svg")
            assert served.status_code == (200 if is_static else 404), file
            served.close()
    for path in "review/../views.py", "review/templates/review.html", "settings.py":
        assert visitor.get(f"/static/{path}").status_code == 404


def test_every_file_that_a_template_or_a_script_names_exists():
    def files(kind):
        return {
            f"{prefix}/{file.relative_to(folder).as_posix()}": file.read_text(encoding="utf-8")
            for prefix, folder in registry.subfolders(kind).items()
            for file in filter(Path.is_file, folder.rglob("*"))
        }

    static, templates = files("static"), files("templates")
    for name, text in static.items():
        imported = {urljoin(name, path) for path in re.findall(r'from "([^"]+\.js)"', text)}
        assert imported <= static.keys(), name
    for name, text in templates.items():
        assert set(re.findall(r"{% static '([^']+)'", text)) <= static.keys(), name
        assert set(re.findall(r'{% (?:include|extends) "([^"]+)"', text)) <= templates.keys(), name


def test_every_screen_in_the_menu_loads_without_errors(person, visit, add, project):
    add("Xale bi dem na.")
    page, errors = visit(person("manager"), ""), []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    for screen in registry.IN_MENU:
        url = urljoin(page.url, reverse(screen.page, args=[project.pk]))
        assert page.goto(url).ok
        assert errors == [], screen.folder
