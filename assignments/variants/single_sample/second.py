"""Simulate-SQ on one sample that is accurate for all of Q, with its labels as drawn and flipped."""

import contextlib
import functools
import math
from typing import Any

import numpy as np

from noisepac import Chi, Conjunction, Examples, Hypothesis, evaluate


def uniform_size(log_size: float, dimension: int, slack: float, risk: float) -> int:
    """Enough examples for every frequency in a class to be within slack, except with probability risk."""
    by_union = (log_size + math.log(2 / risk)) / (2 * slack**2)
    # Vapnik and Chervonenkis: the risk is at most 4 (2em/d)^d exp(-m slack^2 / 8).
    d = max(dimension, 1)
    by_vc = 8 * d / slack**2
    while by_vc * slack**2 / 8 < d * math.log(2 * math.e * by_vc / d) + math.log(4 / risk):
        by_vc *= 1.05
    return math.ceil(min(by_union, by_vc))


class Sample:
    """One tally, which remembers the frequencies of the queries that it has seen."""

    def __init__(self, ex: Examples, m: int) -> None:
        self.X, self.y, counts = ex.tally(m)
        self.weights = counts / m
        self.known: dict[Chi, tuple[float, float]] = {}

    def frequency(self, chi: Chi, labels: np.ndarray) -> float:
        return float(self.weights @ evaluate(chi, self.X, labels))

    def stat(self, s: float, chi: Chi, tau: float) -> float:
        """The answer if 1 - 2 eta is s. Frequencies within slack move it by at most slack/s."""
        if chi not in self.known:
            self.known[chi] = self.frequency(chi, self.y), self.frequency(chi, 1 - self.y)
        seen, flipped = self.known[chi]
        return (seen + flipped) / 2 + (seen - flipped) / (2 * s)

    def disagreement(self, h: Hypothesis) -> float:
        return float(self.weights[h.predict(self.X) != self.y].sum())


def simulate_single_sample(
    learner: Any, ex: Examples, epsilon: float, delta: float, eta_bound: float
) -> Hypothesis:
    """Q and its flipped copy each get delta/4, and the final choice gets delta/2."""
    least, half = 1 - 2 * eta_bound, epsilon / 2
    t = learner.min_tolerance(half)
    m = uniform_size(
        learner.log_query_class_size(half), learner.query_vc_dimension(half), t * least / 2, delta / 4
    )
    sample = Sample(ex, m)
    # Some guess is within a factor 1 + t of the true 1 - 2 eta, and its bias is at most t/2.
    steps = math.ceil(-math.log(least) / (2 * math.log1p(t)))
    results = []
    for s in np.geomspace(least, 1, steps + 1).tolist():
        with contextlib.suppress(RuntimeError):  # a wrong guess may give illegal answers
            results.append(learner(functools.partial(sample.stat, s), half))
    rivals = list(dict.fromkeys(results)) or [Conjunction([])]
    # Every disagreement rate to within epsilon * least / 4.
    test = Sample(ex, math.ceil(8 * math.log(4 * len(rivals) / delta) / (epsilon * least) ** 2))
    return min(rivals, key=test.disagreement)
