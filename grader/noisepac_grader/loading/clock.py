"""Stops a top-level statement that runs too long, so that the ones after it still load."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Container
from types import FrameType
from typing import Any, NoReturn

STATEMENT_SECONDS = 4.0
TOTAL_SECONDS = 12.0
LEAST_SECONDS = 0.5  # for each statement once the total is spent: enough for a definition or an import
WALL_FACTOR = 4  # the backstop for a statement that sleeps
_REPEAT_SECONDS = 0.02


class TooSlow(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class Clock:
    def __init__(self, student_files: Container[str]) -> None:
        self._student_files = student_files
        self._cpu_start, self._wall_start = time.process_time(), time.monotonic()
        self._running = False
        self._stopping = False

    def run(self, action: Callable[[], object]) -> None:
        can_interrupt = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
        if not can_interrupt:
            action()
            return
        spent = max(
            time.process_time() - self._cpu_start, (time.monotonic() - self._wall_start) / WALL_FACTOR
        )
        left = TOTAL_SECONDS - spent
        seconds = max(min(STATEMENT_SECONDS, left), min(LEAST_SECONDS, STATEMENT_SECONDS))
        timers = (
            (signal.ITIMER_PROF, signal.SIGPROF, seconds),
            (signal.ITIMER_REAL, signal.SIGALRM, seconds * WALL_FACTOR),
        )
        # Putting the timers back also pauses an import's clock while its module's statements run.
        was_running, tracer = self._running, sys.gettrace()
        before = [
            (
                timer,
                number,
                signal.signal(number, self._stop),
                signal.setitimer(timer, limit, _REPEAT_SECONDS),
            )
            for timer, number, limit in timers
        ]
        try:
            self._running = True
            action()
        finally:
            self._running = False
            for timer, number, handler, setting in before:
                signal.setitimer(timer, *setting)
                signal.signal(number, handler)
            if self._stopping:
                sys.settrace(tracer)
            self._running, self._stopping = was_running, False

    def _stop(self, number: int, frame: FrameType | None) -> None:
        if not self._running:
            return
        if self._stopping:
            # A bare `except:` swallowed the first attempt. Raising from its own lines gets past it.
            sys.settrace(lambda *_: None)
            while frame:
                if frame.f_code.co_filename in self._student_files:
                    frame.f_trace = _raise_on_next_line
                frame = frame.f_back
        self._stopping = True
        _too_slow()


def _raise_on_next_line(frame: FrameType, event: str, argument: object) -> Any:
    return _too_slow() if event == "line" else _raise_on_next_line


def _too_slow() -> NoReturn:
    raise TooSlow("it ran too long for a statement outside a function and was stopped")
