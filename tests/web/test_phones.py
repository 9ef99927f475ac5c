"""Every screen on a small phone. The work in them is the stored workspace, with longer names."""

import re
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
import toy
from playwright.sync_api import expect
from review_page import edit

from baat.formats import render

HERE = Path(__file__).parent
LAYOUT_FAULTS = (HERE / "layout_faults.js").read_text(encoding="utf-8")
WIDTH, HEIGHT = 360, 640
PHONE = {"viewport": {"width": WIDTH, "height": HEIGHT}, "is_mobile": True, "has_touch": True}
LONG_NAME = "Seereer du Siin et du Saloum"
LONG_SENTENCE = " ".join(word for sentence in toy.corpus(3, seed=5) for word in sentence.words)
# Where the tour begins. It reaches the other screens by their links.
FIRST = [
    "/?",
    "/p/1/search/?q=NOUN+DET",
    "/p/1/search/?q=NOUN&by=word",
    "/p/1/search/?q=NOUN&tag=X",
    "/p/1/batches/1/?",
    "/p/1/batches/2/?",
    "/p/1/catalogue/add/?pairs=1",
]

# Of the screen's rows of pixels, the share whose middle shows one of these elements.
SHARE = """([selector, width, height]) => {
    const shows = (y) => document.elementFromPoint(width / 2, y)?.closest(selector);
    return [...Array(height).keys()].filter(shows).length / height;
}"""
HIDDEN = """(nodes) => nodes.filter((node) => {
    const { left, top, width, height } = node.getBoundingClientRect();
    const seen = (y) => node.contains(document.elementFromPoint(left + width / 2, y));
    return !seen(top + 2) || !seen(top + height - 2);
}).map((node) => node.textContent)"""
AFTER_SCROLLING = (
    "async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame) }"
)
OPEN_DETAILS = "document.querySelectorAll('main details').forEach((node) => (node.open = true))"


def faults(page):
    return page.evaluate(LAYOUT_FAULTS, WIDTH)


def share(page, selector):
    return page.evaluate(SHARE, [selector, WIDTH, HEIGHT])


def hidden(page, selector):
    """The text of those that are off the screen, or that lie under something else."""
    assert page.locator(selector).count()
    page.evaluate(AFTER_SCROLLING)
    return page.locator(selector).evaluate_all(HIDDEN)


def run_job(page, address, **fields):
    """Without opening the form's page, which would reload itself when the job ends."""

    def active():
        jobs = page.request.get("/p/1/api/jobs").json()["jobs"]
        return any(job["state"] in ("queued", "running") for job in jobs)

    token = page.locator("meta[name=csrf]").get_attribute("content")
    assert page.request.post(address, multipart=fields | {"csrfmiddlewaretoken": token}).ok
    while active():
        page.wait_for_timeout(300)


@pytest.fixture
def manager(serve, new_page, tmp_path):
    """A phone in French. The project has enough gold for a learning curve."""
    with ZipFile(HERE.parent / "stored" / "schema2-workspace.zip") as archive:
        archive.extractall(tmp_path / "workspace")
    page = new_page(base_url=serve("--accounts").url, locale="fr", **PHONE)
    page.goto("/login/")
    assert faults(page) == []
    page.fill("[name=username]", "manager")
    page.fill("[name=password]", "a stored password")
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "/login/" not in url)

    page.goto("/p/1/settings/")
    page.fill("[name=name]", LONG_NAME)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    gold = toy.corpus(700, seed=2)
    tagged = "".join(render(gold.untagged().with_layers(upos=gold.layer("upos")), "slash"))
    name = "Contes_et_récits_recueillis_à_Fatick_version_corrigée.pos"
    upload = {"name": name, "mimeType": "text/plain", "buffer": tagged.encode()}
    run_job(page, "/p/1/texts/", kind="gold", uploads=upload)
    run_job(page, "/p/1/progress/")
    return page


def test_no_screen_is_cut_off_or_squeezed(manager):
    page, found, seen = manager, {}, set()
    waiting = list(FIRST)
    while waiting:
        address = urlsplit(waiting.pop(0))
        # One page stands for all that differ only in their numbers.
        path, url = address.path, f"{address.path}?{address.query}"
        kind = re.sub(r"\d+", "", path)
        if (kind in seen and url not in FIRST) or url in found or path.startswith("/p/3/"):
            continue
        seen.add(kind)
        if "text/html" not in page.request.get(url).headers["content-type"]:
            continue
        page.goto(url, wait_until="networkidle")
        page.evaluate(OPEN_DETAILS)
        found[url] = faults(page)
        if page.locator(".masthead").bounding_box()["height"] > 48:
            found[url].append("the header has more than one row")
        if path.endswith("progress/"):
            expect(page.locator(".curve svg")).to_be_visible()
        waiting += page.locator("a[href]").evaluate_all("(links) => links.map((a) => a.href)")
    assert {url: some for url, some in found.items() if some} == {}
    for screen in "tagset/", "progress/", "batches/2/adjudicate/", "tasks/1/", "statistics/":
        assert f"/p/1/{screen}?" in found


@pytest.fixture(params=["en", "fr"])
def phone(request, person, visit, add, project):
    """Opens a screen of a project that has a tagger and a sentence of about 20 words."""
    project.name = LONG_NAME
    project.save()
    add(toy.corpus(60), "gold", "gold.conllu")
    add(LONG_SENTENCE.replace(" .", " ,") + "\n\n" + "\n\n".join(toy.corpus(9, seed=6).texts()))
    return lambda path: visit(person("annotator"), path, locale=request.param, **PHONE)


def test_review_gives_most_of_the_screen_to_sentences_and_tags(phone):
    page, work = phone("review/"), ".sentence, #choices, .tag-picker, #lines"
    page.wait_for_selector(".word:focus")
    assert page.locator(".current .word").count() >= 18
    assert hidden(page, ".current .word, #choices button, .review-actions > button") == []
    assert share(page, work) > 0.7

    page.locator(".current .word").last.tap()
    page.locator(".tag-picker-field button").tap()
    assert hidden(page, ".word[aria-selected=true], .tag-picker li:nth-child(-n+4)") == []
    assert share(page, work) > 0.8
    assert share(page, ".current") > 0.3
    assert faults(page) == []


def test_the_dialogs_of_review_fit(phone):
    page = phone("review/")
    page.wait_for_selector(".word:focus")
    for command in "help", "splitWord", "like":
        if command != "help":
            page.locator("#more summary").tap()
            assert hidden(page, "#more button") == []
        page.locator(f"[data-command={command}]").tap()
        page.wait_for_selector("dialog[open]")
        assert faults(page) == [], command
        page.keyboard.press("Escape")


def test_a_refused_edit_and_a_lost_connection_leave_the_current_word_in_sight(
    phone, person, project
):
    page = phone("review/")
    page.wait_for_selector(".word:focus")

    sentence = project.sentences.filter(reviewed=False).first()
    edit(person("manager"), sentence, kind="tag", word=0, tag="X")
    page.locator("[data-command=accept]").tap()
    expect(page.locator("#refused section")).to_be_in_viewport()
    assert hidden(page, ".word[aria-selected=true], #refused h2, #refused .primary") == []
    assert share(page, ".sentence") > 0.25
    assert faults(page) == []

    page.context.set_offline(True)
    page.locator("#choices button").first.tap()
    expect(page.locator("#connection")).to_be_visible()
    assert hidden(page, ".word[aria-selected=true], #refused .primary") == []
    assert faults(page) == []


def test_interview_shows_the_sentence_and_the_tags_together(phone):
    page, work = phone("interview/"), "#asked, .choice, .tag-picker"
    page.wait_for_selector(".choice")
    assert hidden(page, "#sentence, .choice, .tag-picker-field") == []
    assert share(page, work) > 0.6

    page.locator(".tag-picker-field button").tap()
    assert hidden(page, "#sentence, .tag-picker li:nth-child(-n+3)") == []
    assert share(page, work) > 0.6
    assert faults(page) == []


def test_the_menu_leads_to_every_screen_and_the_other_language(phone):
    page = phone("review/")
    expect(page.locator(".masthead-project")).to_have_text(LONG_NAME)
    expect(page.locator("nav a:visible")).to_have_count(0)
    page.locator("#menu").tap()
    expect(page.locator(".group a:visible")).to_have_count(page.locator(".group a").count())
    expect(page.locator(".masthead-language button")).to_be_visible()
    page.locator(".masthead-user summary").tap()
    assert faults(page) == []
    page.locator(".group a[href$='/history/']").tap()
    page.wait_for_url("**/history/")
