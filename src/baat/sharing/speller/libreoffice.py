"""The files of a LibreOffice extension (.oxt) that installs a Hunspell dictionary."""

from xml.sax.saxutils import escape

from babel.core import get_global

from baat.sharing.speller import hunspell
from baat.sharing.speller.checker import Checker

_MANIFEST = """<?xml version="1.0" encoding="UTF-8"?>
<manifest:manifest xmlns:manifest="http://openoffice.org/2001/manifest">
  <manifest:file-entry manifest:full-path="dictionaries.xcu"
    manifest:media-type="application/vnd.sun.star.configuration-data"/>
</manifest:manifest>
"""
_DESCRIPTION = """<?xml version="1.0" encoding="UTF-8"?>
<description xmlns="http://openoffice.org/extensions/description/2006">
  <identifier value="baat.speller.{code}"/>
  <version value="1.0"/>
  <platform value="all"/>
  <display-name><name lang="en">{name} spelling checker</name></display-name>
</description>
"""
_CONFIGURATION = """<?xml version="1.0" encoding="UTF-8"?>
<oor:component-data xmlns:oor="http://openoffice.org/2001/registry"
  xmlns:xs="http://www.w3.org/2001/XMLSchema" oor:name="Linguistic"
  oor:package="org.openoffice.Office">
  <node oor:name="ServiceManager">
    <node oor:name="Dictionaries">
      <node oor:name="HunSpellDic_baat_{code}" oor:op="fuse">
        <prop oor:name="Locations" oor:type="oor:string-list">
          <value>%origin%/{code}.aff %origin%/{code}.dic</value>
        </prop>
        <prop oor:name="Format" oor:type="xs:string"><value>DICT_SPELL</value></prop>
        <prop oor:name="Locales" oor:type="oor:string-list"><value>{locales}</value></prop>
      </node>
    </node>
  </node>
</oor:component-data>
"""


def files(speller: Checker, code: str, name: str) -> dict[str, bytes]:
    """``code`` is the language's BCP 47 tag, and ``name`` its name."""
    values = {"code": code, "name": escape(name), "locales": " ".join(_locales(code))}
    templates = {
        "META-INF/manifest.xml": _MANIFEST,
        "description.xml": _DESCRIPTION,
        "dictionaries.xcu": _CONFIGURATION,
    }
    filled = {file: template.format(**values).encode() for file, template in templates.items()}
    return filled | hunspell.files(speller, code)


def _locales(code: str) -> list[str]:
    """LibreOffice lists most languages with a country, so a bare code gets its countries."""
    spoken = get_global("territory_languages")
    countries = {country for country, languages in spoken.items() if code in languages}
    if likely := get_global("likely_subtags").get(code):
        countries.add(likely.rpartition("_")[2])
    return [code, *(f"{code}-{country}" for country in sorted(countries) if country.isalpha())]
