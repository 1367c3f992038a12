"""Minimising disagreements on a plain sample, of the size that Laird's bound gives."""

import math

import numpy as np

from noisepac import Examples, Hypothesis

BATCH = 50_000


def laird_size(count: int, epsilon: float, delta: float, eta_bound: float) -> int:
    """A bad rival ties or beats the target with probability at most exp(-m epsilon rate)."""
    rate = -math.expm1(-((1 - 2 * eta_bound) ** 2) / 2)
    return math.ceil(math.log(count / delta) / (epsilon * rate))


def learn_erm(
    ex: Examples, hypotheses: list[Hypothesis], epsilon: float, delta: float, eta_bound: float
) -> Hypothesis:
    """The last of the hypotheses with the fewest disagreements."""
    m = laird_size(len(hypotheses), epsilon, delta, eta_bound)
    mistakes = np.zeros(len(hypotheses), dtype=np.int64)
    for start in range(0, m, BATCH):
        X, y = ex.draw(min(BATCH, m - start))
        mistakes += [np.count_nonzero(h.predict(X) != y) for h in hypotheses]
    return hypotheses[np.flatnonzero(mistakes == mistakes.min())[-1]]
