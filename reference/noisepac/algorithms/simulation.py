"""Simulate-SQ: any statistical query learner, run on noisy examples (section 5.4.4, Theorem 5.3)."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Protocol

from noisepac.algorithms.noisy_query import noisy_statistics, query_sample_size
from noisepac.concepts import Conjunction, Hypothesis
from noisepac.oracles.budget import Account, Budget
from noisepac.oracles.events import show
from noisepac.oracles.examples import Examples
from noisepac.oracles.statistics import Stat
from noisepac.parameters import ParameterError, accuracy, confidence, noise_rate, number, tolerance, whole
from noisepac.predicates.compiler import Chi, UnsupportedPredicate, compile_predicate
from noisepac.predicates.diagram import TooComplex


class SQLearner(Protocol):
    def __call__(self, stat: Stat, epsilon: float) -> Hypothesis: ...

    def max_queries(self, epsilon: float) -> int: ...

    def min_tolerance(self, epsilon: float) -> float: ...


def noise_guesses(tau_min: float, eta_bound: float) -> Iterator[float]:
    """A grid so fine that the guess nearest to eta moves no answer by more than tau_min/2."""
    bound = _as_meant(noise_rate(eta_bound, "eta_bound"))
    spacing = _as_meant(number("tau_min", tau_min, 0, 1, "(]")) * (1 - 2 * bound)
    return (float(min(i * spacing, bound)) for i in range(math.ceil(bound / spacing) + 1))


def _as_meant(value: float) -> Fraction:
    """3/10 for 0.3, so that rounding does not add a guess."""
    simple = Fraction(value).limit_denominator(10**12)
    return simple if math.isclose(simple, value, rel_tol=1e-15) else Fraction(value)


@lru_cache(maxsize=1 << 8)
def simulated_query_sample_size(tau: float, max_queries: int, delta: float, eta_bound: float) -> int:
    """Keeps every answer of one run within tau/2 of its mean, except with probability delta/2."""
    share = confidence(delta) / (2 * whole("max_queries", max_queries, 1))
    return query_sample_size(tolerance(tau) / 2, share, noise_rate(eta_bound, "eta_bound"))


def selection_sample_size(guesses: int, epsilon: float, delta: float, eta_bound: float) -> int:
    """Keeps every disagreement rate within epsilon (1 - 2 eta_bound)/4, except with probability delta/2."""
    share = confidence(delta) / (2 * whole("guesses", guesses, 1))
    return query_sample_size(accuracy(epsilon) / 4, share, noise_rate(eta_bound, "eta_bound"))


def simulate_sq(
    learner: SQLearner, ex: Examples, epsilon: float, delta: float, eta_bound: float
) -> Hypothesis:
    """Run the learner once for each guess at the noise rate, and keep the result that disagrees least."""
    accuracy(epsilon), confidence(delta)
    guesses = list(noise_guesses(learner.min_tolerance(epsilon / 2), eta_bound))
    candidates = []
    for i, guess in enumerate(guesses):
        show(note=f"guess {i + 1} of {len(guesses)}: eta = {guess:.6g}")
        if h := run_with_guess(learner, ex, epsilon / 2, delta, eta_bound, guess):
            candidates.append(h)
            show(h, f"result of guess {i + 1}")
    distinct = list(dict.fromkeys(candidates)) or [Conjunction([])]
    m = selection_sample_size(len(guesses), epsilon, delta, eta_bound)
    return least_disagreeing(ex, distinct, m)


def run_with_guess(
    learner: SQLearner, ex: Examples, epsilon: float, delta: float, eta_bound: float, guess: float
) -> Hypothesis | None:
    """One run, or None if it was abandoned: on a wrong guess the learner promises nothing."""
    M = learner.max_queries(epsilon)
    account = Account(Budget(queries=M, min_tolerance=learner.min_tolerance(epsilon)))
    oracle_failures = []

    def stat(chi: Chi, tau: float) -> float:
        m = simulated_query_sample_size(tau, M, delta, eta_bound)
        account.charge_query(tau)
        query = compile_predicate(chi, ex.n, ex.real)
        try:
            return noisy_statistics(ex, query, m).corrected(guess)
        except Exception as failure:
            oracle_failures.append(failure)
            raise

    try:
        h = learner(stat, epsilon)
    except Exception as failure:
        if oracle_failures or isinstance(failure, UnsupportedPredicate):  # no other guess would fare better
            raise
        return None
    return h if isinstance(h, Hypothesis) and h.width <= ex.n else None


def least_disagreeing(ex: Examples, candidates: list[Hypothesis], m: int) -> Hypothesis:
    """The selection step. Its union bound holds for one shared sample and for a sample each alike."""
    mistakes = [h.disagreement() for h in candidates]
    try:
        counts = ex.count(mistakes, m)
    except (ParameterError, TooComplex):  # too many joint outcomes to count together
        counts = [ex.count(chi, m) for chi in mistakes]
    best = candidates[counts.index(min(counts))]
    show(best, "selected: it disagrees least with fresh examples")
    return best
