"""The steps by which a freshly forked worker gives up everything it does not need."""

import fcntl
import os
import resource
import signal
import socket
import struct
from typing import NamedTuple, Protocol

from noisepac_grader.sandbox.limits import FILE_BYTES, MB, OPEN_FILES
from noisepac_grader.sandbox.linux.libc import PR_SET_NO_NEW_PRIVS, PR_SET_PDEATHSIG, call, prctl
from noisepac_grader.sandbox.linux.policy import HANDOVER
from noisepac_grader.sandbox.linux.seccomp import Filter

CHANNEL = 3
READY = b"ready"

_CAPABILITIES_VERSION = 0x20080522
# Address space that SciPy, pandas and the BLAS map but barely touch.
_LIBRARY_ROOM = 256 * MB
_STACK_BYTES = 256 * MB


class Walls(Protocol):
    """A way to keep a worker among its own files."""

    name: str

    @property
    def user(self) -> int | None:
        """The user and group id that the worker takes, if not the grader's."""

    def prepare(self, workspace: str) -> None: ...

    def enter(self, workspace: str) -> None: ...


class Confinement(NamedTuple):
    walls: Walls
    filter: Filter
    listens: bool  # Whether the kernel lets the template answer the worker's counted calls.

    def apply(self, workspace: str, memory_mb: int, channel: int, output: int, handover: int) -> None:
        """Runs while the worker has one thread. It ends by telling the template, on `handover`."""
        template = os.getppid()
        mapped = _mapped_bytes()
        prctl(PR_SET_NO_NEW_PRIVS, 1)
        self.walls.enter(workspace)
        drop_capabilities()
        die_with(template)  # After any change of user, which would cancel it.
        _renumber({1: output, 2: output, CHANNEL: channel, HANDOVER: handover})
        close_inherited()
        limit_resources(mapped + _LIBRARY_ROOM + memory_mb * MB)
        with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET, 0, HANDOVER) as line:
            listener = self.filter.install(listen=self.listens)
            if self.listens:
                socket.send_fds(line, [READY], [listener])
                os.close(listener)
            else:
                line.send(READY)


def drop_capabilities() -> None:
    call("capset", struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24))


def die_with(template: int) -> None:
    """The signal comes when the forking thread ends, and the template has only one."""
    prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != template:
        os._exit(1)


def close_inherited() -> None:
    os.closerange(CHANNEL + 1, HANDOVER)
    os.closerange(HANDOVER + 1, resource.getrlimit(resource.RLIMIT_NOFILE)[0])


def limit_resources(address_space: int) -> None:
    for kind, wanted in (
        (resource.RLIMIT_AS, address_space),
        (resource.RLIMIT_FSIZE, FILE_BYTES),
        (resource.RLIMIT_NOFILE, OPEN_FILES),
        (resource.RLIMIT_CORE, 1),  # Unlike 0, this also stops dumps that are piped to a crash reporter.
        (resource.RLIMIT_SIGPENDING, 1024),
    ):
        limit = _within_hard_limit(kind, wanted)
        resource.setrlimit(kind, (limit, limit))
    # Code that recurses deeply may raise this further; the address space still bounds it.
    stack = resource.RLIMIT_STACK
    resource.setrlimit(stack, (_within_hard_limit(stack, _STACK_BYTES), resource.getrlimit(stack)[1]))


def _renumber(sources: dict[int, int]) -> None:
    """By way of high numbers, since one descriptor may hold the number that another is to get."""
    parked = {target: fcntl.fcntl(source, fcntl.F_DUPFD, HANDOVER + 1) for target, source in sources.items()}
    for target, source in parked.items():
        os.dup2(source, target)
        os.close(source)


def _within_hard_limit(kind: int, wanted: int) -> int:
    hard = resource.getrlimit(kind)[1]
    return wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)


def _mapped_bytes() -> int:
    with open("/proc/self/statm", "rb", buffering=0) as file:
        return int(file.read(64).split()[0]) * resource.getpagesize()
