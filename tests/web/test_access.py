import re
from dataclasses import replace

import pytest
from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.test import override_settings
from django.urls import URLResolver, get_resolver, reverse

from baat.web.accounts import signing_in
from baat.web.core.pages.access import AccessMiddleware
from baat.web.core.pages.navigation import least_role
from baat.web.models import Project, Role, User
from baat.web.registry import IN_MENU

PUBLIC = {"words.js", "language/", "enter/", "setup/", "login/", "logout/"}
PASSWORD = "seven tall baobabs"


def routes(patterns=None, prefix=""):
    for entry in patterns or get_resolver().url_patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern), entry.callback


def served(**changes):
    return override_settings(WORKSPACE=replace(settings.WORKSPACE, **changes))


def test_every_view_says_who_may_use_it():
    for route, view in routes():
        assert (view.access == "public") == (route in PUBLIC), route
        assert isinstance(view.access, tuple) == route.startswith("p/"), route
    with pytest.raises(PermissionDenied):
        AccessMiddleware(print).process_view(None, lambda request: None)


@pytest.mark.parametrize("role", ["anonymous", "outsider", "viewer", "annotator", "manager"])
def test_every_url_with_each_role(role, person, project, add):
    (sentence,) = add("Dem na.")
    who, rank = person(role), Role[role.upper()] if role.upper() in Role.names else 0
    ids = {"project": project.pk, "sentence": sentence.pk, "document": sentence.document_id}
    for route, view in routes():
        url = "/" + re.sub(r"<\w+:(\w+)>", lambda match: str(ids.get(match[1], 1)), route)
        for writing, send in enumerate([who.get, who.post] * (route not in PUBLIC)):
            deleted = "2026-01-01T00:00Z" if url.endswith(f"/{project.pk}/restore/") else None
            Project.objects.update(deleted=deleted)
            response = send(url)
            status = response.status_code
            if role == "anonymous":
                assert status == 401 or response.url.startswith("/login/"), url
            elif view.access == "administrator":
                assert status == 403, url
            elif view.access == "signed in" or rank >= view.access[writing]:
                assert status in (200, 302, 400, 404, 405, 409), url
            else:
                assert status == (403 if rank else 404), url
            assert "default-src 'none'" in response["Content-Security-Policy"]


@pytest.mark.parametrize("role", ["viewer", "manager"])
def test_every_screen_opens_and_markup_stays_text(role, person, project, add):
    Project.objects.update(name="<i>Toy")
    add("<i>Dem na.", name="<i>.txt")
    for name in (screen.page for screen in IN_MENU):
        if Role[role.upper()] >= least_role(name):
            response = person(role).get(reverse(name, args=[project.pk]))
            assert response.status_code == 200, name
            assert "<i>" not in response.text, name


def test_another_project_cannot_be_reached_through_ones_own(person, add):
    (sentence,) = add("Dem na.")
    who = person("outsider")
    who.project = Project.objects.create(name="Other")
    who.project.memberships.create(user=who.user, role=Role.MANAGER)
    place = {"sentence": sentence.pk, "word": 0, "form": "Dem", "size": 3}
    who.api(f"api/sentences?at={sentence.pk}", status=404)
    who.api(f"api/like?sentence={sentence.pk}&word=0", status=404)
    who.save("api/edit", {"kind": "tag", "tag": "X", "words": [place]}, 404)
    seen = {"sentence": sentence.pk, "forms": ["Dem", "na", "."], "tags": [""] * 3}
    who.save("api/edit", {"kind": "merge_words", "word": 0, "seen": seen}, 404)
    assert who.post(f"texts/{sentence.document_id}/remove/").status_code == 404
    assert "Toy" not in who.get("/").text


def test_posts_need_a_token(person):
    who = person("manager", enforce_csrf_checks=True)
    assert who.post("delete/").status_code == 403
    who.save("api/edit", {}, 401)


@pytest.mark.parametrize(
    ("how", "host", "status"),
    [
        ({}, "[::1]:8765", 200),
        ({}, "other.example", 400),
        ({}, "192.0.2.7", 400),
        ({"host": "0.0.0.0"}, "192.0.2.7:8765", 200),
        ({"host": "0.0.0.0"}, "other.example", 400),
        ({"url": "https://baat.example"}, "baat.example", 200),
    ],
)
def test_hosts(person, how, host, status):
    with served(**how):
        assert person("viewer").get("/", headers={"host": host}).status_code == status


def test_the_secret_link_works_only_alone(person):
    with served(accounts=False):
        link, who = signing_in.start_path("//other.example/"), person("anonymous")
        assert who.get("/enter/?key=guess", follow=True).status_code == 403
        assert who.get(link).url == "/"
        assert who.get("").status_code == 200
    for how in {"host": "0.0.0.0"}, {"url": "https://baat.example"}:
        with served(accounts=False, **how):
            who = person("anonymous")
            assert who.get(link).url == who.get("").url.partition("?")[0] == "/login/"


def test_the_first_account_needs_the_link_and_is_made_once(person):
    owner, link, who = signing_in.owner(), signing_in.start_path(), person("anonymous")
    form = {"username": "awa", "password1": PASSWORD, "password2": PASSWORD}
    assert who.post(f"/setup/?key={signing_in.secret('enter')}", form).status_code == 404
    assert who.post(link, form | {"password1": "1", "password2": "1"}).status_code == 200
    assert who.post(link, form).url == "/"
    assert User.objects.get(username="awa") == owner
    late = person("anonymous").post(link, form | {"username": "bob"}, follow=True)
    assert late.request["PATH_INFO"] == "/login/"
    assert not User.objects.filter(username="bob").exists()


def test_logins_are_throttled(person):
    User.objects.create_superuser("awa", password=PASSWORD)

    def attempt(password, name="awa", address="192.0.2.1"):
        form = {"username": name, "password": password}
        return person("anonymous").post("/login/", form, REMOTE_ADDR=address).status_code

    assert [attempt("wrong") for _ in range(6)] == [200] * 5 + [429]
    assert attempt(PASSWORD, " awa") == 429
    assert attempt(PASSWORD, address="192.0.2.2") == 302
