"""``baat.publish``: making a data set from tagged texts or sentence pairs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from baat.collection.partition import PARTS
from baat.corpus import Bitext, Tagset
from baat.corpus.bitext import Languages
from baat.errors import InputError, notes, without_notes
from baat.formats.arguments import TagsetLike, tagset_of
from baat.formats.bitexts.units import UNNAMED, language_code, language_codes
from baat.messages import Message, Technical
from baat.sharing.publishing.credits import Credit, choose_licence
from baat.sharing.publishing.dataset import Dataset, check_new_folder
from baat.sharing.publishing.examples import GUESSED, LEAKED, Example, examples_of, number_repeats
from baat.sharing.publishing.inputs import Part, Publishable, read_parts
from baat.sharing.publishing.splits import assign_splits
from baat.storage import PathLike

_REVIEWED_ADVICE = Technical(
    "If people have checked all of it, give `reviewed=True`.",
    elsewhere=Message("If people have checked all of it, tick that box."),
)


def publish(
    files: Publishable | Sequence[Publishable],
    output: PathLike,
    *,
    licence: str | None = None,
    credits: str | Sequence[str] = (),
    name: str | None = None,
    language: str | None = None,
    tagset: TagsetLike = None,
    languages: Languages | None = None,
    split: float = 10,
    previous: PathLike | None = None,
    reviewed: bool = False,
    permission: bool = False,
    encoding: str | None = None,
) -> Dataset:
    """Write a tagged or parallel corpus as a folder that is ready to share.

    The folder has train, validation and test splits, a licence, statistics and a data card.
    Hugging Face ``datasets`` loads it. What a program guessed is left out.

    Args:
        files: Tagged texts or sentence pairs: files, folders, corpora or bitexts. A file with
            ``train``, ``dev`` or ``test`` in its name stays in that split.
        output: A new or empty folder.
        licence: The licence of the data set, such as ``"CC BY 4.0"``. By default it is the
            strictest licence of the texts. Give it if any text's licence is unknown, to say that
            you have the right to share that text.
        credits: The people who made the corpus.
        name: The title of the data set. By default it is the name of the folder.
        language: The name or code of the language of tagged text.
        tagset: The tagset of tagged text, its file or its built-in name. The data set then has
            the tagset, and the UPOS and the features that the tags imply.
        languages, encoding: As for baat.read_bitext.
        split: The percentage for validation, and the same for test.
        previous: An earlier release of the data set. Its sentences keep their splits.
        reviewed: People have checked all of it, even what a tagger or an aligner first made.
        permission: The owners of the texts allow ``licence``, although their own licences do not.

    Returns:
        The data set. Print it to see its statistics.

    Example:
        >>> dataset = baat.publish("gold.conllu", "my-corpus", licence="CC BY 4.0", language="wo")
        >>> len(baat.read("my-corpus"))
        40
    """
    folder = Path(output)
    check_new_folder(folder)
    dataset = build_dataset(
        read_parts(files, languages, encoding),
        name or folder.absolute().name,
        licence=licence,
        credits=[credits] if isinstance(credits, str) else credits,
        language=language,
        tagset=tagset_of(tagset),
        split=split,
        previous=_splits_by_key(previous) if previous else {},
        reviewed=reviewed,
        permission=permission,
    )
    dataset.save(folder)
    return dataset


def build_dataset(
    parts: Sequence[Part],
    name: str,
    *,
    licence: str | None = None,
    credits: Sequence[str] = (),
    language: str | None = None,
    tagset: Tagset | None = None,
    split: float = 10,
    previous: Mapping[str, str] | None = None,
    reviewed: bool = False,
    permission: bool = False,
    remarks: Sequence[str] = (),
) -> Dataset:
    """Make a data set in memory. ``remarks`` go on its card. ``publish`` describes the rest."""
    if not 0 <= split <= 50:
        raise InputError(Technical("`split=` must be from 0 to 50."))
    pair_languages = _pair_languages(parts)
    if tagset and all(pair_languages):
        raise InputError(Technical("`tagset=` is for tagged text, and these are sentence pairs."))
    codes = [language_code(language)] if language else []
    left_out = Counter[str]()
    examples: list[Example] = []
    texts: list[Credit] = []
    for part in parts:
        if found := list(examples_of(part, pair_languages, reviewed, left_out, tagset)):
            examples += found
            texts += part.credits
    if not examples:
        if left_out[GUESSED]:
            problem = Message("all of this is a program's guess, so there is nothing to publish.")
            raise InputError(problem + (None if reviewed else _REVIEWED_ADVICE))
        raise InputError("no sentence is finished, so there is nothing to publish.")
    texts = list(dict.fromkeys(texts))
    licence = choose_licence(texts, (licence or "").strip(), permission)
    if left_out[GUESSED]:
        note = Message("Left out as a program's guess: {count:,}.", count=left_out[GUESSED])
        notes.warning(note + (None if reviewed else _REVIEWED_ADVICE))

    for example, assigned in zip(
        examples, assign_splits(examples, split, previous or {}), strict=True
    ):
        example.split = assigned or ""
        left_out[LEAKED] += assigned is None
    splits = {name: [example for example in examples if example.split == name] for name in PARTS}
    for members in splits.values():
        number_repeats(members)
    return Dataset(
        name=" ".join(name.split()),
        languages=pair_languages if all(pair_languages) else codes,
        splits={name: members for name, members in splits.items() if members},
        licence=licence,
        credits=credits,
        texts=texts,
        left_out=+left_out,
        reviewed=reviewed,
        permission=permission,
        remarks=remarks,
        tagset=tagset,
    )


def _pair_languages(parts: Sequence[Part]) -> Languages:
    """The codes of the two languages of sentence pairs, or two empty strings for tagged text."""
    bitexts = [part.content for part in parts if isinstance(part.content, Bitext)]
    if not bitexts:
        return "", ""
    if len(bitexts) < len(parts):
        problem = Message("this holds sentence pairs, but other files hold tagged text.")
        raise InputError(problem + Message("Publish each kind by itself."), bitexts[0].name)
    for bitext in bitexts:
        if set(codes := language_codes(bitext.languages)).isdisjoint(UNNAMED):
            return codes
    problem = Message("a data set must name its two languages.")
    advice = Technical("Give their codes: `languages=('fr', 'wo')`.")
    raise InputError(problem + advice, bitexts[0].name)


def _splits_by_key(folder: PathLike) -> dict[str, str]:
    """The split of each duplicate key in an earlier release."""
    with without_notes():
        parts = read_parts(folder, None, None)
        languages = _pair_languages(parts)
        examples = [row for part in parts for row in examples_of(part, languages, True, Counter())]
    if not (splits := {key: row.split for row in examples if row.split for key in row.keys}):
        raise InputError(Technical("this has no splits. Give a published folder."), str(folder))
    return splits
