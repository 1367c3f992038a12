"""Theorem 5.1: answer each query with its frequency on fresh examples."""

import math
from typing import Any

from noisepac import Chi, Examples, Hypothesis


class FreshStat:
    """Query number i may fail with probability delta/(i (i + 1)), so their number need not be known."""

    def __init__(self, ex: Examples, delta: float) -> None:
        self.ex = ex
        self.delta = delta
        self.asked = 0

    def __call__(self, chi: Chi, tau: float) -> float:
        self.asked += 1
        risk = self.delta / (self.asked * (self.asked + 1))
        m = math.ceil(math.log(2 / risk) / (2 * tau**2))  # Hoeffding
        return self.ex.count(chi, m) / m


def simulate_noise_free(learner: Any, ex: Examples, epsilon: float, delta: float) -> Hypothesis:
    """One run, in which every answer is legal except with probability delta."""
    return learner(FreshStat(ex, delta), epsilon)
