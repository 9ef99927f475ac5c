"""What each USFM marker means for verse text. USX and USFX use the same names."""

from baat.formats.bibles.markup import Role

_MARKERS = {
    Role.BLOCK: "p m po pr cls pmo pm pmc pmr pi mi nb pc ph b pb q qr qc qm lh li lf lim "
    "tr th thr thc tc tcr tcc",
    Role.HEADING: "id ide usfm sts rem restore periph h toc toca mt mte ms mr s sr r d sp sd qa qd "
    "cl cp cd lit imt is ip ipi ipc im imi ipq imq ipr iq ib ili iot io iex imte ie",
    Role.NOTE: "f fe ef efe x ex fm fig rq va vp ca cat pro ndx xt esb",
    Role.INLINE: "add addpn bk dc k nd ord pn png qs qac qt sig sls tl wj em bd it bdit no sc sup "
    "w wg wh wa wl rb jmp ref lik liv litl ior iqt ts t vid",
}
_ROLES = {marker: role for role, markers in _MARKERS.items() for marker in markers.split()}


def role_of(marker: str) -> Role | None:
    """The role of ``q``, ``q2``, ``tc1-2`` or ``qt-s``; None if USFM has no such marker."""
    return _ROLES.get(marker.partition("-")[0].rstrip("0123456789"))
