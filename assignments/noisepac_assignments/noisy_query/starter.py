"""The task is in handouts/noisy-query.md."""

import math

from noisepac import Chi, Examples


def estimate_query(ex: Examples, chi: Chi, tau: float, delta: float, eta: float) -> float:
    """The noise-free probability of chi to within tau, except with probability delta."""
    raise NotImplementedError
