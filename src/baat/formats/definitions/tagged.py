"""The formats of text in which each word has a tag."""

from baat.formats.registry import ContentType, Format, LazyModule
from baat.messages import Message

columns = LazyModule("corpora.columns")
conllu = LazyModule("corpora.conllu")
inline = LazyModule("corpora.inline")
preannotated = LazyModule("corpora.preannotated")
sheet = LazyModule("corpora.sheet")
vertical = LazyModule("corpora.vertical")


def _tagged(
    name: str, title: Message, extension: str, module: LazyModule, *, guessed: bool = False
) -> Format:
    """Describe a format whose module has the functions ``matches``, ``read`` and ``write``."""
    return Format(
        name,
        ContentType.TAGGED,
        title,
        (extension,),
        matches=lambda file: module.matches(file.preview()),
        guessed=guessed,
        read=module.read,
        write=module.write,
    )


FORMATS = [
    _tagged("conllu", Message("CoNLL-U (keeps it all)"), ".conllu", conllu),
    _tagged("preannotated", Message("Pre-annotated text"), ".txt", preannotated),
    _tagged(
        "vertical", Message("Vertical, for corpus query tools"), ".vrt", vertical, guessed=True
    ),
    Format(
        "csv",
        ContentType.TAGGED,
        Message("Spreadsheet (CSV)"),
        (".csv",),
        matches=sheet.matches,
        guessed=True,
        read=sheet.read,
        write=sheet.write,
        other_names=("table",),
    ),
    Format(
        "xlsx",
        ContentType.TAGGED,
        Message("Excel (XLSX)"),
        (".xlsx",),
        guessed=True,
        read=sheet.read,
        write=sheet.write_workbook,
        binary=True,
    ),
    _tagged("columns", Message("A word and its tag on each line"), ".tsv", columns, guessed=True),
    _tagged("slash", Message("word/TAG"), ".pos", inline.SLASH, guessed=True),
    _tagged("underscore", Message("word_TAG"), ".txt", inline.UNDERSCORE, guessed=True),
]
