"""Limits on what a learner may ask, and the account of what it did ask."""

import math
from dataclasses import dataclass

from noisepac.parameters import number


class BudgetExceeded(Exception):
    """The call would go past the oracle's budget, so it was not answered."""


@dataclass(frozen=True)
class Budget:
    examples: float = math.inf
    calls: float = math.inf
    queries: float = math.inf
    min_tolerance: float = 0

    def __post_init__(self) -> None:
        for name, limit in vars(self).items():
            number(name, limit, 0, math.inf, "[]")


UNLIMITED = Budget()


@dataclass(slots=True)
class Account:
    budget: Budget
    examples: int = 0
    calls: int = 0
    queries: int = 0
    least_tolerance: float = math.inf

    def require_examples(self, m: int, calls: int = 1) -> None:
        if self.calls + calls > self.budget.calls:
            raise BudgetExceeded(f"more than {self.budget.calls:,.0f} calls to the oracle")
        if self.examples + m > self.budget.examples:
            raise BudgetExceeded(
                f"{self.examples + m:,} examples, with a budget of {self.budget.examples:,.0f}"
            )

    def charge_examples(self, m: int, calls: int = 1) -> None:
        self.require_examples(m, calls)
        self.examples += m
        self.calls += calls

    def charge_query(self, tau: float) -> None:
        if self.queries >= self.budget.queries:
            raise BudgetExceeded(f"more than {self.budget.queries:,.0f} queries")
        if tau < self.budget.min_tolerance * (1 - 1e-9):
            raise BudgetExceeded(
                f"tau = {tau:.3g}, where the least allowed is {self.budget.min_tolerance:.3g}"
            )
        self.queries += 1
        if tau < self.least_tolerance:
            self.least_tolerance = tau

    @property
    def single_draws_left(self) -> float:
        return min(self.budget.examples - self.examples, self.budget.calls - self.calls)
