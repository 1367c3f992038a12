"""STAT (section 5.3)."""

from collections.abc import Callable
from functools import partial

import numpy as np

from noisepac.instance import Instance
from noisepac.oracles.budget import UNLIMITED, Account, Budget
from noisepac.oracles.events import Queried, watcher
from noisepac.oracles.examples import Seed
from noisepac.parameters import out_of_range, tolerance
from noisepac.predicates.compiler import Chi, compile_predicate
from noisepac.predicates.predicate import Predicate
from noisepac.predicates.work import Memo

Stat = Callable[[Chi, float], float]
Answerer = Callable[[Predicate, float, float], float]  # (chi, tau, true probability) -> answer

_RULES: dict[str, Callable[[float, float, np.random.Generator], float]] = {
    "exact": lambda p, tau, rng: p,
    "plus": lambda p, tau, rng: p + tau,
    "minus": lambda p, tau, rng: p - tau,
    "random": lambda p, tau, rng: p + tau if rng.random() < 0.5 else p - tau,
    "shrink": lambda p, tau, rng: max(0.0, p - tau),
}
BEHAVIOURS = tuple(_RULES)


class StatOracle:
    """stat(chi, tau). `behaviour` is one of BEHAVIOURS, or a function that picks each answer."""

    def __init__(
        self,
        instance: Instance,
        behaviour: str | Answerer = "exact",
        seed: Seed = None,
        budget: Budget = UNLIMITED,
    ) -> None:
        self.instance = instance
        self.n, self.real = instance.n, instance.distribution.real
        self.spent = Account(budget)
        self._answer = behaviour if callable(behaviour) else _legal_answerer(behaviour, seed)
        self._truths: Memo[Predicate, float] = Memo()

    def __call__(self, chi: Chi, tau: float) -> float:
        tau = tolerance(tau)
        query = compile_predicate(chi, self.n, self.real)
        if (truth := self._truths.get(query)) is None:
            self._truths.make_room(1 << 12)
            truth = self._truths[query] = self.instance.probability(query)
        self.spent.charge_query(tau)
        answer = self._answer(query, tau, truth)
        if watch := watcher.get():
            watch(Queried(query, tau, answer, truth))
        return answer


def _legal_answerer(behaviour: str, seed: Seed) -> Answerer:
    if behaviour not in _RULES:
        raise out_of_range("behaviour", behaviour, f"one of {', '.join(BEHAVIOURS)}")
    return partial(_legal_answer, behaviour, np.random.default_rng(seed))


def _legal_answer(behaviour: str, rng: np.random.Generator, chi: Predicate, tau: float, p: float) -> float:
    # Stay inside the band by more than rounding can have moved p. A zero is exact, so it gets all of tau.
    return _RULES[behaviour](p, max(0.0, tau - 1e-12 * (p + tau)) if p else tau, rng)
