"""The French interface. `python -m tools.translations` refreshes what the first tests check."""

import gettext
import re
from collections import Counter
from html import unescape
from io import BytesIO

import pytest
import toy
from django.urls import reverse
from django.utils import translation
from playwright.sync_api import expect
from review_page import edit

from baat.corpus import Tagset
from baat.web.registry import IN_MENU
from tools import translations
from tools.translations import forms

FRENCH = {"accept-language": "fr-SN,fr;q=0.9,en;q=0.5"}
FOLDER = translations.WEB / "locale" / "fr" / "LC_MESSAGES"
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[sd%]|</?\w+>")
NOUN = "nomme une sorte de personne, de chose, de lieu ou d’idée"


@pytest.fixture(autouse=True)
def _english_afterwards():
    """A request leaves its language active in the thread."""
    yield
    translation.deactivate()


@pytest.fixture(params=["django", "djangojs"])
def path(request):
    return FOLDER / f"{request.param}.po"


@pytest.fixture
def manager(person):
    return person("manager", headers=FRENCH)


def test_every_message_is_translated(path):
    keys = translations.in_source(path.stem)
    assert len(keys) > 100
    assert translations.untranslated(translations.read(path), keys) == []


def test_placeholders_and_typography(path):
    for message in filter(lambda it: it.id, translations.read(path)):
        assert not message.fuzzy, message.id
        for english, french in zip(forms(message.id), forms(message.string), strict=True):
            ours, theirs = PLACEHOLDER.findall(english), PLACEHOLDER.findall(french)
            assert Counter(ours) == Counter(theirs), french
            assert [it for it in ours if len(it) == 2] == [it for it in theirs if len(it) == 2]
            prose = re.sub("«\xa0.*?\xa0»", "", french)  # What is quoted must be typed as it is.
            assert french == english or not re.search(r"['\"“]|« |\w[:?!]| [:;?!»] ", prose), french


@pytest.mark.parametrize("domain", ["django", "djangojs", "library"])
def test_the_compiled_catalogue_is_fresh(domain):
    path = FOLDER / f"{domain}.po"
    shipped, fresh = (
        gettext.GNUTranslations(BytesIO(it))._catalog | {"": "any header"}
        for it in (
            path.with_suffix(".mo").read_bytes(),
            translations.compiled(translations.read(path)),
        )
    )
    assert shipped == fresh


def test_no_screen_has_english(person, project, add):
    add("Xale bi dem na.")
    add(toy.corpus(5), "gold", "gold.conllu")
    messages = [it for it in translations.read(FOLDER / "django.po") if it.id]
    english = {text for it in messages for text in forms(it.id)}
    english -= {text for it in messages for text in forms(it.string)}
    urls = [reverse(screen.page, args=[project.pk]) for screen in IN_MENU]
    urls += ["batches/new/", "tasks/new/", "search/?q=bi", "/", "/new/", "/nothing/"]
    urls += [reverse("people"), reverse("password")]
    who = person("administrator", headers=FRENCH)
    for response in [*map(who.get, urls), person("anonymous", headers=FRENCH).get("/login/")]:
        url = response.request["PATH_INFO"]
        assert response.status_code == (404 if url == "/nothing/" else 200), url
        assert '<html lang="fr"' in response.text, url
        page = re.sub(r"(?s)<script.*?</script>", "", response.text)
        labels = re.findall(r'(?:aria-label|placeholder|title)="([^"]*)"', page)
        texts = {unescape(it).strip() for it in re.split(r"<[^>]*>", page) + labels}
        assert not texts & english, url
        assert not [it for it in texts if re.search(r"(?i)\b(the|and|your?|with)\b", it)], url


def test_the_switch_works_before_signing_in_and_outweighs_the_browser(person):
    who = person("anonymous", headers=FRENCH, enforce_csrf_checks=True)
    page = who.get("/login/?next=/new/").text
    form = dict(re.findall(r'name="(csrfmiddlewaretoken|next|language)" value="([^"]*)"', page))
    response = who.post("/language/", form)
    assert response.url == "/login/?next=/new/"
    assert response.cookies["baat-language"]["max-age"]
    assert '<html lang="en"' in who.get(response.url).text
    assert who.post("/language/", form | {"next": "//other.example/"}).url == "/"
    assert '<html lang="en"' in who.get("/", headers={"accept-language": "wo"}, follow=True).text


def test_built_in_wording_is_translated_and_a_users_is_not(manager, person, project, add):
    add("\n".join(toy.corpus(20).texts()))
    while "preparing" in (state := manager.api("api/interview?seat=a")):
        pass
    (noun,) = [it for it in state["question"]["likely"] if it["tag"] == "NOUN"]
    assert (noun["description"], noun["examples"][0]) == (NOUN, "enfant")

    form = {}
    for name, value in re.findall(
        r'name="(\w+)"(?: value="| rows.*?>)([^"<]*)', manager.get("tagset/").text
    ):
        form.setdefault(name, []).append(unescape(value))
    assert NOUN in form["description"]
    form["description"][0], form["examples"][0] = "Review", "baax"
    assert manager.post("tagset/", form).status_code == 302
    project.refresh_from_db()
    assert project.tagset["NOUN"] == Tagset.built_in("upos")["NOUN"]
    page = manager.get("review/").text
    assert '"description": "Review", "examples": ["baax"]' in page
    assert "nomme une sorte" in page
    assert "a word for a kind" in person("viewer").get("review/").text


@pytest.mark.parametrize(
    ("op", "words"),
    [
        ({"kind": "tag", "word": 0, "tag": "NOUNS"}, "Vouliez-vous dire NOUN"),
        ({"kind": "tag", "word": 0, "tag": "zzzzzzzz"}, "la plus proche"),
        ({"kind": "merge_words", "word": 9}, "ne contient pas ce mot"),
        ({"kind": "split_word", "word": 0, "parts": ["Dem"]}, "Donnez de 2 à"),
        ({"kind": "split_word", "word": 0, "parts": ["%s", "m"]}, "ne forment pas"),
        ({"kind": "merge_words", "word": 1}, "dernier mot"),
        ({"kind": "split_sentence", "word": 0}, "premier mot"),
    ],
)
def test_editing_errors(manager, add, op, words):
    (sentence,) = add("Dem na")
    assert words in edit(manager, sentence, 400, **op)["error"]


def test_switching_in_a_browser(page, start_project):
    page.goto(start_project(text="Xale bi dem na.") + "review/")
    page.get_by_role("button", name="Français").click()
    expect(page.get_by_text("Relues\xa0: 0 sur 1")).to_be_visible()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator("#menu").click()
    page.get_by_role("button", name="English").click()
    expect(page.get_by_text("0 of 1 reviewed")).to_be_visible()
