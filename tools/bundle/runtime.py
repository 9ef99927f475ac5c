"""Downloading conda-forge's Python, which on Windows brings the Visual C++ runtime too.

The packages are only unpacked, and not installed. Installing would write the folder's path into
the programs, and on macOS that would break their signatures.
"""

import asyncio
import shutil
import sys
from pathlib import Path

import rattler
from rattler.package_streaming import download_and_extract

from tools.bundle.platforms import GLIBC, MACOS

SYSTEM_VERSIONS = {
    "windows": {"__win": "10"},
    "macos": {"__unix": "0", "__osx": MACOS},
    "linux": {"__unix": "0", "__linux": "4", "__glibc": GLIBC},
}
UNUSED_PACKAGES = ("ca-certificates", "ld_impl", "ncurses", "readline", "tk", "tzdata")
UNUSED_FILES = shutil.ignore_patterns(
    *("info", "include", "libs", "share", "man", "Tools", "Scripts", "cmake", "pkgconfig"),
    *("test", "ensurepip", "idlelib", "tkinter", "turtledemo", "__pycache__", "config-3*"),
    *("*.pdb", "*.lib", "*.a", "python3.1", "libpython3*"),
)


def add_python(program, platform, version, scratch):
    """Put Python in the folder ``program``. Return the folder for its libraries."""
    for package in asyncio.run(_download(platform, version, scratch)):
        copy_package(package, program)
        if (package / "info/licenses").is_dir():
            shutil.copytree(package / "info/licenses", program / "licences" / package.name)
    if platform.system != "windows":
        _keep_only_python(program / "bin", version)
        return program / f"lib/python{version}/site-packages"
    # Windows looks for a module's libraries beside it. Conda would put Library/bin on the PATH.
    for library in (program / "Library/bin").glob("*.dll"):
        if not (program / library.name).exists():
            library.replace(program / "DLLs" / library.name)
    shutil.rmtree(program / "Library")
    return program / "Lib/site-packages"


def copy_package(package, program):
    """Links are copied as files, because a zip or a USB stick cannot hold them."""

    def ignored(folder, names):
        broken_links = {name for name in names if not Path(folder, name).exists()}
        return UNUSED_FILES(folder, names) | broken_links

    shutil.copytree(package, program, ignore=ignored, dirs_exist_ok=True)


async def _download(platform, version, scratch):
    system = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(number), rattler.BuildString("0")
        )
        for name, number in SYSTEM_VERSIONS[platform.system].items()
    ]
    try:
        records = await rattler.solve(
            ["conda-forge"],
            [f"python {version}.* *_cp*"],
            platforms=[platform.for_conda, "noarch"],
            virtual_packages=system,
        )
        folders = []
        for record in records:
            if not record.name.normalized.startswith(UNUSED_PACKAGES):
                folders.append(scratch / record.name.normalized)
                await download_and_extract(rattler.Client(), record.url, folders[-1], record.sha256)
    except Exception as error:  # The errors of rattler have no common class.
        sys.exit(f"No bundle was made, as Python {version} could not be downloaded: {error}")
    return folders


def _keep_only_python(programs, version):
    python = programs / f"python{version}"
    for other in set(programs.iterdir()) - {python}:
        other.unlink()
    python.rename(programs / "python")
