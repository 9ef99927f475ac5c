"""Finding the faults of a text: wrong characters, foreign lines and duplicate lines."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from baat.collection import marks
from baat.collection.changes import Change, verbatim_spans
from baat.collection.duplicates import duplicate_key
from baat.collection.language import LanguageModel, main_language
from baat.collection.repairs import Repairer
from baat.collection.standins import WORD, Sample
from baat.storage import mojibake
from baat.text import Tokeniser, fold, plain

TITLES = {
    "mojibake": "Words that were garbled by a wrong encoding",
    "lost": "Words with question marks in place of letters",
    "map": "Words with characters of the legacy font",
    "look-alikes": "Words with look-alike letters from another alphabet",
    "capitals": "Words with a special letter typed as a capital",
    "stand-ins": "Words with one diacritic typed for another",
    "normalisation": "Words in another Unicode form than the rest",
    "apostrophes": "Words with another apostrophe than the rest",
    "unused": "Words with other letters that the sample never uses",
    "letters": "Words with punctuation that seems to be a letter or tone",
    "diacritics": "Lines that seem to lack their diacritics",
    "language": "Lines that seem to be in another language",
    "duplicates": "Lines that repeat an earlier one",
}
MIN_DUPLICATE_WORDS = 5  # Words. It is normal for headings and short answers to repeat.
MIN_MARKED_PROPORTION, MIN_UNMARKED_WORDS = 0.8, 2


class Example(NamedTuple):
    file: str
    line: int
    text: str
    note: str
    """The repair, or whatever else explains the fault."""


@dataclass
class Finding:
    count: int = 0
    examples: list[Example] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)
    """For the kind ``letters``, all the marks to declare."""


def find_faults(
    texts: Mapping[str, str],
    repairer: Repairer | None = None,
    *,
    sample: str = "",
    examples: int = 3,
    annotated: Collection[str] = (),
    letters: str | Sequence[str] = (),
    originals: Mapping[str, Mapping[str, str]] | None = None,
) -> dict[str, Finding]:
    """Count the faults of each kind in ``TITLES``. ``texts`` maps names to their content.

    The texts are compared with a correctly written ``sample``, or else with their own majority.
    Those named in ``annotated`` hold tags or markup, so only their characters are checked.
    Marks that are declared as ``letters`` are not reported. ``originals`` has the mojibake of
    each text, as ``find_mojibake`` returns it.
    """
    findings = defaultdict[str, Finding](Finding)
    originals = originals or {name: {} for name in texts}
    decoded = {name: mojibake.repair(text, originals[name]) for name, text in texts.items()}
    repairer = repairer or Repairer.of(decoded.values(), sample=sample)
    for kind, example in chain(
        _encoding_faults(texts, originals),
        _faults(decoded, repairer, sample, annotated, Tokeniser(letters=letters)),
    ):
        finding = findings[kind]
        finding.count += 1
        if kind == "letters":
            finding.marks.update(example.note)
        if len(finding.examples) < examples and all(
            earlier.text != example.text for earlier in finding.examples
        ):
            finding.examples.append(example)
    return {kind: findings[kind] for kind in TITLES if kind in findings}


def _encoding_faults(
    texts: Mapping[str, str], originals: Mapping[str, Mapping[str, str]]
) -> Iterator[tuple[str, Example]]:
    for name, text in texts.items():
        for line, word in mojibake.garbled_words(text, originals[name]):
            yield "mojibake", Example(name, line, word, mojibake.repair(word, originals[name]))
        # Each byte of a lost letter gave a mark. A single mark may be a letter of the spelling.
        for line, word in mojibake.words_with_lost_letters(text, marks=2):
            yield "lost", Example(name, line, word, "find the original file")


def _faults(
    texts: Mapping[str, str],
    repairer: Repairer,
    sample: str,
    annotated: Collection[str],
    tokeniser: Tokeniser,
) -> Iterator[tuple[str, Example]]:
    lines = []
    for name, text in texts.items():
        number, done = 1, 0
        for change, kinds in repairer.review(text):
            number, done = number + text.count("\n", done, change.start), change.start
            for kind in kinds:
                yield kind, Example(name, number, change.old, _describe_change(change))
        if name in annotated:
            continue
        repaired = enumerate(repairer.repair(text).split("\n"), 1)
        lines += [
            Example(name, number, line.strip(), "") for number, line in repaired if line.strip()
        ]

    language = (
        LanguageModel.learn([sample]) if sample else main_language(line.text for line in lines)
    )
    marked_words = _MarkedWords(sample.split("\n") if sample else [line.text for line in lines])
    unusual = _unusual_characters([line.text for line in lines], sample, tokeniser)
    seen: dict[str, Example] = {}
    for line in lines:
        if language and language.rules_out(line.text):
            yield "language", line
        else:
            if missing := marked_words.missing(line.text):
                yield "diacritics", line._replace(note=", ".join(missing[:3]))
            for word in filter(unusual.__contains__, line.text.split() if unusual else ()):
                for kind, note in unusual[word].items():
                    yield kind, line._replace(text=word, note=note)
        is_long = len(line.text.split()) >= MIN_DUPLICATE_WORDS
        if is_long and (first := seen.setdefault(duplicate_key(line.text), line)) is not line:
            where = "" if first.file == line.file else f"{first.file}, "
            yield "duplicates", line._replace(note=f"as {where}line {first.line}")


def _unusual_characters(
    lines: list[str], sample: str, tokeniser: Tokeniser
) -> dict[str, dict[str, str]]:
    """For each word that has unexpected characters, those characters by kind of fault."""
    found = defaultdict[str, dict[str, str]](dict)
    for mark, words in marks.as_letters(lines, tokeniser).items():
        for word in words:
            found[word]["letters"] = found[word].get("letters", "") + mark
    correct = Sample(sample)
    for word in {word for line in lines for word in line.split()} if sample else ():
        # Names are often spelled as in another language.
        if word.islower() and (unused := correct.unused(word)) and not any(verbatim_spans(word)):
            found[word]["unused"] = " ".join(dict.fromkeys(unused))
    return found


def _describe_change(change: Change) -> str:
    """The repair, with the code points that differ, since the two often look the same."""

    def codes(characters: Iterable[str]) -> str:
        return " ".join(f"U+{ord(character):04X}" for character in characters)

    if change.new == change.old:
        return "no sure repair"
    old, new = Counter(change.old), Counter(change.new)
    removed, added = codes(list(old - new)[:4]), codes(list(new - old)[:4])
    return f"{change.new}: {removed} → {added}" if removed and added else change.new


class _MarkedWords:
    """The words that nearly always have a diacritic, in lines that have any."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.bare: dict[str, str] = {}
        counts = Counter[str]()
        for words in map(self._words, lines):
            if any(self.bare[word] != word for word in words):
                counts.update(words)
        totals, marked = Counter[str](), Counter[str]()
        usual = {}
        for word, count in reversed(counts.most_common()):
            totals[bare := self.bare[word]] += count
            marked[bare] += count * (bare != word)
            usual[bare] = word
        self.usual = {
            bare: usual[bare]
            for bare in totals
            if marked[bare] > MIN_MARKED_PROPORTION * (totals[bare] + 0.5)
        }

    def _words(self, line: str) -> list[str]:
        words = WORD.findall(fold([line.replace("\0", " ")])[0])
        if new := [word for word in words if word not in self.bare]:
            self.bare.update(zip(new, plain(new), strict=True))
        return words

    def missing(self, line: str) -> list[str]:
        """The usual spellings of this line's unmarked words, if it seems to lack diacritics."""
        words = self._words(line) if self.usual else []
        # Count word types: a single unmarked word may be a correct but rarer homograph.
        lacking = [self.usual[word] for word in dict.fromkeys(words) if word in self.usual]
        marked = sum(self.bare[word] != word for word in words)
        return lacking if len(lacking) >= MIN_UNMARKED_WORDS + 2 * marked else []
