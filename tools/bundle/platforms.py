"""The computers for which a bundle can be made."""

import platform
import sys
from typing import NamedTuple

MACOS = "13"
GLIBC = "2.28"


class Platform(NamedTuple):
    system: str
    for_conda: str
    for_uv: str


PLATFORMS = {
    "windows": Platform("windows", "win-64", "x86_64-pc-windows-msvc"),
    "macos": Platform("macos", "osx-arm64", "aarch64-apple-darwin"),
    "macos-intel": Platform("macos", "osx-64", "x86_64-apple-darwin"),
    "linux": Platform("linux", "linux-64", "x86_64-manylinux_2_28"),
    "linux-arm": Platform("linux", "linux-aarch64", "aarch64-manylinux_2_28"),
}
THIS_SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")


def this_platform():
    """The name of this computer's platform. Windows on ARM runs programs for x86-64."""
    is_arm = platform.machine().lower() in ("arm64", "aarch64")
    others = {("macos", False): "macos-intel", ("linux", True): "linux-arm"}
    return others.get((THIS_SYSTEM, is_arm), THIS_SYSTEM)
