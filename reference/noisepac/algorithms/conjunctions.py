"""Conjunctions from statistics (section 5.2, Theorem 5.2)."""

import math
from dataclasses import dataclass

from noisepac.concepts import Conjunction, literals
from noisepac.oracles.events import show
from noisepac.oracles.statistics import Stat
from noisepac.parameters import accuracy, dimension


def conjunction_tolerance(n: int, epsilon: float) -> float:
    """With this tolerance the error is at most 3 epsilon/4, whichever legal answers STAT gives."""
    return accuracy(epsilon) / (8 * dimension(n))


def learn_conjunction(stat: Stat, n: int, epsilon: float) -> Conjunction:
    """Keep the literals that are significant and not harmful."""
    tau = conjunction_tolerance(n, epsilon)
    theta = 2 * tau  # the chapter's threshold is tau, which an answer of 0 + tau would reach
    kept = []
    for z in literals(n):
        p0 = stat(lambda x, b: z(x) == 0, tau)
        p01 = stat(lambda x, b: b == 1 and z(x) == 0, tau)
        significant, harmful = p0 >= theta, p01 >= theta
        if significant and not harmful:
            kept.append(z)
            show(Conjunction(kept))
    return Conjunction(kept)


@dataclass(frozen=True)
class ConjunctionLearner:
    """`learn_conjunction` on n variables, with the bounds that a simulation needs."""

    n: int

    def __call__(self, stat: Stat, epsilon: float) -> Conjunction:
        return learn_conjunction(stat, self.n, epsilon)

    def max_queries(self, epsilon: float) -> int:
        return 4 * self.n

    def min_tolerance(self, epsilon: float) -> float:
        return conjunction_tolerance(self.n, epsilon)

    def log_query_class_size(self, epsilon: float) -> float:
        return math.log(4 * self.n)

    def query_vc_dimension(self, epsilon: float) -> int:
        return math.floor(math.log2(4 * self.n))
