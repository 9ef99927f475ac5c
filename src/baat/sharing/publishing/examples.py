"""The examples of a data set: a tagged sentence or a sentence pair, with its id and its columns."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import groupby, pairwise
from typing import Any

from baat.collection.duplicates import duplicate_key
from baat.corpus import Bitext, Corpus, Tagset
from baat.corpus.bitext import Languages
from baat.corpus.held_out import held_out_mask, with_held_out_comment
from baat.corpus.misc import layer_name
from baat.corpus.tagsets.levels import with_only_level
from baat.formats import render
from baat.formats.bitexts.reading import in_language_order
from baat.formats.corpora.identifiers import details, documents, relabelled, sentence_ids
from baat.sharing.publishing.checked import annotation_layers, checked_sentences, is_annotated
from baat.sharing.publishing.inputs import Part

GUESSED, UNFINISHED, LEAKED = "guessed", "unfinished", "duplicate"
"""The reasons for which an example is left out."""

_OWN_COLUMNS = ("id", "text", "tokens", "origin", "translation")
_REPLACED_COMMENT = re.compile(r"^# ?(?:sent_id|text) ?=.*\n", re.MULTILINE)


@dataclass(slots=True)
class Example:
    """A row of the data set."""

    columns: dict[str, Any]
    keys: Sequence[str]
    split: str
    may_test: bool = True
    corpus: Corpus | None = None
    sentence: int = 0
    """A tagged sentence is this one of ``corpus``."""


def examples_of(
    part: Part,
    languages: Languages,
    reviewed: bool,
    left_out: Counter[str],
    tagset: Tagset | None = None,
) -> Iterator[Example]:
    """Yield the examples of a text, and count in ``left_out`` those that cannot be published."""
    origin = "; ".join(credit.title for credit in part.credits)
    if isinstance(part.content, Bitext):
        examples = _pairs(part.content, languages, reviewed, left_out)
    else:
        examples = _sentences(part.content, reviewed, left_out, tagset)
    for example in examples:
        example.columns["origin"] = origin
        example.split = example.split or part.split
        example.may_test = not part.has_sample
        yield example


def number_repeats(examples: Sequence[Example]) -> None:
    """Make the ids unique: a sentence's second occurrence gets ``-2`` after its id, and so on."""
    seen = Counter[str]()
    for example in examples:
        seen[name := example.columns["id"]] += 1
        if seen[name] > 1:
            example.columns["id"] = f"{name}-{seen[name]}"


def to_conllu(examples: Sequence[Example]) -> Iterator[str]:
    """Yield the text of a CoNLL-U file with these tagged sentences, under their new ids."""
    for corpus, group in groupby(examples, lambda example: example.corpus):
        assert corpus is not None
        chosen = list(group)
        indices = [example.sentence for example in chosen]
        names = documents(corpus, chosen[0].columns["origin"])
        part = corpus.select(indices)
        comments = []
        for example, old_id, old in zip(
            chosen, sentence_ids(part), part.comments or (), strict=True
        ):
            new = f"# text = {example.columns['text']}\n{_REPLACED_COMMENT.sub('', old)}"
            # A plain number is only a position, and an id of baat's own needs no record.
            if not re.fullmatch(r"\d*|[0-9a-f]{16}(-\d+)?", old_id) and "orig_sent_id" not in old:
                new += f"# orig_sent_id = {old_id}\n"
            comments.append(with_held_out_comment(new, example.split == "test"))
        # With the layer "misc", the writer adds no comments of its own.
        part = replace(part, comments=comments).with_layers(misc=part.layer("misc"))
        ids = [example.columns["id"] for example in chosen]
        yield from render(relabelled(part, [names[index] for index in indices], ids))


def _identifier(*texts: str) -> str:
    """A hash of the text. It ignores spaces, so that it survives a change of tokenisation."""
    unspaced = "\t".join("".join(text.split()) for text in texts)
    return blake2b(_nfc(unspaced).encode(errors="replace"), digest_size=8).hexdigest()


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _pairs(
    bitext: Bitext, languages: Languages, reviewed: bool, left_out: Counter[str]
) -> Iterator[Example]:
    for pair in in_language_order(bitext, languages):
        texts = pair.source, pair.target
        if not all(map(str.strip, texts)):
            left_out[UNFINISHED] += 1
        elif pair.confidence is not None and not reviewed:  # Only an aligner gives a confidence.
            left_out[GUESSED] += 1
        else:
            columns = {
                "id": _identifier(*sorted(texts)),
                "translation": dict(zip(languages, texts, strict=True)),
            }
            if pair.reference:
                columns["reference"] = pair.reference
            yield Example(columns, list(map(duplicate_key, texts)), "")


def _sentences(
    corpus: Corpus, reviewed: bool, left_out: Counter[str], tagset: Tagset | None
) -> Iterator[Example]:
    corpus, had_guesses = checked_sentences(corpus, reviewed)
    # The guesses are removed first, so that no UPOS comes from a guessed tag.
    if tagset and corpus.has(tagset.layer_in(corpus)):
        corpus = with_only_level(corpus, None, tagset)
    is_kept = is_annotated(corpus)
    left_out[GUESSED] += int((~is_kept & had_guesses).sum())
    left_out[UNFINISHED] += int((~is_kept & ~had_guesses & (corpus.lengths > 0)).sum())
    layers = {"tokens": corpus.forms} | {
        layer_name(name, _OWN_COLUMNS): corpus.layer(name) for name in annotation_layers(corpus)
    }
    # CoNLL-U requires NFC, and both formats of the data set must have the same text.
    values = {
        name: layer.recode(map(_nfc, layer.values)).tolist() for name, layer in layers.items()
    }
    spans, texts = list(pairwise(corpus.offsets.tolist())), corpus.texts()
    is_held_out = held_out_mask(corpus)
    kept = is_kept.nonzero()[0].tolist()
    for sentence, found in zip(kept, details(corpus.select(kept)), strict=True):
        start, stop = spans[sentence]
        text = _nfc(texts[sentence])
        columns: dict[str, Any] = {"id": _identifier(text), "text": text}
        columns |= {name: column[start:stop] for name, column in values.items()}
        columns |= {key: value for key, value in found.items() if key.startswith("text_")}
        key = duplicate_key("".join(text.split()))
        split = "test" if is_held_out[sentence] else ""
        yield Example(columns, [key], split, corpus=corpus, sentence=sentence)
