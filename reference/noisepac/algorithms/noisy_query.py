"""One statistical query answered from noisy examples (sections 5.4.1 and 5.4.2)."""

import math
from functools import lru_cache
from typing import NamedTuple

from noisepac.oracles.budget import UNLIMITED, Budget
from noisepac.oracles.examples import ExampleOracle, Examples
from noisepac.oracles.statistics import StatOracle
from noisepac.parameters import MAX_EXAMPLES, confidence, noise_rate, tolerance, whole
from noisepac.predicates.compiler import Chi, compile_predicate
from noisepac.predicates.predicate import Predicate
from noisepac.predicates.work import remembered


class NoisyStatistics(NamedTuple):
    """Frequencies under noise. X1 is where the label matters to chi, and X2 is the rest."""

    p1: float  # Pr[X1]
    q: float  # Pr[chi | X1]; 0 if no example fell in X1, when it does not matter
    r: float  # Pr[chi and X2]

    def corrected(self, eta: float) -> float:
        """Equation 5.2: the probability of chi without noise. Clamping can only bring it closer."""
        eta = noise_rate(eta)
        return min(1.0, max(0.0, self.p1 * (self.q - eta) / (1 - 2 * eta) + self.r))


@remembered(1 << 12)
def counted_regions(chi: Predicate) -> tuple[Predicate, Predicate, Predicate]:
    """X1, chi within X1, and chi within X2."""
    X1 = chi.label_matters
    return X1, chi & X1, chi & ~X1


def noisy_statistics(ex: Examples, chi: Chi, m: int) -> NoisyStatistics:
    """p1, q and r from one sample. The chapter waits for examples in X1, which may never come."""
    m = whole("m", m, 1, MAX_EXAMPLES)
    regions = counted_regions(compile_predicate(chi, ex.n, ex.real))
    in_x1, true_in_x1, true_in_x2 = ex.count_together(regions, m)
    return NoisyStatistics(in_x1 / m, true_in_x1 / in_x1 if in_x1 else 0.0, true_in_x2 / m)


@lru_cache(maxsize=1 << 8)
def query_sample_size(tau: float, delta: float, eta: float) -> int:
    """Hoeffding's bound: Equation 5.2 is the mean of values that span 1/(1 - 2 eta)."""
    reach = tolerance(tau) * (1 - 2 * noise_rate(eta))
    return math.ceil(math.log(2 / confidence(delta)) / (2 * reach**2))


def estimate_query(ex: Examples, chi: Chi, tau: float, delta: float, eta: float) -> float:
    """Within tau of the noise-free probability of chi, except with probability delta."""
    return noisy_statistics(ex, chi, query_sample_size(tau, delta, eta)).corrected(eta)


def estimated_stat(ex: ExampleOracle, delta: float, budget: Budget = UNLIMITED) -> StatOracle:
    """STAT estimated from a noisy oracle. All its answers are legal, except with probability delta."""
    confidence(delta)

    def answer(chi: Predicate, tau: float, truth: float) -> float:
        j = stat.spent.queries  # the shares delta/(j(j+1)) add up to delta
        return estimate_query(ex, chi, tau, delta / (j * (j + 1)), ex.eta)

    stat = StatOracle(ex.instance, answer, budget=budget)
    return stat
