"""The books of the Bible, and the names that files give them."""

import re
from functools import cache

from baat.text.normalisation import fold, plain

# Each row has a book's USFM code, number of chapters, OSIS code, English name and French name.
# After these come the abbreviations that are not simply the start of one book's name.
# The first 66 books are in the order that nearly every Bible database uses.
_TABLE = """\
GEN,50,Gen,Genesis,Genèse,Gn
EXO,40,Exod,Exodus,Exode
LEV,27,Lev,Leviticus,Lévitique,Lv
NUM,36,Num,Numbers,Nombres,Nb,Nm
DEU,34,Deut,Deuteronomy,Deutéronome,Dt
JOS,24,Josh,Joshua,Josué
JDG,21,Judg,Judges,Juges,Jg
RUT,4,Ruth,Rt
1SA,31,1Sam,1 Samuel,1Sm
2SA,24,2Sam,2 Samuel,2Sm
1KI,22,1Kgs,1 Kings,1 Rois
2KI,25,2Kgs,2 Kings,2 Rois
1CH,29,1Chr,1 Chronicles,1 Chroniques
2CH,36,2Chr,2 Chronicles,2 Chroniques
EZR,10,Ezra,Esdras,Esd
NEH,13,Neh,Nehemiah,Néhémie
EST,10,Esth,Esther
JOB,42,Job,Jb
PSA,150,Ps,Psalms,Psaumes
PRO,31,Prov,Proverbs,Proverbes,Pr
ECC,12,Eccl,Ecclesiastes,Ecclésiaste,Qohélet,Ec
SNG,8,Song,Song of Solomon,Cantique des Cantiques,Song of Songs,SOL,Ct
ISA,66,Isa,Isaiah,Ésaïe,Isaïe,És
JER,52,Jer,Jeremiah,Jérémie,Jr
LAM,5,Lam,Lamentations de Jérémie,Lm
EZK,48,Ezek,Ezekiel,Ézéchiel,Éz
DAN,12,Dan,Daniel,Dn
HOS,14,Hos,Hosea,Osée
JOL,3,Joel,Jl
AMO,9,Amos
OBA,1,Obad,Obadiah,Abdias
JON,4,Jonah,Jonas,Jnh
MIC,7,Mic,Micah,Michée
NAM,3,Nah,Nahum,Nahoum
HAB,3,Hab,Habakkuk,Habacuc,Habaquq
ZEP,3,Zeph,Zephaniah,Sophonie,So
HAG,2,Hag,Haggai,Aggée
ZEC,14,Zech,Zechariah,Zacharie
MAL,4,Mal,Malachi,Malachie,Ml
MAT,28,Matt,Matthew,Matthieu,Mathieu,Mt
MRK,16,Mark,Marc,Mk,Mc,Mr
LUK,24,Luke,Luc,Lk,Lc
JHN,21,John,Jean,Jn
ACT,28,Acts,Acts of the Apostles,Actes des Apôtres
ROM,16,Rom,Romans,Romains,Rm
1CO,16,1Cor,1 Corinthians,1 Corinthiens
2CO,13,2Cor,2 Corinthians,2 Corinthiens
GAL,6,Gal,Galatians,Galates
EPH,6,Eph,Ephesians,Éphésiens,Ép
PHP,4,Phil,Philippians,Philippiens,PHI,Ph
COL,4,Col,Colossians,Colossiens
1TH,5,1Thess,1 Thessalonians,1 Thessaloniciens
2TH,3,2Thess,2 Thessalonians,2 Thessaloniciens
1TI,6,1Tim,1 Timothy,1 Timothée,1Tm
2TI,4,2Tim,2 Timothy,2 Timothée,2Tm
TIT,3,Titus,Tite,Tt
PHM,1,Phlm,Philemon
HEB,13,Heb,Hebrews,Hébreux
JAS,5,Jas,James,Jacques,Jc,Jm
1PE,5,1Pet,1 Peter,1 Pierre,1Pt
2PE,3,2Pet,2 Peter,2 Pierre,2Pt
1JN,5,1John,1 Jean
2JN,1,2John,2 Jean
3JN,1,3John,3 Jean
JUD,1,Jude,Jd
REV,22,Rev,Revelation of John,Apocalypse,Revelations
TOB,14,Tob,Tobit,Tobie,Tb
JDT,16,Jdt,Judith
ESG,10,EsthGr,Greek Esther,AddEsth
WIS,19,Wis,Wisdom of Solomon,Sagesse,Sg
SIR,51,Sir,Sirach,Siracide
BAR,6,Bar,Baruch
LJE,1,EpJer,Letter of Jeremiah,Lettre de Jérémie
S3Y,1,PrAzar,Prayer of Azariah
SUS,1,Sus,Susanna,Suzanne
BEL,1,Bel,Bel and the Dragon
1MA,16,1Macc,1 Maccabees
2MA,15,2Macc,2 Maccabees
3MA,7,3Macc,3 Maccabees
4MA,18,4Macc,4 Maccabees
1ES,9,1Esd,1 Esdras
2ES,16,2Esd,2 Esdras
MAN,1,PrMan,Prayer of Manasseh
PS2,1,AddPs
ODA,14,Odes
PSS,18,PssSol
EZA,12,4Ezra
JUB,50,Jub
ENO,108,1En
DAG,14,DanGr"""
_ROWS = [row.split(",") for row in _TABLE.splitlines()]

CODES = {number: row[0] for number, row in enumerate(_ROWS, 1)}
"""Each book's USFM code by its number: Genesis is 1, Matthew 40 and Revelation 66."""
OSIS_CODES = {number: row[2] for number, row in enumerate(_ROWS, 1)}
"""Each book's OSIS code by its number."""
NUMBERS = {code: number for number, code in CODES.items()}
"""Each book's number by its USFM code."""
CHAPTERS = {number: int(row[1]) for number, row in enumerate(_ROWS, 1)}
"""How many chapters each book has, by its number."""
NEW_TESTAMENT = range(NUMBERS["MAT"], NUMBERS["REV"] + 1)


_ROMAN_NUMERALS = {"i": "1", "ii": "2", "iii": "3", "iv": "4"}


@cache
def book_number(name: str) -> int | None:
    """The number of the book with this code, or this English or French name or abbreviation.

    The start of a name is enough, if only one book begins in that way.
    """
    key = _normalised(name)
    numbers = _numbers_by_name()
    if key in numbers:
        return numbers[key]
    if len(key) < 2 or key.isdecimal():
        return None
    books = {book for full_name, book in numbers.items() if full_name.startswith(key)}
    return books.pop() if len(books) == 1 else None


@cache
def _numbers_by_name() -> dict[str, int]:
    numbers = {}
    for number, (code, _chapters, *names) in enumerate(_ROWS, 1):
        for name in [code, *names]:
            numbers[_normalised(name)] = number
    return numbers


def _normalised(name: str) -> str:
    """The name without case, accents, spaces and dots: ``II Rois`` becomes ``2rois``."""
    key = plain(fold([name.strip()]))[0]
    key = re.sub(r"^(i{1,3}|iv)[ .]", lambda match: _ROMAN_NUMERALS[match[1]], key)
    return re.sub(r"[\s._]", "", key)
