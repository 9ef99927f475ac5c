"""Neural translation from French to Wolof: the SenCorpus paper's Table 9, and the defaults.

This takes over an hour on one core.
"""

from functools import partial
from pathlib import Path

from baat import translation
from baat.formats.bitexts import read_bitext
from benchmarks.common import table, timed

PAPER = {"lstm": 56.69, "lstm-attention": 63.89, "bilstm": 68.03, "bilstm-attention": 72.27}
"""Table 9 of Nguer et al. (2020): token accuracy on their own validation set."""
EPOCHS = 3
MINUTES = {"bilstm-attention": 50, "transformer": 12}
COLUMNS = ["BLEU", "chrF", "Token accuracy", "Training, CPU minutes", "Lines a CPU s"]


def _figures(data, method, **settings):
    import torch

    torch.set_num_threads(1)
    news, test = (
        read_bitext(data / f"parallel/mafand/fr-wol.{it}.tsv") for it in ("train", "test")
    )
    bible = read_bitext(data / "sources/bibles/fra.tsv.gz", data / "bibles/wol.tsv.gz")
    model, training = timed(partial(translation.train, [news, bible], method=method, **settings))
    score, scoring = timed(partial(translation.score, model, test))
    accuracy = score.figures["token accuracy"]
    return [*score.model, accuracy, training / 60, round(len(test) / scoring)]


def table_9(data: Path) -> str:
    rows = [
        [method, *_figures(data, method, preset="sencorpus", epochs=EPOCHS), published]
        for method, published in PAPER.items()
    ]
    return table(["Method", *COLUMNS, "The paper's accuracy"], rows)


def run(data: Path) -> str:
    rows = [[it, *_figures(data, it, minutes=minutes)] for it, minutes in MINUTES.items()]
    return f"{table_9(data)}\n{table(['Method', *COLUMNS], rows)}"
