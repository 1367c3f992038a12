"""The task is in handouts/simulate-sq.md."""

import math
from typing import Any

from noisepac import Conjunction, Examples, Hypothesis, show


def simulate_sq(learner: Any, ex: Examples, epsilon: float, delta: float, eta_bound: float) -> Hypothesis:
    """The result of one of your runs of the learner, with error at most epsilon."""
    raise NotImplementedError
