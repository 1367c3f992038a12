"""One trial again, with somebody watching."""

from noisepac_grader.checks.definition import Check
from noisepac_grader.checks.seeds import TrialId
from noisepac_grader.course import Course
from noisepac_grader.errors import BadInput
from noisepac_grader.exercise import Exercise
from noisepac_grader.judging.events import Printed, TrialWatcher
from noisepac_grader.judging.running import run_trial
from noisepac_grader.judging.session import Session
from noisepac_grader.judging.trial import TrialResult
from noisepac_grader.loading.program import Program
from noisepac_grader.sandbox import Sandbox
from noisepac_grader.submission import Submission


def find_trial(course: Course, token: str) -> tuple[Exercise, TrialId]:
    trial_id = TrialId.from_token(token)
    for exercise in course.exercises:
        if exercise.id == trial_id.exercise:
            _check_of(exercise, trial_id)
            return exercise, trial_id
    raise BadInput(f"the token is for {trial_id.exercise!r}, which this course lacks; is --course missing?")


def _check_of(exercise: Exercise, trial_id: TrialId) -> Check:
    for check in exercise.checks:
        if check.name == trial_id.check and trial_id.case < len(check.cases):
            return check
    raise BadInput(f"{exercise.id} has no such check or case; the token may be from another version of it")


class Replay:
    def __init__(
        self,
        sandbox: Sandbox,
        submission: Submission,
        program: Program,
        exercise: Exercise,
        trial_id: TrialId,
    ) -> None:
        self._session = Session(sandbox, submission, program, exercise)
        self._exercise, self._id = exercise, trial_id

    def run(self, watcher: TrialWatcher | None) -> TrialResult:
        """Blocks until the trial ends. The student's code waits for as long as the watcher does."""
        self._session.watcher = watcher
        try:
            result = run_trial(self._session, self._exercise, _check_of(self._exercise, self._id), self._id)
        finally:
            self._session.close()
        if watcher and result.output:
            watcher(Printed(result.output))
        return result

    def stop(self) -> None:
        """Make `run` return. Safe from any thread."""
        self._session.kill()
