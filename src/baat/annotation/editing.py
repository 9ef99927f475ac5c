"""Correcting sentences one at a time: tags, word breaks and sentence breaks.

A word is a dictionary of JSON values: its ``form``, and its value in each layer of a corpus that
it has one for. ``space`` is left out when it is one space. ``tag`` is a person's tag, never a
tagger's guess, and ``source`` says how it came. ``asked`` marks a word that an interview put to a
speaker: answered if it has a tag, and skipped if not. ``edit`` numbers the edit that chose the tag,
so that a second choice of the same tag can be told from the first. No function changes what it is
given.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from baat.corpus import CONTINUED, Corpus, Layer, offsets_of
from baat.errors import InputError
from baat.messages import Message

Word = dict[str, Any]
CHOSEN, ACCEPTED, IMPORTED = "chosen", "accepted", "imported"
MAX_PARTS, MAX_FORM = 50, 500

TAGGING = ("tag", "source", "asked", "edit")
"""What people's tagging adds to a word."""

_NOT_LAYERS = {"form", *TAGGING}
_EMPTY_NODES = ("_before", "_after")
_COMMENT = re.compile(r"# ?([^=\n]*?) ?= ?(.*)")
_TRANSLATION = re.compile(r"text[_\[].+|translation.*")


class Draft(NamedTuple):
    """A sentence that is being worked on."""

    words: list[Word]
    comments: str = ""

    @property
    def text(self) -> str:
        return to_corpus([self]).texts()[0]

    @property
    def translation(self) -> str:
        found = _COMMENT.findall(self.comments)
        return next((value for key, value in found if _TRANSLATION.fullmatch(key)), "")


def from_corpus(corpus: Corpus) -> Iterator[Draft]:
    """Each sentence, with every layer under its own name."""
    words: list[Word] = [{"form": form} for form in corpus.forms.tolist()]
    for name, layer in corpus.layers.items():
        usual = " " if name == "space" else ""
        for word, value in zip(words, layer.tolist(), strict=True):
            if value != usual:
                word[name] = value
    for sentence, (start, stop) in enumerate(pairwise(corpus.offsets.tolist())):
        yield Draft(words[start:stop], corpus.comments[sentence] if corpus.comments else "")


def to_corpus(drafts: Sequence[Draft], layer: str = "") -> Corpus:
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
    """A person lets the tags that were shown stand. Those already given keep their source."""
    if len(shown) != len(words) or not all(shown):
        raise InputError("every word needs a tag before the sentence can be accepted.")
    return [
        word if word.get("tag") == code else word | {"tag": code, "source": source}
        for word, code in zip(words, shown, strict=True)
    ]


def split_word(
    words: list[Word], at: int, parts: Sequence[str], *, multiword: bool = False
) -> list[Word]:
    """The first part keeps the word's annotation.

    The parts must spell the word, unless they make a multiword token, as *de le* does for *du*.
    """
    word, parts = _word(words, at), [part.strip() for part in parts]
    if not 2 <= len(parts) <= MAX_PARTS or not all(map(_is_form, parts)):
        raise InputError(
            Message("give from 2 to {limit} parts, each with something in it.", limit=MAX_PARTS)
        )
    new: list[Word] = [word | {"form": parts[0]}, *({"form": part} for part in parts[1:])]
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
        result, lambda n: n + extra * (n > at + 1), lambda n: n + extra * (n >= at + 1)
    )


def merge_words(words: list[Word], at: int) -> list[Word]:
    """Join a word and the next. The first's annotation is kept, and the second's fills its gaps."""
    first = _word(words, at)
    if at + 1 == len(words):
        raise InputError("this is the last word of its sentence. Merge the sentences first.")
    second = words[at + 1]
    inside = second.get("token") == CONTINUED
    if not inside and ("token" in first or "token" in second):
        raise InputError("merge the parts of the multiword token first.")
    if "_after" in first:
        raise InputError("an empty node stands between these words, so they cannot be merged.")
    gap = "" if inside else first.get("space", " ")
    merged = second | first | {"form": first["form"] + (" " if gap else "") + second["form"]}
    _set_space(merged, second.get("space", " "))
    if first.get("head") == str(at + 2):
        merged |= {key: second.get(key, "") for key in ("head", "deprel", "deps")}
    continues = at + 2 < len(words) and words[at + 2].get("token") == CONTINUED
    if inside and first["token"] != CONTINUED and not continues:
        merged["form"] = merged.pop("token")
        merged.pop("_range", None)
    return _renumbered([*words[:at], merged, *words[at + 2 :]], lambda n: n - (n > at + 1))


def split_sentence(draft: Draft, at: int, suffix: str) -> tuple[Draft, Draft]:
    """The word ``at`` begins a new sentence, whose id is the old one and ``suffix``.

    Both keep the translation. A dependency that would cross the break is dropped.
    """
    if _word(draft.words, at).get("token") == CONTINUED or not at:
        raise InputError("a new sentence cannot begin at the first word, or inside a token.")
    lines = draft.comments.splitlines(keepends=True)
    inherited = "".join(line for line in lines if not re.match("# ?new(?:doc|par)", line))
    return (
        Draft(_renumbered(draft.words[:at], lambda n: n if n <= at else None), draft.comments),
        Draft(
            _renumbered(draft.words[at:], lambda n: n - at if n > at else None),
            re.sub(r"(?m)^# ?sent_id ?=.*", lambda match: match[0] + suffix, inherited),
        ),
    )


def merge_sentences(first: Draft, second: Draft) -> Draft:
    """One sentence with the first's id, and both translations."""
    lines = first.comments.split("\n")[:-1]
    places = {match[1]: at for at, line in enumerate(lines) if (match := _COMMENT.match(line))}
    for line in second.comments.split("\n")[:-1]:
        key, value = match.groups() if (match := _COMMENT.match(line)) else ("", "")
        if key in places and _TRANSLATION.fullmatch(key):
            lines[places[key]] += "" if lines[places[key]].endswith(value) else f" {value}"
        elif key == "sent_id":
            lines.append(f"# merged_sent_id = {value}")
        elif key not in places and line not in lines:
            lines.append(line)
    size = len(first.words)
    words = [*first.words, *_renumbered(second.words, lambda n: n + size)]
    if nodes := words[size].pop("_before", ""):
        words[size - 1] = words[size - 1] | {"_after": words[size - 1].get("_after", "") + nodes}
    return Draft(words, "".join(f"{line}\n" for line in lines))


def with_text(draft: Draft) -> Draft:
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
    """The parts as ``form`` spells them, in whichever Unicode form, and the gaps between them."""
    spellings = [
        dict.fromkeys(
            [part, unicodedata.normalize("NFC", part), unicodedata.normalize("NFD", part)]
        )
        for part in parts
    ]
    pattern = r"(\s*)".join(f"({'|'.join(map(re.escape, it))})" for it in spellings)
    if not (match := re.fullmatch(pattern, form)):
        raise InputError(
            Message("these parts do not spell {form!r}. Make a multiword token instead.", form=form)
        )
    return list(match.groups()[::2]), list(match.groups()[1::2])


def _renumbered(
    words: list[Word],
    place: Callable[[int], int | None],
    node_place: Callable[[int], int | None] | None = None,
) -> list[Word]:
    """Copies of the words, with the numbers in their syntax moved. ``None`` drops a link."""

    def moved(number: str) -> str | None:
        whole, dot, node = number.partition(".")
        if not whole.isdecimal() or number == "0":
            return number
        new = (node_place or place if dot else place)(int(whole))
        return None if new is None else f"{new}{dot}{node}"

    def links(deps: str) -> str:
        pairs = [link.partition(":") for link in deps.split("|")]
        return "|".join(f"{new}{colon}{it}" for head, colon, it in pairs if (new := moved(head)))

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
