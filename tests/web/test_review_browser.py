"""The Review screen, worked in Chromium against a server in this process."""

import re
from dataclasses import replace

import pytest
import toy
from playwright.sync_api import expect
from review_page import TEXT, edit, intercept, is_at, press, says

from baat.corpus import Tagset


def test_a_sentence_is_corrected_and_accepted_by_keyboard(add, review, saved, project):
    add(TEXT)
    page = review()
    is_at(page, "bi, PRON, doubtful")
    press(page, "Space")
    is_at(page, "na, AUX, doubtful")
    press(page, "Shift+Space", "2")
    is_at(page, "na, AUX, doubtful")
    press(page, "ArrowLeft")
    page.keyboard.type("ver\n")
    press(page, "Enter")
    assert saved(page)[:2] == ["Xale/NOUN bi/DET dem/VERB na/AUX ./PUNCT", "Jigéen ji dem na ."]
    sources = [word["source"] for word in project.sentences[0].words]
    assert sources == ["accepted", "chosen", "chosen", "accepted", "accepted"]
    expect(page.locator("#done")).to_have_text("1 of 3 reviewed")
    expect(page.locator(".current h2")).to_have_text("Sentence 2")

    press(page, "Control+z", "Control+z")
    is_at(page, "dem, NOUN, suggested")
    assert saved(page)[0] == "Xale bi/DET dem na ."
    expect(page.locator("#done")).to_have_text("0 of 3 reviewed")


def test_the_top_row_of_azerty_counts_as_digits_and_a_held_key_tags_once(add, review, saved):
    add(TEXT)
    page = review()
    for repeat in False, True:
        event = {"key": "é", "code": "Digit2", "repeat": repeat, "bubbles": True}
        page.dispatch_event(".word:focus", "keydown", event)
    assert saved(page)[0] == "Xale bi/DET dem na ."


def test_sentences_keep_coming_and_the_page_stays_small(add, review, saved):
    add("\n\n".join(f"Xale {number}." for number in range(80)))
    page = review()
    for number in range(80):
        page.wait_for_selector(f".current h2:text-is('Sentence {number + 1}')")
        press(page, "Enter")
    expect(page.locator("#finished")).to_be_visible(timeout=60_000)
    assert saved(page) == [f"Xale/NOUN {number}/NOUN ./PUNCT" for number in range(80)]
    assert page.locator(".sentence").count() <= 60


def test_a_sentence_is_not_accepted_before_it_is_shown(add, review, saved):
    add("\n\n".join(f"Xale {number}." for number in range(12)))
    page, held = review(), []
    intercept(page, "**/sentences?*after=*", lambda route: held.append(route))
    press(page, *["Enter"] * 12)
    while not held:
        page.wait_for_timeout(50)
    held[0].continue_()
    expect(page.locator(".current h2")).to_have_text("Sentence 11")
    assert saved(page)[9:] == ["Xale/NOUN 9/NOUN ./PUNCT", "Xale 10 .", "Xale 11 ."]


def test_like_words_are_tagged_after_a_preview(add, review, saved):
    add(TEXT)
    page = review()
    press(page, "Space", "2", "=")
    dialog = page.get_by_role("dialog", name=re.compile("na.* as PART"))
    dialog.get_by_role("checkbox", name="Góor").uncheck()
    dialog.get_by_role("button", name="Tag 1 word").click()
    says(page, "1 word tagged PART")
    assert saved(page) == ["Xale bi dem na/PART .", "Jigéen ji dem na/PART .", "Góor gi ñëw na ."]
    expect(page.get_by_role("option", name="na, PART, chosen")).to_have_count(2)


def test_a_compositional_tag_is_completed(add, review, saved, project):
    project.tagset = Tagset.built_in("mongolian")
    project.save()
    add("Номын сан.")
    page = review()
    page.keyboard.type("n")
    expect(page.get_by_role("option", name="noun + genitive")).to_be_visible()
    page.keyboard.type("g\n")
    assert saved(page) == ["Номын/NG сан ."]


def test_words_are_split_and_joined_without_losing_tags(add, review, saved, project):
    add(TEXT)
    page = review()
    press(page, "Home", "1", "Home", "/")
    page.get_by_label("Put a space").fill("Xa le")
    press(page, "Enter", "ArrowRight")
    is_at(page, "le, NOUN, suggested")
    assert saved(page)[0] == "Xa/NOUN le bi dem na ."
    press(page, "Home", "+")
    assert saved(page)[0] == "Xale/NOUN bi dem na ."

    press(page, "/")
    page.get_by_label("Put a space").fill("xa la ")
    page.get_by_role("toolbar").get_by_role("button", name="ñ").click()
    expect(page.get_by_label("Multiword token")).to_be_checked()
    press(page, "Enter")
    is_at(page, "xa, first part of Xale, NOUN, chosen")
    assert saved(page)[0] == "xa/NOUN la ñ bi dem na ."
    assert project.sentences[0].draft.text == "Xale bi dem na."


def test_sentences_are_split_and_joined_while_keys_wait_their_turn(add, review, saved):
    add(TEXT)
    page = review()
    press(page, "2", "ArrowLeft", "Shift+Enter", "ArrowDown", "1")
    expect(page.get_by_role("option", name="na, AUX, chosen")).to_be_visible()
    assert saved(page)[:2] == ["Xale bi/DET", "dem na/AUX ."]
    expect(page.locator(".sentence h2")).to_have_text([f"Sentence {n}" for n in (1, 2, 3, 4)])
    press(page, "ArrowUp", "Shift+Backspace")
    says(page, "joined")
    assert saved(page)[0] == "Xale bi/DET dem na/AUX ."
    expect(page.locator(".sentence h2")).to_have_text([f"Sentence {n}" for n in (1, 2, 3)])
    press(page, "Control+z")
    expect(page.locator(".sentence")).to_have_count(4)


def test_a_blind_sentence_shows_no_suggestion_and_needs_every_tag(add, review, saved, project):
    add("Xale bi.")
    project.sentences.update(held_out=True)
    page = review()
    expect(page.locator(".word .tag")).to_have_text(["", "", ""])
    press(page, "1", "Enter")
    says(page, "Every word needs a tag")
    page.keyboard.type("noun\ndet\npu\n")
    assert saved(page) == ["Xale/NOUN bi/DET ./PUNCT"]


def test_a_link_opens_a_word_and_a_viewer_changes_nothing(add, review, project):
    sentences = add(TEXT)
    page = review(role="viewer", query=f"?at={sentences[2].pk}&word=2")
    is_at(page, "ñëw, NOUN, suggested")
    press(page, "1")
    says(page, "not change it")
    press(page, "ArrowUp")
    expect(page.locator(".current h2")).to_have_text("Sentence 2")
    assert not project.changes.exists()


def test_right_to_left_text_keeps_its_order_around_latin_words(add, review):
    add("كتب الولد alpha beta في البيت الكبير")
    page = review()
    lefts = [word.bounding_box()["x"] for word in page.locator(".word").all()]
    assert len(lefts) == 7
    assert lefts == sorted(lefts, reverse=True)
    press(page, "ArrowLeft")
    is_at(page, "الولد, NOUN, suggested")


def test_a_phone_needs_only_taps(add, review, saved):
    add(TEXT)
    page = review(viewport={"width": 360, "height": 640}, has_touch=True, is_mobile=True)
    page.get_by_role("button", name="DET").tap()
    page.get_by_role("option", name="dem").first.tap()
    page.get_by_role("button", name="All tags").tap()
    page.get_by_role("listbox", name="Tags").get_by_text("VERB", exact=True).tap()
    page.get_by_role("button", name="Accept sentence").tap()
    assert saved(page)[0] == "Xale/NOUN bi/DET dem/VERB na/AUX ./PUNCT"
    word, panel = page.locator(".word:focus").bounding_box(), page.locator("#panel").bounding_box()
    assert word["y"] + word["height"] <= panel["y"]
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_tab_leaves_the_words_and_dialogs_give_the_focus_back(add, review):
    add(TEXT)
    page = review()
    press(page, "?")
    expect(page.get_by_role("dialog", name="How to review")).to_be_visible()
    press(page, "Escape")
    is_at(page, "bi, PRON, doubtful")
    press(page, "Tab")
    expect(page.get_by_role("combobox", name="Type a tag")).to_be_focused()
    press(page, "Escape")
    is_at(page, "bi, PRON, doubtful")


def test_markup_stays_text(add, review, project):
    markup = "<img/src=x/onerror=alert(1)>"
    for sentence in add(TEXT, name="<b>news.txt"):
        sentence.words[0]["form"] = markup
        sentence.comments += f"# text_en = {markup}\n"
        project.sentences.filter(pk=sentence.pk).update(
            words=sentence.words, comments=sentence.comments, **sentence.derive()
        )
    page = review()
    press(page, "Home", "=")
    expect(page.locator("#like h2")).to_contain_text(markup)
    press(page, "Escape")
    is_at(page, f"{markup}, NOUN, suggested")
    press(page, "/")
    expect(page.locator("#split output")).to_have_text(markup)
    for shown in ".current .form", ".current .translation", "#word-form", ".occurrences b":
        expect(page.locator(shown).first).to_have_text(markup)
    expect(page.locator("main img, .sentence b")).to_have_count(0)


def test_the_sentences_are_loaded_once_while_the_tagger_stays_the_same(add, review):
    add(toy.corpus(20), "gold", "gold.conllu")
    add(TEXT)
    page, requests = review(), []
    page.on("request", lambda request: requests.append(request.url))
    page.reload()
    # The second poll is sent only when all the work of the first is done.
    for _ in range(2):
        page.wait_for_event("request", lambda request: "api/tagger" in request.url)
    assert sum("api/sentences" in url for url in requests) == 1


def test_a_hidden_gold_sentence_is_shown_before_it_is_joined(add, review, saved, person):
    _, second, _ = add(TEXT)
    edit(person("annotator"), second, kind="accept", tags=["X"] * 5)
    page, questions = review(), []
    expect(page.locator(".sentence")).to_have_count(2)
    press(page, "Shift+Backspace")
    says(page, "is shown now")
    expect(page.locator(".sentence h2")).to_have_text([f"Sentence {n}" for n in (1, 2, 3)])
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.accept()))
    press(page, "Shift+Backspace")
    says(page, "were joined")
    assert "One of the two is gold" in questions[0]
    assert saved(page)[0] == "Xale bi dem na . Jigéen/X ji/X dem/X na/X ./X"


def test_undoing_like_words_keeps_the_readers_place(add, review, saved):
    add("\n\n".join(f"Xale {number} na." for number in range(30)))
    page = review()
    press(page, "ArrowDown", "ArrowDown", "2", "=")
    page.get_by_role("button", name="Tag 29 words").click()
    says(page, "29 words tagged")
    for key, tagged in ("Control+z", 1), ("Control+y", 10):
        press(page, key)
        expect(page.get_by_role("option", name="na, PART, chosen")).to_have_count(tagged)
        expect(page.locator(".current h2")).to_have_text("Sentence 3")


@pytest.mark.parametrize("width", [360, 1280])
def test_the_notice_that_the_tagger_is_behind_moves_nothing(add, review, width):
    add(TEXT)
    page = review(viewport={"width": width, "height": 640})
    places = """() => ["#sentences", "#panel"].map((part) => {
        const { top, height } = document.querySelector(part).getBoundingClientRect();
        return [top + scrollY, height];
    })"""
    before = page.evaluate(places)

    def say_behind(route):
        route.fulfill(json=route.fetch().json() | {"behind": True})

    page.route("**/api/tagger*", say_behind)
    expect(page.locator("#behind")).to_be_in_viewport(ratio=1)
    assert page.evaluate(places) == before
    page.unroute_all(behavior="ignoreErrors")


def test_suggestions_are_renewed_in_place_after_retraining(add, person, visit, run_jobs):
    corpus = toy.corpus(30)
    rows = add(replace(corpus, layers={}))
    awa = person("annotator")
    for row, sentence in zip(rows[10:], list(corpus)[10:], strict=True):
        edit(awa, row, kind="accept", tags=sentence.tags)
    page = visit(awa, "review/")
    expect(page.locator("#behind")).to_be_visible()
    last_word = page.locator(".sentence").nth(5).locator(".tag").last
    expect(last_word).to_have_text("")
    assert run_jobs() == []
    expect(last_word).to_have_text("PUNCT")
    expect(page.locator("#behind")).to_be_hidden()


def test_the_page_goes_on_when_its_document_is_removed(add, person, visit, run_jobs):
    add("Xale/NOUN dem/VERB", "gold")
    first, _second = add("Góor gi ñëw na.\n\n" * 12), add("Awa toog na.", name="other.txt")
    manager = person("manager")
    page = visit(manager, "review/")
    expect(page.locator(".sentence.current")).to_contain_text("Góor")
    manager.post(f"texts/{first[0].document_id}/remove/")
    assert run_jobs() == []
    expect(page.locator(".sentence.current")).to_contain_text("Awa")


def test_an_empty_sample_is_not_called_an_empty_project(add, person, visit):
    add(TEXT)
    page = visit(person("annotator"), "review/?sample=1")
    expect(page.locator("#finished")).to_be_visible()
    expect(page.locator("#empty")).to_be_hidden()
