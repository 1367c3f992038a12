"""Time limits that do not depend on how busy the machine is."""

import threading
import time
from typing import Protocol

from noisepac_grader.sandbox import limits
from noisepac_grader.sandbox.stops import TimedOut


class Gauge(Protocol):
    """Readings of one worker, taken from outside it."""

    def cpu_seconds(self) -> float:
        """The CPU time it has used."""

    def queued_seconds(self) -> float:
        """The time that it and those who serve it have stood in line for a core."""

    def is_busy(self) -> bool:
        """Whether it is running, or would be if the machine let it."""


class Allowance:
    """The CPU time of the worker and of the thread that serves it, and the time the worker sleeps."""

    def __init__(self, gauge: Gauge, cpu_seconds: float) -> None:
        self._gauge = gauge
        self._accounted = gauge.cpu_seconds() + gauge.queued_seconds()
        self.renew(cpu_seconds)

    def renew(self, cpu_seconds: float) -> None:
        self._cpu_limit = cpu_seconds
        self._worker_before = self._gauge.cpu_seconds()
        self._thread, self._thread_before = threading.current_thread(), time.thread_time()
        self._slept = 0.0

    def charge(self, waited: float, *, silent: bool) -> None:
        """Account for `waited` seconds since the last charge; `silent` if they ended with no message."""
        cpu = self._gauge.cpu_seconds()
        if self._thread is not threading.current_thread():  # each thread has a clock of its own
            self._thread, self._thread_before = threading.current_thread(), time.thread_time()
        if cpu - self._worker_before + time.thread_time() - self._thread_before > self._cpu_limit:
            raise TimedOut(f"Your code used more than its {self._cpu_limit:g} s of CPU time.")

        before, self._accounted = self._accounted, cpu + self._gauge.queued_seconds()
        if silent and self._gauge.is_busy():  # Time in the queue is only reported once it is over.
            return
        # A wait of many ticks means that the grader itself was suspended.
        waited = min(waited, 5 * limits.TICK_SECONDS)
        self._slept += max(0.0, waited - abs(self._accounted - before))
        limit = min(max(self._cpu_limit, limits.SHORTEST_SLEEP_SECONDS), limits.LONGEST_SLEEP_SECONDS)
        if self._slept > limit:
            raise TimedOut(
                f"Your code spent more than {limit:g} s sleeping or waiting. "
                "Look for time.sleep(), or a lock or thread that never finishes."
            )
