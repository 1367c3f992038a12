"""The task is in handouts/noise-free-sq.md."""

import math
from typing import Any

from noisepac import Examples, Hypothesis


def simulate_noise_free(learner: Any, ex: Examples, epsilon: float, delta: float) -> Hypothesis:
    """The result of learner(stat, epsilon), with a stat that is made from noise-free examples."""
    raise NotImplementedError
