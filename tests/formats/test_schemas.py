"""Written TMX and XLIFF against the official schemas, as two Debian packages carry them.

BAAT_TEST_SCHEMAS names a folder into which php-symfony-translation and omegat are unpacked, as
.ci/run does. Without it, the packages are looked for where Debian installs them.
"""

import io
import os
import re
import zipfile
from pathlib import Path

import pytest
from lxml import etree

from baat.formats.bitexts import render_bitext

SHARE = Path(os.environ.get("BAAT_TEST_SCHEMAS", "/"), "usr/share")
XLIFF = SHARE / "php/Symfony/Component/Translation/Resources/schemas"
OMEGAT = SHARE / "omegat/OmegaT.jar"

pytestmark = pytest.mark.skipif(
    "BAAT_TEST_SCHEMAS" not in os.environ and not (XLIFF.exists() and OMEGAT.exists()),
    reason="needs the schemas in php-symfony-translation and omegat",
)

PAIRS = [
    ("Assieds-toi.", "Toogal.", 0.9, 'MAT 1:1 <"&">'),
    (" <b>a & b</b>\n\x01", "ŋ\t]]>"),
    ("Pas traduit.", ""),
    ("", ""),
]


def schemas(format):
    if format == "tmx":
        with zipfile.ZipFile(OMEGAT) as jar:
            dtd, xsd = (jar.read(f"schemas/tmx14.{kind}") for kind in ("dtd", "xsd"))
        return [etree.DTD(io.BytesIO(dtd)), offline(xsd)]
    name = "xliff-core-2.0.xsd" if format == "xliff2" else "xliff-core-1.2-strict.xsd"
    return [offline((XLIFF / name).read_bytes())]


def offline(schema):
    """Each schema imports the one for xml:lang, which is given from the disk."""
    place = f'schemaLocation="{(XLIFF / "xml.xsd").as_uri()}"'.encode()
    return etree.XMLSchema(etree.fromstring(re.sub(rb'schemaLocation="[^"]*"', place, schema)))


@pytest.mark.parametrize("format", ["tmx", "xliff", "xliff2"])
@pytest.mark.parametrize("pairs", [PAIRS, []], ids=["some", "none"])
@pytest.mark.parametrize(
    "languages", [("fr", "wo-SN"), ("Français", "Ma langue"), ("", ""), ("fr_CA", "column-2")]
)
def test_what_is_written_is_valid(format, pairs, languages):
    root = etree.fromstring(b"".join(render_bitext(pairs, format, languages=languages)))
    for schema in schemas(format):
        schema.assertValid(root)


@pytest.mark.parametrize(
    ("format", "right", "wrong"),
    [("tmx", '"fr"', '"Français"'), ("xliff", '"fr"', '"Français"'), ("xliff2", "srcLang", "lang")],
)
def test_the_schemas_refuse_what_is_wrong(format, right, wrong):
    data = b"".join(render_bitext(PAIRS, format, languages=("fr", "wo")))
    root = etree.fromstring(data.replace(right.encode(), wrong.encode()))
    assert not all(schema.validate(root) for schema in schemas(format))
