"""The job that looks for likely errors in the gold."""

from typing import Any

from django.utils.translation import gettext_lazy as _

import baat
from baat.annotation import editing
from baat.annotation.audit import audit
from baat.annotation.editing import EditableSentence
from baat.errors import InputError
from baat.messages import Message
from baat.web.core.background import jobs
from baat.web.core.pages.words import TokenRef
from baat.web.core.project import batches, corpora, tagsets
from baat.web.models import Change, Project

MAX_SUSPECTS = 500
"""How many likely errors an audit lists, apart from those that were already dismissed."""


@jobs.task(_("Looking for likely errors"), shown_on=["audit"])
def audit_gold(project: Project) -> dict[str, Any]:
    """Find the gold tags that are probably wrong.

    The held-out sample is left out. If it were corrected with a tagger's help, the tagger's score
    on it would be too high.
    """
    gold = project.sentences.filter(reviewed=True, held_out=False)
    gold = gold.exclude(pk__in=batches.assigned_ids(project, blind=True))
    rows = list(corpora.rows_of(gold, "pk", "words"))
    if len(rows) < 2:
        raise InputError(Message("Review some sentences first. An audit does best on hundreds."))
    corpus = editing.to_corpus([EditableSentence(words) for _pk, words in rows], "tag")
    corpus = baat.Corpus(corpus.forms, corpus.offsets, {project.tagset.layer: corpus.layer("tag")})
    dismissed = kept_tags(project)
    suspects = []
    for suspect in audit(corpus, top=MAX_SUSPECTS + len(dismissed), threads=1).suspects:
        place = suspect.place  # It counts from 1.
        reference = TokenRef(rows[place.sentence - 1][0], place.position - 1, place.word)
        fields = ("tag", "suggestion", "probability", "rivals", "allies")
        suspects.append(reference._asdict() | {name: getattr(suspect, name) for name in fields})
    return {"words": corpus.size, "suspects": suspects}


def kept_tags(project: Project) -> set[tuple[TokenRef, str]]:
    """The words and tags that an audit listed, and that a person then confirmed as correct."""
    confirmations = project.changes.filter(screen="audit", kind="keep_tag")
    confirmations = confirmations.exclude(state=Change.State.UNDONE)
    current_name = tagsets.tag_renamer(project)
    rows = confirmations.values_list("details", "created")
    return {
        (TokenRef.of(details), current_name(details["tag"], created)) for details, created in rows
    }
