"""Real rows on which to check that a diagram means what its function means."""

import math
import random
from collections.abc import Iterable
from functools import lru_cache
from types import BuiltinMethodType, MethodType
from typing import Any

import numpy as np

from noisepac.predicates.diagram import FALSE, TRUE, Node
from noisepac.predicates.work import cached

Example = tuple[np.ndarray, bool]


@lru_cache(maxsize=64)
def background(n: int, real: bool, variant: int) -> np.ndarray:
    rng = np.random.default_rng(variant)
    return rng.random(n) if real else rng.integers(2, size=n)


def witness(node: Node, wanted: Node, n: int, real: bool, variant: int) -> np.ndarray:
    """A row that leads to the leaf `wanted`, if any does. Each variant takes its own way down."""
    row = background(n, real, variant).copy()
    unwanted = FALSE if wanted is TRUE else TRUE
    while children := node.children:
        way = hash((variant, node.index)) % len(children)
        if children[way] is unwanted:  # neighbours differ
            way = way - 1 if way else 1
        if not real:
            row[node.index] = way > 0
        else:  # on the edge of the interval, where < and <= part
            row[node.index] = node.cuts[way - 1] if way else math.nextafter(node.cuts[0], -math.inf)
        node = children[way]
    return row


@cached(1 << 9)
def examples(node: Node, n: int, real: bool, variants: int) -> list[Example]:
    """Rows on which the diagram is true and rows on which it is false, with its value."""
    ends = (FALSE, TRUE) if node.children else (node,)
    return [
        (witness(node, end, n, real, variant), end is TRUE) for variant in range(variants) for end in ends
    ]


def random_states(at_hand: Iterable[Any]) -> list[object]:
    """The state of the global generators, and of those among the given values."""
    states: list[object] = [random.getstate(), np.random.get_state()[1:]]  # type: ignore[index]
    for value in at_hand:
        owner = value.__self__ if type(value) in (BuiltinMethodType, MethodType) else value
        if isinstance(owner, np.random.Generator):
            states.append(tuple(owner.bit_generator.state["state"].values()))
            states.append(owner.bit_generator.state.get("has_uint32"))
        elif isinstance(owner, np.random.RandomState):
            states.append(owner.get_state()[1:])  # type: ignore[index]
        elif type(owner) is random.Random:
            states.append(owner.getstate())
    return [_comparable(state) for state in states]


def _comparable(state: object) -> object:
    if isinstance(state, tuple):
        return [part.tobytes() if isinstance(part, np.ndarray) else part for part in state]
    return state
