"""The name of the library function that each command calls."""

import click

FUNCTIONS = {
    "serve": "serve",
    "backup": "backup",
    "restore": "restore",
    "demo": "demo",
    "bootstrap": "bootstrap",
    "batch": "run_batch",
    "train": "train",
    "induce": "induce",
    "sources build": "build_sources",
    "sources list": "list_sources",
    "sources tagger": "source_tagger",
    "ask": "ask",
    "teach": "teach",
    "interview": "Interview",
    "tag": "tag",
    "evaluate": "evaluate",
    "info": "describe",
    "compare": "compare",
    "search": "search",
    "select": "select",
    "agree": "agree",
    "audit": "audit",
    "preannotate": "preannotate",
    "lexicon": "merge_lexicons",
    "morphology example": "example_affixes",
    "morphology generate": "generate_forms",
    "morphology propose": "propose_stems",
    "morphology suggest": "suggest_affixes",
    "vectors near": "nearest_words",
    "vectors plot": "plot_vectors",
    "vectors score": "score_vectors",
    "vectors train": "train_vectors",
    "topics": "topics",
    "align sentences": "align_sentences",
    "align tags": "align_tags",
    "align words": "align_words",
    "filter": "filter_pairs",
    "mt dictionary": "translator_dictionary",
    "mt score": "score_translator",
    "mt train": "train_translator",
    "mt translate": "translate",
    "fetch": "fetch",
    "extract": "extract",
    "crawl": "crawl",
    "check": "check",
    "diacritics restore": "restore_diacritics",
    "diacritics train": "train_diacritics",
    "convert": "convert",
    "stats": "stats",
    "tagset check": "check_tagset",
    "tagset infer": "infer_tagset",
    "tagset show": "show_tagset",
}
"""Each function is an attribute of ``baat``. Its parameters have the names of the options."""


def command_name(ctx: click.Context) -> str:
    """Return the words after ``baat`` in the running command, such as ``mt train``."""
    return ctx.command_path.removeprefix(ctx.find_root().command_path).strip()
