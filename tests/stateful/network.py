"""Three people, and a network that delays and repeats their requests."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from random import Random

from django.core.files.uploadedfile import SimpleUploadedFile

from baat.web.core.background import jobs
from baat.web.models import Change, Job
from stateful.model import Model

NAMES = ("manager", "awa", "bob")
ACTIONS, INVARIANTS = {}, []


def action(weight):
    """Marks a step that a history may take. It returns at once if it has nothing to act on."""

    def register(method):
        ACTIONS[method] = weight
        return method

    return register


def invariant(method):
    INVARIANTS.append(method)
    return method


@dataclass
class Request:
    name: str
    url: str
    body: dict
    effect: Callable
    """Given the answer, it changes the model as the acknowledged request should."""
    from_outbox: bool
    files: dict = field(default_factory=dict)
    must_succeed: Callable = lambda: False
    succeeded: bool | None = None
    """None until it has been delivered."""


class Network:
    def __init__(self, people, seed):
        self.random, self.delays = Random(seed), 0
        """``delays`` is the share of requests that arrive late."""
        self.outcomes = Counter()
        """How often each kind of request succeeded and was refused."""
        self.people, self.manager = people, people["manager"]
        self.project, self.model, self.keys = self.manager.project, Model(), map(str, count(1))
        self.cells = self.model.cells
        self.delayed, self.delivered = [], []
        self.refused = {name: {} for name in NAMES}
        """The refused edits that each person should still be shown, by their keys."""
        self.authors = {}

    def run(self, steps):
        self.delays = 0.2
        for number in range(steps):
            (step,) = self.random.choices(list(ACTIONS), list(ACTIONS.values()))
            print(number, step.__name__)  # pytest shows these if the test fails.
            step(self)
            for check in INVARIANTS:
                check(self)

    def pick(self, things):
        things = list(things)
        return self.random.choice(things) if things else None

    def recent(self, things):
        """One of the last few, most often."""
        return self.pick(list(things)[-self.pick([2, 6, 30]) :])

    def chance(self, probability):
        return self.random.random() < probability

    def save(self, name, url, body, effect, **options):
        """An edit from the outbox. ``effect`` is given the answer and the body."""
        self._send(Request(name, url, body | {"change": next(self.keys)}, effect, True, **options))

    def submit(self, url, form, effect, **files):
        """A manager's plain form. ``effect`` is given the changes that it made, and the form."""
        form = form | {"csrfmiddlewaretoken": next(self.keys)}
        self._send(Request("manager", url, form, effect, False, files))

    def set_presence(self, url, cell, present):
        """Remove something, or put it back."""
        self.submit(url, {}, lambda _changes, _form: self.cells.update({cell: present or None}))

    def _send(self, request):
        if self.chance(self.delays):
            self.delayed.append(request)
        else:
            self._deliver(request)

    def _deliver(self, request):
        who, newest = self.people[request.name], Change.objects.order_by("pk").last()
        must_succeed, earlier = request.must_succeed(), request.succeeded
        if request.from_outbox:
            headers = {"X-Author": who.user.author_id}
            response = who.post(request.url, request.body, "application/json", headers=headers)
        else:
            files = {
                name: SimpleUploadedFile(file, text.encode())
                for name, (file, text) in request.files.items()
            }
            response = who.post(request.url, request.body | files)
        print("   ", request.name, request.url, request.body, response.status_code)
        self._run_jobs()
        made = list(Change.objects.filter(pk__gt=newest.pk if newest else 0))
        assert response.status_code < 500
        assert [change.user for change in made] in ([], [who.user])
        succeeded = response.status_code == (200 if request.from_outbox else 302)
        if earlier or (earlier is False and request.from_outbox):
            assert (succeeded, made) == (earlier, []), "A repeated request acted again."
            return
        request.succeeded = succeeded
        self.delivered.append(request)
        kind = request.body.get("kind") or request.body.get("op") or request.url.split("/")[-2]
        self.outcomes["realign" if kind.isdecimal() else kind, succeeded] += 1
        assert succeeded or not (made or must_succeed), response.content
        if request.from_outbox:
            self.refused[request.name].pop(request.body.get("replaces"), None)
        if not succeeded:
            if request.from_outbox and request.body.get("summary", {}) is not None:
                self.refused[request.name][request.body["change"]] = request
            return
        before = dict(self.cells)
        request.effect(response.json() if request.from_outbox else made, request.body)
        for change in made:
            self.authors[change.pk] = who.user.pk
            if not change.undoes_id:
                self.model.record(change.pk, before)
        self.model.fixed.clear()

    def _run_jobs(self):
        """All but training: a tagger's guesses are no part of the model."""
        Job.objects.filter(task="retrain").delete()
        while jobs.run_next():
            Job.objects.filter(task="retrain").delete()
        assert not [job.error for job in Job.objects.filter(state="failed")]

    @action(12)
    def deliver_late(self):
        if self.delayed:
            self._deliver(self.delayed.pop(self.random.randrange(len(self.delayed))))

    @action(6)
    def repeat(self):
        self._deliver(self.recent(self.delivered))

    @action(8)
    def decide_on_a_refused_edit(self):
        name = self.pick(NAMES)
        if not (edit := self.recent(self.people[name].refused())):
            return
        if self.chance(0.7):
            self.save(name, edit["url"], edit["body"], self.refused[name][edit["key"]].effect)
        else:
            self.people[name].api("/api/refused", {"discard": [edit["key"]]})
            del self.refused[name][edit["key"]]

    @action(14)
    def press_undo_or_redo(self):
        last = Change.objects.get(pk=self.recent(self.authors))
        found = self.people[last.user.username].api(f"api/history?screen={last.screen}")
        if action := self.pick(action for action, change in found.items() if change):
            self._reverse(last.user.username, found[action], action)

    @action(10)
    def undo_or_redo_in_history(self):
        undone = Change.objects.filter(state="undone").order_by("pk").values_list("pk", flat=True)
        if undone and self.chance(0.6):
            self._reverse("manager", self.recent(undone), "redo")
        else:
            self._reverse("manager", self.recent(self.model.changes), "undo")

    def _reverse(self, name, change, action):
        def effect(answer, _body):
            if answer["changed"]:
                self.model.reverse(change, {sentence["id"] for sentence in answer["sentences"]})

        self.save(name, f"history/{change}/{action}/", {"summary": None}, effect)

    @invariant
    def no_refused_edit_vanishes(self):
        for name, who in self.people.items():
            shown = {edit["key"]: edit["body"] for edit in who.refused()}
            assert shown.keys() == self.refused[name].keys()
            for key, request in self.refused[name].items():
                assert shown[key].keys() >= request.body.keys()
                for content in request.body.keys() & {"tag", "text", "parts", "op"}:
                    assert shown[key][content] == request.body[content]

    @invariant
    def no_change_has_another_author(self):
        assert dict(self.project.changes.values_list("pk", "user")) == self.authors
