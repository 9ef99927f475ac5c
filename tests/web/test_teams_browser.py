"""Several people in Chromium, on a real ``baat serve``."""

import pytest
from playwright.sync_api import expect

PASSWORD = "seven tall baobabs"


@pytest.fixture
def server(serve, database):
    return serve("--accounts", *database)


@pytest.fixture
def team(page, server, new_page, start_project):
    """The project's address, and the pages of two annotators. ``page`` is the manager's."""
    page.get_by_label("Name to sign in with").fill("fatu")
    for field in "password1", "password2":
        page.fill(f"[name={field}]", PASSWORD)
    page.get_by_role("button", name="Make the account").click()
    home, pages = start_project(text="Xale dem\n\nGóor ñëw"), []
    for name in "awa", "bob":
        page.goto("/accounts/")
        page.get_by_label("Name to sign in with").fill(name)
        page.get_by_role("button", name="Make the account").click()
        password = page.inner_text("#password")
        page.goto(f"{home}members/")
        page.get_by_role("button", name="Add to the project").click()
        page.get_by_label(f"Role of {name}").wait_for()
        pages.append(own := new_page(base_url=server.url))
        own.goto(home)
        own.get_by_label("Username").fill(name)
        own.get_by_label("Password").fill(password)
        own.keyboard.press("Enter")
        own.wait_for_url(home)
    return home, *pages


def tag(page, code):
    page.wait_for_selector(".word:focus")
    page.keyboard.type(code)
    page.keyboard.press("Enter")


def saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def gold(page, home):
    return page.request.get(f"{home}download/corpus/?format=slash").text().split()


def test_two_people_annotate_blind_and_a_manager_adjudicates(page, team):
    home, awa, bob = team
    page.get_by_role("link", name="Batches").click()
    page.get_by_role("link", name="Assign a batch").click()
    for label in "awa", "bob", "Each tags every sentence":
        page.get_by_label(label).check()
    page.get_by_role("button", name="Assign the batch").click()
    page.get_by_role("heading", name="Batch 1").wait_for()

    for who, tags in (awa, "NOUN VERB NOUN VERB"), (bob, "PROPN ADJ NOUN AUX"):
        who.get_by_role("link", name="Team").click()
        who.get_by_role("link", name="Annotate Batch 1").click()
        who.wait_for_selector(".word:focus")
        assert "VERB" not in " ".join(who.locator(".word").all_inner_texts())
        for number, code in enumerate(tags.split()):
            who.locator(".word").nth(number).click()
            tag(who, code)
        saved(who)

    page.reload()
    page.get_by_role("link", name="Agreement").click()
    expect(page.locator(".figures")).to_contain_text("0.250")
    page.go_back()
    page.get_by_role("link", name="Adjudicate").click()
    focused = page.locator("#words :focus")
    expect(focused).to_contain_text("Xale")
    for key in "2", "Enter":  # The second word is still undecided.
        page.keyboard.press(key)
    expect(focused).to_contain_text("dem")
    for key in "1", "Enter":
        page.keyboard.press(key)
    expect(focused).to_contain_text("ñëw")
    for code in "ADV", "PART":
        page.keyboard.type(code)
        page.keyboard.press("Enter")
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", name="Nothing is left")).to_be_focused()
        if code == "ADV":
            page.keyboard.press("Control+z")
            expect(focused).to_contain_text("ñëw")
    page.get_by_role("button", name="Close the batch").click()
    expect(page.locator("#notices")).to_contain_text("was closed")
    assert gold(awa, home) == ["Xale/PROPN", "dem/VERB", "Góor/NOUN", "ñëw/PART"]


def test_two_people_editing_one_sentence_lose_nothing(page, team):
    home, awa, bob = team
    for who in awa, bob:
        who.goto(f"{home}review/")
        who.wait_for_selector(".word:focus")
    tag(awa, "NOUN")
    saved(awa)
    bob.locator(".word").nth(1).click()
    tag(bob, "VERB")
    saved(bob)
    assert gold(page, home) == ["Xale/NOUN", "dem/VERB"]

    page.goto(f"{home}history/?sentence=1")
    expect(page.locator("ins")).to_have_text(["VERB", "NOUN"])
    page.get_by_role("button", name="Undo bob").click()
    expect(page.locator("del")).to_contain_text(["VERB"])
