"""Working on the Review page in tests: by its requests, or in a browser."""

from playwright.sync_api import expect

from benchmarks.visitor import request_for, seen

TEXT = "Xale bi dem na.\n\nJigéen ji dem na.\n\nGóor gi ñëw na."
SURE = [("NOUN", 0.99), ("PROPN", 0.01)]
LIKELY = {
    "bi": [("PRON", 0.5), ("DET", 0.4)],
    "na": [("AUX", 0.5), ("PART", 0.4)],
    ".": [("PUNCT", 0.99)],
}


def known_suggestions(project, drafts):
    return [LIKELY.get(word["form"], SURE) for draft in drafts for word in draft.words]


def shown(who, query=""):
    return who.api(f"api/sentences?{query}")["sentences"]


def column(sentence, name):
    return [word[name] for word in sentence["words"]]


def do(who, sentence, status=200, **op):
    """Make an edit on a sentence as it was ``shown``."""
    return who.save("api/edit", request_for(sentence, **op), status)


def downloaded(who, query=""):
    return who.get(f"download/corpus/?{query}").getvalue().decode()


def edit(who, row, status=200, **op):
    """Open Review at a sentence of the database, and make an edit on it."""
    first, *later = shown(who, f"at={row.pk}")
    following = {"next": seen(later[0])} if op["kind"] == "merge_sentences" else {}
    return do(who, first, status, **op | following)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def is_at(page, label):
    expect(page.locator(".word:focus")).to_have_attribute("aria-label", label)


def says(page, text):
    expect(page.locator("#announcer")).to_contain_text(text)


def intercept(page, pattern, handler):
    """A browser begins to intercept a moment after it is asked to, so this waits for that."""
    page.route(pattern, handler)
    page.route("**/probe", lambda route: route.fulfill(body="intercepted"))
    probe = "fetch('/probe').then((answer) => answer.text())"
    assert any(page.evaluate(probe) == "intercepted" for _ in range(200))
