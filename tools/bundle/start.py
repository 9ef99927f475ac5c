"""Start the workbench of a bundle. On the first start, check that the bundle works here.

This file is copied into the bundle's folder ``program``. It imports baat only after the check.
"""

import hashlib
import json
import os
import platform
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

PROGRAM = Path(__file__).resolve().parent
CONTENTS = "contents.json"
"""The size of each file of the program."""
WORK = "~/baat-workbench"
PORTS = range(8765, 8785)
TRIAL = """
import importlib.util, lxml.etree, pypdfium2, python_calamine, sklearn.svm, sqlite3, ssl, waitress
for name in filter(importlib.util.find_spec, ["gensim", "tomotopy"]):
    importlib.import_module(name)
import baat
gold = baat.Corpus.from_sentences([["xale", "dem"]] * 5, [["NOUN", "VERB"]] * 5)
assert baat.train(gold).tag(["xale", "dem"]).tags.tolist() == ["NOUN", "VERB"]
"""
CHECKING = """\
Checking baat on this computer. This can take some minutes, the first time only.
Vérification de baat sur cet ordinateur. Cela peut prendre quelques minutes, la première fois."""
DAMAGED = """\
Files of baat are missing, damaged, or left from another version: {count}, such as {path}
Delete this folder, and unzip baat again into a folder with a short path. Your work is not in it.

Des fichiers de baat manquent, sont abîmés ou viennent d'une autre version.
Supprimez ce dossier, puis extrayez de nouveau baat dans un dossier au chemin court.
Votre travail ne s'y trouve pas."""
FAILED = """\
{details}
baat does not work on this computer (status {status}). An antivirus program may be blocking it.
Show the lines above to whoever gave you baat.

baat ne fonctionne pas sur cet ordinateur. Un antivirus le bloque peut-être.
Montrez les lignes ci-dessus à la personne qui vous a donné baat."""


def sizes_in(folder, prefix=""):
    """The size of each file, except for the compiled code that is added later."""
    sizes = {}
    # On Windows, scandir has the sizes without opening each file, which is many times faster.
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.is_file():
            sizes[prefix + entry.name] = entry.stat().st_size
        elif entry.name != "__pycache__":
            sizes |= sizes_in(entry.path, f"{prefix}{entry.name}/")
    return sizes


def wrong_files(program):
    """The files that differ from the list, and the modules that it does not have."""
    found = sizes_in(program)
    try:
        listed = json.loads((program / CONTENTS).read_bytes())
    except (OSError, ValueError):
        return [CONTENTS]
    # macOS adds files that begin with "._" to a stick.
    modules = [name for name in found if name.endswith(".py") and "/._" not in f"/{name}"]
    wrong = [name for name, size in listed.items() if found.get(name) != size]
    return wrong + [name for name in modules if name not in listed]


def check(program, record):
    """Exit with a message if the program does not work. ``record`` remembers that it does."""
    listed = (program / CONTENTS).read_bytes() if (program / CONTENTS).exists() else b""
    key = hashlib.sha256(listed + os.fsencode(f"{program} {platform.node()}")).hexdigest()
    if record.exists() and record.read_bytes() == key.encode():
        return
    print(CHECKING, flush=True)
    if wrong := wrong_files(program):
        sys.exit(DAMAGED.format(count=len(wrong), path=program / wrong[0]))
    # In another process, since a library that does not suit the computer may crash.
    # Its output goes to a file. A pipe can stay open in a process that the system starts for it.
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        status = subprocess.call([sys.executable, "-I", "-c", TRIAL], stdout=output, stderr=output)
        output.seek(0)
        if status:
            sys.exit(FAILED.format(details=output.read()[-2000:], status=status))
    record.write_bytes(key.encode())


def free_port():
    """The first port that is free. It is usually the same, so the browser finds unsent edits."""
    for port in PORTS:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    return 0


def main():
    sys.stdout.reconfigure(errors="replace")
    work = Path(WORK).expanduser()
    try:
        work.mkdir(exist_ok=True)
        os.chdir(work)
        check(PROGRAM, work / ".checked")
    except OSError as error:
        sys.exit(f"baat cannot start: {error}")
    from baat.cli import main as baat

    baat(["serve", "--port", str(free_port()), *sys.argv[1:]], prog_name="baat")


if __name__ == "__main__":
    main()
