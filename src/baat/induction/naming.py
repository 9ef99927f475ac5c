"""Mapping induced word classes to tags, from a speaker's sheet or from example words."""

from collections.abc import Mapping

import numpy as np

from baat.corpus import Corpus, Layer, Lexicon, Tagset
from baat.errors import InputError, notes
from baat.formats import tables
from baat.formats.arguments import CorpusLike, TagsetLike, tagset_of
from baat.formats.lexicons.table import TAG_HEADINGS
from baat.formats.tables.writing import unescape_formula, write_table
from baat.induction.classes import raw_text, train_crf, word_classes
from baat.messages import Message, Technical
from baat.storage import InputFile, PathLike
from baat.storage.outputs import check_no_overwrite
from baat.tagging import Tagger, tagger_of
from baat.tagging.features import spelling
from baat.tagging.training import provenance
from baat.text import fold

UNSURE = "?"  # A speaker may write this in place of a tag.
# The columns of the sheet, each with the other headings that are accepted for it.
_COLUMNS = {"class": ["classe"], "words": ["mots"], "tag": [*TAG_HEADINGS, "name", "nom"]}
_FIXED_TAGS = {spelling.PUNCTUATION: "PUNCT", spelling.DIGIT: "NUM"}


def write_classes(
    path: PathLike,
    tagger: Tagger,
    names: Mapping[str, str] | None = None,
    tagset: TagsetLike = None,
) -> None:
    """Write a sheet with a row for each class. A speaker fills in its column ``tag``."""
    check_no_overwrite(path, "names")
    scheme = _tagset_or_upos(tagset)
    choices = {tag: scheme[tag].description for tag in scheme}
    write_table(path, word_classes(tagger, names).rows(), {"tag": choices})


def read_names(path: PathLike, tagger: Tagger, tagset: TagsetLike = None) -> dict[str, str]:
    """Read a filled-in sheet, and return the tag of each class that has one."""
    file = InputFile.at(path)
    scheme = _tagset_or_upos(tagset)
    classes = {word_class.name: word_class for word_class in word_classes(tagger)}
    for rows in tables.sheets(file):
        header = tables.find_header(rows, _COLUMNS, ["class", "tag"])
        if header:
            break
    else:
        raise file.error("no row names the columns class and tag. Put it back.")
    names: dict[str, str] = {}
    for index, row in enumerate(rows):
        name, words, typed = (
            unescape_formula(row.cell(header.columns.get(column))) for column in _COLUMNS
        )
        name = name.upper()
        # Sorting can move the header down, so classes above it count too.
        is_title = index < header.row_index and name not in classes
        if is_title or row.cells == rows[header.row_index].cells or typed in ("", UNSURE):
            continue
        if name not in classes or not _cell_matches(words, classes[name].words):
            cause = Message("the model has no class {name!r} with these words.", name=name[:20])
            raise file.error(
                cause + Technical("Give `start=` the model that this sheet is for."), row.line
            )
        if not (tag := scheme.resolve(typed)):
            raise file.error(scheme.unknown_tag_message(typed), row.line)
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


def names_from(exemplars: Lexicon, tagger: Tagger, text: CorpusLike) -> dict[str, str]:
    """Name each class that contains example words, by a majority vote of their tags."""
    corpus = raw_text(text, tagger.tokeniser)
    classes = tagger.tag(corpus).layer("xpos")
    form_tags = exemplars.arrays(corpus.forms, exemplars.tags)[0]
    words = np.flatnonzero(form_tags.sum(axis=1)[corpus.forms.ids])
    if not len(words):
        raise InputError("none of the example words is in this text.", corpus.name)
    forms = corpus.forms.ids[words]
    votes = np.zeros((len(classes.values), len(exemplars.tags)))
    # One frequent example should not outvote several rarer ones.
    np.add.at(
        votes, classes.ids[words], form_tags[forms] / corpus.forms.counts()[forms, None] ** 0.5
    )
    rows = zip(classes.values, votes, strict=True)
    return {name: exemplars.tags[int(row.argmax())] for name, row in rows if row.any()}


def name_classes(
    tagger: Tagger | PathLike,
    text: CorpusLike,
    names: Mapping[str, str],
    *,
    exemplars: Lexicon | None = None,
    tagset: TagsetLike = None,
    seed: int = 0,
) -> Tagger:
    """Train a tagger for the tags that ``names`` gives to the classes.

    The tags of the words in unnamed classes are guessed. A word of ``exemplars`` only gets the tags
    that are listed for it, whatever the name of its class is.
    """
    tagger = tagger_of(tagger)
    classes = [word_class.name for word_class in word_classes(tagger)]
    if not names or set(names) - set(classes):
        raise InputError(
            Message(
                "name some of the classes {first} to {last}, and no others.",
                first=classes[0],
                last=classes[-1],
            )
        )
    scheme = tagset_of(tagset)
    upos = Tagset.built_in("upos")
    if not scheme and all(tag in upos for tag in names.values()):
        scheme = upos
    layer = scheme.layer if scheme else "xpos"
    corpus = raw_text(text, tagger.tokeniser)
    predicted = tagger.tag(corpus).layer("xpos")
    tags = predicted.recode(names.get(name, "") for name in predicted.values)
    tags = _apply_lexicon(
        corpus, tags, exemplars or Lexicon(), _FIXED_TAGS if scheme == upos else {}
    )
    if not tags.where(bool).any():
        raise InputError("no word of this text is in a named class.", corpus.name)
    if unnamed := [name for name in classes if name not in names]:
        notes.warning(
            Message(
                "These classes have no name, so their tags are guessed: {unnamed}.",
                unnamed=" ".join(unnamed),
            )
        )
    record = provenance("naming classes", corpus, seed=seed, names=dict(names))
    origin = tagger.provenance | {"classes": len(classes)}
    record["ancestors"] = [{"method": tagger.method, "provenance": origin}]
    return train_crf(
        corpus, tags, layer, seed, tokeniser=tagger.tokeniser, record=record, tagset=scheme
    )


def _apply_lexicon(
    corpus: Corpus, tags: Layer, lexicon: Lexicon, fixed_tags: Mapping[int, str]
) -> Layer:
    """Replace each tag that the lexicon does not allow for its word with the first that it allows.

    Other words that have no tag get the one that ``fixed_tags`` has for their token class, if any.
    """
    forms = corpus.forms.values
    token_classes = spelling.column(spelling.properties(forms, fold(forms)), "kind").tolist()
    # Each distinct pair of a form and a tag is decided once.
    n_tags = len(tags.values)
    pairs, pair_ids = np.unique(corpus.forms.ids * np.int64(n_tags) + tags.ids, return_inverse=True)
    new_tags = []
    for form, tag_id in zip(*np.divmod(pairs, n_tags), strict=True):
        tag = tags.values[tag_id]
        allowed = lexicon.readings(forms[form])
        if allowed:
            new_tags.append(tag if tag in allowed else allowed[0])
        else:
            new_tags.append(tag or fixed_tags.get(token_classes[form], ""))
    return Layer.of(new_tags).take(pair_ids)


def _cell_matches(cell: str, words: list[str]) -> bool:
    """Return whether at least four fifths of the words in the cell are among ``words``.

    ASCII words are preferred, because saving in an old encoding may have damaged the others.
    """
    shown = {word for word in fold(cell.split()) if "?" not in word and word[:1].isalpha()}
    shown = set(filter(str.isascii, shown)) or shown
    return 5 * len(shown & set(fold(words))) >= 4 * len(shown)


def _tagset_or_upos(tagset: TagsetLike) -> Tagset:
    return tagset_of(tagset) or Tagset.built_in("upos")
