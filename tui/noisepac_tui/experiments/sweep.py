"""For each noise rate, the examples that a learner takes and the fewest with which it still succeeds."""

import math
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from noisepac import ExampleOracle, Instance
from noisepac.predicates.predicate import Predicate
from noisepac_tui.drawing.numbers import is_within
from noisepac_tui.experiments.experiment import Experiment
from noisepac_tui.lessons.base import Lesson
from noisepac_tui.setups.setup import NOISY

ETAS = (0.0, 0.1, 0.2, 0.3, 0.35, 0.4, 0.45)
RUNS = 40
_CLOSE_ENOUGH = 1.25


class RationedOracle(ExampleOracle):
    """Draws only a share of the examples that a learner asks for, so the real learner runs on less data."""

    def __init__(self, instance: Instance, eta: float, seed: int, share: float) -> None:
        super().__init__(instance, eta, seed)
        self._share = share
        self._single_draws = 0

    def draw_one(self) -> tuple[np.ndarray, np.int64]:
        # Seeing an example again tells elimination and tightest fit nothing.
        self._single_draws += 1
        if self.spent.examples < self._share * self._single_draws:
            self._latest = super().draw_one()
        return self._latest

    def tally_compact(self, m: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return super().tally_compact(math.ceil(self._share * m))

    def count_together(self, predicates: tuple[Predicate, ...], m: int) -> list[int]:
        drawn = math.ceil(self._share * m)
        return [count * m // drawn for count in super().count_together(predicates, drawn)]


class Finding(NamedTuple):
    eta: float
    bound: int  # what the learner draws, by its theorem
    needed: int | None  # None if it fails too often even with the bound


class Sweep(Experiment):
    def __init__(self, lesson: Lesson) -> None:
        super().__init__()
        self._lesson = lesson
        self.delta = lesson.settings.delta
        self.findings: list[Finding] = []

    def _work(self) -> None:
        for eta in ETAS:
            lesson = type(self._lesson)(replace(self._lesson.settings, eta=eta, eta0=eta, stat=NOISY))
            self.findings.append(fewest_examples(lesson))


def fewest_examples(lesson: Lesson) -> Finding:
    """Bisects for the least share of every sample at which at most a delta share of the runs fail."""
    settings = lesson.settings

    @cache
    def run(share: float, seed: int) -> tuple[bool, int]:
        ex = RationedOracle(lesson.instance, settings.eta, seed, share)
        return not is_within(lesson.score(lesson.learn(ex, seed)), lesson.limit), ex.spent.examples

    def suffices(share: float) -> bool:
        failures = 0
        for seed in range(settings.seed, settings.seed + RUNS):
            failures += run(share, seed)[0]
            if not is_within(failures, settings.delta * RUNS):
                return False
        return True

    bound = run(1.0, settings.seed)[1]
    if not suffices(1.0):
        return Finding(settings.eta, bound, None)
    low, high = 0.5 / bound, 1.0
    while high > low * _CLOSE_ENOUGH:
        middle = math.sqrt(low * high)
        low, high = (low, middle) if suffices(middle) else (middle, high)
    return Finding(settings.eta, bound, run(high, settings.seed)[1])
