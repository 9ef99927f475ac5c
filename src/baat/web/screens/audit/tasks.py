"""The job that looks for likely errors in the gold."""

from typing import Any

from django.utils.translation import gettext_lazy as _

import baat
from baat.annotation import editing
from baat.annotation.audit import audit
from baat.annotation.editing import Draft
from baat.errors import InputError
from baat.messages import Message
from baat.web.core.background import jobs
from baat.web.core.pages.words import TokenRef
from baat.web.core.project import batches, corpora, tagsets
from baat.web.models import Change, Project

SUSPECTS = 500


@jobs.task(_("Looking for likely errors"), shown_on=["audit"])
def audit_gold(project: Project) -> dict[str, Any]:
    """The held-out sample is left out: a tagger's corrections would flatter its score."""
    gold = project.sentences.filter(reviewed=True, held_out=False)
    gold = gold.exclude(pk__in=batches.assigned(project, blind=True))
    rows = list(corpora.rows_of(gold, "pk", "words"))
    if len(rows) < 2:
        raise InputError(Message("Review some sentences first. An audit does best on hundreds."))
    corpus = editing.to_corpus([Draft(words) for _pk, words in rows], "tag")
    corpus = baat.Corpus(corpus.forms, corpus.offsets, {project.tagset.layer: corpus.layer("tag")})
    kept = kept_tags(project)
    suspects = []
    for it in audit(corpus, top=SUSPECTS + len(kept), threads=1).suspects:
        spot = TokenRef(rows[it.place.sentence - 1][0], it.place.position - 1, it.place.word)
        facts = ("tag", "suggestion", "probability", "rivals", "allies")
        suspects.append(spot._asdict() | {name: getattr(it, name) for name in facts})
    return {"words": corpus.size, "suspects": suspects}


def kept_tags(project: Project) -> set[tuple[TokenRef, str]]:
    """The suspects that someone has looked at and found right."""
    kept = project.changes.filter(screen="audit", kind="keep_tag")
    kept = kept.exclude(state=Change.State.UNDONE)
    present, rows = tagsets.renamer(project), kept.values_list("details", "created")
    return {(TokenRef.of(details), present(details["tag"], created)) for details, created in rows}
