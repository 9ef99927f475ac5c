"""The role of each USFM marker: verse text, heading or note. USX and USFX use the same names."""

from baat.formats.bibles.markup import Role

_MARKERS = {
    Role.BLOCK: "p m po pr cls pmo pm pmc pmr pi mi nb pc ph b pb q qr qc qm lh li lf lim "
    "tr th thr thc tc tcr tcc sd",
    Role.HEADING: "id ide usfm sts rem restore periph h toc toca mt mte ms mr s sr r d sp qa qd "
    "cl cp cd lit imt is ip ipi ipc im imi ipq imq ipr iq ib ili ilit iot io iex imte ie",
    Role.NOTE: "f fe ef efe x ex fm efm fig rq va vp ca cat pro ndx xt esb",
    Role.INLINE: "add addpn bk dc k nd ord pn png qs qac qt sig sls tl wj em bd it bdit no sc sup "
    "w wg wh wa wl rb jmp ref lik liv litl ior iqt ts t ta vid",
}
_ROLES = {marker: role for role, markers in _MARKERS.items() for marker in markers.split()}

# USFM has four levels of heading. unfoldingWord's tools put a fifth between chunks of verse text.
_ROLES["s5"] = Role.BLOCK

SHORT_HEADINGS = frozenset(["s", "ms", "r", "sr", "mr", "sp", "qa"])
"""The markers of headings that may interrupt a verse and are written on one line."""

_NOTE_PARTS = {"f": "fr fq fqa fk fl fw fp fv ft fdc", "x": "xo xop xk xq xta xot xnt xdc"}
NOTE_MARKERS = {part: note for note, parts in _NOTE_PARTS.items() for part in parts.split()}
"""Maps each marker that belongs inside a footnote or cross-reference to that note's marker."""


def role_of(marker: str) -> Role | None:
    """Return the role of a marker such as ``q``, ``q2`` or ``qt-s``, or None if it is unknown."""
    return _ROLES.get(marker) or _ROLES.get(without_level(marker))


def without_level(marker: str) -> str:
    """Remove a marker's number and suffix: ``q2`` gives ``q``, and ``qt-s`` gives ``qt``."""
    return marker.partition("-")[0].rstrip("0123456789")
