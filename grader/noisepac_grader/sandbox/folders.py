"""The sandbox's temporary folder, and the working directories inside it."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePosixPath

from noisepac_grader.sandbox.layout import STAGED_AT, WORKSPACES, remove_tree

_PREFIX = "noisepac-sandbox-"
_LOCK = "lock"
# A younger folder may be one whose owner is about to lock it.
_ABANDONED_AFTER_SECONDS = 60


class Root:
    """A private folder, locked while in use so that a later run can remove it after a crash."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
        self._lock = (self.path / _LOCK).open("wb")
        _hold(self._lock.fileno())
        (self.path / WORKSPACES).mkdir(parents=True)
        for other in self.path.parent.glob(f"{_PREFIX}*"):
            with suppress(OSError):
                self._remove_if_abandoned(other)

    def stage(self, files: Mapping[str, bytes]) -> "Workspace":
        return Workspace(self.path / WORKSPACES / os.urandom(16).hex(), files)

    def remove(self) -> None:
        self._lock.close()
        remove_tree(self.path)

    def _remove_if_abandoned(self, other: Path) -> None:
        status = other.lstat()
        if time.time() - status.st_mtime < _ABANDONED_AFTER_SECONDS:
            return
        if status.st_uid != self.path.stat().st_uid or other.is_symlink():
            return
        with (other / _LOCK).open("ab") as lock:
            _hold(lock.fileno())
        (other / _LOCK).unlink()  # Windows refuses this while the owner has it open.
        remove_tree(other)


class Workspace:
    """A copy of one submission's files, which one worker at a time may change as it likes."""

    def __init__(self, path: Path, files: Mapping[str, bytes]) -> None:
        self.path = path
        self.may_have_changed = True
        self._files = dict(files)
        for name in files:
            if not (path / name).is_relative_to(path) or ".." in Path(name).parts:
                raise ValueError(f"{name!r} is not a path inside the submission.")
        self._folders = {str(folder) for name in files for folder in PurePosixPath(name).parents} | {"."}
        try:
            self._write(set(files))
        except BaseException:
            self.remove()
            raise

    def reuse_for(self, files: Mapping[str, bytes]) -> bool:
        """If it was staged for the same files, undo what the last worker did and say so."""
        if self._files != files:
            return False
        if self.may_have_changed:
            try:
                self._write(self._files.keys() - self._prune(""))
            except (OSError, RecursionError):
                return False
        self.may_have_changed = True
        return True

    def remove(self) -> None:
        remove_tree(self.path)

    def _prune(self, prefix: str) -> set[str]:
        """Delete all that differs from the submission, and name the files that are left."""
        intact = set()
        for entry in list(os.scandir(self.path / prefix)):
            name = prefix + entry.name
            if not entry.is_dir(follow_symlinks=False):
                if self._is_intact(name, entry):
                    intact.add(name)
                else:
                    os.unlink(entry)
            elif name in self._folders:
                intact |= self._prune(name + "/")
            else:
                shutil.rmtree(entry)
        return intact

    def _is_intact(self, name: str, entry: os.DirEntry[str]) -> bool:
        # The time alone is not proof: on tmpfs, a write through mmap can leave it unchanged.
        untouched = entry.stat(follow_symlinks=False).st_mtime == STAGED_AT
        return untouched and Path(entry).read_bytes() == self._files.get(name)

    def _write(self, names: set[str]) -> None:
        for folder in self._folders:
            (self.path / folder).mkdir(parents=True, exist_ok=True)
        for name in names:
            (self.path / name).write_bytes(self._files[name])
        for name in names | self._folders:
            os.utime(self.path / name, (STAGED_AT, STAGED_AT))


def _hold(descriptor: int) -> None:
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
