"""Putting a bundle together: its Python, baat, the starters, and a zip of them all."""

import argparse
import json
import re
import shutil
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

import tools.bundle
from tools.bundle import scripts, start
from tools.bundle.libraries import ROOT, add_libraries
from tools.bundle.platforms import PLATFORMS, THIS_SYSTEM, this_platform

PYTHON = "3.11"
EXTRAS = ("demo", "topics", "vectors")
"""With these, every screen of the workbench works."""
OWN_FILES = ("program", "bin", "start-baat.*", "baat-terminal.*", "README.txt", "LICENSE.txt")
INSTALLER_FILES = ("wheels", "install.*", "bundle.json")
"""What a stick from baat 0.1 holds. A new bundle replaces it."""
READ_ME = """\
baat {version} ({platform})

1. If this folder is still in a zip file, unzip it. You may put the folder anywhere.
2. Double-click start-baat{suffix}. Your browser opens. Leave the other window open.
3. Your work is kept in your home folder, in baat-workbench. It is never in this folder.

To upgrade, close baat, delete this folder, and unzip the new one.
To type commands, double-click baat-terminal{suffix}, and try: baat --help

1. Si ce dossier est encore dans un fichier zip, extrayez-le. Placez-le où vous voulez.
2. Double-cliquez sur start-baat{suffix}. Le navigateur s'ouvre. Laissez l'autre fenêtre ouverte.
3. Votre travail est dans votre dossier personnel, dans baat-workbench. Il n'est jamais ici.

Pour mettre à jour, fermez baat, supprimez ce dossier et extrayez le nouveau.
Pour taper des commandes, double-cliquez sur baat-terminal{suffix} et essayez : baat --help
"""


def finish(folder, platform, version):
    """Add all but Python and the libraries to a bundle. Return its starter."""
    system, program = PLATFORMS[platform].system, folder / "program"
    shutil.copyfile(start.__file__, program / "start.py")
    (program / start.CONTENTS).write_text(json.dumps(start.sizes_in(program), indent=0), "utf-8")
    shutil.copyfile(ROOT / "LICENSE", folder / "LICENSE.txt")
    scripts.write_command(folder, system)
    starter = scripts.write_starters(folder, system)
    text = READ_ME.format(version=version, platform=platform, suffix=starter.suffix)
    (folder / "README.txt").write_text(text, "utf-8-sig", newline="\r\n")
    return starter


def earlier_files(folder):
    """The files of an earlier bundle in the folder. Exit if it holds only other files."""
    if all((folder / "program" / name).exists() for name in ("start.py", start.CONTENTS)):
        earlier = _matching(folder, OWN_FILES)
    elif (folder / "bundle.json").exists() and any(folder.glob("wheels/baat-*.whl")):
        earlier = _matching(folder, INSTALLER_FILES)
    else:
        earlier = []
    # Other files may stay beside a bundle, unless the new one needs their names.
    others = _matching(folder, OWN_FILES if earlier else ["*"])
    if set(others) - set(earlier):
        sys.exit(f"{folder} holds other files. Name a new folder, such as {folder / 'baat'}.")
    return earlier


def _matching(folder, patterns):
    return [path for pattern in patterns for path in folder.glob(pattern)]


def check_zip(path):
    """Exit if a file would be replaced that is not the zip of an earlier bundle."""
    is_bundle = zipfile.is_zipfile(path) and zipfile.Path(path, "baat/program/start.py").exists()
    if path.exists() and not is_bundle:
        sys.exit(f"{path} would be replaced. Name another folder, or give --no-zip.")


def build(folder, platform, python, extras, version, *, with_zip):
    """An earlier bundle is replaced only when the new one is complete."""
    earlier = earlier_files(folder)
    if with_zip:
        check_zip(Path(f"{folder}.zip"))
    from tools.bundle.runtime import add_python  # Here, as only this needs py-rattler.

    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        new = scratch / "new" / "baat"
        print("Downloading Python and the libraries.", flush=True)
        libraries = add_python(new / "program", PLATFORMS[platform], python, scratch / "python")
        add_libraries(libraries, PLATFORMS[platform], python, extras, scratch)
        starter = finish(new, platform, version)
        if with_zip:
            archive = Path(shutil.make_archive(folder, "zip", new.parent, new.name))
            print(f"{archive} has {archive.stat().st_size / 1e6:.0f} MB.", flush=True)
        for path in earlier:
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        for path in new.iterdir():
            shutil.move(path, folder / path.name)
    print(f"Copy {folder} to the other computer, and double-click {starter.name} in it.")


def python_version(text):
    if not re.fullmatch(r"3\.(1[1-9]|[2-9]\d)", text):
        raise argparse.ArgumentTypeError("give 3.11 or a later version, such as 3.12")
    return text


def main(arguments=None):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    parser = argparse.ArgumentParser("python run.py bundle", description=tools.bundle.__doc__)
    add = parser.add_argument
    add("folder", type=Path, nargs="?", help="a new or empty folder, or an earlier bundle")
    add("--platform", choices=PLATFORMS, default=this_platform(), help="default: %(default)s")
    add("--python", type=python_version, default=PYTHON, metavar="3.X", help="default: %(default)s")
    add(
        "--extra",
        choices=project["optional-dependencies"],
        action="append",
        default=list(EXTRAS),
        help=f"an optional part besides {', '.join(EXTRAS)}; can be repeated",
    )
    add("--no-zip", action="store_true", help="do not write FOLDER.zip too")
    given = parser.parse_args(arguments)
    if THIS_SYSTEM == "windows" and given.platform != "windows":
        parser.error("Windows cannot mark files as programs, so it can make only its own bundle.")
    folder = (given.folder or ROOT / "dist" / f"baat-{given.platform}").resolve()
    with_zip = not given.no_zip and bool(folder.name)  # The top of a stick has no name.
    try:
        settings = given.platform, given.python, given.extra, project["version"]
        build(folder, *settings, with_zip=with_zip)
    except OSError as error:
        sys.exit(f"No bundle was made: {error}")
