"""What the library says in English, in the language of the interface."""

import re
from typing import Any

from django.utils.translation import gettext, pgettext

from baat.corpus import Tagset

STEP, TAGSET = "step of a job", "built-in tagset"
"""The catalogue's contexts for the labels of ``progress.track`` and for the built-in tagsets."""
BETWEEN_EXAMPLES = "; "

ERRORS = (
    "every word needs a tag before the sentence can be accepted.",
    "give from 2 to %s parts, each with something in it.",
    "this is the last word of its sentence. Merge the sentences first.",
    "merge the parts of the multiword token first.",
    "an empty node stands between these words, so they cannot be merged.",
    "a new sentence cannot begin at the first word, or inside a token.",
    "this sentence has no such word.",
    "these parts do not spell %s. Make a multiword token instead.",
    "%s is not in the tagset %s. Did you mean %s?",
    "%s is not in the tagset %s. The nearest valid tag is %s, but none is close.",
    "%s is not in the tagset %s. Did you mean %s? Retype it: some character only looks the same.",
)
"""Those that an annotator meets while tagging."""


def translated_error(message: str) -> str:
    for error in ERRORS:
        if match := re.fullmatch("(.*?)".join(map(re.escape, error.split("%s"))), message):
            return gettext(error) % match.groups()
    return message


def translated_step(label: str) -> str:
    return pgettext(STEP, label)


def translated_wording(text: str) -> str:
    """A description or joined examples. Any that is not a built-in tagset's stays as it is."""
    return pgettext(TAGSET, text)


def explained(tagset: Tagset, tag: str) -> dict[str, Any]:
    """A tag with its description and examples, as an annotator is shown it."""
    known = tagset[tag]
    shown = translated_wording(written := BETWEEN_EXAMPLES.join(known.examples))
    examples = known.examples if shown == written else shown.split(BETWEEN_EXAMPLES)
    return {"tag": tag, "description": translated_wording(known.description), "examples": examples}
