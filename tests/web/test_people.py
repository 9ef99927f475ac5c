"""Accounts and roles."""

from dataclasses import replace

import pytest
from django.conf import settings
from django.test import override_settings
from review_page import edit

from baat.web.accounts import signing_in
from baat.web.models import Role, User

pytestmark = pytest.mark.usefixtures("contexts")
PASSWORD = "seven tall baobabs"


def signed_in(person, name, password):
    who = person("anonymous")
    response = who.post("/login/", {"username": name, "password": password})
    return who if response.status_code == 302 else None


def test_an_account_from_making_to_deactivating(person):
    admin = person("administrator")
    first = admin.post("/accounts/", {"username": "Ñàmbi"}, follow=True).context["password"]
    assert "already" in admin.post("/accounts/", {"username": "ñàmbi"}).text
    url = f"/accounts/{User.objects.get(username='Ñàmbi').pk}/"
    here, elsewhere = (signed_in(person, "Ñàmbi", first) for _ in range(2))

    form = {"old_password": "wrong", "new_password1": PASSWORD, "new_password2": PASSWORD}
    assert here.post("/password/", form).status_code == 200
    assert here.post("/password/", form | {"old_password": first}).status_code == 302
    assert [it.get("/").status_code for it in (here, elsewhere)] == [200, 302]

    assert not any(signed_in(person, "Ñàmbi", "forgotten") for _ in range(6))
    second = admin.post(url, {"action": "reset"}, follow=True).context["password"]
    assert here.get("/").status_code == 302
    here = signed_in(person, "Ñàmbi", second)

    admin.post(url, {"action": "deactivate"})
    assert not signed_in(person, "Ñàmbi", second)
    assert signed_in(
        person, "Ñàmbi", admin.post(url, {"action": "reset"}, follow=True).context["password"]
    )
    assert here.get("/").status_code == 302


def test_guessing_the_old_password_is_throttled(person):
    who = person("viewer")
    tries = [who.post("/password/", {"old_password": "guess"}).status_code for _ in range(6)]
    assert tries == [200] * 5 + [429]


def test_an_administrator_always_remains(person):
    admin, other = person("administrator"), person("viewer")
    for action in "demote", "deactivate", "reset":
        assert admin.post(f"/accounts/{admin.user.pk}/", {"action": action}).status_code == 400
    admin.post(f"/accounts/{other.user.pk}/", {"action": "promote"})
    other.post(f"/accounts/{admin.user.pk}/", {"action": "demote"})
    assert admin.get("/accounts/").status_code == 403


def test_a_project_keeps_a_manager(person, project):
    manager, admin, new = person("manager"), person("administrator"), person("outsider")
    own = {"person": manager.user.pk, "role": Role.VIEWER.value}
    for form in own, own | {"remove": "1"}:
        assert "needs a manager" in manager.post("members/", form).text
    manager.post("members/", {"person": new.user.pk, "role": Role.MANAGER.value})
    assert manager.post("members/", own | {"remove": "1"}).url == "/"
    assert manager.get("").status_code == 404
    admin.post(f"/accounts/{new.user.pk}/", {"action": "deactivate"})
    assert project.memberships.get(user=admin.user).role == Role.MANAGER


def test_working_alone_becomes_a_team_and_keeps_the_work(person, add, project):
    (row,) = add("Dem na.")
    with override_settings(WORKSPACE=replace(settings.WORKSPACE, accounts=False)):
        who = person("anonymous")
        who.get(signing_in.start_path())
        op = {"kind": "tag", "word": 0, "tag": "VERB"}
        edit(who, row, **op)
        assert "batches/" not in who.get("").text
        for name in "owner", "awa":
            form = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
            assert who.post("/share/", form).status_code == 302
        who.post("/accounts/", {"username": "bob"})
        assert "batches/" in who.get("").text
    awa = signed_in(person, "awa", PASSWORD)
    assert awa.get("/share/").status_code == 404
    assert awa.api("api/sentences")["sentences"][0]["words"][0]["tag"] == "VERB"
    assert project.changes.get().user.username == "awa"
