"""The phrase-based translator: its scores, and what it costs."""

from pathlib import Path
from tempfile import TemporaryDirectory

from baat import translation
from baat.formats.bitexts import read_bitext, write_bitext
from baat.translation.translator import swap_sides
from benchmarks.common import BAAT, command, table


def _halves(pairs, last):
    cut = len(pairs) - last
    return [pairs.select(range(cut))], pairs.select(range(cut, len(pairs)))


def run(data: Path) -> str:
    def bible(source, target):
        files = data / f"sources/bibles/{source}.tsv.gz", data / f"bibles/{target}.tsv.gz"
        return read_bitext(*files)

    news, test = (
        read_bitext(data / f"parallel/mafand/fr-wol.{it}.tsv") for it in ("train", "test")
    )
    both, mongolian = [news, bible("fra", "wol")], read_bitext(data / "parallel/ntrex/eng-mon.tsv")
    tasks = [
        ("French to Wolof", "MAFAND train and Bible", both, test, False),
        ("Wolof to French", "MAFAND train and Bible", both, test, True),
        ("French to Wolof", "MAFAND train", [news], test, False),
        ("French to Wolof", "Bible", both[1:], test, False),
        ("English to Mongolian", "NTREX but its last 400", *_halves(mongolian, 400), False),
        ("English to Swahili", "Bible but its last 400", *_halves(bible("eng", "swa"), 400), False),
    ]
    rows = []
    with TemporaryDirectory() as folder:
        model, lines = Path(folder, "model.baat"), Path(folder, "lines.txt")
        for direction, name, bitexts, held, reverse in tasks:
            files = [Path(folder, f"{number}.jsonl") for number in range(len(bitexts))]
            for bitext, file in zip(bitexts, files, strict=True):
                write_bitext(bitext, file)
            training = command(*BAAT, "mt", "train", *files, *["--reverse"] * reverse, "-o", model)
            lines.write_text("\n".join(held.target if reverse else held.source), encoding="utf-8")
            speed = round(len(held) / command(*BAAT, "mt", "translate", model, lines).cpu)
            score = translation.score(
                translation.load(model), swap_sides(held) if reverse else held
            )
            costs = training.cpu, round(training.megabytes), speed
            rows.append([direction, name, *score.model, *score.copy, *costs])
    scores = "BLEU", "chrF", "Copy BLEU", "Copy chrF"
    return table(
        ["Direction", "Trained on", *scores, "Training, CPU s", "MB", "Lines a CPU s"], rows
    )
