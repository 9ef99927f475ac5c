"""Which licences let a text and its translations be passed on."""

import re

COMMON = ("CC BY 4.0", "CC BY-SA 4.0", "CC BY-NC 4.0", "CC BY-NC-SA 4.0", "CC0", "Public domain")

_SHAREABLE = re.compile(
    r"(?:cc ?0|cc by(?: nc)?(?: sa)?|public domain|domaine public|mit|apache|odbl|odc by)"
    r"(?: v?[\d.]+)?(?: international| igo)?"
)


def is_shareable(licence: str) -> bool:
    """Only one that is recognised. A translation is a derivative, which CC's ND terms forbid."""
    return bool(_SHAREABLE.fullmatch(" ".join(re.split(r"[\s_-]+", licence.strip().lower()))))
