"""Converting edited words to another tagset, without losing any of their CoNLL-U columns.

A tagset uses one column: UPOS or XPOS. If the new tagset uses the other column, an imported word
may already have a value there. That value either becomes the tag of the word, or is stored in
MISC, as ``XPOS=NC``. It moves back when the tagset no longer uses its column.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from baat.annotation.editing import IMPORTED, Word
from baat.corpus import Tagset
from baat.corpus.tagsets.mapping import upos_of


@dataclass(frozen=True)
class Retagging:
    old: Tagset
    new: Tagset
    use_column: bool = False
    """Whether the imported value in the new column becomes the tag, if the new tagset has it."""

    @property
    def changes_column(self) -> bool:
        return self.old.layer != self.new.layer

    def from_column(self, word: Word) -> str:
        """The tag that a word takes from its file. It is empty if the word needs the mapping."""
        given = word.get(self.new.layer, "") if self.use_column and self.changes_column else ""
        if "tag" not in word or not given or given not in self.new:
            return ""
        # After a person has corrected the word, the file's other column may be wrong too.
        is_unchanged = word.get("source") == IMPORTED
        agrees = is_unchanged or upos_of(self.old, word["tag"]) == upos_of(self.new, given)
        return given if agrees else ""

    def moves_to_misc(self, word: Word) -> bool:
        """Whether the word's value in the new column is likely to go to MISC."""
        given = word.get(self.new.layer) if self.changes_column else None
        if not given or self.from_column(word):
            return False
        return self.new.layer == "xpos" or given != upos_of(self.old, word.get("tag", ""))

    def word(self, word: Word, mapping: Mapping[str, str]) -> Word:
        """The converted word. ``mapping`` must have its tag, unless ``from_column`` gives one."""
        tag = word.get("tag", "")
        new_tag = tag and (self.from_column(word) or mapping[tag])
        moved = word if new_tag == tag else word | {"tag": new_tag}
        if not self.changes_column:
            return moved
        moved = dict(moved)
        given = moved.pop(self.new.layer, "")
        misc = [item for item in word.get("misc", "").split("|") if item]
        prefix = f"{self.old.layer.upper()}="
        stored = next((item for item in misc if item.startswith(prefix)), None)
        if stored and not self.from_column(word):
            misc.remove(stored)
            moved[self.old.layer] = unquote(stored.removeprefix(prefix))
        elif tag and given:
            moved[self.old.layer] = tag  # The word came with two columns, and keeps both.
        if given not in ("", new_tag):
            escaped = given.replace("%", "%25").replace("|", "%7C")
            misc.append(f"{self.new.layer.upper()}={escaped}")
        if (joined := "|".join(misc)) != word.get("misc", ""):
            moved["misc"] = joined
            if not joined:
                del moved["misc"]
        return moved
