"""Two learners that are right without noise, and that one flipped label can ruin (section 5.1)."""

import math

import numpy as np

from noisepac.concepts import Conjunction, Rectangle, literals
from noisepac.oracles.events import show
from noisepac.oracles.examples import Examples
from noisepac.parameters import accuracy, confidence, dimension


def elimination_sample_size(n: int, epsilon: float, delta: float) -> int:
    """Without noise, enough examples to remove every literal that costs more than epsilon/2n."""
    return math.ceil(2 * dimension(n) / accuracy(epsilon) * math.log(2 * n / confidence(delta)))


def eliminate(ex: Examples, epsilon: float, delta: float) -> Conjunction:
    """Start from all 2n literals, and delete those that are false in an example labelled 1."""
    h = Conjunction(literals(ex.n))
    show(h)
    for _ in range(elimination_sample_size(ex.n, epsilon, delta)):
        x, b = ex.draw()
        if b == 1 and h(x) == 0:
            h = Conjunction(z for z in h.literals if z(x) == 1)
            show(h)
    return h


def tightest_fit_sample_size(n: int, epsilon: float, delta: float) -> int:
    """Without noise, enough examples to hit a strip of mass epsilon/2n along each of the 2n sides."""
    return elimination_sample_size(n, epsilon, delta)


def tightest_fit(ex: Examples, epsilon: float, delta: float) -> Rectangle:
    """The smallest box that holds every example labelled 1."""
    h = Rectangle([math.inf] * ex.n, [-math.inf] * ex.n)
    show(h)
    for _ in range(tightest_fit_sample_size(ex.n, epsilon, delta)):
        x, b = ex.draw()
        if b == 1 and h(x) == 0:
            h = Rectangle(np.minimum(h.low, x), np.maximum(h.high, x))
            show(h)
    return h
