"""Equation 5.2 in the textbook's p1, q, r form, from three separate counts."""

import math
from typing import Any

from noisepac import Chi, Examples


class Split:
    """The events of Section 5.4.1 for one query."""

    def __init__(self, chi: Chi) -> None:
        self.chi = chi

    def in_x1(self, x: Any, b: int) -> bool:
        return bool(self.chi(x, 0)) != bool(self.chi(x, 1))

    def holds_in_x1(self, x: Any, b: int) -> bool:
        return self.in_x1(x, b) and bool(self.chi(x, b))

    def holds_in_x2(self, x: Any, b: int) -> bool:
        return not self.in_x1(x, b) and bool(self.chi(x, b))


def estimate_query(ex: Examples, chi: Chi, tau: float, delta: float, eta: float) -> float:
    """Three frequencies within `slack` leave an error of at most slack (1 + eta)/s + slack < tau."""
    s = 1 - 2 * eta
    slack = tau * s / 3
    m = math.ceil(math.log(6 / delta) / (2 * slack**2))
    split = Split(chi)
    p1 = ex.count(split.in_x1, m) / m
    r = ex.count(split.holds_in_x2, m) / m
    if p1 == 0:  # X1 weighs at most slack, and so does its share of the answer
        return r
    q = ex.count(split.holds_in_x1, m) / m / p1
    return p1 * (q - eta) / s + r
