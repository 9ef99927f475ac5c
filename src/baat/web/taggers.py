"""Each project's current tagger, kept in memory. Its guesses are made on demand, never stored."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple

from baat.annotation.editing import Draft
from baat.annotation.suggestions import Likely, likely_tags
from baat.corpus import Corpus
from baat.errors import InputError
from baat.tagging import Tagger, load
from baat.web import jobs
from baat.web.models import Project, TaggerVersion

KEPT = 8

_lock, _loader = threading.Lock(), ThreadPoolExecutor(1, "taggers")
_latest: dict[int, tuple[str, Future[Tagger | None]]] = {}
_ready: dict[int, Tagger | None] = {}


def current(project: Project, *, wait: bool = False) -> Tagger | None:
    """Unless asked to ``wait``, the one before goes on serving while a new one is loaded."""
    if not (version := project.taggers.last()):
        return None
    with _lock:
        entry = _latest.pop(project.pk, None)
        if not entry or entry[0] != version.file:
            entry = version.file, _loader.submit(_load, version)
        _latest[project.pk] = entry
        for stale in list(_latest)[:-KEPT]:
            del _latest[stale]
            _ready.pop(stale, None)
        if not wait and not entry[1].done() and (earlier := _ready.get(project.pk)):
            return earlier
    _ready[project.pk] = tagger = entry[1].result()
    return tagger


class Status(NamedTuple):
    version: str
    """Differs for each tagger. It is empty if there is none."""
    behind: bool
    """Whether there is work that it has not learned from yet."""


def status(project: Project) -> Status:
    version = project.taggers.last()
    current(project, wait=True)  # From now on, suggestions come from that version or a later one.
    return Status(version.file if version else "", jobs.is_busy(project, task="retrain"))


def suggest(project: Project, drafts: Sequence[Draft]) -> list[Likely]:
    """The likely tags of each word of these sentences. There are none without a tagger."""
    corpus = Corpus.from_sentences([word["form"] for word in draft.words] for draft in drafts)
    if corpus.size and (tagger := current(project)):
        return likely_tags(tagger, project.tagset, corpus)
    return [[] for _ in range(corpus.size)]


def _load(version: TaggerVersion) -> Tagger | None:
    try:
        tagger = load(version.path)
    except InputError:
        return None  # People can work without suggestions until the next training.
    tagger.probabilities(["a"], threads=1)  # Loads the kernels now, not during a save.
    return tagger
