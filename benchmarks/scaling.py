"""Every command, public function and page, at a usual size and at ten times that.

To keep the inputs and time only the rows whose names match a regular expression:
python -m benchmarks.scaling DATA FOLDER PATTERN
"""

import os
import re
import shlex
import shutil
import sys
import tempfile
import threading
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import baat
from benchmarks import history, parallel, scaling_inputs, workbench
from benchmarks.common import BAAT, apart, command, table, timed

SCALES = 1, 10
QUICK = 0.03  # Pages that take fewer CPU seconds at both sizes share a row.

# By input. What goes to out/ is dropped; another output is made when a command needs it.
COMMANDS = {
    "": """
        --help
        completion fish
        tagset show mongolian
        morphology example
        sources list
        sources tagger fra -o out/fra.baat
        demo
        tag ../1/gold.baat sentence.txt""",
    "text": """
        tag ../1/gold.baat text.txt -o tagged.conllu
        tag --confidence ../1/gold.baat text.txt
        convert tagged.conllu --to conllu
        search 'DET []{0,2} @VERB' tagged.conllu
        stats text.txt
        check text.txt
        extract text.html
        preannotate text.txt --model ../1/gold.baat --lexicon ../1/words.tsv
        select text.txt --model ../1/gold.baat --gold ../1/gold.conllu -n 2000
        ask ../1/gold.baat text.txt -n 50 -o out/sheet.xlsx
        teach ../1/gold.baat text.txt --answers answers.tsv -o out/taught.baat
        interview ../1/gold.baat text.txt --sheet out/sheet.tsv
        induce text.txt --classes 50 -o out/classes.baat
        morphology suggest text.txt
        vectors train text.txt -o text.vec
        vectors near text.vec Jesus
        vectors score text.vec related.txt
        vectors plot text.vec -o out/words.svg
        speller text.txt -o out/words.dic
        backup workspace -o backup.zip
        restore backup.zip out/workspace""",
    "gold": """
        train gold.conllu -o gold.baat
        train --method svm gold.conllu --level upos -o out/svm.baat
        train --method maxent gold.conllu --level upos -o out/maxent.baat
        evaluate gold.baat gold.conllu
        info gold.baat --gold gold.conllu
        compare gold.conllu --method crf --method tnt --folds 3
        audit gold.conllu
        agree gold.conllu second.conllu
        lexicon --gold gold.conllu -o words.tsv
        tagset infer gold.conllu
        tagset check upos gold.conllu
        publish gold.conllu --language pt --licence CC-BY-SA-4.0 -o out/data""",
    "glosses": """
        train glossed.conllu -o glossed.baat
        tag ../1/glossed.baat unglossed.txt --pretokenized --to interlinear
        convert glossed.conllu -o out/examples.docx""",
    "Bible": """
        bootstrap hat.tsv -o out/hat.baat
        dictionary ../1/gold.baat hat.tsv -o out/words.xlsx -o out/words.html
        batch bibles -o out/batch --threads 1
        sources build sources -o out/pack.baat
        topics hat.tsv
        diacritics train hat.tsv -o marks.baat
        diacritics restore marks.baat hat.txt
        morphology propose wolof wol.tsv
        morphology generate wolof --lexicon stems.tsv
        fetch hat --base-url SITE --cache out/cache --delay 0
        crawl SITE/site/ --sample ../1/hat.txt -o out/web.txt --delay 0.001""",
    "pairs": """
        align words pairs.tsv
        align sentences fra.txt hat.txt --presplit --to beads
        align tags hat.txt fra.txt --pretokenized --tagger ../1/gold.baat --name fra
        filter pairs.tsv -o out/clean.tsv
        mt train pairs.tsv -o mt.baat
        mt translate ../1/mt.baat unseen.txt
        mt score ../1/mt.baat unseen.tsv
        mt dictionary mt.baat
        publish pairs.tsv --languages fr ht --licence CC0-1.0 --reviewed -o out/data""",
}
CALLS = {
    "text": """
        baat.read("text.txt")
        baat.write(tagged, "out/tagged.conllu")
        Corpus.from_text(text)
        Corpus.from_lines(lines)
        Corpus.from_sentences(sentences)
        tagged.to_pandas()
        Corpus.from_pandas(frame)
        tagger.tag(sentences)
        tagger.tag_sents(sentences)
        tagger.probabilities(corpus)
        tagger.with_lexicon(lexicon).tag(corpus)
        baat.evaluate(tagger, tagged)
        baat.search(tagged, "DET NOUN")
        baat.Tagset.infer(tagged)
        baat.Interview(corpus, tagger).next()
        sum(map(len, map(nlp.make_doc, lines)))
        sum(map(len, nlp.pipe(lines)))""",
    "gold": """
        baat.load("gold.baat")
        trained.save("out/copy.baat")""",
}
_GROUPS = "align|diacritics|morphology|mt|sources|tagset|vectors"
_NAME = re.compile(rf"tag --\w+|train --method \w+|(?:{_GROUPS}) \w+|\S+")

Costs = dict[str, tuple[float, float | None]]
"""By row, CPU seconds and megabytes."""
Wanted = Callable[[str], Any]


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.strip().splitlines()]


def _workspace(folder: Path) -> dict[str, str]:
    """Make it anew, and give its manager's cookies."""
    files = [("gold", folder / "../1/gold.conllu"), ("text", folder / "text.txt")]
    shutil.rmtree(folder / "workspace", ignore_errors=True)
    return apart(workbench.build, str(folder / "workspace"), files)[0]


def _make(name: str, folder: Path) -> None:
    """Make a missing input, if it is the workspace or some command's output."""
    if (path := folder / name).exists():
        return
    if name == "workspace":
        _workspace(folder)
    for line in _lines("".join(COMMANDS.values())):
        if line.endswith(f" -o {path.name}"):
            _command(line, path.parent)


def _command(line: str, folder: Path) -> tuple[float, float]:
    arguments = shlex.split(line)
    for before, argument in zip(["", *arguments], arguments, strict=False):
        if before != "-o" and not argument.startswith("out/"):
            _make(argument, folder)
    shutil.rmtree(folder / "out", ignore_errors=True)
    (folder / "out").mkdir()
    return command(*BAAT, *arguments, cwd=folder, input="1\n" * 20)[1:]


@contextmanager
def _site(folder: Path) -> Iterator[str]:
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def commands(size: str, folder: Path, wanted: Wanted) -> Costs:
    names = {f"`{_NAME.match(line)[0]}`": line for line in _lines(COMMANDS[size])}
    with _site(folder) as url:
        lines = {name: line.replace("SITE", url) for name, line in names.items() if wanted(name)}
        return {name: _command(line, folder) for name, line in lines.items()}


def calls(chosen: list[str], folder: Path) -> Costs:
    """Memory is what the call itself allocates."""
    import spacy

    from baat.formats.lexicons.reading import read_lexicon

    for name in "../1/gold.baat", "gold.baat", "../1/words.tsv":
        _make(name, folder)
    os.chdir(folder)
    tagger, corpus, nlp = baat.load("../1/gold.baat"), baat.read("text.txt"), spacy.blank("xx")
    nlp.add_pipe("baat", config={"model": "../1/gold.baat"})
    text, tagged = Path("text.txt").read_text("utf-8"), tagger.tag(corpus)
    names = {"baat": baat, "Corpus": baat.Corpus, "tagger": tagger, "nlp": nlp, "text": text}
    names |= {"corpus": corpus, "tagged": tagged, "frame": tagged.to_pandas()}
    names |= {"lines": text.splitlines(), "sentences": [it.words for it in corpus]}
    names |= {"lexicon": read_lexicon("../1/words.tsv"), "trained": baat.load("gold.baat")}
    costs: Costs = {}
    for call in chosen:
        tracemalloc.start()  # This first run also loads the kernels.
        eval(call, names)
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        costs[f"`{call}`"] = timed(partial(eval, call, names))[1], peak
    return costs


def pages(folder: Path) -> Costs:
    cookies, seconds = timed(partial(_workspace, folder))
    served = workbench.pages(str(folder / "workspace"), cookies)
    return {"Adding the gold and the text": (seconds, None)} | served


def made_up(module: Any, data: Path, folder: Path) -> Costs:
    with tempfile.TemporaryDirectory() as workspace:
        seconds = apart(module.costs, data, workspace, int(folder.name))
    return {name: (cpu, None) for name, cpu in seconds.items()}


def rows(data: Path, root: Path, wanted: Wanted) -> Iterator[list[Any]]:
    folders = [scaling_inputs.made(data, root / str(scale), scale) for scale in SCALES]
    groups = [(size, partial(commands, size, wanted=wanted)) for size in COMMANDS]
    for size, listed in CALLS.items():
        if chosen := list(filter(wanted, _lines(listed))):
            groups.append((size, partial(apart, calls, chosen)))
    screens = {"project": pages, "changes": partial(made_up, history, data)}
    screens["pivots"] = partial(made_up, parallel, data)
    for size, measure in groups + [it for it in screens.items() if wanted(it[0])]:
        usual, *large = map(measure, folders if size else folders[:1])
        found = {name: [cost, *(it[name] for it in large)] for name, cost in usual.items()}
        quick = [it for it in found if size in screens and max(c[0] for c in found[it]) < QUICK]
        if quick:
            slowest = max(map(found.pop, quick), key=lambda costs: costs[1][0])
            found[f"The slowest of {len(quick)} other pages"] = slowest
        for name, costs in found.items():
            (cpu, peak), (more_cpu, more_peak) = [*costs, (None, None)][:2]
            ratio = f"{more_cpu / max(cpu, 0.0001):.1f}" if more_cpu else ""
            peaks = [round(it) if it else "" for it in (peak, more_peak)]
            times = [f"{it:.{1 + (it < 1) + (it < 0.1)}f}" if it else "" for it in (cpu, more_cpu)]
            yield [name, size, *times, ratio, *peaks]


HEADER = ["Job", "Input", "CPU s", "At 10×", "Ratio", "Peak MB", "At 10×"]


def run(data: Path) -> str:
    with tempfile.TemporaryDirectory() as root:
        return table(HEADER, rows(data.resolve(), Path(root), bool))


if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    data, root = (Path(it).resolve() for it in sys.argv[1:3])
    for row in rows(data, root, re.compile(sys.argv[3]).search):
        print(table(HEADER, [row]).splitlines()[-1], flush=True)
