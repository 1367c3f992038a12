"""The grader's side of the template and of the workers that it forks.

Each worker has a status socket to the template, which no student code can reach. The template sends the
worker's pid on it, and later how the worker ended. Shutting it down asks for the worker's death.
"""

import fcntl
import marshal
import os
import select
import socket
import struct
import subprocess
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from noisepac_grader.sandbox.folders import Workspace
from noisepac_grader.sandbox.interpreter import launch
from noisepac_grader.sandbox.layout import TEMPLATE_LOG
from noisepac_grader.sandbox.limits import MB, OUTPUT_BYTES, TICK_SECONDS
from noisepac_grader.sandbox.linux.gauge import KernelGauge
from noisepac_grader.sandbox.stops import Died, SandboxFault, blame_exit

_CHUNK = 1 << 16
_TICK = struct.pack("ll", 0, int(TICK_SECONDS * 1e6))


class Template:
    def __init__(self, entry: str, root: Path) -> None:
        self._log = root / TEMPLATE_LOG
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.settimeout(None)
        with theirs, self._log.open("wb") as log:
            self._process = launch(
                "noisepac_grader.sandbox.linux.template",
                entry,
                theirs.fileno(),
                str(root),
                os.getpid(),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
            )

    @cached_property
    def greeting(self) -> tuple[str, str]:
        """The confinement that passed the self-test, and what stood in the way if none did."""
        name, obstacle = _hear(self._control) or self._raise_death()
        return name, obstacle

    def has_died(self) -> bool:
        return self._process.poll() is not None

    def fork(self, workspace: Workspace, memory_mb: int) -> "ConfinedLink":
        with ExitStack() as ours:
            with ExitStack() as theirs:
                channel, far_channel = socket.socketpair()
                status, far_status = socket.socketpair(type=socket.SOCK_SEQPACKET)
                for near, far in ((channel, far_channel), (status, far_status)):
                    ours.enter_context(near).settimeout(None)
                    theirs.enter_context(far).settimeout(None)
                output, far_output = os.pipe()
                ours.callback(os.close, output)
                theirs.callback(os.close, far_output)
                request = marshal.dumps((str(workspace.path), memory_mb))
                descriptors = [far_channel.fileno(), far_output, far_status.fileno()]
                with suppress(ConnectionError):
                    socket.send_fds(self._control, [request], descriptors)
            pid, failure = _hear(status) or self._raise_death()
            if failure:
                raise SandboxFault(f"A worker could not be started: {failure}")
            gauge = KernelGauge(pid, self._process.pid)
            return ConfinedLink(channel, output, status, gauge, workspace, ours.pop_all())

    def close(self) -> None:
        if "greeting" not in vars(self):  # It has no workers yet, and nobody needs it to finish starting.
            self._process.kill()
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._control.close()
        self._process.wait()

    def _raise_death(self) -> Any:
        log = self._log.read_text(errors="replace")[-OUTPUT_BYTES:] if self._log.exists() else ""
        raise SandboxFault(f"The process that starts workers ended with status {self._process.wait()}. {log}")


class ConfinedLink:
    def __init__(
        self,
        channel: socket.socket,
        output: int,
        status: socket.socket,
        gauge: KernelGauge,
        workspace: Workspace,
        resources: ExitStack,
    ) -> None:
        self.gauge = gauge
        self._channel = channel
        self._output = output
        self._status = status
        self._workspace = workspace
        self._resources = resources
        self._ending: Exception | None = None
        self._has_message = _poller(channel.fileno())
        self._has_output = _poller(output)
        self._printing_fast = False
        # Timeouts kept by the kernel save a poll() before each read and write.
        channel.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, _TICK)
        channel.setsockopt(socket.SOL_SOCKET, socket.SO_SNDTIMEO, _TICK)
        with suppress(OSError):  # Room for all that a worker can print in one tick.
            fcntl.fcntl(output, fcntl.F_SETPIPE_SZ, MB)

    def read(self) -> bytes:
        if self._printing_fast and not self._has_message.poll(1):  # Come back soon to empty the pipe.
            raise BlockingIOError
        return self._channel.recv(_CHUNK)

    def write(self, data: bytes | memoryview) -> int:
        return self._channel.send(data, socket.MSG_NOSIGNAL)

    def printed(self) -> bytes:
        printed = os.read(self._output, MB) if self._has_output.poll(0) else b""
        self._printing_fast = len(printed) > _CHUNK // 2
        return printed[-OUTPUT_BYTES:]

    def ending(self, timeout: float) -> Exception | None:
        if not self._ending and _poller(self._status.fileno()).poll(timeout * 1000):
            self._ending = self._hear_ending() or self._ending
        return self._ending

    def kill(self) -> None:
        with suppress(OSError):
            self._status.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        with self._resources:
            self.kill()
            if not self._ending and (fault := self._hear_ending()):
                raise fault

    def _hear_ending(self) -> SandboxFault | None:
        """Wait for the template's report. Returns a fault that matters even if we killed the worker."""
        report = _hear(self._status)
        if report is None:
            self._ending = SandboxFault("The process that starts workers died, and the worker with it.")
            return None
        status, self._workspace.may_have_changed, excess, disk_full = report
        self._ending = Died(excess) if excess else blame_exit(status)
        if disk_full:
            return SandboxFault(f"The disk that holds {self._workspace.path.parents[3]} is full.")
        return None


def _poller(descriptor: int) -> "select.poll":
    poller = select.poll()
    poller.register(descriptor, select.POLLIN)
    return poller


def _hear(connection: socket.socket) -> Any:
    """The template's next message, or None if it is gone."""
    with suppress(ConnectionError):
        if message := connection.recv(_CHUNK):
            return marshal.loads(message)
    return None
