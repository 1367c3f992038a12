"""Concepts and hypotheses: frozen values that print as mathematics."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any

import numpy as np

from noisepac.parameters import MAX_DIMENSION, dimension, number, out_of_range, require_width, whole
from noisepac.predicates.diagram import FALSE, TRUE, Node, all_of, at_least, bit_is, both, either, negation
from noisepac.predicates.predicate import Predicate, bit_at, predicate
from noisepac.predicates.samples import as_rows, on_rows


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
        rows = as_rows(X)
        require_width(self.width, rows.shape[1])
        return on_rows(self.diagram, rows).astype(np.int64)

    def disagreement(self) -> Predicate:
        """The predicate h(x) != b."""
        return predicate(self.diagram, negation(self.diagram), isinstance(self, Rectangle))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "diagram"}


@dataclass(frozen=True, order=True, init=False, repr=False)
class Literal(Hypothesis):
    """The variable x[index], or its negation."""

    index: int
    positive: bool

    def __init__(self, index: int, positive: bool = True) -> None:
        vars(self)["index"] = whole("index", index, 0, MAX_DIMENSION - 1)
        vars(self)["positive"] = bool(_bit("positive", positive))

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
        return all_of(z.diagram for z in self.literals)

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

    def _build_diagram(self) -> Node:
        first_bits = dict(reversed(self.rules))  # a literal's later rules can never fire
        node = TRUE if self.default else FALSE
        for z in reversed(dict(self.rules)):
            node = either(z.diagram, node) if first_bits[z] else both(negation(z.diagram), node)
        return node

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
        return all_of(
            both(at_least(j, low), negation(at_least(j, math.nextafter(high, math.inf))))
            for j, (low, high) in enumerate(zip(self.low, self.high, strict=True))
        )

    def _last_index(self) -> int:
        return len(self.low) - 1

    def __repr__(self) -> str:
        sides = list(zip(self.low, self.high, strict=True))
        if any(low > high for low, high in sides):
            return "∅"
        return " × ".join(f"[{low:.6g}, {high:.6g}]" for low, high in sides).replace("inf", "∞")


_sort_key = attrgetter("index", "positive")


def _literal(value: object) -> Literal:
    if not isinstance(value, Literal):
        raise TypeError(f"expected a Literal, such as Literal(3) or ~Literal(3); got {value!r:.60}")
    return value


def _bit(name: str, value: Any) -> int:
    return whole(name, value, 0, 1)
