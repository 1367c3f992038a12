"""Starts workers in the strongest confinement that this machine offers."""

import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Self

from noisepac_grader.errors import NoConfinement
from noisepac_grader.sandbox.process import Link, Process

# Workers import this package too, so what only the grader needs is imported where it is used.
if TYPE_CHECKING:
    from noisepac_grader.sandbox.folders import Workspace
    from noisepac_grader.sandbox.linux.client import Template

_WAY_OUT = (
    "Grade on Linux 5.13 or later with libseccomp installed (the package libseccomp2 or libseccomp), "
    "under WSL2 on Windows, or in the container built from noisepac's Containerfile. "
    "Practice on your own work, without a course secret, needs none of these."
)


class Sandbox:
    """One per grading process. Creating it returns at once, while the template starts."""

    def __init__(self, *, required: bool, entry: str = "noisepac_grader.worker.main:serve") -> None:
        self._required = required
        self._entry = entry
        self._running: dict[Process, Workspace] = {}
        self._idle: Workspace | None = None
        self._open()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def confinement(self) -> str:
        """One of "landlock+seccomp", "chroot+seccomp" and "none", as the self-test found."""
        name, obstacle = self._template.greeting if self._template else ("none", "it does not run Linux")
        if name == "none" and self._required:
            raise NoConfinement(f"This machine cannot confine students' code: {obstacle}. {_WAY_OUT}")
        return name

    def start(self, files: Mapping[str, bytes], *, memory_mb: int) -> Process:
        """Start a worker whose working directory holds `files`, and nothing that another worker wrote."""
        if self._closed:
            raise ValueError("The sandbox is closed.")
        if self.confinement != "none" and self._template and self._template.has_died() and not self._running:
            self.close()  # One lost template must not cost the rest of a batch.
            self._open()

        confined = self.confinement != "none"
        workspace = self._workspace_for(files)
        link: Link
        try:
            if confined and self._template:
                link = self._template.fork(workspace, memory_mb)
            else:
                from noisepac_grader.sandbox.plain.link import PlainLink

                link = PlainLink(self._entry, workspace.path, memory_mb)
        except BaseException:
            workspace.remove()
            raise
        process = Process(link, self._release)
        self._running[process] = workspace
        return process

    def close(self) -> None:
        self._closed = True
        try:
            for process in list(self._running):
                process.close()
        finally:
            self._idle = None
            if self._template:
                self._template.close()
            self._root.remove()

    def _open(self) -> None:
        from noisepac_grader.sandbox.folders import Root

        self._closed = False
        self._root = Root()
        self._template: Template | None = None
        if _can_fork_template():
            from noisepac_grader.sandbox.linux import client

            self._template = client.Template(self._entry, self._root.path)

    def _workspace_for(self, files: Mapping[str, bytes]) -> "Workspace":
        idle, self._idle = self._idle, None
        if idle and idle.reuse_for(files):
            return idle
        if idle:
            idle.remove()
        return self._root.stage(files)

    def _release(self, process: Process) -> None:
        if self._idle:
            self._idle.remove()
        self._idle = self._running.pop(process)


def _can_fork_template() -> bool:
    return sys.platform == "linux"
