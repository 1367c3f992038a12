"""Making, reading and combining decision diagrams."""

import math
import operator
import sys
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from noisepac.predicates.nodes import FALSE, TRUE, Node, branch, children_first, leaf
from noisepac.predicates.work import (
    MAX_NODES,
    STEPS_PER_NODE,
    TooComplex,
    cached,
    charge,
    remembered,
    too_many_nodes,
)

__all__ = [
    "BIT_CUTS",
    "FALSE",
    "MAX_NODES",
    "TRUE",
    "Node",
    "TooComplex",
    "all_of",
    "any_of",
    "at_least",
    "bit_is",
    "both",
    "branch",
    "children_first",
    "choose",
    "combine",
    "either",
    "follow",
    "leaf",
    "negation",
    "transform",
    "truth",
    "values",
]

BIT_CUTS = (1.0,)
_LOWEST = -sys.float_info.max


def bit_is(index: int, bit: int) -> Node:
    return branch(index, BIT_CUTS, (FALSE, TRUE) if bit else (TRUE, FALSE))


def at_least(index: int, cut: float) -> Node:
    """x[index] >= cut. Coordinates are finite, so a cut at either end gives a constant."""
    if _LOWEST < cut < math.inf:
        return branch(index, (cut + 0.0,), (FALSE, TRUE))
    return TRUE if cut < 0 else FALSE


def follow(node: Node, x: Any) -> Any:
    """The value at one point."""
    if type(x) is np.ndarray and x.ndim != 1:
        raise ValueError(f"x has shape {x.shape}, but it must be one point; h.predict(X) takes many")
    read = x.item if type(x) is np.ndarray else x.__getitem__
    while children := node.children:
        node = children[bisect_right(node.cuts, read(node.index))]
    return node.value


@cached(1 << 13)
def values(root: Node) -> tuple[Node, ...]:
    return tuple([node for node in children_first(root) if not node.children])


@remembered(1 << 14)
def transform(function: Callable[[Any], Any], root: Node) -> Node:
    """The diagram of function(root(x))."""
    new: dict[Node, Node] = {}
    work = -2  # a single test is free
    for node in children_first(root):
        if node.children:
            new[node] = branch(node.index, node.cuts, tuple([new[child] for child in node.children]))
            if (work := work + len(node.cuts)) > MAX_NODES:
                too_many_nodes()
        else:
            new[node] = leaf(function(node.value))
    charge(STEPS_PER_NODE * max(0, work))
    return new[root]


def _aligned(a: Node, b: Node) -> tuple[int, tuple[float, ...], list[tuple[Node, Node]]]:
    """The first coordinate that either reads, its intervals, and the pair of children in each."""
    if a.index < b.index:
        return a.index, a.cuts, [(child, b) for child in a.children]
    if b.index < a.index:
        return b.index, b.cuts, [(a, child) for child in b.children]
    if a.cuts == b.cuts:
        return a.index, a.cuts, list(zip(a.children, b.children))  # noqa: B905
    cuts = tuple(sorted({*a.cuts, *b.cuts}))
    pairs = [(a.children[bisect_right(a.cuts, cut)], b.children[bisect_right(b.cuts, cut)]) for cut in cuts]
    return a.index, cuts, [(a.children[0], b.children[0]), *pairs]


def _merge(settle: Callable[[Node, Node], Node | None], a: Node, b: Node) -> Node:
    """Walk two diagrams in step, down to the pairs for which `settle` knows the answer."""
    done: dict[tuple[Node, Node], Node] = {}
    stack: list[tuple[tuple[Node, Node], int, tuple[float, ...], list[tuple[Node, Node]], list[Node]]]
    stack = [((a, b), *_aligned(a, b), [])]
    work = len(stack[0][2]) - 1
    while True:
        pair, index, cuts, below, children = stack[-1]
        while len(children) < len(below):
            step = below[len(children)]
            if child := settle(*step) or done.get(step):
                children.append(child)
            else:
                stack.append((step, *_aligned(*step), []))
                if (work := work + len(stack[-1][2])) > MAX_NODES:
                    too_many_nodes()
                break
        else:
            done[pair] = node = branch(index, cuts, tuple(children))
            stack.pop()
            if not stack:
                charge(STEPS_PER_NODE * work)
                return node
            stack[-1][4].append(node)


def combine(function: Callable[[Any, Any], Any], a: Node, b: Node) -> Node:
    """The diagram of function(a(x), b(x))."""
    if a.boolean and b.boolean and function in _LOGICAL:
        return _LOGICAL[function](a, b)

    def settle(a: Node, b: Node) -> Node | None:
        return None if a.children or b.children else leaf(function(a.value, b.value))

    return settle(a, b) or _merge(settle, a, b)


def _connective(decisive: Node, neutral: Node) -> Callable[[Node, Node], Node]:
    def settle(a: Node, b: Node) -> Node | None:
        if a is decisive or b is neutral or a is b:
            return a
        return b if b is decisive or a is neutral else None

    @remembered(1 << 15)
    def merge(a: Node, b: Node) -> Node:
        if a.index < b.index and a.reads == 1 << a.index:
            return branch(a.index, a.cuts, tuple([b if end is neutral else end for end in a.children]))
        return _merge(settle, a, b)

    return lambda a, b: settle(a, b) or merge(a, b)


both = _connective(decisive=FALSE, neutral=TRUE)
either = _connective(decisive=TRUE, neutral=FALSE)
_LOGICAL: dict[Any, Callable[[Node, Node], Node]] = {
    **dict.fromkeys((operator.and_, np.logical_and, np.bitwise_and), both),
    **dict.fromkeys((operator.or_, np.logical_or, np.bitwise_or), either),
}
_index_of = operator.attrgetter("index")


@remembered(1 << 9)
def _fold_upwards(connective: Callable[[Node, Node], Node], nodes: tuple[Node, ...], below: Node) -> Node:
    # From the last coordinate up, so that each step adds one node on top and rebuilds nothing.
    for node in sorted(nodes, key=_index_of, reverse=True):
        below = connective(node, below)
    return below


def all_of(nodes: Iterable[Node]) -> Node:
    return _fold_upwards(both, tuple(nodes), TRUE)


def any_of(nodes: Iterable[Node]) -> Node:
    return _fold_upwards(either, tuple(nodes), FALSE)


def choose(condition: Node, if_true: Node, if_false: Node) -> Node:
    """Three true-or-false diagrams joined as if, then and else."""
    if not condition.children:
        return if_true if condition is TRUE else if_false
    index = condition.index
    if index < if_true.index and index < if_false.index and condition.reads == 1 << index:
        ends = [if_true if end is TRUE else if_false for end in condition.children]
        return branch(index, condition.cuts, tuple(ends))
    if if_true is if_false:
        return if_true
    return either(both(condition, if_true), both(negation(condition), if_false))


def _is_false(value: Any) -> np.bool_:
    return np.False_ if value else np.True_


def negation(node: Node) -> Node:
    return transform(_is_false, node)


def truth(node: Node) -> Node:
    """Where the value is true in Python's sense."""
    return node if node.boolean else transform(np.bool_, node)


def from_table(table: Sequence[bool], n: int) -> Node:
    """The diagram of a truth table over n bits, with x[0] as the most significant."""
    level = [TRUE if value else FALSE for value in table]
    for index in reversed(range(n)):
        level = [branch(index, BIT_CUTS, pair) for pair in zip(level[::2], level[1::2], strict=True)]
    return level[0]
