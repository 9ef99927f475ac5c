"""Reading Word 97-2003 files (``.doc``), by converting them with LibreOffice or antiword."""

from pathlib import Path
from tempfile import TemporaryDirectory

from baat.errors import InputError
from baat.formats import xml
from baat.formats.documents import docx, programs
from baat.formats.documents.document import MAX_BYTES, PASSWORD_PROTECTED, Document, from_utf16
from baat.messages import Message
from baat.storage import InputFile

_ENCRYPTED_DOCX = "EncryptedPackage".encode("utf-16-le")
"""A DOCX with a password is stored in the same container as a DOC, under this stream name."""
# LibreOffice runs with a temporary profile that blocks macros and links to pictures on the web.
_LIBREOFFICE_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
</item></oor:items>"""


def read(file: InputFile) -> Document:
    data = file.read_bytes(MAX_BYTES)
    if _ENCRYPTED_DOCX in data:
        raise file.error(PASSWORD_PROTECTED)
    # LibreOffice is tried first. antiword is faster, but loses the footnotes of some files.
    converters = {"soffice": _read_with_libreoffice, "antiword": _read_with_antiword}
    installed = {}
    for name, convert in converters.items():
        if program := programs.find(name):
            installed[program] = convert
    if not installed:
        advice = Message("Save it as DOCX, or install LibreOffice or antiword.")
        raise file.error(Message("this is an old Word file, which needs a converter.") + advice)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy = Path(folder, "document.doc")
        copy.write_bytes(data)
        for program, convert in installed.items():
            if document := convert(program, copy, file.name):
                return document
    raise file.error(
        "this old Word file could not be converted. It may be damaged or have a password. "
        "Save it as DOCX."
    )


def _read_with_antiword(program: str, path: Path, name: str) -> Document | None:
    """Convert the file to DocBook XML and read that. Return None if the conversion fails."""
    # antiword's plain text output wraps the cells of tables. DocBook keeps each cell whole.
    output = programs.run([program, "-m", "UTF-8.txt", "-x", "db", path])
    if not output:
        return None
    try:
        docbook = from_utf16(output.decode("utf-8", "surrogatepass"))
        root = xml.parse(InputFile.of(name, docbook.encode()))
    except (UnicodeError, InputError):
        return None
    footnotes = []
    for note in list(root.iter("footnote")):
        footnotes.append(_text(note))
        note.clear(keep_tail=True)  # type: ignore[call-arg]
    blocks = root.xpath(
        "chapter//*[self::title or self::entry or self::para[not(.//entry|.//para)]]"
    )
    return Document.of(map(_text, blocks), footnotes, root.findtext("bookinfo/title") or "")  # type: ignore[arg-type]


def _text(element: xml.Element) -> str:
    return "".join(map(str, element.itertext()))


def _read_with_libreoffice(program: str, path: Path, name: str) -> Document | None:
    """Convert the file to DOCX and read that. Return None if the conversion fails."""
    profile = path.with_name("profile")
    (profile / "user").mkdir(parents=True)
    (profile / "user" / "registrymodifications.xcu").write_text(
        _LIBREOFFICE_SETTINGS, encoding="utf-8"
    )
    options = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--infilter=MS Word 97"]
    programs.run([program, *options, "--convert-to", "docx", "--outdir", path.parent, path])
    converted = path.with_suffix(".docx")
    return docx.read(InputFile.of(name, converted.read_bytes())) if converted.exists() else None
