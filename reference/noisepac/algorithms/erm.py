"""Minimising disagreements over a finite class that holds the target (Angluin and Laird, 1988)."""

import math
from collections.abc import Sequence
from typing import TypeVar

from noisepac.concepts import Hypothesis
from noisepac.oracles.events import show
from noisepac.oracles.examples import Examples
from noisepac.parameters import accuracy, confidence, noise_rate, whole

H = TypeVar("H", bound=Hypothesis)


def angluin_laird_sample_size(class_size: int, epsilon: float, delta: float, eta_bound: float) -> int:
    """On this many examples every minimiser has error at most epsilon, except with probability delta."""
    gap = accuracy(epsilon) * (1 - 2 * noise_rate(eta_bound, "eta_bound"))
    return math.ceil(2 * _log_ratio(2 * whole("class_size", class_size, 1), delta) / gap**2)


def laird_sample_size(class_size: int, epsilon: float, delta: float, eta_bound: float) -> int:
    """The same guarantee, linear in 1/epsilon: only examples on which h and the target differ part them."""
    s = 1 - 2 * noise_rate(eta_bound, "eta_bound")
    rate = accuracy(epsilon) * -math.expm1(-(s**2) / 2)
    return math.ceil(_log_ratio(whole("class_size", class_size, 1), delta) / rate)


def _log_ratio(count: int, delta: float) -> float:
    return math.log(count) - math.log(confidence(delta))  # 3^n can be too large for a float


def learn_erm(ex: Examples, hypotheses: Sequence[H], epsilon: float, delta: float, eta_bound: float) -> H:
    """The hypothesis that disagrees with the fewest labels of one sample."""
    m = laird_sample_size(len(hypotheses), epsilon, delta, eta_bound)
    X, y, counts = ex.tally(m)
    best = min(hypotheses, key=lambda h: int(counts @ (h.predict(X) != y)))
    show(best)
    return best
