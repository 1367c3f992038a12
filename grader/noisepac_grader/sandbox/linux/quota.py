"""Bounds a worker's disk space and threads, for which Linux has no limit that we may set.

The kernel holds each call that could use more until the template answers. The answer depends on what the
worker has used and never on the call's pointers, which another of its threads could change.
"""

import errno
import fcntl
import os
import struct
from contextlib import suppress

from noisepac_grader.sandbox.layout import STAGED_AT
from noisepac_grader.sandbox.limits import FILE_BYTES, MB, THREADS, WRITTEN_BYTES, WRITTEN_FILES
from noisepac_grader.sandbox.linux.confine import Confinement
from noisepac_grader.sandbox.linux.libc import libc
from noisepac_grader.sandbox.linux.policy import OPEN_FLAGS, REMOVALS

# From <linux/seccomp.h>.
_RECEIVE, _ANSWER = 0xC0502100, 0xC0182101
_REQUEST = struct.Struct("QIIiIQ6Q")
_CONTINUE = 1

_CALLS_PER_MEASUREMENT = 8
_FILES_PER_FOLDER = 10  # Folders count for more, which keeps a tree shallow enough to remove.


class Quota:
    def __init__(self, pid: int, workspace: str, confinement: Confinement) -> None:
        self.may_have_written = self._may_have_deleted = not confinement.listens
        self._pid = pid
        self._workspace = workspace
        self._user = confinement.walls.user
        self._name_of = confinement.filter.name_of
        self._unmeasured_calls = 0

    def answer(self, listener: int) -> None:
        """Allow or refuse one held call."""
        with suppress(FileNotFoundError, InterruptedError):  # A signal withdrew the call.
            request = fcntl.ioctl(listener, _RECEIVE, bytes(_REQUEST.size))
            identity, thread, _, number, _, _, *arguments = _REQUEST.unpack(request)
            error = self._refusal(self._name_of(number), arguments, thread)
            fcntl.ioctl(
                listener, _ANSWER, struct.pack("QqiI", identity, 0, -error, 0 if error else _CONTINUE)
            )

    def excess(self) -> str:
        """For kernels that cannot hold calls: a sentence for the student, if a limit has been passed."""
        if self._threads() > THREADS:
            return f"Your code ran more than {THREADS} threads."
        if self._space_is_used_up(self._pid):
            return f"Your code wrote more than {WRITTEN_FILES} files or {WRITTEN_BYTES // MB} MB."
        return ""

    def disk_is_full(self) -> bool:
        """Whether a write within the worker's limits could fail, through no fault of the student."""
        if not self.may_have_written:
            return False
        disk = os.statvfs(os.path.dirname(self._workspace))
        return disk.f_bavail * disk.f_frsize < FILE_BYTES or disk.f_favail == 0 < disk.f_files

    def _refusal(self, call: str, arguments: list[int], thread: int) -> int:
        if call == "clone":
            return errno.EAGAIN if self._threads() >= THREADS else 0
        self.may_have_written = True
        if call not in OPEN_FLAGS or arguments[OPEN_FLAGS[call]] & os.O_TMPFILE:
            self._may_have_deleted = True
        if call in REMOVALS:
            return 0
        if self._unmeasured_calls >= _CALLS_PER_MEASUREMENT:
            if self._space_is_used_up(thread):
                return errno.EDQUOT
            self._unmeasured_calls = 0
        self._unmeasured_calls += 1
        return 0

    def _threads(self) -> int:
        return len(os.listdir(f"/proc/{self._pid}/task"))

    def _space_is_used_up(self, thread: int) -> bool:
        try:
            files, size = _measure(self._workspace)
            if self._may_have_deleted:
                size += self._deleted_but_mapped(thread) * FILE_BYTES
        except FileNotFoundError:  # The grader has already removed the folder.
            return False
        except (OSError, RecursionError):  # Only a tree built to defeat the count gets here.
            return True
        return files >= WRITTEN_FILES or size >= WRITTEN_BYTES

    def _deleted_but_mapped(self, thread: int) -> int:
        """A mapping keeps a deleted file on the disk, with no name and no descriptor to show for it."""
        folder = os.fsencode(os.path.basename(self._workspace))
        if self._user is not None:  # In a container, root may not look into another user's process.
            libc.setfsgid(self._user)
            libc.setfsuid(self._user)
        try:
            with open(f"/proc/{thread}/maps", "rb") as maps:
                text = maps.read()
        except OSError:  # The thread has ended. Nothing that a worker can do hides this file.
            return 0
        finally:
            libc.setfsuid(os.geteuid())
            libc.setfsgid(os.getegid())
        lines = text.split(b"\n") if folder in text else []
        return len({line.split()[4] for line in lines if folder in line and line.endswith(b"(deleted)")})


def _measure(folder: str) -> tuple[int, int]:
    """The number and size of the files that the worker made or changed."""
    files = size = 0
    for entry in list(os.scandir(folder)):
        with suppress(FileNotFoundError):
            status = entry.stat(follow_symlinks=False)
            changed = status.st_mtime != STAGED_AT
            if entry.is_dir(follow_symlinks=False):
                inner_files, inner_size = _measure(entry.path)
                files += inner_files + changed * _FILES_PER_FOLDER
                size += inner_size
            elif changed:
                files += 1
                size += min(status.st_size, FILE_BYTES)
    return files, size
