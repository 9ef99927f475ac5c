"""The Corpus Encoding Standard XML of Christodoulopoulos and Steedman's bible-corpus."""

from baat.corpus.verses import parse
from baat.formats.bibles.markup import Role, VerseBuilder
from baat.formats.xml import Element
from baat.messages import Message


def visit(element: Element, builder: VerseBuilder) -> Role:
    """Start a verse at each ``seg`` element, whose id looks like ``b.MAT.1.1``."""
    if element.tag != "seg":
        return Role.INLINE
    if span := parse(element.get("id", "").removeprefix("b.")):
        builder.start_span(*span)
    else:
        builder.add_warning(Message("this id is no verse of the Bible; its text was left out."))
    return Role.VERSE
