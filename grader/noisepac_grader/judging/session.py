"""One worker, from loading an answer to its end. Nothing that the worker sends is trusted."""

from collections.abc import Sequence
from typing import Any

from noisepac import BudgetExceeded
from noisepac.parameters import ParameterError
from noisepac.predicates.diagram import TooComplex
from noisepac_grader.exercise import Exercise
from noisepac_grader.judging.events import At, Printed, TrialWatcher
from noisepac_grader.judging.failures import CallbackRaised, LearnerGaveUp, TrialFailed
from noisepac_grader.judging.services import Malformed, Services
from noisepac_grader.judging.supplied import BadCall
from noisepac_grader.loading.clock import TOTAL_SECONDS
from noisepac_grader.loading.program import Program
from noisepac_grader.results import Outcome
from noisepac_grader.sandbox import Process, Sandbox, Stopped, TimedOut
from noisepac_grader.submission import Submission
from noisepac_grader.text import plain
from noisepac_grader.worker import messages
from noisepac_grader.worker.messages import (
    Begin,
    Call,
    Halt,
    Line,
    Load,
    Note,
    Raised,
    Ready,
    Refusal,
    Returned,
)

MAX_NESTING = 16
_MAX_TEXT = 4000
_MAX_NOTES = 20
_MAX_ERRORS_KEPT = 100


class Session:
    """After a failure that leaves the worker in doubt it is closed, and the next trial starts another."""

    def __init__(
        self, sandbox: Sandbox, submission: Submission, program: Program, exercise: Exercise
    ) -> None:
        self._sandbox, self._submission, self._program, self._exercise = (
            sandbox,
            submission,
            program,
            exercise,
        )
        self._process: Process | None = None
        self._missing: dict[str, str] = {}
        self._printed = ""
        self._depth = 0  # of calls into the student's code
        self._errors = 0  # that callbacks have raised in this trial
        self._killed = False
        self.notes: list[str] = []
        self.services = Services(self._call)
        self.watcher: TrialWatcher | None = None

    def close(self) -> None:
        if process := self._process:
            self._printed += process.output()
            self._process = None
            process.close()

    def kill(self) -> None:
        """Safe from any thread."""
        self._killed = True
        if process := self._process:
            process.kill()

    def printed(self) -> str:
        """What the student's code printed since the last call."""
        text, self._printed = self._printed + (self._process.output() if self._process else ""), ""
        return text

    def begin(self, seed: int) -> None:
        self.services.clear()
        self._depth = self._errors = 0
        if not self._process:
            self._start()
        assert self._process
        self._process.allow(self._exercise.cpu_seconds)
        self._send(Begin(seed, self.watcher is not None))

    def _start(self) -> None:
        self._process = self._sandbox.start(self._submission.files, memory_mb=self._exercise.memory_mb)
        if self._killed:
            self._process.kill()
        # The loader stops slow statements itself, and must be left the time to do so.
        self._process.allow(self._exercise.cpu_seconds + TOTAL_SECONDS)
        try:
            ready = self._converse(Load(self._program, self._exercise.functions))
            if isinstance(ready, Raised):
                raise self._failure(ready)
            if not isinstance(ready, Ready):
                raise self._malformed("an answer to a question that was not asked")
        except TrialFailed as failure:
            failure.seen, failure.ends_check = f"While your code was being loaded: {failure.seen}", True
            raise
        self._missing = ready.missing

    def call(self, function: str, arguments: Sequence[Any]) -> Any:
        if function in self._missing:
            raise TrialFailed(Outcome.MISSING, self._missing[function][:_MAX_TEXT], ends_check=True)
        return self._call(function, arguments)

    def _call(self, function: str | int, arguments: Sequence[Any]) -> Any:
        if self._depth > MAX_NESTING:
            self.close()
            seen = f"Your code runs the learner inside its own stat, more than {MAX_NESTING} deep."
            raise TrialFailed(Outcome.CRASH, seen)
        self._depth += 1
        ending = self._converse(Call(function, [self.services.pack(argument) for argument in arguments]))
        self._depth -= 1
        if not isinstance(ending, Raised):
            return self._value(ending)
        if not self._depth or ending.kind in ("library", "memory"):
            raise self._failure(ending)
        self._errors += 1
        if self._errors > _MAX_ERRORS_KEPT:  # a learner may keep one for each of a million runs
            raise CallbackRaised(ending.message[:60], "")
        raise CallbackRaised(ending.message[:_MAX_TEXT], ending.traceback[-_MAX_TEXT:])

    def _value(self, ending: Ready | Returned) -> Any:
        try:
            if isinstance(ending, Ready):
                raise Malformed("an answer to a question that was not asked")
            return self.services.unpack(ending.value)
        except Malformed as error:
            raise self._malformed(str(error)) from None

    def _converse(self, order: messages.FromGrader) -> messages.Ending:
        reply: messages.FromGrader | None = order
        while True:
            if reply is not None:
                self._send(reply)
            message = self._receive()
            if type(message) is Returned or type(message) is Raised or type(message) is Ready:
                return message
            reply = self._serve(message)

    def _serve(self, request: Any) -> messages.FromGrader | None:
        if type(request) is Line:
            if self.watcher and request.file in self._program.sources:
                self.watcher(At(request.file, request.line))
            return None
        if type(request) is Note:
            if len(self.notes) < _MAX_NOTES and (note := plain(request.text[:_MAX_TEXT])) not in self.notes:
                self.notes.append(note)
            return None
        try:
            return self.services.serve(request)
        except BudgetExceeded as error:
            seen = f"Your code asked for {error}."
            raise TrialFailed(Outcome.OVER_BUDGET, seen, traceback=self._halt()) from None
        except Malformed as error:
            raise self._malformed(str(error)) from None
        except (ParameterError, TooComplex) as error:
            return Refusal("parameter", str(error))
        except BadCall as error:
            return Refusal("type", str(error))
        except LearnerGaveUp as error:
            return Refusal("learner", str(error))
        except CallbackRaised as error:
            error.__traceback__ = None  # its frames hold whole messages
            return Refusal("callback")

    def _halt(self) -> str:
        """End the worker, and give the traceback of where it was."""
        try:
            self._send(Halt())
            while type(last := self._receive()) in (Line, Note):
                pass
            return last.traceback[-_MAX_TEXT:] if isinstance(last, Raised) else ""
        except TrialFailed:
            return ""
        finally:
            self.close()

    def _send(self, message: messages.FromGrader) -> None:
        assert self._process
        try:
            self._process.send(messages.encode(message))
        except Stopped as stop:
            raise self._stopped(stop) from None

    def _receive(self) -> messages.FromWorker:
        assert self._process
        try:
            frame = self._process.receive()
        except Stopped as stop:
            raise self._stopped(stop) from None
        if self.watcher and (text := self.printed()):
            self.watcher(Printed(text))
        if len(frame) > messages.MAX_WORKER_MESSAGE:
            raise self._malformed("a message past the size limit")
        try:
            return messages.from_worker(frame)
        except (ValueError, RecursionError) as error:
            raise self._malformed(str(error)) from None

    def _stopped(self, stop: Stopped) -> TrialFailed:
        self.close()
        timed_out = isinstance(stop, TimedOut)
        return TrialFailed(Outcome.TIMEOUT if timed_out else Outcome.CRASH, str(stop), ends_check=timed_out)

    def _malformed(self, detail: str) -> TrialFailed:
        self.close()
        return TrialFailed(Outcome.CRASH, f"Your code sent the grader something unreadable ({detail[:200]}).")

    def _failure(self, raised: Raised) -> TrialFailed:
        said, trace = raised.message[:_MAX_TEXT], raised.traceback[-_MAX_TEXT:]
        if raised.kind == "unwritten":
            return TrialFailed(Outcome.MISSING, f"This part is not written yet: {said}", traceback=trace)
        if raised.kind == "crash":
            return TrialFailed(Outcome.CRASH, said, traceback=trace)
        self.close()
        if raised.kind == "memory":
            said = f"Your code ran out of its {self._exercise.memory_mb} MB of memory. {said}"
            return TrialFailed(Outcome.CRASH, said, traceback=trace, ends_check=True)
        said = (
            f"Your code calls the library's own {said}. Read it if you like, but hand in a version of your "
            "own."
        )
        return TrialFailed(Outcome.LIBRARY_CALL, said, traceback=trace, ends_check=True)
