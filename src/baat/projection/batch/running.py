"""Running the two stages of a batch.

In the first stage, the source pack votes on the words of every language. In the second stage,
similar languages of the batch also vote on each other's words.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from baat.errors import InputError, notes
from baat.messages import Technical
from baat.progress import track
from baat.projection.batch import inputs, job
from baat.projection.batch.job import Job, JobOutput, Settings
from baat.projection.batch.neighbours import NEIGHBOURS, Count, nearest, weight
from baat.projection.batch.report import BatchResult, LanguageResult
from baat.projection.batch.store import Stage, Store
from baat.projection.batch.workers import Workers, open_workers, run_all
from baat.projection.pack import SourcePack
from baat.storage import PathLike, container

Plan = tuple[str, Callable[[], Job]]
"""A hash of everything that a job depends on, and a function that builds the job.

The job is built only if no saved result has that hash.
"""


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
    other_folders = [Path(path) for path in (output, text, gold, reference) if path]
    bibles = inputs.find_bibles(folder, other_folders)
    texts = inputs.by_language(text, bibles)
    golds = inputs.by_language(gold, bibles)
    references = inputs.by_language(reference, bibles)
    if pack:
        SourcePack.load(pack)  # An invalid pack is reported once here, and not for each language.
    settings = Settings(job.release(), encoding, seed)
    pack_file = {job.PACK: Path(pack).read_bytes()} if pack else {}

    def first_job(name: str) -> Job:
        raw = {
            f"text/{number}/{path.name}": path for number, path in enumerate(texts.get(name, ()))
        }
        files = inputs.bible_files(bibles[name]) | inputs.read_files(raw) | pack_file
        return Job(name, f"bible/{bibles[name].name}", files, settings)

    with open_workers(scheduler, workers) as pool, Store.opened(output) as store:
        batch = _Batch(store, pool)
        first = batch.stage(1, list(bibles), lambda name: _plan_of(first_job(name)))
        peers = _find_neighbours(first, neighbours)

        def second_job(name: str) -> Plan:
            def build() -> Job:
                earlier_job = first_job(name)
                if earlier_job.key() != first[name].key:
                    raise InputError("its files changed during the batch. Run it again.")
                paths = {f"peers/{peer}": first[peer].folder / job.SOURCE for peer in peers[name]}
                paths[job.VOTES] = first[name].folder / job.VOTES
                files = {relative_path: path.read_bytes() for relative_path, path in paths.items()}
                return replace(
                    earlier_job, files=earlier_job.files | files, peer_weight=weight(neighbours)
                )

            peer_keys = {peer: first[peer].key for peer in peers[name]}
            return job.digest([first[name].key, peer_keys, weight(neighbours)]), build

        second = batch.stage(2, list(peers), second_job)
        results = BatchResult()
        for name in track(bibles, "Scoring"):
            stages = [finished[name] for finished in (first, second) if name in finished]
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
    """Runs the stages, and records which languages failed and which needed any work."""

    store: Store
    workers: Workers
    errors: dict[str, str] = field(default_factory=dict)
    worked: set[str] = field(default_factory=set)

    def stage(
        self,
        number: int,
        names: Sequence[str],
        plan: Callable[[str], Plan],
    ) -> dict[str, Stage]:
        """Run one stage for these languages, reusing saved results. Return those that finished."""
        keys: dict[str, str] = {}
        done: dict[str, Stage] = {}

        def prepare(name: str) -> Job | None:
            keys[name], build = plan(name)
            saved = self.store.find(number, name, keys[name])
            if saved is None:
                return build()
            done[name] = saved
            return None

        outcomes = run_all(self.workers, job.make, names, prepare)
        label = "Projecting" if number == 1 else "Adding the neighbours' votes"
        for name, outcome in track(outcomes, label, len(names)):
            if outcome is not None:
                self.worked.add(name)
            if isinstance(outcome, JobOutput):
                done[name] = self.store.save(number, name, keys[name], outcome)
                self.store.publish(name, done[name])
            elif outcome is not None:
                is_user_error = isinstance(outcome, InputError | OSError)
                cause = str(outcome) if is_user_error else f"{type(outcome).__name__}: {outcome}"
                self.errors[name] = f"In the second stage: {cause}" if number == 2 else cause
                notes.warning("%s failed. %s", name, self.errors[name])
        return {name: done[name] for name in names if name in done}


def _plan_of(ready: Job) -> Plan:
    """Return the plan of a job that is already built."""
    return ready.key(), lambda: ready


def _find_neighbours(first: Mapping[str, Stage], count: Count) -> dict[str, list[str]]:
    """Return the languages that vote on each language in the second stage, if it has any."""
    if not count or len(first) < 2:
        return {}
    signatures = {}
    for name, stage in first.items():
        with container.opened(stage.folder / job.SIGNATURE, job.SIGNATURE) as state:
            signatures[name] = state
    books = [
        book
        for signature in signatures.values()
        for book in signature["books"].nonzero()[0].tolist()
    ]
    if len(books) == len(set(books)):
        notes.warning(
            Technical("These Bibles share no book. If they are parts of one, use `baat.bootstrap`.")
        )
    return {name: others for name, others in nearest(signatures, count).items() if others}
