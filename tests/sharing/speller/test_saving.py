"""The LibreOffice extension, the Keyman project, and the command that writes them."""

import json
import os
import re
import shutil
import signal
import subprocess
import uuid
import zipfile
from contextlib import contextmanager
from pathlib import Path
from xml.etree import ElementTree

import pytest

import baat
from baat.corpus import Corpus
from baat.errors import InputError

TEXT = "Xale bi ñëw na ci kër gi. Ŋaam ng’ombe ab-ab ñëw na."
UNO_PYTHON = "/usr/bin/python3"


def speller(text=TEXT, **options):
    return baat.speller(Corpus.from_text(text), **options)


def has_libreoffice():
    programs = all(map(shutil.which, ["soffice", UNO_PYTHON]))
    return programs and not subprocess.run([UNO_PYTHON, "-c", "import uno"]).returncode


@contextmanager
def running(*command):
    """Run a program. If it has not ended by itself soon afterwards, end it and its children."""
    with subprocess.Popen(command, start_new_session=True) as process:
        try:
            yield
        finally:
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)


def test_libreoffice_installs_the_extension_and_flags_a_typo(tmp_path):
    if not has_libreoffice():
        pytest.skip("needs LibreOffice and python3-uno")
    profile, pipe = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", uuid.uuid4().hex
    extension = tmp_path / "wolof.oxt"
    speller(language="Wolof").save(extension)
    words = [f"wo:SN:{word}" for word in ("Xale", "ñëw", "ng'ombe", "new", "xlae")]
    script = Path(__file__).with_name("ask_libreoffice.py")
    with running("soffice", profile, "--headless", f"--accept=pipe,name={pipe};urp;"):
        answer = subprocess.check_output([UNO_PYTHON, script, pipe, extension.as_uri(), *words])
    firsts = {word: suggestions[0] for word, suggestions in json.loads(answer).items()}
    assert firsts == {"wo:SN:new": "ñëw", "wo:SN:xlae": "xale"}


@pytest.mark.parametrize("name", ["wolof", "2 Wólof & co", "ወሎፍ"])
def test_the_keyman_project_follows_keymans_documentation(tmp_path, name):
    speller(language="wol_sn").save(tmp_path / f"{name}.kpj")
    project = ElementTree.parse(tmp_path / f"{name}.kpj")
    assert project.findtext("Options/ProjectType") == "lexicalmodel"
    model, package = (tmp_path / file.text for file in project.iter("Filepath"))
    identifier = model.name.removesuffix(".model.ts")
    assert re.fullmatch(r"[a-z_][a-z0-9_]*\.wo-sn\.[a-z_][a-z0-9_]*", identifier)
    assert package.name == f"{identifier}.model.kps"

    package = ElementTree.parse(package)
    build = project.findtext("Options/BuildPath").removeprefix("$PROJECTPATH\\")
    assert package.findtext("Files/File/Name") == f"{build}\\{identifier}.model.js"
    assert package.findtext("LexicalModels/LexicalModel/ID") == identifier
    assert package.find(".//Languages/Language").get("ID") == "wo-SN"

    source = re.search(r'sources: \["(.+)"\]', model.read_text("utf-8"))[1]
    rows = [line.split("\t") for line in (tmp_path / source).read_text("utf-8").splitlines()]
    assert rows[:2] == [["na", "2"], ["ñëw", "2"]]
    assert len(dict(rows)) == len(rows) == 10


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_keyman_model_finds_words_without_their_diacritics(tmp_path):
    speller(language="wo").save(tmp_path / "wolof.kpj")
    code = (tmp_path / "baat.wo.wolof.model.ts").read_text("utf-8")
    # Like Keyman, this copies the function as text, so it cannot use anything outside itself.
    code = code.replace(": LexicalModelSource", "") + (
        'const key = new Function("return " + source.searchTermToKey)();'
        'console.log(JSON.stringify([source, ["Ñëw", "ŋaam", "ng’ombe"].map(key)]));'
    )
    printed = subprocess.check_output(["node", "--input-type=module"], input=code.encode())
    source, keys = json.loads(printed)
    assert keys == ["new", "naam", "ng'ombe"]
    assert source["wordBreaker"] == {"use": "default", "joinWordsAt": ["-", "’"]}
    assert (source["format"], source["languageUsesCasing"]) == ("trie-1.0", True)


def test_a_zip_has_everything_and_is_reproducible(tmp_path):
    for name in "a.zip", "b.zip":
        speller(language="qaa").save(tmp_path / name)
    assert (tmp_path / "a.zip").read_bytes() == (tmp_path / "b.zip").read_bytes()
    names = zipfile.ZipFile(tmp_path / "a.zip").namelist()
    assert names[:4] == ["qaa.dic", "qaa.aff", "qaa.oxt", "keyman/words.kpj"]


@pytest.mark.parametrize(
    ("name", "language", "error"),
    [
        ("my.oxt", None, "needs the code"),
        ("wo.kpj", "<no language>", "needs the code"),
        ("wo.zip", "target", "needs the code"),
        ("wo.txt", "wo", "ends in"),
    ],
)
def test_a_name_or_a_language_is_refused(tmp_path, name, language, error):
    with pytest.raises(InputError, match=error):
        speller(language=language).save(tmp_path / name)
    assert not any(tmp_path.iterdir())


def test_words_that_were_left_out_are_read_back(baat_command):
    Path("text.txt").write_text("kër gi. " * 10 + "ker gi.", "utf-8")
    baat_command("speller", "text.txt", "-o", "wo.dic", "--left-out", "left.xlsx")
    assert Path("wo.dic").read_text("utf-8").split() == ["2", "gi", "kër"]
    assert Path("wo.aff").read_text("utf-8").startswith("SET UTF-8\n")
    baat_command("speller", "text.txt", "-o", "wo.dic", "--accept", "left.xlsx")
    assert Path("wo.dic").read_text("utf-8").split() == ["3", "gi", "ker", "kër"]
