"""The grader's handle on one worker."""

from collections.abc import Callable
from time import monotonic
from typing import NoReturn, Protocol, Self

from noisepac_grader.sandbox.allowance import Allowance, Gauge
from noisepac_grader.sandbox.channel import HEADER
from noisepac_grader.sandbox.limits import MAX_FRAME, MAX_FRAME_TO_WORKER, MB, OUTPUT_BYTES, TICK_SECONDS
from noisepac_grader.sandbox.stops import BadFrame, Died, TimedOut

_FIRST_ALLOWANCE_SECONDS = 10.0
_FLOOD_TICKS = 5


class Link(Protocol):
    """What a platform provides. `read` and `write` raise BlockingIOError within a tick if nothing moves."""

    @property
    def gauge(self) -> Gauge: ...

    def read(self) -> bytes:
        """Some bytes from the worker, or none if its end is closed."""

    def write(self, data: bytes | memoryview) -> int: ...

    def printed(self) -> bytes:
        """The end of what the worker printed since the last call."""

    def ending(self, timeout: float) -> Exception | None:
        """Why the worker is gone, if it goes within `timeout` seconds."""

    def kill(self) -> None: ...

    def close(self) -> None:
        """Kill the worker, wait for it and release what it held."""


class Process:
    """After `send` or `receive` raises, the worker is dead and they raise the same again."""

    def __init__(self, link: Link, on_close: Callable[["Process"], None]) -> None:
        self._link = link
        self._on_close = on_close
        self._allowance = Allowance(link.gauge, _FIRST_ALLOWANCE_SECONDS)
        self._unread = bytearray()
        self._printed = b""
        self._floods = 0  # how often, in this allowance, it printed more than is kept
        self._waited = 0.0
        self._next_tick = monotonic() + TICK_SECONDS
        self._stop: Exception | None = None
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def allow(self, cpu_seconds: float) -> None:
        """Start a new allowance, which counts the worker's CPU time and the calling thread's."""
        self._allowance.renew(cpu_seconds)
        self._floods = 0

    def send(self, frame: bytes) -> None:
        if len(frame) > MAX_FRAME_TO_WORKER:
            raise ValueError(f"A frame of {len(frame)} bytes is past {MAX_FRAME_TO_WORKER // MB} MB.")
        self._write(HEADER.pack(len(frame)) + frame[:MB])
        if len(frame) > MB:
            for start in range(MB, len(frame), MB):
                self._write(memoryview(frame)[start : start + MB])

    def receive(self) -> bytes:
        if self._stop:
            raise self._stop
        unread = self._unread
        if not unread:
            data = self._read()
            size = len(data) - HEADER.size
            if size >= 0 and HEADER.unpack_from(data)[0] == size:  # Nearly always: one whole frame.
                return data[HEADER.size :]
            unread += data
        while len(unread) < HEADER.size:
            unread += self._read()
        (size,) = HEADER.unpack_from(unread)
        if size > MAX_FRAME:
            self._fail(BadFrame(f"Your code sent the grader a message of more than {MAX_FRAME // MB} MB."))
        end = HEADER.size + size
        while len(unread) < end:
            unread += self._read()
        frame = bytes(unread[HEADER.size : end])
        del unread[:end]
        return frame

    def output(self) -> str:
        """The last few kilobytes that the worker printed since the previous call."""
        if not self._closed:
            self._collect_output()
        printed, self._printed = self._printed, b""
        return printed.decode(errors="replace")

    def kill(self) -> None:
        """End the worker. Safe from any thread; a blocked `receive` raises Died."""
        self._stop = self._stop or Died("The run was stopped.")
        self._link.kill()

    def close(self) -> None:
        """Kill and reap. Raises SandboxFault if a full disk may have made the student's code fail."""
        if self._closed:
            return
        self._closed = True
        self.kill()
        self._collect_output()
        try:
            self._link.close()
        finally:
            self._on_close(self)

    def _read(self) -> bytes:
        while True:
            started = monotonic()
            try:
                data = self._link.read()
            except BlockingIOError:
                self._account(started, silent=True)
                continue
            except ConnectionError:
                data = b""
            if not data:
                self._await_ending()
            self._account(started)
            return data

    def _write(self, data: bytes | memoryview) -> None:
        while not self._stop:
            started = monotonic()
            try:
                sent = self._link.write(data)
            except BlockingIOError:
                self._account(started, silent=True)
                continue
            except ConnectionError:
                self._await_ending()
            self._account(started)
            if sent == len(data):
                return
            data = memoryview(data)[sent:]
        raise self._stop

    def _await_ending(self) -> NoReturn:
        """The channel is closed. A worker that closed it and lives on runs into its allowance."""
        while True:
            started = monotonic()
            if ending := self._stop or self._link.ending(TICK_SECONDS):
                self._fail(ending)
            self._account(started, silent=True)

    def _account(self, started: float, silent: bool = False) -> None:
        now = monotonic()
        self._waited += now - started
        if now < self._next_tick and not silent:
            return
        if self._stop:
            raise self._stop
        waited, self._waited, self._next_tick = self._waited, 0.0, now + TICK_SECONDS
        try:
            self._allowance.charge(waited, silent=silent)
        except TimedOut as stop:
            flood = " It was printing a great deal, which takes time: remove the print() from the loop."
            self._fail(TimedOut(f"{stop}{flood}") if self._floods >= _FLOOD_TICKS else stop)
        self._collect_output()

    def _collect_output(self) -> None:
        if printed := self._link.printed():
            self._floods += len(printed) >= OUTPUT_BYTES
            self._printed = (self._printed + printed)[-OUTPUT_BYTES:]

    def _fail(self, reason: Exception) -> NoReturn:
        self._stop = self._stop or reason
        self._link.kill()
        raise self._stop from None
