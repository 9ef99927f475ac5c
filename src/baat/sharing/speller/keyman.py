"""The files of a Keyman Developer project for a lexical model, which predicts words on a phone."""

import json
import unicodedata
from typing import Any
from xml.sax.saxutils import escape

import regex

from baat.sharing.speller.checker import Checker
from baat.sharing.speller.neighbours import bare
from baat.text.normalisation import APOSTROPHES

_PROJECT = """<?xml version="1.0" encoding="utf-8"?>
<KeymanDeveloperProject>
  <Options>
    <BuildPath>$PROJECTPATH\\build</BuildPath>
    <ProjectType>lexicalmodel</ProjectType>
  </Options>
  <Files>
    <File>
      <ID>id_model</ID>
      <Filename>{id}.model.ts</Filename>
      <Filepath>{id}.model.ts</Filepath>
      <FileType>.ts</FileType>
    </File>
    <File>
      <ID>id_package</ID>
      <Filename>{id}.model.kps</Filename>
      <Filepath>{id}.model.kps</Filepath>
      <FileType>.kps</FileType>
    </File>
  </Files>
</KeymanDeveloperProject>
"""
_PACKAGE = """<?xml version="1.0" encoding="utf-8"?>
<Package>
  <System>
    <KeymanDeveloperVersion>14.0.0.0</KeymanDeveloperVersion>
    <FileVersion>12.0</FileVersion>
  </System>
  <Options/>
  <Info>
    <Name URL="">{name}</Name>
    <Description URL="">Word prediction for {name}.</Description>
    <Version URL="">1.0</Version>
  </Info>
  <Files>
    <File>
      <Name>build\\{id}.model.js</Name>
      <Description>Lexical model</Description>
      <CopyLocation>0</CopyLocation>
      <FileType>.js</FileType>
    </File>
  </Files>
  <LexicalModels>
    <LexicalModel>
      <Name>{name}</Name>
      <ID>{id}</ID>
      <Languages>
        <Language ID="{code}">{name}</Language>
      </Languages>
    </LexicalModel>
  </LexicalModels>
</Package>
"""
_MODEL = """const source: LexicalModelSource = {{
  format: "trie-1.0",
  sources: ["{id}.wordlist.tsv"],
  wordBreaker: {word_breaker},
  languageUsesCasing: {has_case},
  // A word is found even if it is typed without its diacritics and special letters.
  searchTermToKey: function (term) {{
    const plain = {plain};
    return Array.from(term.normalize("NFD"))
      .map(function (character) {{
        const letter = character.toLowerCase();
        return letter in plain ? plain[letter] : letter;
      }})
      .join("");
  }},
}};
export default source;
"""


def files(speller: Checker, code: str, name: str, project: str) -> dict[str, bytes]:
    """``code`` is the language's BCP 47 tag, ``name`` its name, and ``project`` the .kpj's name."""
    # Keyman requires the form author.language.name, in lower case.
    short_name = regex.sub("[^a-z0-9]+", "_", bare(project)).lstrip("_0123456789") or "words"
    identifier = f"baat.{code.lower()}.{short_name}"
    characters = sorted({*unicodedata.normalize("NFD", speller.alphabet.lower()), *APOSTROPHES})
    values = {
        "id": identifier,
        "code": code,
        "name": escape(name),
        "word_breaker": json.dumps(_word_breaker(speller.alphabet)),
        "has_case": json.dumps(speller.alphabet.lower() != speller.alphabet.upper()),
        "plain": json.dumps({char: bare(char) for char in characters if bare(char) != char}),
    }
    words = (f"{word}\t{max(count, 1)}\n" for word, count in speller.words.items())
    contents = {
        f"{project}.kpj": _PROJECT.format(**values),
        f"{identifier}.model.kps": _PACKAGE.format(**values),
        f"{identifier}.model.ts": _MODEL.format(**values),
        f"{identifier}.wordlist.tsv": "".join(words),
    }
    return {file: text.encode() for file, text in contents.items()}


def _word_breaker(alphabet: str) -> dict[str, Any]:
    """Keyman would end a word at any punctuation mark or symbol, and after each Thai letter."""
    signs = {char for char in alphabet if unicodedata.category(char)[0] in "PS"}
    settings = {"use": "default", "joinWordsAt": sorted({*signs, "-"})}
    if regex.search(r"\p{Line_Break=Complex_Context}", alphabet):
        settings["overrideScriptDefaults"] = "break-words-at-spaces"
    return settings
