"""Which licences let a text and its translations be shared."""

import re

COMMON = ("CC BY 4.0", "CC BY-SA 4.0", "CC BY-NC 4.0", "CC BY-NC-SA 4.0", "CC0", "Public domain")

_SHAREABLE = re.compile(
    r"(?:cc ?0|cc by(?: nc)?(?: sa)?|public domain|domaine public|mit|apache|odbl|odc by)"
    r"(?: v?[\d.]+)?(?: international| igo)?"
)


UNKNOWN = "unknown"


def is_shareable(licence: str) -> bool:
    """Whether this is a known licence that allows sharing a translation.

    A translation is a derivative work, so the NoDerivatives licences of Creative Commons do not.
    """
    return bool(_SHAREABLE.fullmatch(" ".join(_words(licence))))


def allows(licence: str, new_licence: str) -> bool:
    """Whether a work that is made from a text under ``licence`` may be under ``new_licence``.

    >>> allows("CC BY 4.0", "cc-by-nc-4.0"), allows("CC BY-SA 4.0", "CC BY-NC-SA 4.0")
    (True, False)
    """
    if not is_shareable(licence):
        return False
    old, new = _conditions(licence), _conditions(new_licence)
    if "sa" in old:  # ShareAlike allows only the same licence, or a later version of it.
        return old == new and _version(licence) <= (_version(new_licence) or "4.0")
    return old <= new


def identifier(licence: str) -> str:
    """The licence's id on the Hugging Face Hub.

    >>> identifier("CC BY-SA 4.0 International"), identifier("CC0"), identifier("Our own terms")
    ('cc-by-sa-4.0', 'cc0-1.0', 'other')
    """
    words = _words(licence)
    if not is_shareable(licence):
        return UNKNOWN if words == [UNKNOWN] else "other"
    if words[:2] == ["cc", "by"]:
        conditions = [word for word in words if word in ("by", "nc", "sa")]
        return "-".join(["cc", *conditions, _version(licence)]) if _version(licence) else "cc"
    others = {"cc": "cc0-1.0", "mi": "mit", "ap": "apache-2.0", "od": "odc-by"}
    return "odbl" if words[0] == "odbl" else others.get(words[0][:2], "other")


def address(licence: str) -> str:
    """The address of a Creative Commons licence's full terms, or "" for any other licence."""
    name = identifier(licence)
    if name == "cc0-1.0":
        return "https://creativecommons.org/publicdomain/zero/1.0/"
    kind, _, version = name.removeprefix("cc-").rpartition("-")
    is_creative_commons = name.startswith("cc-")
    return f"https://creativecommons.org/licenses/{kind}/{version}/" if is_creative_commons else ""


def _words(licence: str) -> list[str]:
    return re.split(r"[\s_-]+", licence.strip().lower())


def _version(licence: str) -> str:
    match = re.search(r"[1-9](\.\d)?", licence)
    return f"{float(match[0])}" if match else ""


def _conditions(licence: str) -> set[str]:
    """What the licence demands, in the terms of Creative Commons: by, nc, nd and sa."""
    words = _words(licence)
    if words[0] == "odbl":
        return {"by", "sa", "odbl"}
    if words[0] in ("mit", "apache", "odc"):
        return {"by"}
    return {"by", "nc", "nd", "sa"}.intersection(words) if words[0] == "cc" else set()
