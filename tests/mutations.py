"""Seeded damage to files: what slips of the hand, editors and bad copies do."""

import io
import re
import zipfile

from samples import zipped

ODD = [*"\t\n\r \"'\\/|,;:_-<>&#=*()[]{}.0\0\x1a\x0b\x85\xa0\u0301\u2028\ufeff²٣İ😀"]
ODD += ["", "-1", "999", "9" * 30, "9" * 5000, "1e999", "nan", "null", "true", "[]", "{}", '""']
ODD += ["1-0", "1:1", "&#0;", "\\v ", "\\c ", "\\u", "U+FFFFFF", "_<", "XFD1048576"]
_PIECE = re.compile(rb"\d+|[A-Za-z\x80-\xff]+|.", re.DOTALL)


def mutated(data, rng, change=None):
    """The inside of a zip is usually changed under a right checksum, or little would be tried."""
    change = change or _damaged
    if not data.startswith(b"PK") or rng.random() < 0.2:
        return change(data, rng)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = rng.choice(
        [*members, *(it for it in members if re.search("sheet|doc|content|json", it))]
    )
    members[name] = change(members[name], rng)
    return zipped({name: it for name, it in members.items() if it})


def _damaged(data, rng):
    for _ in range(rng.choice([1, 1, 2, 4])):
        parts = (data.splitlines(True) if rng.random() < 0.3 else _PIECE.findall(data)) or [b""]
        at, other = rng.randrange(len(parts)), rng.randrange(len(parts))
        odd = rng.choice(ODD).encode()
        match rng.randrange(9):
            case 0:
                del parts[at:]
            case 1:
                del parts[at : at + rng.choice([1, 1, 3, 20])]
            case 2:
                parts[at], parts[other] = parts[other], parts[at]
            case 3:
                parts.insert(at, parts[other])
            case 4:
                parts[at] = rng.randbytes(len(parts[at]))
            case 5:
                parts.insert(at, odd)
            case 6:
                numbers = [place for place, it in enumerate(parts) if it.isdigit()]
                parts[rng.choice(numbers or [at])] = odd
            case _:
                parts[at] = odd
        data = b"".join(parts)
    return data
