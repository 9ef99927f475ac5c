from dataclasses import replace

import pytest
from playwright.sync_api import expect

from baat.corpus.verses import BOOK, CHAPTER
from baat.web.core.pages.words import SeenSentence
from baat.web.core.project import verses

BIBLE = "GEN 1:1\tYàlla sàkk na.\nJHN 11:35\tYeesu jooy.\nJHN 11:36\tMu bëgg ko.\n"
WEPT, LOVED = "Jesus wept.", "The Jews therefore said"


@pytest.fixture(autouse=True)
def _wait_for_the_bible(monkeypatch):
    monkeypatch.setattr(verses, "PATIENCE", None)


def translations(who, query=""):
    return [sentence["translation"] for sentence in who.api(f"api/sentences{query}")["sentences"]]


def seen(sentence):
    sentence.refresh_from_db()
    return SeenSentence.at(sentence.pk, sentence.words)._asdict()


def test_only_new_testament_verses_are_translated_in_the_readers_language(add, person):
    add(BIBLE, "bible")
    add("Xale bi dem na.")
    assert translations(person("viewer"))[:3] == ["", "", WEPT]
    french = person("viewer", headers={"accept-language": "fr"})
    assert translations(french)[:3] == ["", "", "Jésus pleura."]


def test_split_and_merged_sentences_keep_their_verses(add, person, project):
    _, wept, loved = add(BIBLE, "bible")
    manager = person("manager")
    split = manager.save("api/edit", {"kind": "split_sentence", "seen": seen(wept), "word": 1})
    assert [sentence["translation"] for sentence in split["sentences"]] == [WEPT, WEPT]
    rest = project.sentences.get(pk=split["sentences"][1]["id"])
    manager.save("api/edit", {"kind": "merge_sentences", "seen": seen(rest), "next": seen(loved)})
    _, first, merged = translations(manager)
    assert first == WEPT
    assert merged.startswith(f"{WEPT} {LOVED}")


def test_a_bridge_is_not_taken_for_a_split_verse(add, person):
    add("JHN 11:35-36\tYeesu jooy, mu bëgg ko.\nJHN 11:37\tWaaye.\n", "bible")
    assert translations(person("viewer"))[0].startswith(f"{WEPT} {LOVED}")


def test_shifted_verse_numbers_are_corrected(add, person, gospel):
    start = gospel.select(gospel.verses[:, 0] % BOOK < 4 * CHAPTER)
    rows = add(replace(start, verses=start.verses + 1, layers={}), "bible")
    shown = translations(person("viewer"), f"?ids={rows[16].pk}")
    assert "fishers for men" in shown[0]  # This is Mark 1:17, which the file numbers 18.


def test_a_text_that_is_no_bible_has_only_its_own_translations(add, person):
    word = "1\tjooy\t_\tVERB\t_\t_\t_\t_\t_\t_\n\n"
    text = f"# sent_id = JHN_11:35\n{word}# sent_id = JHN_11:36\n# text_pt = Vede.\n{word}"
    add(text, "gold", "john.conllu")
    assert translations(person("viewer")) == ["", "Vede."]


def test_a_bible_whose_file_is_lost_can_still_be_reviewed(add, person):
    add(BIBLE, "bible")[0].document.path.unlink()
    assert translations(person("viewer")) == ["", "", ""]


def test_interview_and_review_show_the_verse(add, person, visit):
    add("JHN 11:35\tYeesu jooy.\n", "bible")
    expect(visit(person("annotator"), "interview/").locator("#translation")).to_have_text(WEPT)
    expect(visit(person("annotator"), "review/").locator(".translation")).to_have_text(WEPT)
