"""Which licences let a text and its translations be shared."""

import re

COMMON = ("CC BY 4.0", "CC BY-SA 4.0", "CC BY-NC 4.0", "CC BY-NC-SA 4.0", "CC0", "Public domain")

_SHAREABLE = re.compile(
    r"(?:cc ?0|cc by(?: nc)?(?: sa)?|public domain|domaine public|mit|apache|odbl|odc by)"
    r"(?: v?[\d.]+)?(?: international| igo)?"
)


def is_shareable(licence: str) -> bool:
    """Whether this is a known licence that allows sharing a translation.

    A translation is a derivative work, so the NoDerivatives licences of Creative Commons do not.
    """
    return bool(_SHAREABLE.fullmatch(" ".join(re.split(r"[\s_-]+", licence.strip().lower()))))
