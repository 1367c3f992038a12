"""Forks one confined worker from the template."""

import os
import signal
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from noisepac_grader.sandbox.linux.confine import READY, Confinement
from noisepac_grader.sandbox.linux.policy import HANDOVER


class Forked(NamedTuple):
    pid: int
    listener: int | None


def fork_worker(
    confinement: Confinement,
    workspace: str,
    memory_mb: int,
    channel: int,
    output: int,
    work: Callable[[], object],
) -> Forked:
    """Returns once the worker is confined. If any step fails, `work` never runs and OSError is raised."""
    confinement.walls.prepare(workspace)
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with ours:
        with theirs:
            pid = os.fork()
            if pid == 0:
                try:
                    signal.set_wakeup_fd(-1)
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    _confine(confinement, workspace, memory_mb, channel, output, theirs.fileno())
                    work()
                finally:
                    os._exit(1)
        message, descriptors, _, _ = socket.recv_fds(ours, 4096, 1)
    if message != READY or len(descriptors) != confinement.listens:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        raise OSError(message.decode() or "the worker died while it was being confined")
    return Forked(pid, descriptors[0] if descriptors else None)


def _confine(
    confinement: Confinement, workspace: str, memory_mb: int, channel: int, output: int, handover: int
) -> None:
    try:
        confinement.apply(workspace, memory_mb, channel, output, handover)
    except Exception as error:
        for descriptor in (handover, HANDOVER):  # It moves from the first to the second on the way.
            with suppress(OSError):
                os.write(descriptor, str(error).encode())
        raise
