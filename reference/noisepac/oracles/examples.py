"""EX and EX_CN (section 5.1), and unlabeled draws (Exercise 5.3)."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from typing import Any, overload

import numpy as np

from noisepac.distributions.base import Distribution, distinct_rows
from noisepac.distributions.coins import toss
from noisepac.instance import Instance
from noisepac.oracles.budget import UNLIMITED, Account, Budget
from noisepac.oracles.events import Counted, Drawn, DrawnUnlabeled, Tallied, watcher
from noisepac.oracles.outcomes import FEW_PREDICATES, Outcomes, joint_outcomes, labelled_support
from noisepac.parameters import noise_rate, out_of_range, sample_size
from noisepac.predicates.compiler import Chi, compile_predicate
from noisepac.predicates.predicate import Predicate
from noisepac.predicates.work import Memo

MAX_CELLS = 1 << 28
Seed = int | np.random.Generator | None


def widened(array: np.ndarray) -> np.ndarray:
    """A copy in which bits are int64, so that a learner's arithmetic cannot overflow."""
    return array.astype(np.float64 if array.dtype.kind == "f" else np.int64)


def drawable(m: float, n: int, max_cells: int) -> int:
    if (size := sample_size(m)) * n > max_cells:
        allowed = f"at most {max_cells // n:,} to draw every row at n = {n}; ex.count takes any m"
        raise out_of_range("m", size, allowed)
    return size


class Examples(ABC):
    """The `ex` that a learner gets. Subclasses say where the examples come from."""

    n: int
    real: bool

    @abstractmethod
    def draw_one(self) -> tuple[np.ndarray, np.int64]: ...

    @abstractmethod
    def draw_compact(self, m: float) -> tuple[np.ndarray, np.ndarray]:
        """Like draw(m), with bits as uint8."""

    @abstractmethod
    def tally_compact(self, m: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]: ...

    @abstractmethod
    def count_together(self, predicates: tuple[Predicate, ...], m: int) -> list[int]: ...

    def draw(self, m: float | None = None) -> tuple[np.ndarray, Any]:
        """One example (x, b), or m of them as (X, y)."""
        if m is None:
            return self.draw_one()
        X, y = self.draw_compact(m)
        return widened(X), widened(y)

    def tally(self, m: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """(X, y, counts): the distinct examples among m fresh ones, and how often each came."""
        X, y, counts = self.tally_compact(m)
        return widened(X), widened(y), widened(counts)

    @overload
    def count(self, chi: Chi, m: float) -> int: ...
    @overload
    def count(self, chi: Iterable[Chi], m: float) -> list[int]: ...
    def count(self, chi: Any, m: float) -> int | list[int]:
        """On how many of m fresh examples chi holds. A list of predicates is counted on the same examples."""
        if callable(chi) or not isinstance(chi, Iterable):
            return self.count_together((compile_predicate(chi, self.n, self.real),), sample_size(m))[0]
        predicates = tuple([compile_predicate(each, self.n, self.real) for each in chi])
        return self.count_together(predicates, sample_size(m))


class ExampleOracle(Examples):
    """EX_CN: a point from the distribution and its label, flipped with probability eta. EX is eta = 0."""

    max_cells = MAX_CELLS

    def __init__(self, instance: Instance, eta: float = 0, seed: Seed = None, budget: Budget = UNLIMITED):
        self.instance, self.eta = instance, noise_rate(eta)
        self.n, self.real = instance.n, instance.distribution.real
        self.spent = Account(budget)
        self._rng = np.random.default_rng(seed)
        self._short_lists: Memo[tuple[Predicate, ...], Outcomes] = Memo()
        self._long_lists: Memo[tuple[Predicate, ...], Outcomes] = Memo()
        # Single draws are made in blocks, on a stream of their own, so a seed gives the same run
        # however far ahead the blocks are read.
        self._block_seed = self._rng.integers(1 << 62, size=2)
        self._blocks_made = self._next = self._block_size = 0

    def _examples(self, rng: np.random.Generator, m: int) -> Drawn:
        X = self.instance.distribution.sample(rng, m)
        flipped = toss(rng, np.array([self.eta]), m).ravel() if self.eta else np.zeros(m, np.uint8)
        return Drawn(X, self.instance.target.holds_on(X).view(np.uint8) ^ flipped, flipped)

    def upcoming(self) -> Drawn:
        """The examples that the next calls of draw() will give, at least one. Looking costs nothing."""
        if self._next == self._block_size:
            self._blocks_made += 1
            self._next, self._block_size = 0, min(4**self._blocks_made * 4, max(1, 50_000 // self.n), 4096)
            rng = np.random.default_rng([*self._block_seed, self._blocks_made])
            self._block = self._examples(rng, self._block_size)
        rest = slice(self._next, None)
        return Drawn(self._block.X[rest], self._block.y[rest], self._block.flipped[rest])

    def consume(self, count: int) -> None:
        """Account for `count` calls of draw(), whose examples were taken from `upcoming`."""
        first = self._next
        if not 0 <= count <= self._block_size - first:
            raise out_of_range("count", count, "no more than the upcoming examples")
        self.spent.charge_examples(count, count)
        self._next += count
        if watch := watcher.get():
            block = self._block
            for i in range(first, self._next):
                watch(Drawn(block.X[i : i + 1], block.y[i : i + 1], block.flipped[i : i + 1]))

    def draw_one(self) -> tuple[np.ndarray, np.int64]:
        if self._next == self._block_size:
            self.upcoming()
        i = self._next
        self.consume(1)
        return widened(self._block.X[i]), np.int64(self._block.y[i])

    def draw_compact(self, m: float) -> tuple[np.ndarray, np.ndarray]:
        self.spent.require_examples(sample_size(m))
        size = drawable(m, self.n, self.max_cells)
        self.spent.charge_examples(size)
        drawn = self._examples(self._rng, size)
        if watch := watcher.get():
            watch(drawn)
        return drawn.X, drawn.y

    def tally_compact(self, m: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        self.spent.require_examples(sample_size(m))
        possible = self._possible_examples
        size = sample_size(m) if possible else drawable(m, self.n, self.max_cells)
        self.spent.charge_examples(size)
        if possible:
            counts = possible.frequencies(self._rng, size)
            rows, counts = possible.table[counts > 0], counts[counts > 0]
        else:
            drawn = self._examples(self._rng, size)
            rows = np.column_stack([drawn.X, drawn.y])
            counts = np.ones(size, np.int64)
        # Sorting hides the order of the outcomes, which would tell the clean labels from the flipped.
        rows, place = distinct_rows(rows)
        totals = np.zeros(len(rows), np.int64)
        np.add.at(totals, place, counts)
        X, y = rows[:, :-1], rows[:, -1].astype(np.uint8)
        if watch := watcher.get():
            watch(Tallied(X, y, y ^ self.instance.target.holds_on(X), totals))
        return X, y, totals

    def count_together(self, predicates: tuple[Predicate, ...], m: int) -> list[int]:
        known = self._short_lists if len(predicates) <= FEW_PREDICATES else self._long_lists
        if not (outcomes := known.get(predicates)):
            known.make_room(1 << 12 if known is self._short_lists else 2)
            outcomes = known[predicates] = joint_outcomes(self.instance, self.eta, predicates)
        self.spent.charge_examples(m)
        counts = outcomes.totals(self._rng, m)
        if watch := watcher.get():
            watch(Counted(predicates, m, tuple(counts)))
        return counts

    @cached_property
    def _possible_examples(self) -> Outcomes | None:
        support = self.instance.distribution.support
        return labelled_support(self.instance, support, self.eta) if support else None


class UnlabeledOracle:
    """unlabeled(m): m points from the distribution, without labels."""

    max_cells = MAX_CELLS

    def __init__(self, distribution: Distribution, seed: Seed = None, budget: Budget = UNLIMITED) -> None:
        self.distribution = distribution
        self.spent = Account(budget)
        self._rng = np.random.default_rng(seed)

    def __call__(self, m: float) -> np.ndarray:
        self.spent.require_examples(sample_size(m))
        size = drawable(m, self.distribution.n, self.max_cells)
        self.spent.charge_examples(size)
        X = self.distribution.sample(self._rng, size)
        if watch := watcher.get():
            watch(DrawnUnlabeled(X))
        return widened(X)
