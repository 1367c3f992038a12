"""The worker's side of the conversation."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from types import FrameType, TracebackType
from typing import Any, NoReturn

from noisepac import ParameterError
from noisepac.oracles.events import Event, Shown
from noisepac_grader.loading import Loaded, student_traceback
from noisepac_grader.loading.program import Program
from noisepac_grader.loading.tracebacks import describe
from noisepac_grader.sandbox.channel import Channel
from noisepac_grader.sandbox.refusals import explain_refusal
from noisepac_grader.worker import messages, values
from noisepac_grader.worker.messages import Call, Halt, Line, Note, Raised, Refusal, Returned, Show, encode
from noisepac_grader.worker.stubs import STUBS, ExamplesStub, Stub
from noisepac_grader.worker.values import Handle, Value


class LearnerFailed(RuntimeError):
    """A supplied learner gave up, as it may when its answers are illegal."""


_ERRORS = {"parameter": ParameterError, "type": TypeError, "learner": LearnerFailed}
_KINDS: list[tuple[type, Any]] = [(NotImplementedError, "unwritten"), (MemoryError, "memory")]


class Link:
    def __init__(self, channel: Channel, program: Program) -> None:
        self.channel, self.program = channel, program
        self.loaded: Loaded | None = None
        # A student's threads take turns. `lock` is held except while their code runs, so a callback may
        # start threads that use the oracles. `turn` is held for a whole run of a supplied learner.
        self.lock, self.turn = threading.RLock(), threading.RLock()
        self._notes_sent = 0
        self.begin(watched=False)

    def begin(self, watched: bool) -> None:
        self.watched = watched
        self.borrowers: set[ExamplesStub] = set()
        self._callbacks: list[Callable[..., Any]] = []
        self._callback_error: BaseException = RuntimeError()

    def pack(self, value: Any) -> Value:
        return values.pack(value, self._handle_for)

    def unpack(self, value: Value) -> Any:
        return values.unpack(value, self._stub_for)

    def _stub_for(self, handle: Handle) -> Stub:
        return STUBS[handle.kind](self, handle)

    def _handle_for(self, value: Any) -> Handle | None:
        if isinstance(value, Stub):
            return value._handle
        if not callable(value):
            return None
        self._callbacks.append(value)
        return Handle("callback", len(self._callbacks) - 1, methods=[type(value).__name__])

    def send(self, message: messages.FromWorker) -> None:
        data = encode(message)
        if len(data) > messages.MAX_WORKER_MESSAGE:
            raise ParameterError(f"this needs a message of more than {messages.MAX_WORKER_MESSAGE >> 20} MB")
        for stub in self.borrowers:
            if used := stub.used():
                self.channel.send(encode(used))
        if self.watched:
            _flush_prints()
            self._send_line()
        self.channel.send(data)

    def _send_line(self) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_filename not in self.program.sources:
            frame = frame.f_back
        if frame:
            self.channel.send(encode(Line(frame.f_code.co_filename, frame.f_lineno)))

    def send_notes(self) -> None:
        assert self.loaded
        for note in self.loaded.notes[self._notes_sent :]:
            self._notes_sent += 1
            self.channel.send(encode(Note(_sendable(note))))

    def ask(self, request: messages.FromWorker) -> Any:
        with self.lock:
            self.send(request)
            while type(reply := messages.from_grader(self.channel.receive())) is Call:
                self.answer(reply)
        if type(reply) is Refusal:
            raise self._callback_error if reply.kind == "callback" else _ERRORS[reply.kind](reply.message)
        if type(reply) is Halt:
            self.halt("crash", "")
        return reply

    def answer(self, call: Call) -> None:
        assert self.loaded
        name = call.function
        function = self.loaded.functions[name] if isinstance(name, str) else self._callbacks[name]
        try:
            self.lock.release()
            try:
                result = function(*[self.unpack(argument) for argument in call.arguments])
            finally:
                with self.turn:
                    self.lock.acquire()
            if isinstance(name, str):
                _flush_prints()
                self.send_notes()
            self.send(Returned(self.pack(result)))
        except BaseException as error:
            self._callback_error = error
            _flush_prints()
            self.send_notes()
            self.send(self._described(error))

    def _described(self, error: BaseException) -> Raised:
        assert self.loaded
        trace = student_traceback(error, self.program)
        parts = describe(error), self.loaded.explain(error), explain_refusal(error)
        message = "\n".join(filter(None, parts))
        kind: Any = next((name for raised, name in _KINDS if isinstance(error, raised)), "crash")
        return Raised(kind, _sendable(message), _sendable(trace))

    def halt(self, kind: Any, message: str) -> NoReturn:
        """End the trial in a way that no `except` can catch."""
        stack = None
        frame: FrameType | None = sys._getframe()
        while frame:
            stack, frame = TracebackType(stack, frame, frame.f_lasti, frame.f_lineno), frame.f_back
        trace = student_traceback(Stopped("the trial ended here").with_traceback(stack), self.program)
        _flush_prints()
        self.lock.acquire()
        self.send(Raised(kind, message, _sendable(trace)))
        with suppress(EOFError):
            self.channel.receive()
        os._exit(0)

    def show(self, event: Event) -> None:
        if isinstance(event, Shown):
            self.ask(Show(self.pack(event.hypothesis), _sendable(str(event.note)[:2000])))


class Stopped(Exception):
    """Names the last line of a halted trial's traceback."""


def _sendable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _flush_prints() -> None:
    for stream in sys.__stdout__, sys.__stderr__:
        with suppress(Exception):  # the student may have closed it
            stream.flush()  # type: ignore[union-attr]
