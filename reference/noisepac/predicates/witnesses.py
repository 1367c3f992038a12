"""Real rows on which to check that a diagram means what its function means."""

import math
import random
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from noisepac.predicates.diagram import FALSE, TRUE, Node


@lru_cache(maxsize=256)
def background(n: int, real: bool, variant: int) -> np.ndarray:
    rng = np.random.default_rng(variant)
    return rng.random(n) if real else rng.integers(2, size=n)


def witness(node: Node, wanted: Node, n: int, real: bool, variant: int) -> np.ndarray:
    """A row that leads to the leaf `wanted`, if any does. Each variant takes its own way down."""
    row = background(n, real, variant).copy()
    unwanted = FALSE if wanted is TRUE else TRUE
    while node.children:
        ways = [i for i, child in enumerate(node.children) if child is not unwanted]
        way = ways[hash((variant, node.index)) % len(ways)]
        if not real:
            row[node.index] = way > 0
        else:  # on the edge of the interval, where < and <= part
            row[node.index] = node.cuts[way - 1] if way else math.nextafter(node.cuts[0], -math.inf)
        node = node.children[way]
    return row


def random_states(function: Callable[..., Any]) -> list[object]:
    """The state of every generator that the function visibly has at hand."""
    states: list[object] = [random.getstate(), np.random.get_bit_generator().state["state"]]  # type: ignore[attr-defined]
    for value in _at_hand(function):
        if isinstance(value, np.random.Generator):
            states.append(value.bit_generator.state["state"])
        elif type(value) is random.Random:
            states.append(value.getstate())
    return [_comparable(state) for state in states]


def _comparable(state: object) -> object:
    return [np.asarray(part).tolist() for part in state.values()] if isinstance(state, dict) else state


def _at_hand(function: Any) -> Iterator[object]:
    if code := getattr(function, "__code__", None):
        yield from map(function.__globals__.get, code.co_names)
        yield from function.__defaults__ or ()
        for cell in function.__closure__ or ():
            try:
                yield cell.cell_contents
            except ValueError:  # a variable that has no value yet
                continue
