"""The Corpus Encoding Standard XML of Christodoulopoulos and Steedman's bible-corpus."""

from baat.corpus.verses import parse
from baat.formats.bibles.markup import Cutter, Role
from baat.formats.xml import Element
from baat.messages import Message


def visit(element: Element, cutter: Cutter) -> Role:
    if element.tag != "seg":
        return Role.INLINE
    if span := parse(element.get("id", "").removeprefix("b.")):
        cutter.start(*span)
    else:
        cutter.problem(Message("this id is no verse of the Bible; its text was left out."))
    return Role.VERSE
