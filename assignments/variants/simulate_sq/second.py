"""Simulate-SQ on a geometric grid of guesses for s = 1 - 2 eta, with two separate counts a query."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from noisepac import Chi, Conjunction, Examples, Hypothesis


@dataclass
class GuessedStat:
    """STAT under a guess for s. Sampling moves an answer by at most tau/2."""

    ex: Examples
    s: float
    risk: float  # for each count

    def __call__(self, chi: Chi, tau: float) -> float:
        m = math.ceil(2 * math.log(2 / self.risk) / (tau * self.s) ** 2)
        seen = self.ex.count(chi, m) / m
        flipped = self.ex.count(lambda x, b: chi(x, 1 - b), m) / m
        return (seen + flipped) / 2 + (seen - flipped) / (2 * self.s)


def guesses(least: float, t: float) -> Iterator[float]:
    """Some guess is within a factor 1 + t of any s in [least, 1]. Its bias is then at most t/2."""
    s = 1.0
    yield s
    while s > least:
        s = max(least, s / (1 + t) ** 2)
        yield s


def disagreements(ex: Examples, h: Hypothesis, m: int) -> int:
    """How many of m fresh labels differ from h."""
    return ex.count(lambda x, b: h(x) != b, m)


def simulate_sq(learner: Any, ex: Examples, epsilon: float, delta: float, eta_bound: float) -> Hypothesis:
    """Half of epsilon and of delta go to the good run, and half to the final choice."""
    least = 1 - 2 * eta_bound
    risk = delta / (4 * max(1, learner.max_queries(epsilon / 2)))
    results = []
    for s in guesses(least, learner.min_tolerance(epsilon / 2)):
        with contextlib.suppress(RuntimeError):  # a wrong guess may give illegal answers
            results.append(learner(GuessedStat(ex, s, risk), epsilon / 2))
    rivals = list(dict.fromkeys(results)) or [Conjunction([])]
    # Every disagreement rate to within epsilon * least / 4.
    m = math.ceil(8 * math.log(4 * len(rivals) / delta) / (epsilon * least) ** 2)
    return min(rivals, key=lambda h: disagreements(ex, h, m))
