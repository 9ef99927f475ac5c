"""Text without tags: either ordinary running text, or text with spaces between all its tokens."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from baat.corpus import Corpus
from baat.storage import InputFile
from baat.text import Tokeniser
from baat.text.sentences import split_text


def read(file: InputFile, tokeniser: Tokeniser) -> Iterator[Corpus]:
    """Split a text into sentences and words, and yield them in batches."""
    for number, batch in enumerate(split_text(file.blocks(), tokeniser)):
        corpus = replace(Corpus.from_tokens(batch), name=file.name)
        if number == 0 and not tokeniser.pretokenized:
            corpus.check_word_separators()
        yield corpus


def write_text(batches: Iterable[Corpus]) -> Iterator[str]:
    """Yield each sentence on a line, with its original spacing."""
    for corpus in batches:
        yield "".join(f"{text}\n" for text in corpus.texts())


def write_tokens(batches: Iterable[Corpus]) -> Iterator[str]:
    """Yield each sentence on a line, with a space between all its tokens."""
    for corpus in batches:
        # A no-break space keeps a word such as "100 000" in one piece when it is read again.
        words = corpus.forms.recode(form.replace(" ", "\u00a0") for form in corpus.forms.values)
        yield "".join(" ".join(sentence.words) + "\n" for sentence in replace(corpus, forms=words))
