"""Correcting sentences one at a time: tags, word breaks and sentence breaks.

No function changes its arguments. A word is a dictionary of JSON values, with these keys:

- ``form``, and the name of each corpus layer in which the word has a value.
- ``space``: the white space after the word. It is left out if it is one space.
- ``tag``: the tag that a person gave. It is never the guess of a tagger.
- ``source``: whether that tag was chosen, accepted or imported.
- ``asked``: an interview asked a speaker about this word. Without a tag, it was skipped.
- ``edit``: the number of the edit that chose the tag. Two choices of one tag differ in it.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from baat.annotation.interlinear import divided_morphemes, joined_morphemes, remove_lines
from baat.corpus import CONTINUED, Corpus, Layer, morphemes, offsets_of
from baat.errors import InputError
from baat.messages import Message

Word = dict[str, Any]
CHOSEN, ACCEPTED, IMPORTED = "chosen", "accepted", "imported"
MAX_PARTS, MAX_FORM = 50, 500

TAGGING = ("tag", "source", "asked", "edit")
"""The keys that a word gets when a person tags it."""

_NOT_LAYERS = {"form", *TAGGING}
_EMPTY_NODES = ("_before", "_after")
_COMMENT = re.compile(r"# ?([^=\n]*?) ?= ?(.*)")
_TRANSLATION = re.compile(r"text[_\[].+|translation.*")


class EditableSentence(NamedTuple):
    """A sentence that people can edit, with its CoNLL-U comments."""

    words: list[Word]
    comments: str = ""

    @property
    def text(self) -> str:
        return to_corpus([self]).texts()[0]

    @property
    def translation(self) -> str:
        found = _COMMENT.findall(self.comments)
        return next((value for key, value in found if _TRANSLATION.fullmatch(key)), "")


def from_corpus(corpus: Corpus) -> Iterator[EditableSentence]:
    """Each sentence, with every layer under its own name."""
    words: list[Word] = [{"form": form} for form in corpus.forms.tolist()]
    for name, layer in corpus.layers.items():
        default = " " if name == "space" else ""
        for word, value in zip(words, layer.tolist(), strict=True):
            if value != default:
                word[name] = value
    for sentence, (start, stop) in enumerate(pairwise(corpus.offsets.tolist())):
        yield EditableSentence(
            words[start:stop], corpus.comments[sentence] if corpus.comments else ""
        )


def to_corpus(drafts: Sequence[EditableSentence], layer: str = "") -> Corpus:
    """The sentences as a corpus, with people's tags in ``layer`` if one is named."""
    words = [word for draft in drafts for word in draft.words]
    layers = {
        name: Layer.of(word.get(name, " " if name == "space" else "") for word in words)
        for name in sorted(set[str]().union(*words) - _NOT_LAYERS)
    }
    if layer:
        layers[layer] = Layer.of(word.get("tag", "") for word in words)
    return Corpus(
        Layer.of(word["form"] for word in words),
        offsets_of([len(draft.words) for draft in drafts]),
        layers,
        [draft.comments for draft in drafts],
    )


def accept(words: list[Word], shown: Sequence[str], source: str = ACCEPTED) -> list[Word]:
    """Give each word the tag that was shown. A word that already has it keeps its source."""
    if len(shown) != len(words) or not all(shown):
        raise InputError("every word needs a tag before the sentence can be accepted.")
    return [
        word if word.get("tag") == code else word | {"tag": code, "source": source}
        for word, code in zip(words, shown, strict=True)
    ]


def split_word(
    words: list[Word], at: int, parts: Sequence[str], *, multiword: bool = False
) -> list[Word]:
    """Split the word with the index ``at``. The first part keeps its tag and its lemma.

    The parts must spell the word, unless they make a multiword token, as *de le* does for *du*.
    """
    word, parts = _word(words, at), [part.strip() for part in parts]
    if not 2 <= len(parts) <= MAX_PARTS or not all(map(_is_form, parts)):
        raise InputError(
            Message("give from 2 to {limit} parts, each with something in it.", limit=MAX_PARTS)
        )
    new: list[Word] = [*divided_morphemes(word, parts)]
    first = dict(word)
    remove_lines(first, morphemes.LAYERS)
    new[0] = first | new[0]
    if multiword or "token" in word:
        new[0].setdefault("token", word["form"])
        gaps = [" "] * (len(parts) - 1)
        for later in new[1:]:
            later["token"] = CONTINUED
    else:
        parts, gaps = _cut(word["form"], parts)
    for part, form, gap in zip(new, parts, [*gaps, word.get("space", " ")], strict=True):
        part["form"] = form
        _set_space(part, gap)
    if "_after" in word:
        new[-1]["_after"] = new[0].pop("_after")
    extra = len(parts) - 1
    result = [*words[:at], *new, *words[at + 1 :]]
    return _renumbered(
        result,
        lambda number: number + extra if number > at + 1 else number,
        # An empty node that followed the word now follows its last part.
        lambda number: number + extra if number >= at + 1 else number,
    )


def merge_words(words: list[Word], at: int) -> list[Word]:
    """Join a word and the next. Where both have a value, that of the first is kept.

    Morphemes and glosses are joined too.
    """
    first = _word(words, at)
    if at + 1 == len(words):
        raise InputError("this is the last word of its sentence. Merge the sentences first.")
    second = words[at + 1]
    same_token = second.get("token") == CONTINUED
    if not same_token and ("token" in first or "token" in second):
        raise InputError("merge the parts of the multiword token first.")
    if "_after" in first:
        raise InputError("an empty node stands between these words, so they cannot be merged.")
    gap = "" if same_token else first.get("space", " ")
    merged = second | first | {"form": first["form"] + (" " if gap else "") + second["form"]}
    remove_lines(merged, morphemes.LAYERS)
    merged |= joined_morphemes(first, second)
    _set_space(merged, second.get("space", " "))
    if first.get("head") == str(at + 2):
        merged |= {key: second.get(key, "") for key in ("head", "deprel", "deps")}
    continues = at + 2 < len(words) and words[at + 2].get("token") == CONTINUED
    if same_token and first["token"] != CONTINUED and not continues:
        merged["form"] = merged.pop("token")
        merged.pop("_range", None)
    result = [*words[:at], merged, *words[at + 2 :]]
    return _renumbered(result, lambda number: number - 1 if number > at + 1 else number)


def split_sentence(
    draft: EditableSentence, at: int, suffix: str
) -> tuple[EditableSentence, EditableSentence]:
    """The word ``at`` begins a new sentence, whose id is the old one and ``suffix``.

    Both keep the translation. A dependency that would cross the break is dropped.
    """
    if _word(draft.words, at).get("token") == CONTINUED or not at:
        raise InputError("a new sentence cannot begin at the first word, or inside a token.")
    lines = draft.comments.splitlines(keepends=True)
    inherited = "".join(line for line in lines if not re.match("# ?new(?:doc|par)", line))
    return (
        EditableSentence(
            _renumbered(draft.words[:at], lambda n: n if n <= at else None), draft.comments
        ),
        EditableSentence(
            _renumbered(draft.words[at:], lambda n: n - at if n > at else None),
            re.sub(r"(?m)^# ?sent_id ?=.*", lambda match: match[0] + suffix, inherited),
        ),
    )


def merge_sentences(first: EditableSentence, second: EditableSentence) -> EditableSentence:
    """Join two sentences. The result has the id of the first, and the translations of both."""
    lines = first.comments.split("\n")[:-1]
    line_of = {match[1]: at for at, line in enumerate(lines) if (match := _COMMENT.match(line))}
    for line in second.comments.split("\n")[:-1]:
        key, value = match.groups() if (match := _COMMENT.match(line)) else ("", "")
        if key in line_of and _TRANSLATION.fullmatch(key):
            if not lines[line_of[key]].endswith(value):
                lines[line_of[key]] += f" {value}"
        elif key == "sent_id":
            lines.append(f"# merged_sent_id = {value}")
        elif key not in line_of and line not in lines:
            lines.append(line)
    size = len(first.words)
    words = [*first.words, *_renumbered(second.words, lambda n: n + size)]
    if nodes := words[size].pop("_before", ""):
        words[size - 1] = words[size - 1] | {"_after": words[size - 1].get("_after", "") + nodes}
    return EditableSentence(words, "".join(f"{line}\n" for line in lines))


def with_text(draft: EditableSentence) -> EditableSentence:
    """The sentence with its ``# text`` comment brought up to date, if it has one."""
    line = f"# text = {draft.text}"
    return draft._replace(comments=re.sub(r"(?m)^# ?text ?=.*", lambda _: line, draft.comments))


def _word(words: list[Word], at: int) -> Word:
    if not 0 <= at < len(words):
        raise InputError("this sentence has no such word.")
    return words[at]


def _is_form(part: str) -> bool:
    controls = any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in part)
    return 0 < len(part) <= MAX_FORM and not controls


def _set_space(word: Word, space: str) -> None:
    word["space"] = space
    if space == " ":
        del word["space"]


def _cut(form: str, parts: Sequence[str]) -> tuple[list[str], list[str]]:
    """The parts in the Unicode normal form that ``form`` has, and the spaces between them."""
    spellings = [
        dict.fromkeys(
            [part, unicodedata.normalize("NFC", part), unicodedata.normalize("NFD", part)]
        )
        for part in parts
    ]
    pattern = r"(\s*)".join(f"({'|'.join(map(re.escape, options))})" for options in spellings)
    if not (match := re.fullmatch(pattern, form)):
        raise InputError(
            Message("these parts do not spell {form!r}. Make a multiword token instead.", form=form)
        )
    return list(match.groups()[::2]), list(match.groups()[1::2])


def _renumbered(
    words: list[Word],
    new_id: Callable[[int], int | None],
    new_node_id: Callable[[int], int | None] | None = None,
) -> list[Word]:
    """Copies of the words, with new CoNLL-U ids in their dependencies.

    A dependency is removed if the new id of its head is ``None``. ``new_node_id`` gives the word
    that an empty node follows, if that differs from ``new_id``.
    """

    def moved(number: str) -> str | None:
        whole, dot, node = number.partition(".")
        if not whole.isdecimal() or number == "0":
            return number
        renumber = new_node_id if dot and new_node_id else new_id
        new = renumber(int(whole))
        return None if new is None else f"{new}{dot}{node}"

    def links(deps: str) -> str:
        pairs = [link.partition(":") for link in deps.split("|")]
        return "|".join(new + colon + label for head, colon, label in pairs if (new := moved(head)))

    def node(row: str) -> str:
        number, *columns, deps, misc = row.split("\t")
        return "\t".join([moved(number) or number, *columns, links(deps) or "_", misc]) + "\n"

    result = [dict(word) for word in words]
    for word in result:
        if "head" in word:
            if head := moved(word["head"]):
                word["head"] = head
            else:
                del word["head"]
                word.pop("deprel", None)
        if "deps" in word:
            word["deps"] = links(word["deps"])
        for name in word.keys() & _EMPTY_NODES:
            word[name] = "".join(map(node, word[name].split("\n")[:-1]))
    return result
