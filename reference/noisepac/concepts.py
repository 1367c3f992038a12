"""Concepts and hypotheses: frozen values that print as mathematics."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any

import numpy as np

from noisepac.parameters import MAX_DIMENSION, dimension, number, out_of_range, require_width, whole
from noisepac.predicates.diagram import (
    BIT_CUTS,
    FALSE,
    MAX_NODES,
    TRUE,
    Node,
    at_least,
    bit_is,
    both,
    branch,
    choose,
    negation,
)
from noisepac.predicates.predicate import BITS, Predicate, bit_at, predicate
from noisepac.predicates.rows import Point, as_bit, as_row
from noisepac.predicates.samples import as_rows, on_rows
from noisepac.predicates.symbols import StandIn, Symbol
from noisepac.predicates.work import limited, too_many_nodes

_LITERALS_ON_EVERY_ROW = 12


class Hypothesis(ABC):
    """A function from points to {0, 1}."""

    @cached_property
    def diagram(self) -> Node:
        """Where the hypothesis says 1."""
        return self._build_diagram()

    @cached_property
    def width(self) -> int:
        """How many coordinates a point needs."""
        return self._last_index() + 1

    @abstractmethod
    def _build_diagram(self) -> Node: ...

    @abstractmethod
    def _last_index(self) -> int: ...

    def __call__(self, x: Any) -> Any:
        if self.width > len(x):
            require_width(self.width, len(x))
        return bit_at(self.diagram, x)

    def predict(self, X: Any) -> np.ndarray:
        """The value on each row of X."""
        if type(X) is not np.ndarray and _is_traced(X):
            return as_row([self(x) for x in X])  # type: ignore[return-value]
        rows = as_rows(X)
        require_width(self.width, rows.shape[1])
        return self.holds_on(rows).astype(np.int64)

    def holds_on(self, X: np.ndarray) -> np.ndarray:
        """Like predict, as booleans and with no checks."""
        return on_rows(self.diagram, X).view(np.bool_)

    @limited
    def disagreement(self) -> Predicate:
        """The predicate h(x) != b."""
        return predicate(self.diagram, negation(self.diagram), isinstance(self, Rectangle))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("diagram", "_on_point")}


@dataclass(frozen=True, order=True, init=False, repr=False)
class Literal(Hypothesis):
    """The variable x[index], or its negation."""

    index: int
    positive: bool

    def __init__(self, index: int, positive: bool = True) -> None:
        vars(self)["index"] = whole("index", index, 0, MAX_DIMENSION - 1)
        vars(self)["positive"] = bool(_bit("positive", positive))

    def __call__(self, x: Any) -> Any:
        # Learners call literals more than anything else, so the two usual cases skip the diagram.
        if type(x) is Point and self.index < len(x.coordinates):
            return self._on_point
        if type(x) is np.ndarray and x.ndim == 1 and self.index < len(x):
            return BITS[(x.item(self.index) >= 1) is self.positive]
        return super().__call__(x)

    @cached_property
    def _on_point(self) -> Symbol:
        return as_bit(self.diagram)

    def holds_on(self, X: np.ndarray) -> np.ndarray:
        return X[:, self.index] >= 1 if self.positive else X[:, self.index] < 1

    def __invert__(self) -> "Literal":
        return Literal(self.index, not self.positive)

    def _build_diagram(self) -> Node:
        return bit_is(self.index, self.positive)

    def _last_index(self) -> int:
        return self.index

    def __repr__(self) -> str:
        return f"x{self.index}" if self.positive else f"¬x{self.index}"


def literals(n: int) -> list[Literal]:
    """All 2n literals: x0, ¬x0, x1, ¬x1, ..."""
    return list(_literals(dimension(n)))


@lru_cache(maxsize=32)
def _literals(n: int) -> tuple[Literal, ...]:
    return tuple(Literal(index, positive) for index in range(n) for positive in (True, False))


@dataclass(frozen=True, init=False, repr=False)
class Conjunction(Hypothesis):
    """The AND of some literals, kept sorted and without repeats. With none it is the constant 1."""

    literals: tuple[Literal, ...]

    def __init__(self, literals: Iterable[Literal] = ()) -> None:
        distinct = {_sort_key(z): z for z in map(_literal, literals)}
        vars(self)["literals"] = tuple([distinct[key] for key in sorted(distinct)])

    def __len__(self) -> int:
        return len(self.literals)

    def __iter__(self) -> Iterator[Literal]:
        return iter(self.literals)

    def __bool__(self) -> bool:
        """Always true, so that `if h:` does not mistake the empty conjunction for None."""
        return True

    def _build_diagram(self) -> Node:
        node = TRUE
        for z in reversed(self.literals):
            if z.index == node.index:  # z and its negation
                return FALSE
            node = branch(z.index, BIT_CUTS, (FALSE, node) if z.positive else (node, FALSE))
        return node

    def holds_on(self, X: np.ndarray) -> np.ndarray:
        accepted = np.ones(len(X), np.bool_)
        for z in self.literals[:_LITERALS_ON_EVERY_ROW]:
            accepted &= z.holds_on(X)
        if rest := self.literals[_LITERALS_ON_EVERY_ROW:]:
            left = np.flatnonzero(accepted)
            indices, signs = zip(*map(_sort_key, rest), strict=True)
            accepted[left] = ((X[left] >= 1).take(indices, axis=1) == signs).all(axis=1)
        return accepted

    def _last_index(self) -> int:
        return self.literals[-1].index if self.literals else -1

    def __repr__(self) -> str:
        return " ∧ ".join(map(repr, self.literals)) or "true"


@dataclass(frozen=True, init=False, repr=False)
class DecisionList(Hypothesis):
    """The bit of the first rule whose literal is true, or `default` if none is."""

    rules: tuple[tuple[Literal, int], ...]
    default: int

    def __init__(self, rules: Iterable[tuple[Literal, int]], default: int) -> None:
        vars(self)["rules"] = tuple((_literal(z), _bit("a rule's bit", bit)) for z, bit in rules)
        vars(self)["default"] = _bit("default", default)

    @limited
    def _build_diagram(self) -> Node:
        # Read in the order of the variables, all that matters is the first run of equal bits to have fired.
        # outcomes[r] is the diagram over the later variables, given that this is run r.
        tests, bits = self._runs()
        outcomes = [TRUE if bit else FALSE for bit in bits]
        untested = sorted([*tests.values(), len(bits) - 1])
        live, work = sorted(set(untested)), 0
        for z in sorted(tests, key=_sort_key, reverse=True):
            run = tests[z]
            later = live[bisect_right(live, run) :]
            if (work := work + len(later)) > MAX_NODES:
                too_many_nodes()
            for other in later:
                outcomes[other] = choose(z.diagram, outcomes[run], outcomes[other])
            del untested[bisect_right(untested, run) - 1]
            if untested[bisect_right(untested, run) - 1] != run:
                del live[bisect_right(live, run) - 1]
        return outcomes[-1]

    def _runs(self) -> tuple[dict[Literal, int], list[int]]:
        """The run of each rule that can fire or not, and the bit of each run. The last run is the default."""
        tests: dict[Literal, int] = {}
        bits: list[int] = []
        for z, bit in self.rules:
            if ~z in tests:  # it fires on every point that gets this far
                return tests, [*bits, bit]
            if z not in tests:
                if bits[-1:] != [bit]:
                    bits.append(bit)
                tests[z] = len(bits) - 1
        return tests, [*bits, self.default]

    def __call__(self, x: Any) -> Any:
        if type(x) is not np.ndarray or x.ndim != 1 or self.width > len(x):
            return super().__call__(x)
        for z, bit in self.rules:  # a long list can have a diagram too large to build
            if (x.item(z.index) >= 1) is z.positive:
                return BITS[bit]
        return BITS[self.default]

    def holds_on(self, X: np.ndarray) -> np.ndarray:
        ones, undecided = np.zeros(len(X), np.bool_), np.ones(len(X), np.bool_)
        for z, bit in self.rules:
            fired = z.holds_on(X) & undecided
            undecided ^= fired
            if bit:
                ones |= fired
        return ones | undecided if self.default else ones

    def _last_index(self) -> int:
        return max((z.index for z, _ in self.rules), default=-1)

    def __repr__(self) -> str:
        return ", ".join([*(f"{z} → {bit}" for z, bit in self.rules), f"else {self.default}"])


@dataclass(frozen=True, init=False, repr=False)
class Rectangle(Hypothesis):
    """The closed box low[j] <= x[j] <= high[j]. It is empty if some low[j] > high[j]."""

    low: tuple[float, ...]
    high: tuple[float, ...]

    def __init__(self, low: Iterable[float], high: Iterable[float]) -> None:
        for name, sides in ("low", low), ("high", high):
            vars(self)[name] = tuple(
                number(f"{name}[{j}]", side, -math.inf, math.inf, "[]") for j, side in enumerate(sides)
            )
        if len(self.low) != len(self.high):
            raise out_of_range("len(high)", len(self.high), f"{len(self.low)}, the length of low")

    def _build_diagram(self) -> Node:
        node = TRUE
        for j in reversed(range(len(self.low))):
            too_high = at_least(j, math.nextafter(self.high[j], math.inf))
            node = choose(both(at_least(j, self.low[j]), negation(too_high)), node, FALSE)
        return node

    def holds_on(self, X: np.ndarray) -> np.ndarray:
        inside = np.ones(len(X), np.bool_)
        for column, low, high in zip(X.T, self.low, self.high, strict=False):
            inside &= (column >= low) & (column <= high)
        return inside

    def _last_index(self) -> int:
        return len(self.low) - 1

    def __repr__(self) -> str:
        sides = list(zip(self.low, self.high, strict=True))
        if any(low > high for low, high in sides):
            return "∅"
        return " × ".join(f"[{low:.6g}, {high:.6g}]" for low, high in sides).replace("inf", "∞")


_sort_key = attrgetter("index", "positive")


def _is_traced(X: Any) -> bool:
    """Whether X is made of stand-ins, as in h.predict(x[None]) or h.predict([x]) inside a predicate."""
    return isinstance(X[0] if type(X) in (list, tuple) and X else X, StandIn) and np.ndim(X[0]) == 1


def _literal(value: object) -> Literal:
    if not isinstance(value, Literal):
        raise TypeError(f"expected a Literal, such as Literal(3) or ~Literal(3); got {value!r:.60}")
    return value


def _bit(name: str, value: Any) -> int:
    return whole(name, value, 0, 1)
