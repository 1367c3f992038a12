"""For root on a kernel without Landlock: a chroot of hard links, entered as an unprivileged user."""

import os
import shutil
import stat
from contextlib import suppress

from noisepac_grader.sandbox.layout import JAIL, WORKSPACES
from noisepac_grader.sandbox.linux.libc import PR_SET_DUMPABLE, prctl
from noisepac_grader.sandbox.linux.readable import Readable, shared_libraries

_NOBODY = 65534


class Jail:
    name = "chroot+seccomp"
    user = _NOBODY

    def __init__(self, readable: Readable, root: str) -> None:
        if os.geteuid() != 0:
            raise PermissionError("it needs root")
        self._path = f"{root}/{JAIL}"
        os.chmod(self._path, 0o755)
        os.chmod(f"{root}/{WORKSPACES}", 0o711)  # Workspaces have random names, and cannot be listed.
        self._mirror_links_at_top()
        libraries = [path for folder in readable.library_folders for path in shared_libraries(folder)]
        for path in filter(os.path.exists, [*readable.trees, *libraries]):
            os.makedirs(self._path + os.path.dirname(path), exist_ok=True)
            self._mirror(path)
        os.makedirs(f"{self._path}/dev", exist_ok=True)
        for device in (os.devnull, "/dev/urandom"):
            with suppress(PermissionError):  # Some containers forbid it, and little depends on it.
                os.mknod(self._path + device, stat.S_IFCHR, os.stat(device).st_rdev)
                os.chmod(self._path + device, 0o666)

    def prepare(self, workspace: str) -> None:
        for folder, _, files in os.walk(workspace):
            for path in (folder, *(f"{folder}/{name}" for name in files)):
                if os.lstat(path).st_uid != self.user:
                    os.lchown(path, self.user, self.user)

    def enter(self, workspace: str) -> None:
        os.chroot(self._path)
        os.chdir(workspace.removeprefix(self._path))
        os.setgroups([])
        os.setgid(self.user)
        os.setuid(self.user)
        prctl(PR_SET_DUMPABLE, 1)  # The change of user hid its mappings from the quota.

    def _mirror_links_at_top(self) -> None:
        """The loader's cache may name /lib where the files are in /usr/lib."""
        for link in filter(os.path.islink, ("/lib", "/lib64")):
            target = os.path.realpath(link)
            os.makedirs(self._path + target, exist_ok=True)
            os.symlink(target.lstrip("/"), self._path + link)

    def _mirror(self, path: str) -> None:
        copy = self._path + path
        with suppress(FileExistsError, FileNotFoundError):  # Reached twice, or a broken link.
            mode = os.stat(path).st_mode
            if stat.S_ISDIR(mode):
                os.makedirs(copy, exist_ok=True)
                for entry in list(os.scandir(path)):
                    if not (entry.is_symlink() and entry.is_dir()):
                        self._mirror(entry.path)
            elif stat.S_ISREG(mode):
                self._mirror_file(path, copy)

    def _mirror_file(self, path: str, copy: str) -> None:
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):  # link(2) would link the symbolic link itself.
            path, status = os.path.realpath(path), os.stat(path)
        # A hard link shares its owner and mode, so it serves only if the worker can read it and no more.
        if status.st_mode & 0o026 == 0o004 and status.st_uid != self.user:
            try:
                return os.link(path, copy)
            except FileExistsError:
                raise
            except OSError:  # Another file system.
                pass
        with open(path, "rb") as source, open(copy, "xb") as target:
            shutil.copyfileobj(source, target)
        os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))  # Keeps cached bytecode valid.
        return None
