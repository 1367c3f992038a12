"""Spreads the checks of one submission over the cores."""

from collections.abc import Callable, Iterable
from typing import Any

from noisepac_grader import pool
from noisepac_grader.checks.definition import Check
from noisepac_grader.checks.seeds import Seeds
from noisepac_grader.course import Course
from noisepac_grader.exercise import Exercise
from noisepac_grader.grading import Grader, assemble, fault
from noisepac_grader.results import CheckResult, Result
from noisepac_grader.submission import Submission

_MOST_USEFUL_JOBS = 8  # each one starts an interpreter


def grade_on_all_cores(
    submission: Submission,
    course: Course,
    seeds: Seeds,
    jobs: int | None,
    progress: Callable[[Iterable[Any], int], Iterable[Any]],
) -> Result:
    def work(grader: Grader, task: tuple[Exercise, Check]) -> tuple[CheckResult, str]:
        return grader.run_check(submission, *task), grader.confinement

    tasks = [(exercise, check) for exercise in course.exercises for check in exercise.checks]
    jobs = min(jobs or _MOST_USEFUL_JOBS, pool.available_cores())
    found, confinement = {}, "unknown"
    for task, done in progress(pool.run(lambda: Grader(course, seeds), work, tasks, jobs), len(tasks)):
        if isinstance(done, pool.Lost):
            found[task] = fault(task[0], task[1], done.reason)
        else:
            found[task], confinement = done
    results = {
        exercise: [found[exercise, check] for check in exercise.checks] for exercise in course.exercises
    }
    return assemble(submission, results, confinement)
