"""Giving classes the names of tags, on a sheet or from example words."""

from collections.abc import Mapping

import numpy as np

from baat.corpus import Corpus, Layer, Lexicon, Tagset
from baat.errors import InputError, notes
from baat.formats import tables
from baat.formats.arguments import Given, GivenTagset, tagset_of
from baat.formats.lexicons.reading import TAG_HEADINGS
from baat.formats.tables.writing import unguarded, write_table
from baat.induction.classes import distilled, raw_text, word_classes
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike
from baat.storage.outputs import check_unused
from baat.tagging import Tagger, tagger_of
from baat.tagging.features import spelling
from baat.tagging.training import provenance
from baat.text import fold

UNSURE = "?"
_COLUMNS = {"class": ["classe"], "words": ["mots"], "tag": [*TAG_HEADINGS, "name", "nom"]}
_OBVIOUS = {spelling.PUNCTUATION: "PUNCT", spelling.DIGIT: "NUM"}


def write_classes(
    path: PathLike,
    tagger: Tagger,
    names: Mapping[str, str] | None = None,
    tagset: GivenTagset = None,
) -> None:
    """A sheet with a row for each class, whose column ``tag`` is for a speaker to fill in."""
    check_unused(path, "names")
    scheme = _scheme(tagset)
    choices = {tag: scheme[tag].description for tag in scheme}
    write_table(path, word_classes(tagger, names).rows(), {"tag": choices})


def read_names(path: PathLike, tagger: Tagger, tagset: GivenTagset = None) -> dict[str, str]:
    """The tags that a filled-in sheet gives to this tagger's classes."""
    file, scheme = InputFile.at(path), _scheme(tagset)
    classes = {it.name: it for it in word_classes(tagger)}
    headed = (
        (sheet, header)
        for sheet in tables.sheets(file)
        if (header := tables.find_header(sheet, _COLUMNS, ["class", "tag"]))
    )
    if not (found := next(headed, None)):
        raise file.error("no row names the columns class and tag. Put it back.")
    (rows, header), names = found, dict[str, str]()
    for place, row in enumerate(rows):
        name, words, typed = (unguarded(row.cell(header.columns.get(it))) for it in _COLUMNS)
        name = name.upper()
        # Sorting can move the header down, so classes above it count too.
        title = place < header.place and name not in classes
        if title or row.cells == rows[header.place].cells or typed in ("", UNSURE):
            continue
        if name not in classes or not _lists(words, classes[name].words):
            cause = Message("the model has no class {name!r} with these words.", name=name[:20])
            raise file.error(
                cause + Technical("Give `start=` the model that this sheet is for."), row.line
            )
        if not (tag := scheme.resolve(typed)):
            raise file.error(scheme.refusal(typed), row.line)
        if names.setdefault(name, tag) != tag:
            raise file.error(
                Message(
                    "{name} is {tag} here and {other} above. Keep one.",
                    name=name,
                    tag=tag,
                    other=names[name],
                ),
                row.line,
            )
    if not names:
        raise file.error("no class has a name yet. Fill in the column `tag`.")
    return names


def names_from(exemplars: Lexicon, tagger: Tagger, text: Given) -> dict[str, str]:
    """For each class that has any of these words, the tag that most of them have."""
    corpus = raw_text(text, tagger.tokeniser)
    classes = tagger.tag(corpus).layer("xpos")
    shares = exemplars.arrays(corpus.forms, exemplars.tags)[0]
    words = np.flatnonzero(shares.sum(axis=1)[corpus.forms.ids])
    if not len(words):
        raise InputError("none of the example words is in this text.", corpus.name)
    forms, votes = corpus.forms.ids[words], np.zeros((len(classes.values), len(exemplars.tags)))
    # One frequent example should not outvote several rarer ones.
    np.add.at(votes, classes.ids[words], shares[forms] / corpus.forms.counts()[forms, None] ** 0.5)
    rows = zip(classes.values, votes, strict=True)
    return {name: exemplars.tags[int(row.argmax())] for name, row in rows if row.any()}


def name_classes(
    tagger: Tagger | PathLike,
    text: Given,
    names: Mapping[str, str],
    *,
    exemplars: Lexicon | None = None,
    tagset: GivenTagset = None,
    seed: int = 0,
) -> Tagger:
    """A tagger in the tags that ``names`` gives to classes. It guesses at the other classes.

    A word of ``exemplars`` keeps to its listed tags, whatever its class is called.
    """
    tagger = tagger_of(tagger)
    classes = [it.name for it in word_classes(tagger)]
    if not names or set(names) - set(classes):
        raise InputError(
            Message(
                "name some of the classes {first} to {last}, and no others.",
                first=classes[0],
                last=classes[-1],
            )
        )
    scheme, upos = tagset_of(tagset), Tagset.built_in("upos")
    if not scheme and all(tag in upos for tag in names.values()):
        scheme = upos
    layer, corpus = scheme.layer if scheme else "xpos", raw_text(text, tagger.tokeniser)
    found = tagger.tag(corpus).layer("xpos")
    tags = found.recode(names.get(it, "") for it in found.values)
    tags = _corrected(corpus, tags, exemplars or Lexicon(), _OBVIOUS if scheme == upos else {})
    if not tags.where(bool).any():
        raise InputError("no word of this text is in a named class.", corpus.name)
    if unnamed := [it for it in classes if it not in names]:
        notes.warning(
            Message(
                "These classes have no name, so their tags are guessed: {unnamed}.",
                unnamed=" ".join(unnamed),
            )
        )
    record = provenance("naming classes", corpus, seed=seed, names=dict(names))
    origin = tagger.provenance | {"classes": len(classes)}
    record["ancestors"] = [{"method": tagger.method, "provenance": origin}]
    return distilled(
        corpus, tags, layer, seed, tokeniser=tagger.tokeniser, record=record, tagset=scheme
    )


def _corrected(corpus: Corpus, tags: Layer, listed: Lexicon, obvious: Mapping[int, str]) -> Layer:
    forms = corpus.forms.values
    kinds = spelling.column(spelling.properties(forms, fold(forms)), "kind").tolist()
    pairs, ids = np.unique(corpus.forms.ids * np.int64(len(tags.values)) + tags.ids, False, True)
    chosen = []
    for form, tag in zip(*np.divmod(pairs, len(tags.values)), strict=True):
        readings, name = listed.readings(forms[form]), tags.values[tag]
        if readings:
            chosen.append(name if name in readings else readings[0])
        else:
            chosen.append(name or obvious.get(kinds[form], ""))
    return Layer.of(chosen).take(ids)


def _lists(cell: str, words: list[str]) -> bool:
    """Whether the cell shows these words. An old encoding may have spoilt any that is not ASCII."""
    shown = {word for word in fold(cell.split()) if "?" not in word and word[:1].isalpha()}
    shown = set(filter(str.isascii, shown)) or shown
    return 5 * len(shown & set(fold(words))) >= 4 * len(shown)


def _scheme(tagset: GivenTagset) -> Tagset:
    return tagset_of(tagset) or Tagset.built_in("upos")
