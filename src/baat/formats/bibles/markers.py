"""What each USFM marker means for verse text. USX and USFX use the same names."""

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
"""Those that may interrupt a verse, and that are written on one line."""

_PARTS = {"f": "fr fq fqa fk fl fw fp fv ft fdc", "x": "xo xop xk xq xta xot xnt xdc"}
NOTE_OF = {part: note for note, parts in _PARTS.items() for part in parts.split()}
"""The markers that belong inside a footnote or a cross-reference, with the marker of that note."""


def role_of(marker: str) -> Role | None:
    """The role of ``q``, ``q2``, ``tc1-2`` or ``qt-s``; None if running text has no such marker."""
    return _ROLES.get(marker) or _ROLES.get(without_level(marker))


def without_level(marker: str) -> str:
    return marker.partition("-")[0].rstrip("0123456789")
