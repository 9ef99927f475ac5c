"""Comparing the copies of a double batch, and making gold of them."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from baat.annotation import editing
from baat.annotation.agreement import Agreement, agree
from baat.errors import InputError
from baat.web.core.changes import history
from baat.web.core.pages.words import with_tags
from baat.web.core.project import batches
from baat.web.core.project.editing import Editor
from baat.web.models import Annotation, Batch, Change, Sentence


def screen_of(batch: Batch) -> str:
    """Each batch has its own changes to undo."""
    return f"adjudication {batch.pk}"


def finished(batch: Batch) -> QuerySet[Annotation]:
    return batches.present_copies(batch).filter(reviewed=True).order_by("annotator__username")


def undecided(batch: Batch) -> QuerySet[Sentence]:
    tagged = Exists(finished(batch).filter(sentence=OuterRef("pk")))
    return batch.sentences.filter(tagged, reviewed=False, removed=False).order_by("position")


def agreement(batch: Batch) -> Agreement | None:
    """Over the sentences that two people or more have finished, if there are any."""
    works = defaultdict(list)
    for pk, copies in _by_sentence(batch).items():
        for copy in copies if len(copies) > 1 else ():
            words = [{"form": word["form"], "tag": word["tag"]} for word in copy.words]
            works[copy.annotator.username].append(editing.Draft(words, f"# sent_id = {pk}\n"))
    if not works:
        return None
    corpora = [editing.to_corpus(drafts, "xpos") for drafts in works.values()]
    return agree(corpora, names=list(works), by_id=True)


def unanimous(batch: Batch) -> list[int]:
    """The undecided sentences that two people or more tagged alike."""
    copies = _by_sentence(batch)
    return [
        pk
        for pk in undecided(batch).values_list("pk", flat=True)
        if len(copies[pk]) > 1 and len({tuple(_tags(it)) for it in copies[pk]}) == 1
    ]


def check_ready(batch: Batch) -> None:
    """Gold is there for all to read, so none is made while anyone is still annotating."""
    if batch not in batch.project.open_batches:
        raise InputError(_("That batch is closed."))
    if batches.awaited(batch).exists():
        raise InputError(_("Adjudication begins when everyone on the batch has finished."))


def decide(
    editor: Editor, batch: Batch, sentence: int, versions: Sequence[int], tags: Sequence[str]
) -> Change:
    """``versions`` are those of the sentence and of its copies, as the adjudicator saw them."""

    def edit(recorder: history.Recorder) -> None:
        row = get_object_or_404(batch.sentences, pk=sentence)
        copies = list(finished(batch).filter(sentence=row))
        if len(versions) != 1 + len(copies):
            raise InputError(_("This sentence's annotators have changed. Reload the page."))
        shown: list[Sentence | Annotation] = [row, *copies]
        now = {"versions": [seen.version for seen in shown]}
        for seen, version in zip(shown, versions, strict=True):
            history.expect(seen, version, current=with_tags(seen.words), override=now)
        _make_gold(recorder, row, copies, [it and editor.valid(it) for it in tags])

    return _apply(editor, batch, "adjudicate", edit)


def accept_unanimous(editor: Editor, batch: Batch, offered: Collection[int]) -> Change:
    """Only those of the sentences that the page ``offered`` on which everyone still agrees."""

    def edit(recorder: history.Recorder) -> None:
        if not (rows := Sentence.objects.in_bulk(set(offered).intersection(unanimous(batch)))):
            raise InputError(_("No sentence is left on which everyone agrees."))
        copies = _by_sentence(batch)
        for pk, row in rows.items():
            _make_gold(recorder, row, copies[pk], _tags(copies[pk][0]))

    return _apply(editor, batch, "accept_unanimous", edit)


def _apply(editor: Editor, batch: Batch, kind: str, edit: history.Edit) -> Change:
    def checked(recorder: history.Recorder) -> None:
        check_ready(batch)
        edit(recorder)

    how = {"screen": screen_of(batch), "kind": kind, "key": editor.key}
    return history.apply(editor.project, editor.user, checked, **how, batch=batch.pk)


def _make_gold(
    recorder: history.Recorder, row: Sentence, copies: Sequence[Annotation], tags: Sequence[str]
) -> None:
    words = editing.accept(row.words, tags, editing.CHOSEN)
    for at, tag in enumerate(tags):
        given = {(copy.words[at]["tag"], copy.words[at].get("source")) for copy in copies}
        if given == {(tag, editing.ACCEPTED)} and row.words[at].get("tag") != tag:
            words[at] = words[at] | {"source": editing.ACCEPTED}  # A guess that all let stand.
    recorder.save(row, words=words)


def _by_sentence(batch: Batch) -> dict[int, list[Annotation]]:
    copies = defaultdict(list)
    for copy in finished(batch).prefetch_related("annotator"):
        copies[copy.sentence_id].append(copy)
    return copies


def _tags(copy: Annotation) -> list[str]:
    return [word["tag"] for word in copy.words]
