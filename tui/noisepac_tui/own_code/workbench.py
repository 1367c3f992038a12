"""A submission on disk, the course that it answers, and the sandbox that runs it."""

import threading
from pathlib import Path
from typing import NamedTuple

from noisepac_grader.checks.definition import Case, Check
from noisepac_grader.checks.seeds import Seeds, TrialId
from noisepac_grader.course import Course
from noisepac_grader.errors import NotGraded
from noisepac_grader.exercise import Exercise
from noisepac_grader.judging.events import TrialWatcher
from noisepac_grader.judging.replay import Replay
from noisepac_grader.judging.trial import TrialResult
from noisepac_grader.loading.program import Program
from noisepac_grader.sandbox import Sandbox
from noisepac_grader.submission import Missing, read_submission, watched_stamp

_CLOSING_SECONDS = 3


class Choice(NamedTuple):
    """One trial of one exercise."""

    exercise: Exercise
    trial: TrialId
    number: int | None = 0  # among the practice trials; None if it came from a token
    answer: int = 0  # which program, if the submission holds several

    @property
    def check(self) -> Check:
        return next(check for check in self.exercise.checks if check.name == self.trial.check)

    @property
    def case(self) -> Case:
        return self.check.cases[self.trial.case]


class Workbench:
    def __init__(self, path: Path, course: Course, seed: str) -> None:
        self.path, self.course = path, course
        self._seeds = Seeds.practice(seed)
        self._stamp = watched_stamp(path)
        self._submission = read_submission(path)
        self._unreadable = ""
        self._sandbox: Sandbox | None = None
        self._one_trial = threading.Lock()  # a sandbox serves one thread at a time

    def choice(self, exercise: Exercise, check: Check, case: int, number: int = 0, answer: int = 0) -> Choice:
        return Choice(exercise, self._seeds.trial(exercise.id, check.name, case, number), number, answer)

    def another(self, choice: Choice, number: int) -> Choice:
        return self.choice(choice.exercise, choice.check, choice.trial.case, number, choice.answer)

    def reload(self) -> bool:
        """Read the files again if they were saved, and say whether they were."""
        if (stamp := watched_stamp(self.path)) == self._stamp:
            return False
        self._stamp = stamp
        try:
            self._submission, self._unreadable = read_submission(self.path), ""
        except NotGraded as error:
            self._unreadable = str(error)
        return True

    def programs(self, exercise: Exercise) -> tuple[list[Program], str]:
        """The answers to an exercise, or why there are none."""
        if self._unreadable:
            return [], self._unreadable
        try:
            return self._submission.programs(exercise.functions, exercise.starter), ""
        except (Missing, NotGraded) as error:
            return [], str(error)

    def replay(self, choice: Choice, program: Program) -> Replay:
        """The first call starts the sandbox, so make it from the thread that lives longest."""
        self._sandbox = self._sandbox or Sandbox(required=False)
        return Replay(self._sandbox, self._submission, program, choice.exercise, choice.trial)

    def run(self, replay: Replay, watcher: TrialWatcher | None) -> TrialResult:
        with self._one_trial:
            return replay.run(watcher)

    def close(self) -> None:
        """Call it once the trials have been told to stop."""
        locked = self._one_trial.acquire(timeout=_CLOSING_SECONDS)
        if self._sandbox:
            self._sandbox.close()
        if locked:
            self._one_trial.release()
