"""Documents in three languages, their alignments, and a translation task."""

import csv
from itertools import pairwise

from stateful.network import NAMES, Network, action, invariant

DOCUMENTS = {
    "en": ["One child.", "It sleeps.", "Two goats eat.", "Three birds fly far away.", "Rain."],
    "fr": ["Un enfant dort ici.", "Deux chèvres mangent.", "Trois oiseaux volent loin.", "Pluie."],
    "wo": ["Benn xale nelaw na.", "Ñaari bëy lekk nañu.", "Ñetti picc naaw nañu.", "Taw."],
}
EXPORT = "export/?format=csv&status=done&licence=CC0&domain=-"


class Translating(Network):
    def __init__(self, people, seed):
        super().__init__(people, seed)
        self.beads = {}
        """For each person and alignment, the beads that their page shows."""
        self.drafts = {}
        """For each person and sentence of a task, the translation that their page shows."""
        self.urls = {}
        for language, sentences in DOCUMENTS.items():

            def effect(_changes, _form, language=language):
                pk = self.project.sources.latest("pk").pk
                self.model.languages[pk], self.cells["source", pk] = language, True

            form = {"language": language, "status": "done", "licence": "CC0"}
            uploads = f"{language}.txt", "\n\n".join(sentences)
            self.submit("catalogue/add/", form, effect, uploads=uploads)
        for documents in pairwise(self.model.languages):
            self._align(documents)

    @action(1)
    def align(self):
        self._align(self.random.sample(list(self.model.languages), 2))

    def _align(self, documents):
        def effect(changes, _form):
            if changes:  # Or they are aligned already.
                alignment = self.project.alignments.latest("pk")
                self.model.aligned[alignment.pk] = alignment.source_id, alignment.target_id
                self.cells["alignment", alignment.pk] = True

        form = dict(zip(["source", "target"], documents, strict=True))
        self.submit("alignments/", form, effect)

    @action(1)
    def remove_an_alignment_or_a_document(self):
        if self.chance(0.3):
            pk = self.pick(self.model.languages)
            self.set_presence(f"catalogue/{pk}/remove/", ("source", pk), False)
        else:
            pk = self.pick(self.model.aligned)
            self.set_presence(f"alignments/{pk}/remove/", ("alignment", pk), False)

    @action(1)
    def realign(self):
        url = f"alignments/{self.pick(self.model.aligned)}/"
        self.submit(url, {}, lambda _changes, _form: None)

    @action(22)
    def edit_a_bead(self):
        name, alignment = self.pick(NAMES), self.pick(self.model.aligned)
        op = self.pick(["confirm"] * 7 + ["reopen", "split", "merge", "up", "down"])
        url = f"api/alignments/{alignment}"
        if self.chance(0.7) or not self.beads.get((name, alignment)):
            self.beads[name, alignment] = self.people[name].get(f"{url}?at=0").json().get("beads")
        if not (beads := self.beads[name, alignment]):
            return
        at = self.random.randrange(len(beads))
        beside = at + (-1 if op == "up" else 1)
        bead, other = beads[at], beads[beside] if 0 <= beside < len(beads) else None

        def effect(answer, _body):
            touched = [bead] if op in ("confirm", "reopen", "split") else [bead, other]
            for one in () if answer.get("notice") else filter(None, touched):
                link = "link", alignment, *map(tuple, one["sides"])
                self.cells[link] = op == "confirm" or None

        named = {
            role: one and {"id": one["id"], "version": one["version"]}
            for role, one in (("bead", bead), ("other", other))
        }
        self.save(name, url, {"op": op, "side": self.pick([0, 1])} | named, effect)

    @action(2)
    def assign_a_task(self):
        if len(self.model.items) > 4:
            return
        document = self.pick(self.model.languages)

        def effect(_changes, _form):
            task = self.project.translation_tasks.latest("pk")
            for item in task.items.all():
                self.model.items[item.pk] = document, item.original.text, "ff"
                self.urls[item.pk] = f"api/tasks/{task.pk}/{item.pk}"

        translator = self.people["awa"].user.pk
        form = {"source": document, "target": "ff", "count": 2, "translator": translator}
        self.submit("tasks/new/", form, effect)

    @action(12)
    def translate_or_judge(self):
        if not (item := self.pick(self.model.items)):
            return
        op = self.pick(["finish", "finish", "accept", "accept", "return"])
        name = self.pick(["awa", "awa", "manager"]) if op == "finish" else "manager"
        if self.chance(0.8):
            self.drafts[name, item] = self.cells.get(("draft", item)) or ""

        def effect(_answer, body):
            assert body["base"] == (self.cells.get(("draft", item)) or ""), "It was not seen."
            if op == "finish":
                self.cells["draft", item] = body["text"]
            else:
                self.cells["accepted", item] = op == "accept" or None

        body = {
            "op": op,
            "text": f"Haala {next(self.keys)}.",
            "base": self.drafts.get((name, item), ""),
        }
        self.save(name, self.urls[item], body, effect)

    @invariant
    def the_exports_equal_the_model(self):
        """One direction after each step, since an export is slow and a fault lasts many steps."""
        first, second = self.random.sample([*DOCUMENTS, "ff"], 2)
        response = self.manager.get(f"{EXPORT}&source={first}&target={second}")
        lines = response.getvalue().decode().splitlines() if response.streaming else []
        assert sorted(map(tuple, csv.reader(lines[1:]))) == self.model.pairs(first, second)
