"""The task is in handouts/erm.md."""

import math

from noisepac import Examples, Hypothesis


def learn_erm(
    ex: Examples, hypotheses: list[Hypothesis], epsilon: float, delta: float, eta_bound: float
) -> Hypothesis:
    """One of `hypotheses`, with error at most epsilon except with probability delta."""
    raise NotImplementedError
