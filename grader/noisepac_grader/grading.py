"""Grades submissions. The command, the pytest plugin and batches all come through `Grader.run_check`."""

import platform
import traceback
from collections.abc import Mapping, Sequence
from contextlib import closing
from typing import Self

import msgspec
import numpy as np

import noisepac
from noisepac_grader.checks.definition import Check
from noisepac_grader.checks.seeds import Seeds
from noisepac_grader.course import Course
from noisepac_grader.errors import NotGraded
from noisepac_grader.exercise import Exercise
from noisepac_grader.judging.control import require_sound_worker
from noisepac_grader.judging.feedback import check_result, summarise
from noisepac_grader.judging.running import run_cases
from noisepac_grader.judging.session import Session
from noisepac_grader.loading.program import Program
from noisepac_grader.results import CheckResult, ExerciseResult, Outcome, Result, total
from noisepac_grader.sandbox import Sandbox
from noisepac_grader.submission import Missing, Submission

MAX_CANDIDATES = 6


class Grader:
    def __init__(self, course: Course, seeds: Seeds, sandbox: Sandbox | None = None) -> None:
        self.course, self.seeds = course, seeds
        self._sandbox = sandbox or Sandbox(required=seeds.is_secret)
        self._worker_is_sound = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._sandbox.close()

    @property
    def confinement(self) -> str:
        return self._sandbox.confinement

    def grade(self, submission: Submission, exercises: Sequence[Exercise] | None = None) -> Result:
        results = {
            exercise: [self.run_check(submission, exercise, check) for check in exercise.checks]
            for exercise in (self.course.exercises if exercises is None else exercises)
        }
        return assemble(submission, results, self.confinement)

    def run_check(self, submission: Submission, exercise: Exercise, check: Check) -> CheckResult:
        """Every check gets a fresh worker, so its result does not depend on which others run."""
        try:
            programs = submission.programs(exercise.functions, exercise.starter)
            results = [self._run(submission, each, exercise, check) for each in programs[:MAX_CANDIDATES]]
        except Missing as missing:
            return check_result(exercise, check, Outcome.MISSING, message=str(missing))
        except NotGraded:
            raise
        except Exception as error:
            return fault(exercise, check, f"{type(error).__name__}: {error}", traceback.format_exc(limit=-4))
        if len(programs) == 1:
            return results[0]
        origins = ", ".join(program.origin for program in programs)
        if len(programs) == len(results) and len({result.score for result in results}) == 1:
            note = f"{origins} hold different answers to {exercise.id}. Each was graded."
            return msgspec.structs.replace(results[0], notes=[note, *results[0].notes])
        verdicts = "; ".join(f"{p.origin}: {r.outcome}" for p, r in zip(programs, results, strict=False))
        message = f"{origins} hold different answers ({verdicts}). Keep only the one that should count."
        return check_result(exercise, check, Outcome.AMBIGUOUS, message=message)

    def _run(self, submission: Submission, program: Program, exercise: Exercise, check: Check) -> CheckResult:
        with closing(Session(self._sandbox, submission, program, exercise)) as session:
            runs = run_cases(session, exercise, check, self.seeds)
        if not runs[-1].passed and not self._worker_is_sound:
            require_sound_worker(self._sandbox, exercise)
            self._worker_is_sound = True
        return summarise(exercise, check, runs, session.notes)


def fault(exercise: Exercise, check: Check, cause: str, trace: str = "") -> CheckResult:
    message = f"The grader failed, through no fault of this submission, so there is no mark yet. {cause}"
    return check_result(exercise, check, Outcome.FAULT, message=message, traceback=trace)


def assemble(
    submission: Submission, results: Mapping[Exercise, list[CheckResult]], confinement: str
) -> Result:
    exercises = [
        ExerciseResult(
            id=exercise.id,
            title=exercise.title,
            score=total([check.score for check in checks]),
            max_score=round(exercise.points, 6),
            checks=checks,
            notes=list(dict.fromkeys(note for check in checks for note in check.notes)),
        )
        for exercise, checks in results.items()
    ]
    return Result(
        score=total([exercise.score for exercise in exercises]),
        max_score=round(sum(exercise.max_score for exercise in exercises), 6),
        exercises=exercises,
        notes=list(submission.notes),
        confinement=confinement,
        versions=versions(),
    )


def versions() -> dict[str, str]:
    return {"noisepac": noisepac.__version__, "python": platform.python_version(), "numpy": np.__version__}
