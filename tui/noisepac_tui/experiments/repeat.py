"""The same set-up on many seeds."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from noisepac_tui.drawing.numbers import is_within
from noisepac_tui.experiments.experiment import Experiment
from noisepac_tui.lessons.base import Lesson
from noisepac_tui.setups.instances import RANDOM

RUNS = 300
_IMPLAUSIBLE = 0.01


class Attempt(NamedTuple):
    failed: bool
    value: float | None = None  # None if the run gave nothing to measure
    limit: float = 0
    measure: str = "error"
    limit_name: str = "ε"
    last_straw: str = ""  # why further runs would be a waste of time


class Repeat(Experiment):
    def __init__(self, attempt: Callable[[int], Attempt], delta: float) -> None:
        """`delta` is 0 where no failure is allowed."""
        super().__init__()
        self.delta = delta
        self.attempts: list[Attempt] = []
        self._attempt = attempt

    @property
    def first_failure(self) -> int | None:
        return next((number for number, attempt in enumerate(self.attempts) if attempt.failed), None)

    def _work(self) -> None:
        for number in range(RUNS):
            attempt = self._attempt(number)
            self._check()
            self.attempts.append(attempt)
            if attempt.last_straw:
                self.problem = attempt.last_straw
                return


def is_plausible(failures: int, runs: int, delta: float) -> bool:
    """Whether a learner that fails with probability delta could well have failed this often."""
    tail = sum(math.comb(runs, k) * delta**k * (1 - delta) ** (runs - k) for k in range(failures, runs + 1))
    return tail >= _IMPLAUSIBLE


def repeat_lesson(lesson: Lesson) -> Repeat:
    def attempt(number: int) -> Attempt:
        seed = lesson.settings.with_next_seed(number).seed
        score = lesson.score(lesson.learn(lesson.oracle(seed), seed))
        return Attempt(not is_within(score, lesson.limit), score, lesson.limit, limit_name=lesson.limit_name)

    return Repeat(attempt, lesson.settings.delta if "delta" in lesson.relevant_settings() else 0)


def lesson_of_run(lesson: Lesson, number: int) -> Lesson:
    """One of the repeated runs, to step through. A random target must not change with the seed."""
    settings = lesson.settings.with_next_seed(number)
    if settings.target.lower() == RANDOM:
        settings = replace(settings, target=repr(lesson.instance.target))
    return type(lesson)(settings)
