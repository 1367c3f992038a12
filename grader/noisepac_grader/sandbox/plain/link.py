"""The grader's side of an unconfined worker. Threads do the waiting, as Windows cannot poll a pipe."""

import os
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, Full, Queue, SimpleQueue

import psutil

from noisepac_grader.sandbox.channel import HEADER
from noisepac_grader.sandbox.interpreter import launch
from noisepac_grader.sandbox.limits import MB, OUTPUT_BYTES, TICK_SECONDS
from noisepac_grader.sandbox.plain.child import READY
from noisepac_grader.sandbox.stops import Died, SandboxFault, blame_exit

_CHUNK = 1 << 16
# No portable clock shows the wait for a core, so this share of all time is put down to it.
_ASSUMED_QUEUED = 0.75


class PortableGauge:
    def __init__(self, pid: int) -> None:
        self._process = psutil.Process(pid)
        self._cpu_seconds = 0.0

    def cpu_seconds(self) -> float:
        with suppress(psutil.Error):  # A dead worker keeps its last reading.
            times = self._process.cpu_times()
            self._cpu_seconds = times.user + times.system
        return self._cpu_seconds

    def queued_seconds(self) -> float:
        return time.monotonic() * _ASSUMED_QUEUED

    def is_busy(self) -> bool:
        return False  # Windows and macOS call a sleeping process "running", so only its CPU time tells.

    def memory_mb(self) -> float:
        with suppress(psutil.Error):
            return self._process.memory_info().rss / MB
        return 0.0


class _Output:
    """Keeps the end of what the worker prints."""

    def __init__(self) -> None:
        self._incoming, self.descriptor = os.pipe()
        self._mark = os.urandom(16)
        self._tails: SimpleQueue[bytes] = SimpleQueue()
        _in_background(self._drain)

    def take(self) -> bytes:
        """Sends a mark down the same pipe, so that all that was printed before it is included."""
        os.write(self.descriptor, self._mark)
        return self._tails.get()

    def close(self) -> None:
        os.close(self.descriptor)

    def _drain(self) -> None:
        tail = b""
        while chunk := os.read(self._incoming, _CHUNK):
            tail, marked, rest = (tail[-OUTPUT_BYTES:] + chunk).partition(self._mark)
            if marked:
                self._tails.put(tail)
                tail = rest
        os.close(self._incoming)


class PlainLink:
    def __init__(self, entry: str, workspace: Path, memory_mb: int) -> None:
        self._memory_mb = memory_mb
        self._excess: Died | None = None
        self._closed = False
        self._output = _Output()
        self._received: Queue[bytes] = Queue(maxsize=16)
        self._to_send: Queue[bytes | memoryview] = Queue(maxsize=4)
        far_input, self._outgoing = os.pipe()
        self._incoming, far_output = os.pipe()
        try:
            self._process = launch(
                "noisepac_grader.sandbox.plain.child",
                entry,
                str(workspace),
                os.getpid(),
                stdin=far_input,
                stdout=far_output,
                stderr=self._output.descriptor,
                cwd=workspace.anchor,
            )
        finally:
            os.close(far_input)
            os.close(far_output)
        _in_background(self._keep_reading)
        _in_background(self._keep_writing)
        try:
            greeting = self._received.get()
            if greeting != HEADER.pack(len(READY)) + READY:
                raise SandboxFault(
                    f"A worker could not be started. {self.printed().decode(errors='replace')}"
                )
            self.gauge = PortableGauge(self._process.pid)
            self._starting_mb = self.gauge.memory_mb()
            self._to_send.put(HEADER.pack(len(READY)) + READY)
        except BaseException:
            self.close()
            raise

    def read(self) -> bytes:
        try:
            return self._received.get(timeout=TICK_SECONDS)
        except Empty:
            # Only some platforms would enforce a memory limit for us.
            if self.gauge.memory_mb() - self._starting_mb > self._memory_mb:
                self._excess = Died(f"Your code used more than its {self._memory_mb} MB of memory.")
                self.kill()
            raise BlockingIOError from None

    def write(self, data: bytes | memoryview) -> int:
        try:
            self._to_send.put(data, timeout=TICK_SECONDS)
        except Full:
            raise (BlockingIOError if self._process.poll() is None else BrokenPipeError) from None
        return len(data)

    def printed(self) -> bytes:
        return self._output.take()

    def ending(self, timeout: float) -> Exception | None:
        try:
            return self._excess or blame_exit(self._process.wait(timeout))
        except subprocess.TimeoutExpired:
            return None

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._output.close()
        self._closed = True
        with suppress(Full):  # Wakes the writer. A busy one is stopped by the broken pipe.
            self._to_send.put_nowait(b"")
        with suppress(Empty):  # Wakes the reader.
            self._received.get_nowait()

    def _keep_reading(self) -> None:
        with open(self._incoming, "rb", buffering=0) as pipe:
            while not self._closed:
                chunk = pipe.read(_CHUNK)
                self._received.put(chunk)
                if not chunk:
                    break

    def _keep_writing(self) -> None:
        with suppress(OSError), open(self._outgoing, "wb") as pipe:
            while not self._closed:
                pipe.write(self._to_send.get())
                pipe.flush()


def _in_background(job: Callable[[], None]) -> None:
    threading.Thread(target=job, daemon=True).start()
