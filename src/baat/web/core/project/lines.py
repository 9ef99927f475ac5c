"""The lines that Review shows under each word: their names, suggestions and values."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from django.utils.translation import gettext_lazy as _

from baat.annotation import interlinear
from baat.annotation.editing import EditableSentence, Word
from baat.annotation.suggestions import DOUBTFUL
from baat.corpus import Corpus, morphemes
from baat.errors import notes
from baat.messages import Message
from baat.web.core.changes import undo
from baat.web.core.changes.history import Conflict
from baat.web.core.pages.access import malformed
from baat.web.core.pages.words import with_tags
from baat.web.core.project import taggers
from baat.web.models import TAG_LINE, Project, Tracked

NAMES = {
    TAG_LINE: _("Tag"),
    morphemes.SEGMENTS: _("Morphemes"),
    morphemes.GLOSSES: _("Glosses"),
    morphemes.CATEGORIES: _("Categories"),
    morphemes.WORD_GLOSS: _("Word gloss"),
    morphemes.LEMMA: _("Lemma"),
    interlinear.FEATURES: _("Features"),
}


def in_order(lines: Collection[str]) -> list[str]:
    return [line for line in NAMES if line in lines]


def are_finished(words: Sequence[Word], lines: Collection[str]) -> bool:
    """Whether people have filled all these lines of a sentence."""
    if TAG_LINE in lines and not all("tag" in word for word in words):
        return False
    return set(interlinear.unfinished_lines(words)).isdisjoint(lines)


def suggest(project: Project, drafts: Sequence[EditableSentence]) -> list[list[dict[str, Any]]]:
    """For each word of these sentences, its likely analyses as JSON."""
    if not project.interlinear_lines:
        return []
    return [
        [
            {
                "values": dict(analysis.values),
                "confidence": round(analysis.confidence, 3),
                "doubtful": analysis.confidence < DOUBTFUL,
            }
            for analysis in analyses
        ]
        for analyses in taggers.suggest_analyses(project, drafts, project.interlinear_lines)
    ]


def checked(typed: Mapping[str, str]) -> dict[str, str]:
    """The values to store for what a person typed in some lines."""
    return {line: interlinear.checked_value(line, value) for line, value in typed.items()}


def with_accepted(
    row: Tracked, words: Sequence[Word], suggestions: Sequence[Mapping[str, str]]
) -> list[Word]:
    """The words of ``row`` with the suggestions that a person has accepted for each.

    It is a conflict if someone has given a word another value since the page showed it.
    """
    if len(suggestions) != len(words):
        raise malformed()
    accepted = list(map(checked, suggestions))
    conflicting = [
        number
        for number, (word, values) in enumerate(zip(words, accepted, strict=True))
        if any(word.get(line, value) != value for line, value in values.items())
    ]
    if conflicting:
        # The lines of a word depend on each other, so none of its suggestions is used then.
        others = [{} if number in conflicting else values for number, values in enumerate(accepted)]
        raise Conflict(
            row,
            current=with_tags([words[number] for number in conflicting], interlinear.LINES),
            override={"analyses": others},
            by=undo.last_change_to(row, conflicting),
        )
    return [word | values for word, values in zip(words, accepted, strict=True)]


def adopt(project: Project, corpus: Corpus) -> None:
    """Turn on the lines that a new text has. Call this before its sentences appear.

    If the first text has morphemes or glosses and no tags, the line of tags is turned off.
    """
    in_text = [line for line in NAMES if corpus.has(line)]
    is_only_glossed = TAG_LINE not in in_text and not set(in_text).isdisjoint(morphemes.LAYERS)
    if is_only_glossed and project.lines == [TAG_LINE] and not project.sentences.exists():
        project.lines = in_text
        note = Message(
            "Review does not show tags, as this text has none. You can turn them on under Settings."
        )
    elif set(in_text).difference(project.lines):
        project.lines = in_order([*project.lines, *in_text])
        note = Message(
            "Review now also shows the lines that this text has. "
            "You can turn them off under Settings."
        )
    else:
        return
    project.save(update_fields=["lines"])
    notes.info(note)
