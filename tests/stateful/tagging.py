"""Texts, tags, batches and the lexicon."""

import csv
import json
import re
from fractions import Fraction
from html import unescape

import conllu
from review_page import downloaded, shown

from benchmarks.visitor import request_for, seen, seen_word
from stateful.model import Word, forms
from stateful.network import NAMES, Network, action, invariant

TEXTS = ["xale na na\n\ndem na\n\ntoog", "góor dem\n\nna"]
TAGS = ["NOUN", "VERB", "AUX"]


class Tagging(Network):
    def __init__(self, people, seed):
        super().__init__(people, seed)
        self.pages = {name: [] for name in NAMES}
        """The sentences as each person's page shows them, however long ago it was loaded."""
        self.copies = {}
        """For each copy, its batch and its annotator."""
        for _ in range(2):
            self.add_a_text()

    @action(1)
    def add_a_text(self):
        if len(self.model.places) > 12:
            return
        paragraphs = f"{self.pick(TEXTS)} w{next(self.keys)}".split("\n\n")

        def effect(_changes, _form):
            document = self.project.documents.latest("pk")
            self.cells["text", document.pk] = True
            ids = document.sentences.order_by("position").values_list("pk", flat=True)
            for place, (pk, text) in enumerate(zip(ids, paragraphs, strict=True)):
                self.model.places[pk] = document.pk, Fraction(place)
                self.cells["words", pk, 0] = tuple(map(Word, text.split()))
                self.model.fixed.add(("words", pk, 0))

        uploads = "text.txt", "\n\n".join(paragraphs)
        self.submit("texts/", {"kind": "text"}, effect, uploads=uploads)

    @action(2)
    def remove_or_put_back_a_text(self):
        self.toggle("texts", "text", {text for text, _place in self.model.places.values()})

    def toggle(self, folder, kind, ids):
        if pk := self.pick(sorted(ids)):
            present = self.chance(0.7)
            self.set_presence(
                f"{folder}/{pk}/{'put-back' if present else 'remove'}/", (kind, pk), present
            )

    def page(self, name, stale=0.4):
        """What a person's page shows. With that probability, it was not loaded again."""
        if not self.pages[name] or not self.chance(stale):
            self.pages[name] = shown(self.people[name], "limit=50")
        return self.pages[name]

    def words_at(self, place):
        """The cell that an edit names, which must be in sight and as the person saw it."""
        assert place["sentence"] in self.model.sentences()
        if place["copy"]:
            assert self.copies[place["copy"]][0] in self.open_batches()
        cell = "words", place["sentence"], place["copy"]
        if "forms" in place:
            assert forms(self.cells[cell]) == place["forms"]
        return cell, list(self.cells[cell])

    def tagged(self, _answer, body):
        form = body.get("form")
        places = map(json.loads, form["words"]) if form else body["words"]
        tag = form["tag"][0] if form else body["tag"]
        for place in places:
            cell, words = self.words_at(place)
            word = words[place["word"]]
            assert (word.form, len(words)) == (place["form"], place["size"])
            assert word.tag in (place["tag"], tag), "A tag was overwritten unseen."
            words[place["word"]] = Word(word.form, tag, body["change"])
            self.cells[cell] = tuple(words)

    @action(20)
    def tag_a_word(self):
        name, url = self.pick(NAMES), self.pick(["api/edit", "api/edit", "api/audit"])
        if not (sentence := self.pick(self.page(name))):
            return
        word = self.random.randrange(len(sentence["words"]))
        body = request_for(sentence, kind="tag", word=word, tag=self.pick(TAGS))
        (place,) = body["words"]

        def nothing_is_in_the_way():
            words = self.model.sentences().get(sentence["id"])
            if forms(words) != seen(sentence)["forms"] or self.open_batches():
                return False
            return not place["copy"] and words[place["word"]].tag == place["tag"]

        self.save(name, url, body, self.tagged, must_succeed=nothing_is_in_the_way)

    @action(4)
    def tag_like_words(self):
        name, tag = self.pick(NAMES), self.pick(TAGS)
        places = [
            seen_word(sentence, number)
            for sentence in self.page(name)
            for number, word in enumerate(sentence["words"])
            if word["form"] == "na"
        ]
        if self.chance(0.5):
            form = {"tag": [tag], "words": list(map(json.dumps, places))}
            self.save(name, "search/edit/", {"form": form}, self.tagged)
        else:
            body = {"kind": "tag_like", "tag": tag, "words": places}
            self.save(name, "api/edit", body, self.tagged)

    def accepted(self, _answer, body):
        cell, words = self.words_at(body["seen"])
        for word, was, tag in zip(words, body["seen"]["tags"], body["tags"], strict=True):
            assert word.tag in ("", tag) or was == tag, "A disagreement was hidden."
        self.cells[cell] = tuple(
            word if word.tag else Word(word.form, tag, "accepted")
            for word, tag in zip(words, body["tags"], strict=True)
        )

    @action(5)
    def accept(self):
        name = self.pick(NAMES)
        if sentence := self.pick(self.page(name)):
            self._accept(name, sentence, self.pick(TAGS))

    def _accept(self, name, sentence, tag):
        given = [own or tag for own in seen(sentence)["tags"]]
        body = request_for(sentence, kind="accept", tags=given)
        self.save(name, "api/edit", body, self.accepted)

    def resegmented(self, answer, body):
        cell, words = self.words_at(body["seen"])
        assert [word.tag for word in words] == body["seen"]["tags"]
        kind, at, places = body["kind"], body["word"], self.model.places
        if kind == "split_word":
            first, second = body["parts"]
            words[at : at + 1] = words[at]._replace(form=first), Word(second)
        elif kind == "merge_words":
            first, second = words[at : at + 2]
            kept = first if first.tag else second
            words[at : at + 2] = [kept._replace(form=f"{first.form} {second.form}")]
        elif kind == "split_sentence":
            added, (text, place) = answer["sentences"][1]["id"], places[cell[1]]
            later = [places[pk] for pk in self.model.sentences() if places[pk] > (text, place)]
            end = min(later)[1] if later and min(later)[0] == text else place + 1
            places[added] = text, (place + end) / 2
            self.cells["words", added, 0], words = tuple(words[at:]), words[:at]
        else:
            following, more = self.words_at(body["next"])
            assert [word.tag for word in more] == body["next"]["tags"]
            self.cells[following], words = None, words + more
        self.cells[cell] = tuple(words)

    @action(10)
    def split_or_merge(self):
        name = self.pick(NAMES)
        if not (page := self.page(name)):
            return
        kind = self.pick(["split_word", "merge_words", "split_sentence", "merge_sentences"])
        number = self.random.randrange(len(page))
        sentence, following = page[number], page[(number + 1) % len(page)]
        spaced = [at for at, word in enumerate(sentence["words"]) if " " in word["form"]]
        at = self.pick(spaced if kind == "split_word" and spaced else range(len(sentence["words"])))
        parts = sentence["words"][at]["form"].split(" ", 1)
        body = request_for(sentence, kind=kind, word=at, parts=parts, next=seen(following))
        self.save(name, "api/edit", body, self.resegmented)

    @action(2)
    def assign_a_batch(self):
        way = self.pick(["single", "double", "double"])

        def effect(_changes, _form):
            batch = self.project.batches.latest("pk")
            self.cells["batch", batch.pk] = True
            for copy in batch.annotations.all():
                self.copies[copy.pk] = batch.pk, copy.annotator.username
                cell = "words", copy.sentence_id, copy.pk
                self.cells[cell] = tuple(map(Word, forms(self.cells["words", cell[1], 0])))
                self.model.fixed.add(cell)

        people = [self.people[name].user.pk for name in ("awa", "bob")[: 1 + (way == "double")]]
        form = {"name": "Batch", "way": way, "order": "next", "words": 4, "annotators": people}
        self.submit("batches/new/", form, effect)

    def open_batches(self):
        present = [cell[1] for cell, value in self.cells.items() if cell[0] == "batch" and value]
        return [batch for batch in present if not self.cells.get(("closed", batch))]

    @action(3)
    def close_or_remove_a_batch(self):
        if not (batch := self.pick(self.open_batches())):
            return
        action = self.pick(["close", "remove"])

        def effect(_changes, _form):
            self.cells.update(
                {("closed", batch): True} if action == "close" else {("batch", batch): None}
            )

        self.submit(f"batches/{batch}/{action}/", {"abandon": "on"}, effect)

    @action(3)
    def finish_and_adjudicate(self):
        if not (batch := self.pick(self.open_batches())):
            return
        for name in "awa", "bob":
            for sentence in self.page(name, stale=0):
                if sentence["copy"] and not sentence["reviewed"]:
                    self._accept(name, sentence, "NOUN")
        url, tag = f"api/batches/{batch}/adjudication", self.pick(TAGS)
        if not (sentence := self.manager.get(url).json().get("sentence")):
            return

        def effect(_answer, body):
            cell, words = self.words_at({"sentence": sentence["id"], "copy": 0})
            self.cells[cell] = tuple(
                word if word.tag == tag else Word(word.form, tag, "adjudicated") for word in words
            )

        body = {"kind": "decide", "sentence": sentence["id"], "versions": sentence["versions"]}
        self.save("manager", url, body | {"tags": [tag] * len(sentence["words"])}, effect)

    @action(2)
    def import_a_lexicon(self):
        words, tag = self.random.sample(["dem", "na", "toog"], 2), self.pick(TAGS)
        entries = [(word, tag) for word in (*words, f"w{next(self.keys)}")]

        def effect(_changes, _form):
            pk = self.project.lexicon_files.latest("pk").pk
            self.model.lexicons[pk], self.cells["lexicon", pk] = entries, True

        uploads = "words.csv", "\n".join(map(",".join, [("word", "tag"), *entries]))
        self.submit("lexicon/upload/", {"kind": "lexicon"}, effect, uploads=uploads)

    @action(2)
    def remove_or_put_back_a_lexicon(self):
        self.toggle("lexicon/files", "lexicon", self.model.lexicons)

    @action(3)
    def add_or_remove_an_entry(self):
        name, tag = self.pick(NAMES), self.pick(TAGS)
        page = self.people[name].get("lexicon/").text
        rows = list(dict.fromkeys(map(unescape, re.findall(r'name="entry" value="([^"]*)"', page))))
        if self.chance(0.5) or not rows:
            entry = self.pick(["dem", "na"]), tag
            form = {"action": ["add"], "word": [entry[0]], "tag": [tag], "kind": ["example"]}
        else:
            entry, row = self.pick(zip(self.model.lexicon(), rows, strict=False))
            form = {"action": ["remove"], "entry": [row]}

        def effect(_answer, _body):
            self.cells[("entry", *entry)] = form["action"] == ["add"]

        self.save(name, "lexicon/edit/", {"form": form}, effect)

    @invariant
    def the_corpus_downloads_equal_the_model(self):
        every = [[word[:2] for word in words] for words in self.model.sentences().values()]
        gold = [words for words in every if all(tag for _form, tag in words)]
        for query, expected in ("scope=all", every), ("", gold):
            found = [
                [(word["form"], word["upos"].strip("_")) for word in sentence]
                for sentence in conllu.parse(downloaded(self.manager, query))
            ]
            assert found == expected

    @invariant
    def each_annotator_has_their_own_copies(self):
        for name in ("awa", "bob") if self.open_batches() else ():
            own = {
                cell[1]: [word.tag for word in words]
                for cell, words in self.cells.items()
                if cell[0] == "words" and cell[1] in self.model.sentences() and cell[2]
                if self.copies[cell[2]] in [(batch, name) for batch in self.open_batches()]
            }
            page = shown(self.people[name], "limit=50")
            assert {item["id"]: seen(item)["tags"] for item in page if item["copy"]} == own

    @invariant
    def the_lexicon_download_equals_the_model(self):
        lines = self.manager.get("lexicon/download/?what=csv").text.splitlines()
        assert sorted(tuple(row[:2]) for row in csv.reader(lines[1:])) == self.model.lexicon()
