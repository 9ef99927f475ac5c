"""What a project should hold, in plain dictionaries. It shares no code with the workbench."""

from itertools import product
from typing import NamedTuple


class Word(NamedTuple):
    form: str
    tag: str = ""
    edit: str = ""
    """The key of the edit that gave the tag."""


class Model:
    """All that can change is in ``cells``, so one rule undoes anything. A missing cell is None.

    ("words", sentence, copy)        a tuple of Word; copy is 0 for the sentence itself
    ("text" | "lexicon" | "source" | "alignment" | "batch", id)     True while it is present
    ("closed", batch)                True once it is closed
    ("entry", word, tag)             a person's decision: True to have it, False not to
    ("link", alignment, texts, texts)    True while the two sides are confirmed
    ("draft", item), ("accepted", item)  a translation's text, and whether it was accepted
    """

    def __init__(self):
        self.cells = {}
        self.changes = {}
        """For each change, its cells with their values before and after."""
        self.fixed = set()
        """Cells that the present change made, and that undoing it hides but does not alter."""
        self.places = {}
        """For each sentence, its text's id and a number that orders it there."""
        self.lexicons = {}
        """For each file, its words with their tags."""
        self.languages = {}
        """For each document of the catalogue, its language."""
        self.aligned = {}
        """For each alignment, its two documents."""
        self.items = {}
        """For each sentence of a task, its document, its text, and the target language."""

    def record(self, change, before):
        cells = (before.keys() | self.cells.keys()) - self.fixed
        pairs = {cell: (before.get(cell), self.cells.get(cell)) for cell in cells}
        self.changes[change] = {cell: pair for cell, pair in pairs.items() if pair[0] != pair[1]}

    def reverse(self, change, sentences):
        """Undo or redo. What later work has not touched goes back, in those ``sentences``."""
        before = dict(self.cells)
        for cell, (old, new) in self.changes[change].items():
            now = self.cells.get(cell)
            if cell[0] == "words" and cell[1] not in sentences:
                continue
            if now == new:
                self.cells[cell] = old
            elif cell[0] == "words":
                assert forms(old) == forms(new) == forms(now), "A split or join was half undone."
                self.cells[cell] = tuple(
                    was if word == made else word
                    for was, made, word in zip(old, new, now, strict=True)
                )
        self.record(change, before)

    def sentences(self):
        """The words of each sentence that is present, in reading order."""
        ordered = sorted(self.places, key=self.places.get)
        present = [pk for pk in ordered if self.cells.get(("text", self.places[pk][0]))]
        return {pk: words for pk in present if (words := self.cells.get(("words", pk, 0)))}

    def lexicon(self):
        present = [pk for pk in self.lexicons if self.cells.get(("lexicon", pk))]
        entries = {entry for pk in present for entry in self.lexicons[pk]}
        for cell, wanted in self.cells.items():
            if cell[0] == "entry" and wanted is not None:
                (entries.add if wanted else entries.discard)(cell[1:])
        return sorted(entries)

    def pairs(self, first, second):
        """Texts are paired if a chain of links joins them."""
        groups = []
        for link in self._links():
            joined = [group for group in groups if group & link]
            groups = [group for group in groups if group not in joined] + [link.union(*joined)]
        return sorted(
            (a[1], b[1])
            for group in groups
            for a, b in product(group, group)
            if (a[0], b[0]) == (first, second)
        )

    def _links(self):
        """Sets of two texts, each with its language."""
        for cell, value in self.cells.items():
            if cell[0] == "link" and value and self.cells.get(("alignment", cell[1])):
                documents = self.aligned[cell[1]]
                if all(cell[2:]) and all(self.cells.get(("source", pk)) for pk in documents):
                    languages = [self.languages[pk] for pk in documents]
                    yield set(zip(languages, map(" ".join, cell[2:]), strict=True))
            elif cell[0] == "accepted" and value:
                document, original, target = self.items[cell[1]]
                if self.cells.get(("source", document)):
                    translation = target, self.cells["draft", cell[1]]
                    yield {(self.languages[document], original), translation}


def forms(words):
    return words and [word.form for word in words]
