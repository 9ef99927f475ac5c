"""The two stages of a batch: the pack votes on every language, and then they on one another."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from baat.errors import InputError, notes
from baat.messages import Technical
from baat.progress import track
from baat.projection.batch import inputs, job
from baat.projection.batch.job import Job, Made, Settings
from baat.projection.batch.neighbours import NEIGHBOURS, Count, nearest, weight
from baat.projection.batch.report import BatchResult, LanguageResult
from baat.projection.batch.store import Stage, Store
from baat.projection.batch.workers import Workers, open_workers, run_all
from baat.projection.pack import SourcePack
from baat.storage import PathLike, container


def run_batch(
    folder: PathLike,
    output: PathLike,
    *,
    text: PathLike | None = None,
    gold: PathLike | None = None,
    reference: PathLike | None = None,
    neighbours: Count = NEIGHBOURS,
    pack: PathLike | None = None,
    encoding: str | None = None,
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
) -> BatchResult:
    """Write a tagger and a tag dictionary for each Bible in a folder, and a report on them all.

    Args:
        folder: Each file, zip or subfolder in it is one language.
        output: The folder to write. What it holds from an earlier run is not made again.
        text: A folder of raw text, in files that are named after the Bibles.
        gold: A folder of tagged text to score on, named in the same way.
        reference: A folder of dictionaries to compare with, named in the same way.
        neighbours: How many similar languages vote in the second stage, or ``"all"``.
        pack: A source pack to use in place of baat's own.
        encoding: As for ``baat.read``.
        seed: Seed for random choices.
        workers: How many languages to work on at once. The result is the same.
        scheduler: The address of a Dask cluster that you trust, to run on.

    Returns:
        A list with the figures of each language. A language that failed has an ``error``.

    Example:
        >>> results = baat.run_batch("bibles", "made", gold="gold", workers=1)
        >>> [(result.language, result.error) for result in results]
        [('wol', None)]
    """
    bibles = inputs.find_bibles(folder, [Path(it) for it in (output, text, gold, reference) if it])
    texts, golds, references = (inputs.by_language(it, bibles) for it in (text, gold, reference))
    if pack:
        SourcePack.load(pack)  # A bad one is refused once, and not by each language.
    settings = Settings(job.release(), encoding, seed)
    shared = {job.PACK: Path(pack).read_bytes()} if pack else {}

    def first_job(name: str) -> Job:
        raw = {f"text/{n}/{path.name}": path for n, path in enumerate(texts.get(name, ()))}
        files = inputs.bible_files(bibles[name]) | inputs.read_files(raw) | shared
        return Job(name, f"bible/{bibles[name].name}", files, settings)

    with open_workers(scheduler, workers) as pool, Store.opened(output) as store:
        batch = _Batch(store, pool)
        first = batch.stage(1, list(bibles), lambda name: _keyed(first_job(name)))
        peers = _peers(first, neighbours)

        def second_job(name: str) -> tuple[str, Callable[[], Job]]:
            def build() -> Job:
                begun = first_job(name)
                if begun.key() != first[name].key:
                    raise InputError("its files changed during the batch. Run it again.")
                paths = {f"peers/{peer}": first[peer].folder / job.SOURCE for peer in peers[name]}
                paths[job.VOTES] = first[name].folder / job.VOTES
                files = {place: path.read_bytes() for place, path in paths.items()}
                return replace(begun, files=begun.files | files, peer_weight=weight(neighbours))

            voters = {peer: first[peer].key for peer in peers[name]}
            return job.digest([first[name].key, voters, weight(neighbours)]), build

        second = batch.stage(2, list(peers), second_job)
        results = BatchResult()
        for name in track(bibles, "Scoring"):
            stages = [done[name] for done in (first, second) if name in done]
            result = LanguageResult(name, batch.errors.get(name), name not in batch.worked)
            if stages:
                store.publish(name, stages[-1])
                result.describe(stages, peers[name] if name in second else [])
                result.score(stages, golds.get(name, ()), references.get(name, ()))
            elif store.tagger(name).exists():
                result.notes.append("Its tagger from an earlier run was left in place.")
            results.append(result)
        results.save(store.folder)
    return results


@dataclass
class _Batch:
    store: Store
    workers: Workers
    errors: dict[str, str] = field(default_factory=dict)
    worked: set[str] = field(default_factory=set)

    def stage(
        self,
        number: int,
        names: Sequence[str],
        plan: Callable[[str], tuple[str, Callable[[], Job]]],
    ) -> dict[str, Stage]:
        """``plan`` gives a key for all that a language's stage depends on, and a way to its job."""
        keys, done = dict[str, str](), dict[str, Stage]()

        def prepare(name: str) -> Job | None:
            keys[name], build = plan(name)
            if kept := self.store.find(number, name, keys[name]):
                done[name] = kept
            return None if kept else build()

        outcomes = run_all(self.workers, job.make, names, prepare)
        label = "Projecting" if number == 1 else "Adding the neighbours' votes"
        for name, outcome in track(outcomes, label, len(names)):
            if outcome is not None:
                self.worked.add(name)
            if isinstance(outcome, Made):
                done[name] = self.store.keep(number, name, keys[name], outcome)
                self.store.publish(name, done[name])
            elif outcome is not None:
                plain = isinstance(outcome, InputError | OSError)
                cause = str(outcome) if plain else f"{type(outcome).__name__}: {outcome}"
                self.errors[name] = "In the second stage: " * (number == 2) + cause
                notes.warning("%s failed. %s", name, self.errors[name])
        return {name: done[name] for name in names if name in done}


def _keyed(ready: Job) -> tuple[str, Callable[[], Job]]:
    return ready.key(), lambda: ready


def _peers(first: Mapping[str, Stage], count: Count) -> dict[str, list[str]]:
    if not count or len(first) < 2:
        return {}
    signatures = {}
    for name, stage in first.items():
        with container.opened(stage.folder / job.SIGNATURE, job.SIGNATURE) as state:
            signatures[name] = state
    books = [book for it in signatures.values() for book in it["books"].nonzero()[0].tolist()]
    if len(books) == len(set(books)):
        notes.warning(
            Technical("These Bibles share no book. If they are parts of one, use `baat.bootstrap`.")
        )
    return {name: found for name, found in nearest(signatures, count).items() if found}
