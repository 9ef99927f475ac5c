"""Batches, agreement and audits in plain text."""

from collections.abc import Sequence

from baat.annotation.agreement import Agreement, Disagreement, Version
from baat.annotation.audit import Audit
from baat.annotation.selection import Batch, Round
from baat.reporting import Table, percent

SHOWN = 20


def batch_text(batch: Batch) -> str:
    lines = [
        f"Chose {_count(len(batch.choices), batch.unit)} by {batch.method}: "
        f"{_count(batch.words, 'word')} of {_count(batch.types, 'type')}. "
        f"Unknown to the model and the gold: {_count(batch.unknown, 'word')} "
        f"of {_count(batch.unknown_types, 'type')}."
    ]
    if batch.left_out:
        lines.append(f"Left out as gold or repeated: {_count(batch.left_out, 'sentence')}.")
    if batch.unit == "text":
        rows = [
            [it.text, f"{it.types:,}", f"{it.words:,}", f"{it.types / it.words:.2f}"]
            for it in batch.choices
        ]
        lines += ["", Table("Best first", ["text", "types", "words", "ratio"], rows).text()]
    return "\n".join(lines)


def round_text(found: Round) -> str:
    counts = {"correct": found.correct, "mistagged": found.mistagged, "unknown": found.unknown}
    title = ", ".join(
        _count(getattr(found, f"{noun}s"), noun) for noun in ("text", "word", "type", "tag")
    )
    rows = [[name, f"{n:,}", percent(n / found.words)] for name, n in counts.items()]
    note = (
        f"The unknown words are of {_count(found.unknown_types, 'type')}. The model guessed "
        f"{found.guessed:,} of those words rightly, which makes {percent(found.accuracy)} in all."
    )
    return Table(title, ["", "words", "share"], rows, note=note).text()


def agreement_text(found: Agreement, most: int | None = SHOWN) -> str:
    head = [
        f"{len(found.annotators)} annotators agree on {percent(found.observed)} of "
        f"{_count(found.words, 'word')} in {_count(found.sentences, 'sentence')}",
        f"  Fleiss' kappa: {_figure(found.fleiss)}",
        f"  Krippendorff's alpha: {_figure(found.alpha)}",
    ]
    if found.untagged:
        head.append(f"  Not compared, for want of two tags: {_count(found.untagged, 'word')}")
    pairs = [
        [it.first, it.second, f"{it.words:,}", percent(it.observed), _figure(it.cohen)]
        for it in found.pairs
    ]
    tags = [
        [tag, it.confused_with, f"{it.uses:,}", percent(it.agreement), _figure(it.alpha)]
        for tag, it in found.tags.items()
    ]
    divided = ["\n  ".join(map(_version, group)) for group in found.retokenised]
    sections = [
        "\n".join(head),
        Table("By pair", ["first", "second", "words", "agree", "Cohen's kappa"], pairs, 2).text(),
        Table("By tag", ["tag", "confused with", "uses", "agree", "alpha"], tags, 2).text(),
        _listed("Disagreements", list(map(_disagreement, found.disagreements)), most),
        _listed("Sentences divided differently, compared only where alike", divided, most),
        _listed("Sentences of one annotator only", list(map(_version, found.unshared)), most),
    ]
    return "\n\n".join(filter(None, sections))


def audit_text(found: Audit, most: int | None = None) -> str:
    entries = [
        f"{it.place.where}: {it.tag} -> {it.suggestion}\n  {it.place.context}\n  {it.reason}"
        for it in found.suspects[:most]
    ]
    total = f"In doubt: {found.found:,} of {_count(found.words, 'word')}."
    if 0 < len(entries) < found.found:
        total += f" These are the first {len(entries):,}; -n or -o gives more."
    return "\n\n".join([*entries, total])


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _figure(coefficient: float | None) -> str:
    return "undefined" if coefficient is None else f"{coefficient:z.3f}"


def _disagreement(found: Disagreement) -> str:
    pairs = zip(found.tags, found.places, strict=True)
    votes = [f"    {tag:<8} {place.where}" for tag, place in pairs if tag and place]
    return "\n".join([found.place.context, *votes])


def _version(version: Version) -> str:
    return f"{version.place.where}: {' '.join(version.words)}"


def _listed(title: str, entries: Sequence[str], most: int | None) -> str:
    shown = entries[:most]
    more = [f"and {len(entries) - len(shown):,} more: see --all"] * (len(shown) < len(entries))
    return "\n  ".join([f"{title}: {len(entries):,}", *shown, *more]) if entries else ""
