"""Active learning: filling a batch with the sentences that would improve the tagger most."""

from django.utils.translation import gettext_lazy as _

from baat.annotation import editing, selection
from baat.web.core.background import jobs
from baat.web.core.changes.history import locked
from baat.web.core.project import batches, corpora, taggers
from baat.web.models import Project

POOL_WORDS = 200_000
"""The sentences are chosen from about this many of the first unassigned words."""


@jobs.task(_("Choosing the most useful sentences for"), shown_on=["batch"])
def select_batch(project: Project, batch: int, words: int, document: int | None) -> None:
    """Fill an empty batch with about that many words, from one document or from all."""
    # The held-out sample stays random, and would teach the tagger nothing.
    pool = batches.unassigned_sentences(project).filter(held_out=False)
    if document:
        pool = pool.filter(document=document)
    pool_ids = batches.first_ids(pool, POOL_WORDS)
    id_set = set(pool_ids)
    rows = [sentence for sentence in pool[: len(pool_ids)] if sentence.pk in id_set]
    chosen = []
    if rows:
        gold = corpora.gold(project)
        chosen = selection.select(
            editing.to_corpus([editing.EditableSentence(sentence.words) for sentence in rows]),
            words,
            model=taggers.current(project, wait=True),
            gold=[gold] if gold.size else [],
        ).indices
    with locked(project):
        if empty_batch := project.open_batches.filter(pk=batch, sentences=None).first():
            batches.add_sentences(empty_batch, [rows[index].pk for index in chosen])
