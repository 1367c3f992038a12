"""The task is in handouts/unknown-noise.md."""

import math
from typing import Any

from noisepac import Examples, Hypothesis, show


def learn_without_bound(noisy_learner: Any, ex: Examples, epsilon: float, delta: float) -> Hypothesis:
    """The result of one of your runs of noisy_learner, with error at most epsilon."""
    raise NotImplementedError
