"""The requests that the Review page sends, for tests that use no browser."""

from benchmarks.visitor import request_for, seen


def shown(who, query=""):
    return who.api(f"api/sentences?{query}")["sentences"]


def column(sentence, name):
    return [word[name] for word in sentence["words"]]


def do(who, sentence, status=200, **op):
    """Make an edit on a sentence as it was ``shown``."""
    return who.save("api/edit", request_for(sentence, **op), status)


def downloaded(who, query=""):
    return who.get(f"download/corpus/?{query}").getvalue().decode()


def edit(who, row, status=200, **op):
    """Open Review at a sentence of the database, and make an edit on it."""
    first, *later = shown(who, f"at={row.pk}")
    following = {"next": seen(later[0])} if op["kind"] == "merge_sentences" else {}
    return do(who, first, status, **op | following)
