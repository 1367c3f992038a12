"""The task is in handouts/single-sample.md."""

import math
from typing import Any

from noisepac import Conjunction, Examples, Hypothesis, evaluate, show


def simulate_single_sample(
    learner: Any, ex: Examples, epsilon: float, delta: float, eta_bound: float
) -> Hypothesis:
    """Like simulate_sq, with at most two calls to ex."""
    raise NotImplementedError
