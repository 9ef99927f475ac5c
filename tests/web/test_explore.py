import sys

import pytest
import toy


def learn(who, tab, run_jobs):
    assert who.post(f"explore/?tab={tab}").url.endswith(f"?tab={tab}")
    return run_jobs()


def test_too_little_text_is_told_how_much_is_needed(person, add, run_jobs):
    add("Xale bi dem na.")
    assert "Nothing has been learned" in person("viewer").get("explore/").text
    assert person("viewer").post("explore/").status_code == 403
    (error,) = learn(person("annotator"), "classes", run_jobs)
    assert "5,000 words, and there are 4" in error


def test_neighbours_classes_and_topics(person, add, run_jobs, contexts):
    pytest.importorskip("tomotopy", reason="needs the extra 'topics'")
    add(toy.corpus(1200).untagged(), name="text.conllu")
    who = person("annotator")
    for tab in "neighbours", "classes", "topics":
        assert learn(who, tab, run_jobs) == []
    word = who.get("explore/").context["suggested"][0]
    assert len(who.get("explore/", {"q": word.upper()}).context["neighbours"]) == 10
    assert word in who.get("explore/", {"q": f"{word}x"}).context["suggested"]
    unknown = who.get("explore/", {"q": "<i>\0"}).text
    assert "too rare" in unknown
    assert "<i>" not in unknown
    classes = who.get("explore/", {"tab": "classes"}).context["cards"]
    assert round(sum(it["percent"] for it in classes)) == 100
    assert any(it["words"][0] == "ci" for it in classes)
    topics = who.get("explore/", {"tab": "topics"}).text
    assert topics.count("% of words") == 10
    assert "Lexicon" in topics, "the navigation is still there"


def test_topics_are_not_offered_without_their_library(person, project, monkeypatch):
    monkeypatch.setitem(sys.modules, "tomotopy", None)
    who = person("annotator")
    page = who.post("explore/?tab=topics", follow=True).text
    assert "This cannot run here" in page
    assert "Learn from the texts" not in page
    assert not project.jobs.exists()
    assert "Learn from the texts" in who.get("explore/?tab=neighbours").text
