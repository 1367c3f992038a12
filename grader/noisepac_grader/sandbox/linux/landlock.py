"""Limits a worker's files with Landlock. The numbers are those of <linux/landlock.h>."""

import os
import stat
import struct
from contextlib import suppress

from noisepac_grader.sandbox.linux.libc import call
from noisepac_grader.sandbox.linux.readable import Readable, shared_libraries

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # The same on every architecture.
_ASK_VERSION = _PATH_BENEATH = 1

_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE, _, _MAKE_DIR, _MAKE_REG = (
    1 << bit for bit in range(1, 9)
)
_REFER, _TRUNCATE = 1 << 13, 1 << 14
_READ = _READ_FILE | _READ_DIR
_OWN = _READ | _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_REG | _REFER | _TRUNCATE
_FOR_FILES = _READ_FILE | _WRITE_FILE | _TRUNCATE


class Landlock:
    name = "landlock+seccomp"
    user = None

    def __init__(self, readable: Readable, root: str) -> None:
        version = call("syscall", _CREATE_RULESET, 0, 0, _ASK_VERSION)
        # Versions 2 and 3 each added a right. Seccomp covers truncation for the ones before.
        self._handled = (1 << 12 + min(version, 3)) - 1
        self._grants = [
            (os.devnull, _FOR_FILES),
            ("/dev/urandom", _READ),
            *((folder, _READ_DIR) for folder in readable.listed),
            *((tree, _READ) for tree in readable.trees),
            *((path, _READ_FILE) for folder in readable.library_folders for path in _libraries(folder)),
        ]
        self._workspace = ""
        self._ruleset = -1

    def prepare(self, workspace: str) -> None:
        """In the template: build the rules, once for all the workers that use this folder."""
        if workspace == self._workspace:
            return
        if self._ruleset >= 0:
            os.close(self._ruleset)
        self._workspace, self._ruleset = "", -1
        self._ruleset = call("syscall", _CREATE_RULESET, struct.pack("=Q", self._handled), 8, 0)
        for path, rights in self._grants:
            with suppress(FileNotFoundError, PermissionError):
                self._grant(path, rights)
        self._grant(workspace, _OWN)
        self._workspace = workspace

    def enter(self, workspace: str) -> None:
        """In the worker."""
        os.chdir(workspace)
        call("syscall", _RESTRICT_SELF, self._ruleset, 0)

    def _grant(self, path: str, rights: int) -> None:
        descriptor = os.open(path, os.O_PATH)
        try:
            if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
                rights &= _FOR_FILES
            rule = struct.pack("=Qi", rights & self._handled, descriptor)
            call("syscall", _ADD_RULE, self._ruleset, _PATH_BENEATH, rule, 0)
        finally:
            os.close(descriptor)


def _libraries(folder: str) -> list[str]:
    """One rule covers a folder such as /usr/lib/x86_64-linux-gnu. Others can hold Python packages."""
    return [folder] if "-linux-" in os.path.basename(folder) else shared_libraries(folder)
