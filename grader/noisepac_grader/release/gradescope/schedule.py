"""Shares the container's time among the checks, so that one endless loop cannot starve the others."""

import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from noisepac_grader.checks.seeds import Seeds
from noisepac_grader.course import Course
from noisepac_grader.judging.feedback import check_result
from noisepac_grader.release.gradescope.container import Container
from noisepac_grader.release.gradescope.watched import OutOfTime, Stopped, Task, WatchedGrader
from noisepac_grader.results import CheckResult, Outcome

_SHARE_OF_TIMEOUT = 0.9  # Gradescope's clock starts before ours
_FIRST_TURN_SECONDS = 10


class Progress(NamedTuple):
    checks: dict[Task, CheckResult]  # in the course's order
    notes: list[str]
    confinement: str


def grade_within(submission: Path, course: Course, seeds: Seeds, container: Container) -> Iterator[Progress]:
    """Yields the result so far, again and again. The course's own limits decide every mark.

    Each check gets a short turn, and those that need more share what is left. One that the container has
    no time or memory for is not graded, because it might have passed.
    """
    deadline = time.monotonic() + _SHARE_OF_TIMEOUT * container.seconds
    tasks = [(exercise, check) for exercise in course.exercises for check in exercise.checks]
    unfinished = "The autograder had to stop before this check ended. Look for a slow or endless loop."
    found = {task: check_result(*task, Outcome.FAULT, message=unfinished) for task in tasks}

    with closing(WatchedGrader(submission, course, seeds, tasks, container.memory_mb, deadline)) as grader:
        progress = Progress(found, grader.notes, grader.confinement)
        yield progress
        waiting = list(tasks)
        turn = min(_FIRST_TURN_SECONDS, (deadline - time.monotonic()) / (2 * len(waiting)))
        while waiting:
            for task in list(waiting):
                if time.monotonic() >= deadline:
                    return
                try:
                    found[task] = grader.run_check(task, turn)
                except OutOfTime:
                    continue
                except Stopped as stop:
                    found[task] = check_result(*task, Outcome.FAULT, message=str(stop))
                waiting.remove(task)
                yield progress
            turn = max(2 * turn, (deadline - time.monotonic()) / max(1, len(waiting)))
