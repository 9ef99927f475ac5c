"""Edits that are made offline, late or in conflict, in Chromium and in Firefox."""

import json
import re

import pytest
from django.conf import settings
from playwright.sync_api import expect
from review_page import TEXT, edit, intercept, press, says

from baat.web.core.project import editing
from baat.web.models import Change, RefusedEdit

pytestmark = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
API = "**/api/**"


def go_offline(page):
    intercept(page, API, lambda route: route.abort())


def reopen(page):
    """Close the tab, and open its address in a new one, which is online."""
    url, context = page.url, page.context
    page.close()
    page = context.new_page()
    page.goto(url)
    return page


def cards(page):
    return page.locator(".refused-edit")


def test_offline_tags_outlast_the_tab_and_anothers_tag_in_the_sentence(add, review, saved, person):
    first, *_ = add(TEXT)
    page = review()
    go_offline(page)
    press(page, "Home", "2", "2", "Home", "ArrowRight", "ArrowRight", "2", "2")
    expect(page.locator("#connection")).to_contain_text("4 changes are kept")
    edit(person("annotator", "bob"), first, kind="tag", word=4, tag="SYM")
    page = reopen(page)
    assert saved(page)[0] == "Xale/PROPN bi/DET dem/PROPN na/PART ./SYM"
    expect(cards(page)).to_have_count(0)
    assert page.evaluate("localStorage.length") == 0


def test_a_conflict_is_kept_on_every_page_and_device_until_it_is_decided(
    add, review, saved, person, visit
):
    first, *_ = add(TEXT)
    page = review()
    go_offline(page)
    press(page, "2", "Enter", "2")
    expect(page.locator("#connection")).to_contain_text("3 changes are kept")
    edit(person("annotator", "bob"), first, kind="tag", word=1, tag="ADJ")
    page = reopen(page)
    expect(cards(page)).to_contain_text("Sentence 1: bob changed this")
    expect(page.locator("#saving")).to_have_text("Not all saved")
    page.close()

    phone = visit(person("annotator", "awa"), "history/")
    expect(cards(phone)).to_contain_text(re.compile("bi.* as DET.*bi/ADJ"))
    with phone.expect_navigation():
        phone.get_by_role("button", name="Apply my change").click()
    page = review(query="?filter=all")
    expect(page.get_by_role("option", name="bi, DET, chosen")).to_be_visible()
    expect(page.get_by_role("option", name="na, PART, chosen")).to_be_visible()
    expect(page.get_by_role("option", name="dem, NOUN, accepted")).to_be_visible()
    assert not RefusedEdit.objects.filter(decided=False).exists()


def test_a_tag_never_lands_on_words_that_someone_has_joined(add, review, saved, person):
    first, *_ = add(TEXT)
    page = review()
    edit(person("annotator", "bob"), first, kind="merge_words", word=0)
    press(page, "2")
    expect(cards(page)).to_contain_text(re.compile("bi.* as DET"))
    expect(page.get_by_role("option", name="Xale bi, NOUN")).to_be_visible()
    expect(page.get_by_role("button", name="Apply my change")).to_have_count(0)
    page.get_by_role("button", name="Discard my change").click()
    assert saved(page)[0] == "Xale bi dem na ."


def test_waiting_edits_are_never_saved_as_the_next_persons(add, review, saved, person, site):
    add(TEXT)
    page, name = review(), settings.SESSION_COOKIE_NAME

    def sign_in(who):
        session = person("annotator", who).cookies[name].value
        page.context.add_cookies([{"name": name, "value": session, "url": site}])

    sign_in("bob")
    press(page, "2")
    expect(page.locator("#connection")).to_contain_text("someone else has signed in")
    page = reopen(page)
    page.wait_for_selector(".word:focus")
    assert not Change.objects.exists()
    sign_in("awa")
    page = reopen(page)
    assert saved(page)[0] == "Xale bi/DET dem na ."
    assert Change.objects.get().user.username == "awa"


def test_an_edit_whose_answer_is_lost_is_made_once(add, review, saved, person):
    add(TEXT)
    page, awa = review(), person("annotator", "awa")
    intercept(page, "**/api/edit", lambda route: route.abort())
    press(page, "Home", "+")
    expect(page.locator("#connection")).to_contain_text("1 change is kept")
    (waiting,) = map(json.loads, page.evaluate("Object.values(localStorage)"))
    awa.api(waiting["url"], waiting["body"])
    assert saved(reopen(page))[0] == "Xale bi dem na ."
    assert Change.objects.count() == 1


def test_an_edit_on_which_baat_fails_is_kept_and_holds_up_no_other(add, review, saved, monkeypatch):
    add(TEXT)
    page = review()
    with monkeypatch.context() as patch:
        patch.setattr(editing.Editor, "accept", lambda *arguments: 1 / 0)
        press(page, "Enter", "2")
        expect(cards(page)).to_contain_text("Xale/NOUN bi/PRON")
    page.get_by_role("button", name="Try again").click()
    expect(cards(page)).to_have_count(0)
    assert saved(page)[:2] == [
        "Xale/NOUN bi/PRON dem/NOUN na/AUX ./PUNCT",
        "Jigéen ji dem na/PART .",
    ]


def test_an_edit_that_a_proxy_turns_away_stays_in_the_browser(add, review, saved):
    add(TEXT)
    page = review()
    intercept(page, "**/api/edit", lambda route: route.fulfill(status=413, body="Too large"))
    press(page, "2")
    expect(cards(page)).to_contain_text(re.compile("bi.* as DET"))
    assert saved(reopen(page))[0] == "Xale bi/DET dem na ."


def test_a_form_with_work_in_it_waits_in_the_outbox(add, person, visit, project):
    add(TEXT)
    page = visit(person("annotator"), "search/?q=na&tag=AUX")
    intercept(page, "**/search/edit/**", lambda route: route.abort())
    page.get_by_role("button", name="Tag the ticked words").dblclick()
    expect(page.locator("#connection")).to_contain_text("1 change is kept")
    page = reopen(page)
    expect(page.locator("#saving")).to_have_text("Saved")
    assert [sentence.words[3]["tag"] for sentence in project.sentences] == ["AUX"] * 3
    page.reload()
    with page.expect_navigation():
        page.keyboard.press("Control+z")
    page.get_by_role("button", name="Redo").click()
    expect(page.locator("#notices")).to_contain_text("Redone")


def test_letters_typed_before_the_next_question_never_spell_another_tag(add, person, visit):
    add(TEXT)
    page, held = visit(person("annotator"), "interview/"), []
    expect(page.locator("#word")).not_to_be_empty()
    intercept(page, "**/interview/answer", lambda route: held.append(route))
    press(page, "1", "a")
    expect(page.locator("#saving")).to_have_text("Saving…")
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    expect(page.locator("#answers")).to_have_text("1 answer")
    page.unroute("**/interview/answer")
    press(page, "d", "p", "Enter")
    expect(page.locator(".tag-picker-empty")).to_contain_text("The word changed")
    assert Change.objects.count() == 1
    press(page, "Enter")
    expect(page.locator("#answers")).to_have_text("2 answers")
    assert Change.objects.last().details["tag"] == "ADP"


def test_an_undo_waits_for_the_edit_before_it(add, review, saved):
    add(TEXT)
    page = review()
    press(page, "2")
    saved(page)
    go_offline(page)
    press(page, "2", "Control+z")
    says(page, "has not answered yet")
    assert saved(reopen(page))[0] == "Xale bi/DET dem na/PART ."


def test_saves_outlast_a_dead_server(page, server, serve, start_project):
    home = start_project(text="Dem na ci.")
    page.goto(f"{home}review/")
    page.wait_for_selector(".word:focus")
    server.process.kill()
    server.process.wait()
    page.keyboard.type("verb\naux\n")
    expect(page.locator("#connection")).to_contain_text("2 changes are kept")
    page.goto("about:blank")
    serve(port=server.port)
    page.goto(f"{home}review/")
    expect(page.locator(".word .tag")).to_have_text(["VERB", "AUX", "", ""])
