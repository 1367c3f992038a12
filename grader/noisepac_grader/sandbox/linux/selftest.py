"""Chooses a confinement by trying it: a worker must be refused what is forbidden, and only that."""

import os
import select
import socket
import struct
import sys
from collections.abc import Callable, Iterator
from functools import cache

from noisepac_grader.sandbox.layout import TEMPLATE_LOG, WORKSPACES
from noisepac_grader.sandbox.linux import policy
from noisepac_grader.sandbox.linux.confine import CHANNEL, Confinement, Walls
from noisepac_grader.sandbox.linux.fork import fork_worker
from noisepac_grader.sandbox.linux.landlock import Landlock
from noisepac_grader.sandbox.linux.quota import Quota
from noisepac_grader.sandbox.linux.readable import Readable, find_readable
from noisepac_grader.sandbox.linux.seccomp import Filter

_PASSED = b"passed"
_MACHINES = ("x86_64", "aarch64")  # The policy's argument positions and ioctl numbers are theirs.


class NothingHolds(Exception):
    """The message says what stood in the way of each confinement."""


def choose_confinement(root: str) -> Confinement:
    if os.uname().machine not in _MACHINES or struct.calcsize("P") != 8:
        raise NothingHolds("it needs a 64-bit Python on x86 or ARM")
    obstacles = {}
    for name, build in (("Landlock", Landlock), ("chroot", _jail)):
        try:
            walls = build(find_readable(), root)
        except OSError as error:
            obstacles[name] = error
            continue
        for listens in (True, False):
            try:
                confinement = Confinement(walls, _filter(listens), listens)
                _try_out(confinement, root)
                return confinement
            except OSError as error:
                obstacles[name] = error
    raise NothingHolds(" and ".join(f"{name} failed ({error})" for name, error in obstacles.items()))


def _jail(readable: Readable, root: str) -> Walls:
    from noisepac_grader.sandbox.linux.jail import Jail  # Rarely needed, and its imports slow every fork.

    return Jail(readable, root)


@cache
def _filter(listens: bool) -> Filter:
    return Filter(policy.rules(policy.ASK_TEMPLATE if listens else policy.ALLOW))


def _try_out(confinement: Confinement, root: str) -> None:
    workspace = f"{root}/{WORKSPACES}/{os.urandom(16).hex()}"
    os.mkdir(workspace)
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            end = theirs.fileno()
            pid, listener = fork_worker(confinement, workspace, 64, end, end, lambda: _report(root))
        try:
            if listener is not None:
                _answer_until_readable(Quota(pid, workspace, confinement), listener, ours)
            report = ours.recv(4096)
        finally:
            if listener is not None:
                os.close(listener)
            os.waitpid(pid, 0)
    if report != _PASSED:
        raise OSError(f"in the self-test, a worker {report.decode() or 'died'}")


def _answer_until_readable(quota: Quota, listener: int, channel: socket.socket) -> None:
    while channel.fileno() not in select.select([listener, channel.fileno()], [], [])[0]:
        quota.answer(listener)


def _report(root: str) -> None:
    os.write(CHANNEL, ", ".join(find_faults(root)).encode() or _PASSED)


def find_faults(root: str) -> Iterator[str]:
    """In the worker. Every attempt is aimed at the sandbox's own files and processes."""
    outside = f"{root}/{TEMPLATE_LOG}"
    forbidden: dict[str, Callable[[], object]] = {
        "read a file outside its folder": lambda: os.open(outside, os.O_RDONLY),
        "write a file outside its folder": lambda: os.open(outside, os.O_WRONLY),
        "list the other workers' folders": lambda: os.listdir(os.pardir),
        "read /proc": lambda: os.open("/proc/self/maps", os.O_RDONLY),
        "change a file's permissions": lambda: os.fchmod(CHANNEL, 0o600),
        "open a socket": socket.socket,
        "signal another process": lambda: os.kill(os.getppid(), 0),
        "start a process": lambda: os.fork() or os._exit(0),
    }
    needed: dict[str, Callable[[], object]] = {
        "read the standard library": lambda: os.open(os.__file__, os.O_RDONLY),
        "read noisepac": lambda: os.open(str(sys.modules["noisepac"].__file__), os.O_RDONLY),
        "write in its own folder": lambda: os.open("probe", os.O_WRONLY | os.O_CREAT),
    }
    yield from (f"could {action}" for action, attempt in forbidden.items() if _succeeds(attempt))
    yield from (f"could not {action}" for action, attempt in needed.items() if not _succeeds(attempt))


def _succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError:
        return False
    return True
