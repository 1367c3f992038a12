"""A worker's clocks, as the kernel keeps them."""

import os
import time
from contextlib import suppress


class KernelGauge:
    def __init__(self, pid: int, template_pid: int) -> None:
        self._pid = pid
        self._template_pid = template_pid
        self._clock = ~pid << 3 | 2  # What clock_getcpuclockid(3) returns; Python does not wrap it.
        self._cpu_seconds = 0.0

    def cpu_seconds(self) -> float:
        with suppress(OSError):  # A dead worker keeps its last reading.
            self._cpu_seconds = time.clock_gettime(self._clock)
        return self._cpu_seconds

    def queued_seconds(self) -> float:
        tasks = [*self._threads(), "/proc/thread-self", f"/proc/{self._template_pid}"]
        readings = (_read(f"{task}/schedstat").split() for task in tasks)
        return sum(int(fields[1]) for fields in readings if fields) / 1e9

    def is_busy(self) -> bool:
        # The state follows the name in brackets. R is runnable, D is waiting for a disk.
        states = (_read(f"{task}/stat").rpartition(b") ")[2][:1] for task in self._threads())
        return any(state in (b"R", b"D") for state in states)

    def _threads(self) -> list[str]:
        try:
            return [entry.path for entry in os.scandir(f"/proc/{self._pid}/task")]
        except OSError:
            return []


def _read(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(256)
    except OSError:  # The thread has ended, or the kernel does not keep this file.
        return b""
