"""Grades in a child process, which is stopped before the container's limits stop everything."""

import multiprocessing
import os
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

import psutil

from noisepac_grader.checks.definition import Check
from noisepac_grader.checks.seeds import Seeds
from noisepac_grader.course import Course
from noisepac_grader.errors import NotGraded
from noisepac_grader.exercise import Exercise
from noisepac_grader.grading import Grader
from noisepac_grader.results import CheckResult
from noisepac_grader.sandbox.limits import MB
from noisepac_grader.submission import read_submission

Task = tuple[Exercise, Check]

_RESERVED_MB = 96  # for Gradescope's harness, and for what is filled between two looks
_FASTEST_FILL_MB_PER_SECOND = 8000
_SECONDS_BETWEEN_LOOKS = 0.003, 0.1
_SECONDS_TO_EXIT = 5


class Stopped(NotGraded):
    """The child gave no answer. The message is for the student."""


class OutOfTime(Stopped):
    pass


class WatchedGrader:
    """A child that was stopped is replaced for the next check."""

    def __init__(
        self,
        submission: Path,
        course: Course,
        seeds: Seeds,
        tasks: list[Task],
        memory_mb: int,
        deadline: float,
    ) -> None:
        self._job = submission, course, seeds, tasks
        self._tasks, self._memory_mb, self._deadline = tasks, memory_mb, deadline
        self._child: BaseProcess | None = None
        self._start()

    def run_check(self, task: Task, seconds: float) -> CheckResult:
        if not self._child:
            self._start()
        with suppress(BrokenPipeError):  # its death shows when the answer is read
            self._line.send(self._tasks.index(task))
        result: CheckResult = self._answer(min(time.monotonic() + seconds, self._deadline))
        return result

    def close(self) -> None:
        if self._child:
            self._line.close()
            self._child.join(_SECONDS_TO_EXIT)
            self._kill()

    def _start(self) -> None:
        context = multiprocessing.get_context("fork")
        self._line, theirs = context.Pipe()
        with theirs:
            self._child = context.Process(target=_serve, args=(theirs, self._line, *self._job))
            self._child.start()
        self.notes, self.confinement = self._answer(self._deadline)

    def _answer(self, deadline: float) -> Any:
        try:
            self._watch_until_answered(deadline)
            answer = self._line.recv()
            if isinstance(answer, NotGraded):
                raise Stopped(str(answer))
        except (EOFError, ConnectionError):
            self._kill()
            raise Stopped("The grading process died, through no known fault of this submission.") from None
        except Stopped:
            self._kill()
            raise
        return answer

    def _watch_until_answered(self, deadline: float) -> None:
        shortest, longest = _SECONDS_BETWEEN_LOOKS
        while (room := self._memory_mb - _RESERVED_MB - _resident_mb()) > 0:
            if self._line.poll(min(max(room / _FASTEST_FILL_MB_PER_SECOND, shortest), longest)):
                return
            if time.monotonic() >= deadline:
                raise OutOfTime("The autograder's time ran out.")
        raise Stopped(
            f"Grading was stopped because it nearly filled the autograder's {self._memory_mb} MB of memory. "
            "Look for a list that grows without end, or a very large array or sample."
        )

    def _kill(self) -> None:
        assert self._child
        for process in _family(self._child.pid) if self._child.is_alive() else []:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self._child.join()
        self._line.close()
        self._child = None


def _family(pid: int | None) -> list[psutil.Process]:
    head = psutil.Process(pid)
    return [head, *head.children(recursive=True)]


def _resident_mb() -> float:
    """Of this process and all below it. Shared pages count more than once, which errs on the safe side."""
    total = 0
    for process in _family(os.getpid()):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / MB


def _serve(
    line: Connection, parents_end: Connection, path: Path, course: Course, seeds: Seeds, tasks: list[Task]
) -> None:
    parents_end.close()
    with suppress(OSError):  # Should memory run out all the same, the kernel picks from here down.
        Path("/proc/self/oom_score_adj").write_text("1000")
    with suppress(EOFError), Grader(course, seeds) as grader:
        try:
            submission = read_submission(path)
            line.send((submission.notes, grader.confinement))
            while True:
                line.send(grader.run_check(submission, *tasks[line.recv()]))
        except NotGraded as error:
            line.send(error)
