"""Adjudication: comparing the annotators' copies in a double batch, and choosing gold tags."""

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
    """The ``Change.screen`` of a batch's adjudication, so that each batch has its own Undo."""
    return f"adjudication {batch.pk}"


def finished(batch: Batch) -> QuerySet[Annotation]:
    """The copies in which every word has a tag, in the order of their annotators' names."""
    return batches.present_copies(batch).filter(reviewed=True).order_by("annotator__username")


def undecided(batch: Batch) -> QuerySet[Sentence]:
    """The sentences that have a finished copy and are not gold yet."""
    tagged = Exists(finished(batch).filter(sentence=OuterRef("pk")))
    return batch.sentences.filter(tagged, reviewed=False, removed=False).order_by("position")


def agreement(batch: Batch) -> Agreement | None:
    """Inter-annotator agreement on the sentences that at least two people have finished.

    It is ``None`` if there are no such sentences.
    """
    drafts_by_annotator = defaultdict(list)
    for pk, copies in _copies_by_sentence(batch).items():
        if len(copies) < 2:
            continue
        for copy in copies:
            words = [{"form": word["form"], "tag": word["tag"]} for word in copy.words]
            drafts_by_annotator[copy.annotator.username].append(
                editing.EditableSentence(words, f"# sent_id = {pk}\n")
            )
    if not drafts_by_annotator:
        return None
    corpora = [editing.to_corpus(drafts, "xpos") for drafts in drafts_by_annotator.values()]
    return agree(corpora, names=list(drafts_by_annotator), by_id=True)


def unanimous(batch: Batch) -> list[int]:
    """The undecided sentences that two people or more tagged alike."""
    copies = _copies_by_sentence(batch)
    return [
        pk
        for pk in undecided(batch).values_list("pk", flat=True)
        if len(copies[pk]) > 1 and len({tuple(_tags(copy)) for copy in copies[pk]}) == 1
    ]


def check_ready(batch: Batch) -> None:
    """Raise an error unless the batch is open and all its annotators have finished.

    Everyone can read gold, so it would influence an annotator who is still working.
    """
    if batch not in batch.project.open_batches:
        raise InputError(_("That batch is closed."))
    if batches.unfinished_copies(batch).exists():
        raise InputError(_("Adjudication begins when everyone on the batch has finished."))


def decide(
    editor: Editor, batch: Batch, sentence: int, versions: Sequence[int], tags: Sequence[str]
) -> Change:
    """Give a sentence the adjudicator's tags, which makes it gold.

    ``versions`` are those of the sentence and of its copies, as the adjudicator saw them.
    """

    def edit(recorder: history.Recorder) -> None:
        row = get_object_or_404(batch.sentences, pk=sentence)
        copies = list(finished(batch).filter(sentence=row))
        if len(versions) != 1 + len(copies):
            raise InputError(_("This sentence's annotators have changed. Reload the page."))
        compared_rows: list[Sentence | Annotation] = [row, *copies]
        current_versions = {"versions": [compared.version for compared in compared_rows]}
        for compared, version in zip(compared_rows, versions, strict=True):
            history.expect_version(
                compared, version, current=with_tags(compared.words), override=current_versions
            )
        _make_gold(recorder, row, copies, [tag and editor.resolve_tag(tag) for tag in tags])

    return _apply(editor, batch, "adjudicate", edit)


def accept_unanimous(editor: Editor, batch: Batch, offered: Collection[int]) -> Change:
    """Make gold of the sentences that the page ``offered``, if their annotators still agree."""

    def edit(recorder: history.Recorder) -> None:
        rows = Sentence.objects.in_bulk(set(offered).intersection(unanimous(batch)))
        if not rows:
            raise InputError(_("No sentence is left on which everyone agrees."))
        copies = _copies_by_sentence(batch)
        for pk, row in rows.items():
            _make_gold(recorder, row, copies[pk], _tags(copies[pk][0]))

    return _apply(editor, batch, "accept_unanimous", edit)


def _apply(editor: Editor, batch: Batch, kind: str, edit: history.Edit) -> Change:
    def checked_edit(recorder: history.Recorder) -> None:
        check_ready(batch)
        edit(recorder)

    entry = {"screen": screen_of(batch), "kind": kind, "key": editor.key}
    return history.apply(editor.project, editor.user, checked_edit, **entry, batch=batch.pk)


def _make_gold(
    recorder: history.Recorder, row: Sentence, copies: Sequence[Annotation], tags: Sequence[str]
) -> None:
    words = editing.accept(row.words, tags, editing.CHOSEN)
    for index, tag in enumerate(tags):
        choices = {(copy.words[index]["tag"], copy.words[index].get("source")) for copy in copies}
        if choices == {(tag, editing.ACCEPTED)} and row.words[index].get("tag") != tag:
            words[index] = words[index] | {"source": editing.ACCEPTED}  # All accepted a suggestion.
    recorder.save(row, words=words)


def _copies_by_sentence(batch: Batch) -> dict[int, list[Annotation]]:
    copies = defaultdict(list)
    for copy in finished(batch).prefetch_related("annotator"):
        copies[copy.sentence_id].append(copy)
    return copies


def _tags(copy: Annotation) -> list[str]:
    return [word["tag"] for word in copy.words]
