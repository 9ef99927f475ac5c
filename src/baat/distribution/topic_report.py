"""Topics as plain text and as a page."""

from collections.abc import Iterator
from html import escape

from baat.distribution.topics import Document, Topics
from baat.reporting import Table, percent
from baat.reporting.html import document
from baat.reporting.plots import bar_chart

_COHERENCE = "Coherence runs from -1 to 1; at 0 the words share passages only by chance."


def topics_table(found: Topics) -> Table:
    rows = [
        [str(number), " ".join(it.words), percent(it.share), f"{it.coherence:.2f}"]
        for number, it in enumerate(found.topics, 1)
    ]
    note = f"{_COHERENCE} The mean is {found.coherence:.2f}."
    return Table("Topics", ["topic", "top words", "share", "coherence"], rows, 2, note)


def documents_table(found: Topics) -> Table:
    rows = [[it.name, _main_topics(it)] for it in found.documents]
    return Table("Topics of each document", ["document", "main topics"], rows, 2)


def topics_page(found: Topics) -> str:
    summary = (
        f"{len(found.topics)} topics in {len(found.documents):,} documents, "
        f"learned from {found.words:,} content words."
    )
    parts = [
        f"<h1>Topics</h1>\n<p>{summary}</p>",
        topics_table(found).html(),
        *(part for topic in range(len(found.topics)) for part in _section(found, topic)),
        "<h2>Documents</h2>",
        documents_table(found).html(),
        f"<h2>Common words left out</h2>\n<p dir=auto>{escape(' '.join(found.dropped))}</p>",
    ]
    return document("Topics", parts)


def _section(found: Topics, topic: int) -> Iterator[str]:
    words = found.topics[topic].words
    yield f"<h2>{topic + 1}. <bdi>{escape(', '.join(list(words)[:3]))}</bdi></h2>"
    bars = {word: {"": 100 * chance} for word, chance in words.items()}
    yield f"<figure>{bar_chart(bars, title='Share of the topic, in %')}</figure>"
    typical = (f"{it.name} ({percent(it.shares[topic], 0)})" for it in found.typical(topic))
    yield f"<p>Strongest in: {escape('; '.join(typical))}</p>"


def _main_topics(text: Document) -> str:
    first, *others = sorted(enumerate(text.shares, 1), key=lambda it: -it[1])[:3]
    main = [first, *(it for it in others if it[1] >= 0.1)]
    return ", ".join(f"{number} ({percent(share, 0)})" for number, share in main)
