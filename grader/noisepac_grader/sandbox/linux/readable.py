"""The files that a worker may read: Python, installed packages and the libraries that they load."""

import os
import sys
from typing import NamedTuple

_OUR_PACKAGES = ("noisepac", "noisepac_grader")
# Other installations hide in the first two. The others are large, and no program needs them.
_NOT_STANDARD = ("site-packages", "dist-packages", "test", "idlelib", "config-")
_SYSTEM_FILES = ("/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo")


class Readable(NamedTuple):
    listed: list[str]  # Folders in which imports look for names.
    trees: list[str]  # Files, and folders with all that is in them.
    library_folders: list[str]  # Folders of which only the shared libraries are needed.


def find_readable() -> Readable:
    listed = [folder for folder in sys.path if os.path.isdir(folder)]
    standard = os.path.dirname(os.__file__)
    trees = [*_SYSTEM_FILES, *(sys.modules[name].__path__[0] for name in _OUR_PACKAGES)]
    for folder in listed:
        hidden = _NOT_STANDARD if folder == standard else ("noisepac_",)
        trees += [f"{folder}/{name}" for name in os.listdir(folder) if not name.startswith(hidden)]
    return Readable(listed, trees, _library_folders())


def shared_libraries(folder: str) -> list[str]:
    return [f"{folder}/{name}" for name in os.listdir(folder) if name.endswith(".so") or ".so." in name]


def _library_folders() -> list[str]:
    """Where the C library and this Python's own libraries live."""
    with open("/proc/self/maps") as maps:
        loaded = {line[line.index("/") : -1] for line in maps if "/libc.so" in line or "/libc-" in line}
    folders = {*map(os.path.dirname, loaded), f"{sys.base_prefix}/lib"}
    folders.update(os.environ.get("LD_LIBRARY_PATH", "").split(":"))
    return sorted(filter(os.path.isdir, folders))
