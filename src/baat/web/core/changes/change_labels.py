"""The labels of changes, for the History screen and for the message after an undo."""

from django.utils.translation import gettext_lazy as _

from baat.web.models import Change

KINDS = {
    "tag": _("Chose a tag"),
    "tag_like": _("Tagged like words"),
    "analyse": _("Analysed a word"),
    "analyse_like": _("Analysed like words"),
    "accept": _("Accepted a sentence"),
    "split_word": _("Split a word"),
    "merge_words": _("Joined words"),
    "split_sentence": _("Split a sentence"),
    "merge_sentences": _("Joined sentences"),
    "undo": _("Undid a change"),
    "redo": _("Redid a change"),
    "bulk_edit": _("Tagged words from a search"),
    "answer": _("Answered in the interview"),
    "correct_answer": _("Corrected an answer of the interview"),
    "skip": _("Skipped a word in the interview"),
    "review_words": _("Reviewed words of the dictionary"),
    "import_lexicon": _("Imported a lexicon"),
    "remove_lexicon_file": _("Removed a file from the lexicon"),
    "restore_lexicon_file": _("Put a file back in the lexicon"),
    "affixes": _("Declared the affixes"),
    "add_document": _("Added a file"),
    "rename_document": _("Renamed a file"),
    "remove_document": _("Removed a file"),
    "restore_document": _("Put a file back"),
    "add_source": _("Added to the catalogue"),
    "describe_source": _("Described a document"),
    "remove_source": _("Removed from the catalogue"),
    "assign_task": _("Assigned a translation task"),
    "edit_task": _("Changed a translation task"),
    "edit_guidelines": _("Changed the guidelines"),
    "remove_task": _("Removed a translation task"),
    "withdraw_sentences": _("Withdrew sentences from a task"),
    "send_sheet": _("Sent a filled sheet"),
    "discard_rival": _("Discarded a conflicting translation"),
    "unmark_machine_draft": _("Took off the mark of a machine draft"),
    "correct_segment": _("Corrected a sentence"),
    "split_segment": _("Split a sentence"),
    "merge_segments": _("Joined sentences"),
    "remove_segment": _("Removed a sentence"),
    "confirm_pair": _("Confirmed a changed pair"),
    "translate": _("Translated"),
    "use_machine_draft": _("Started from a machine draft"),
    "accept_translation": _("Accepted a translation"),
    "return_translation": _("Returned a translation"),
    "confirm_beads": _("Confirmed aligned sentences"),
    "confirm_sure": _("Confirmed the sure pairs"),
    "realign": _("Realigned two documents"),
    "add_alignment": _("Aligned two documents"),
    "remove_alignment": _("Removed an alignment"),
    "edit_language": _("Added or corrected a language"),
    "remove_language": _("Removed a language"),
    "edit_beads": _("Corrected an alignment"),
    "set_role": _("Gave a role to"),
    "remove_member": _("Removed a member"),
    "assign": _("Assigned a batch"),
    "edit_batch": _("Changed a batch"),
    "close_batch": _("Closed a batch"),
    "remove_batch": _("Removed a batch"),
    "settings": _("Changed the settings"),
    "adjudicate": _("Adjudicated a sentence"),
    "accept_unanimous": _("Accepted what everyone agreed on"),
}
SCREENS = {
    "proofreading": _("Corrected a sentence"),
    "lexicon": _("Changed the lexicon"),
    "lexicon_files": _("Changed the lexicon"),
    "tagset": _("Changed the tagset"),
    "audit": _("Settled a word in the audit"),
}
"""Labels by screen, for the kinds of change that ``KINDS`` does not list."""
UNKNOWN = _("Made a change")


def label_of(change: Change) -> str:
    screen = change.screen.partition(" ")[0]
    return str(KINDS.get(change.kind) or SCREENS.get(screen) or UNKNOWN)
