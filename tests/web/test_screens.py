"""Search, Lexicon, Audit and Progress."""

import re
from dataclasses import replace
from datetime import timedelta
from html import unescape

import pytest
import toy
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from review_page import edit

from baat.corpus import Layer, Tagset
from baat.web.core.project import lexicons
from baat.web.models import Project
from baat.web.screens.search import concordance

TEXT = "Xale bi dem na.\nFas bi daw na.\nKër gi <b> na."


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    monkeypatch.setattr(concordance, "PATIENCE", None)


def words_of(response):
    assert response.status_code == 200
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


def search(who, pattern, **options):
    return who.get("search/", {"q": pattern, **options})


def values(response, name):
    return list(map(unescape, re.findall(rf'name="{name}" value="([^"]*)"', response.text)))


def tags(project):
    return [word["tag"] for it in project.sentences for word in it.words if "tag" in word]


def test_search_shows_counts_and_explains(person, add):
    add(TEXT)
    who = person("viewer")
    assert "2 matches" in (found := words_of(search(who, "bi")))
    assert "Xale bi dem na" in found
    assert "bi 2 117,647.1 gi 1" in words_of(search(who, "<s> [] @[]", by="word"))
    assert "at character" in words_of(search(who, "[word="))
    assert "<b>" not in search(who, "na").text
    add("Ñam bi.", name="more.txt")
    assert "3 matches" in words_of(search(who, "bi"))
    assert "more.txt 1 3 333,333.3" in words_of(search(who, "bi", per="document"))
    near = words_of(search(who, "bi", by="collocations", per="document"))
    assert "more.txt Ñam 1 3 333,333.3 14.00" in near


def test_a_bulk_edit_is_previewed_applied_once_and_undone(person, project, add):
    add(TEXT)
    who = person("annotator")
    preview = search(who, "<s> [] @[]", tag="det")
    places = values(preview, "words")
    assert len(places) == 3
    assert tags(project) == []
    for _ in range(2):
        who.save("search/edit/", {"change": "k", "form": {"tag": ["DET"], "words": places[:2]}})
    assert tags(project) == ["DET", "DET"]
    assert "2 matches" in words_of(search(who, "DET"))
    assert values(search(who, "<s> [] @[]", tag="DET"), "words") == places[2:]
    stale = who.save("search/edit/", {"form": {"tag": ["X"], "words": places}}, 409)
    assert stale["error"] == "Sentence 1: you changed this on another page in the meantime."
    who.reverse("undo", "search")
    assert tags(project) == []
    assert "0 matches" in words_of(search(who, "DET"))


def test_a_preview_accounts_for_every_match(person, project, add):
    first, second, _ = add(TEXT)
    who = person("annotator")
    edit(who, first, kind="tag", word=3, tag="AUX")
    project.sentences.filter(pk=second.pk).update(held_out=True)
    page = words_of(search(who, "na", tag="AUX"))
    for count in "3 matches", "1 word is listed", "1 word has this tag", "1 word is in the held":
        assert count in page


def test_search_follows_splits_and_merges(person, project, add):
    first, *_ = add(TEXT)
    who = person("manager")
    assert "0 matches" in words_of(search(who, "<s> dem"))
    edit(who, first, kind="split_sentence", word=2)
    assert "1 match " in words_of(search(who, "<s> dem"))
    who.reverse("undo")
    assert "1 match " in words_of(search(who, "bi dem"))
    assert "3 matches" in words_of(search(who, "na"))


def test_search_tells_suggestions_from_tags_and_hides_blind_work(person, project, add):
    gold = add(toy.corpus(80), "gold")
    raw = add("\n".join(toy.corpus(20, seed=1).texts()), name="raw.txt")
    who = person("annotator")

    def count(**options):
        return len(concordance.find(project, '[tag=".+"]', **options).matches)

    assert count(suggested=False) == sum(it.size for it in gold)
    assert count(suggested=True) == sum(it.size for it in gold + raw)
    assert "Searching only the tags" in search(who, "NOUN", tags="reviewed").text
    project.batches.create(name="Both", double=True).sentences.set(gold[1:] + raw[:-1])
    assert count(suggested=True) == gold[0].size + raw[-1].size
    assert len(values(search(who, "[]", tag="SYM"), "words")) == gold[0].size + raw[-1].size


def test_the_sample_is_searched_without_tags(person, project, add):
    Project.objects.update(held_out_percent=100)
    add(toy.corpus(10), "gold")
    assert "0 matches" in words_of(search(person("manager"), "NOUN"))
    assert values(search(person("manager"), "[]", tag="X"), "words") == []


def upload(who, kind, name, content):
    file = SimpleUploadedFile(name, content.encode())
    assert who.post("lexicon/upload/", {"kind": kind, "uploads": file}).status_code == 302


def entries(project):
    return sorted(lexicons.accepted(project).values_list("word", "tag"))


def test_entries_are_added_imported_downloaded_and_removed(person, project, run_jobs):
    who = person("manager")
    who.post("lexicon/edit/", {"action": "add", "word": "<I>", "tag": "noun", "kind": "example"})
    assert "<i>" not in who.get("lexicon/").text
    for _ in range(2):
        upload(who, "lexicon", "words.csv", "word;tag\ndem;VERB\n=bi;DET\n")
        assert run_jobs() == []
    assert entries(project) == [("<i>", "NOUN"), ("=bi", "DET"), ("dem", "VERB")]
    assert "'=bi,DET" in who.get("lexicon/download/?what=csv").text
    assert "dem" in who.get("lexicon/download/?what=lift").text
    who.post(
        "lexicon/edit/", {"action": "remove", "entry": values(who.get("lexicon/?q=DE"), "entry")}
    )
    assert len(entries(project)) == 2
    who.reverse("undo", "lexicon")
    assert len(entries(project)) == 3
    for file in project.lexicon_files.all():
        who.post(f"lexicon/files/{file.pk}/remove/")
    assert entries(project) == [("<i>", "NOUN")]
    upload(who, "lexicon", "bad.csv", "word,tag\ndem,VERB\nna,VRB\n")
    assert "bad.csv" in run_jobs()[0]


def test_affixes_bring_stems_and_stems_bring_forms(person, project, add, run_jobs):
    add(" ".join(f"{it} {it}oon {it}ul." for it in ("dem", "lekk", "naan")))
    who = person("manager")

    def proposed():
        who.post("lexicon/edit/", {"action": "propose"})
        assert run_jobs() == []
        rows = project.lexicon.filter(status="proposed", removed=False)
        return {row.word: f"{row.pk} {row.version}" for row in rows}

    assert proposed() == {}
    assert "-oon" in who.get("lexicon/affixes/").text
    assert "'-oon" in who.get("lexicon/download/?what=suggested").text
    upload(who, "affixes", "affixes.csv", table := "affix,tag\n-oon,VERB\n-ul,VERB\n")
    stems = proposed()
    assert stems.keys() == {"dem", "lekk", "naan"}
    assert b"".join(who.get("lexicon/download/?what=affixes")).decode() == table
    assert "demoon" in who.get("lexicon/proposals/").text
    who.post("lexicon/edit/", {"action": "accept", "entry": stems["dem"]})
    who.post("lexicon/edit/", {"action": "reject", "entry": stems["lekk"]})
    assert proposed().keys() == {"naan", "demoon", "demul"}
    assert entries(project) == [("dem", "VERB")]


def test_a_planted_error_is_found_fixed_or_dismissed(person, project, add, run_jobs):
    corpus = toy.corpus(150)
    given = corpus.tags.tolist()
    right, given[corpus.offsets[1] - 1] = given[corpus.offsets[1] - 1], "NOUN"
    first, *_ = add(corpus.with_layers(upos=Layer.of(given)), "gold")
    who, at = person("annotator"), first.size - 1

    def listed(again=False):
        if again:
            who.post("audit/")
            assert run_jobs() == []
        return f"?at={first.pk}&amp;word={at}" in who.get("audit/").text

    assert listed(again=True)
    place = {"sentence": first.pk, "word": at, "size": first.size}
    seen = {"words": [place | {"form": first.words[at]["form"], "tag": "NOUN"}]}
    who.save("api/audit", seen | {"tag": "NOUN"})
    assert not listed(again=True)
    who.reverse("undo", "audit")
    assert listed()
    who.save("api/audit", seen | {"tag": right})
    who.save("api/audit", seen | {"tag": "X"}, 409)
    assert not listed()
    assert project.sentences.first().words[at]["tag"] == right


def test_no_accuracy_is_claimed_from_a_small_sample(person, project, add, run_jobs):
    Project.objects.update(held_out_percent=30)
    sentences = add("\n".join(toy.corpus(30).texts()))
    who = person("annotator")
    assert "Too little of the sample" in (page := who.get("progress/").text)
    assert "review/?sample=1" in page
    shown = who.api("api/sentences?sample=1&limit=50")["sentences"]
    assert [it["id"] for it in shown] == [it.pk for it in sentences if it.held_out]
    who.post("progress/")
    assert run_jobs() == ["Tag more of the held-out sample first."]


def test_the_curve_rises_to_the_projects_tagger(person, project, add, run_jobs):
    Project.objects.update(held_out_percent=30)
    # Without their endings, the words are too hard to learn from the first few sentences.
    gold = toy.corpus(200)
    stems = gold.forms.recode(re.sub("(kay?|oon)$", "", word) or word for word in gold.forms.values)
    add(replace(gold, forms=stems), "gold")
    who = person("annotator")
    who.post("progress/")
    assert run_jobs() == []
    points, tagger = project.jobs.get(task="measure_curve").result["points"], project.taggers.last()
    assert len(points) > 2
    assert all(low < accuracy <= round(high, 9) for _, accuracy, low, high in points)
    assert points[0][1] < points[-1][1]
    assert points[-1][:2] == [tagger.gold_words, tagger.sample_correct / tagger.sample_words]
    assert "<svg" in who.get("progress/").text


def test_speed_leaves_out_breaks(person, project, add):
    first, *_ = add(TEXT)
    who, start = person("annotator"), timezone.now()
    for word, second in enumerate([0, 30, 60, 9000, 9030]):
        edit(who, first, kind="tag", word=word, tag="X")
        change = project.changes.last()
        project.changes.filter(pk=change.pk).update(created=start + timedelta(seconds=second))
    assert "120 words an hour" in words_of(who.get("progress/"))


def test_search_in_a_tagset_of_ones_own_that_is_partly_applied(person, project, add):
    project.tagset = Tagset.built_in("wolof")
    project.save()
    first, *_ = add(TEXT)
    who, tag = person("annotator"), next(filter(str.isalpha, project.tagset))
    edit(who, first, kind="tag", word=0, tag=tag)
    for pattern in tag, project.tagset.to_level(tag, "upos"):
        assert "1 match " in words_of(search(who, pattern))


def test_a_guess_in_the_users_own_misc_column_is_not_searched_as_a_tag(person, project, add):
    add("1\tXale\t_\t_\t_\t_\t_\t_\t_\tGuess=NOUN\n\n", name="own.conllu")
    assert project.sentences.get().words[0]["misc"] == "Guess=NOUN"
    who = person("viewer")
    assert "1 match " in words_of(search(who, '[word="Xale"]'))
    assert "0 matches" in words_of(search(who, "NOUN"))
