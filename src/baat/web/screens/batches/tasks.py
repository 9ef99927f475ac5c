"""Filling a batch with the sentences that would teach the tagger most."""

from django.utils.translation import gettext_lazy as _

from baat.annotation import editing, selection
from baat.web.core.background import jobs
from baat.web.core.changes.history import locked
from baat.web.core.project import batches, corpora, taggers
from baat.web.models import Project

POOL_WORDS = 200_000


@jobs.task(_("Choosing the most useful sentences for"), shown_on=["batch"])
def select_batch(project: Project, batch: int, words: int, document: int | None) -> None:
    # The held-out sample stays random, and would teach the tagger nothing.
    pool = batches.free(project).filter(held_out=False)
    if document:
        pool = pool.filter(document=document)
    offered = batches.first(pool, POOL_WORDS)
    wanted = set(offered)
    rows = [it for it in pool[: len(offered)] if it.pk in wanted]
    chosen = []
    if rows:
        gold = corpora.gold(project)
        chosen = selection.select(
            editing.to_corpus([editing.Draft(it.words) for it in rows]),
            words,
            model=taggers.current(project, wait=True),
            gold=[gold] * bool(gold.size),
        ).indices
    with locked(project):
        if empty := project.open_batches.filter(pk=batch, sentences=None).first():
            batches.fill(empty, [rows[at].pk for at in chosen])
