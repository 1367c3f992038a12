"""Ordered decision diagrams: decision trees in which equal subtrees are shared.

A branch reads one coordinate and picks the child for the interval that it falls in, so bits and real
coordinates need no separate treatment. Along every path the indices increase. Nothing here recurses,
because a path can be as long as the dimension.
"""

import operator
from bisect import bisect_right
from collections.abc import Callable, Container, Iterable, Iterator
from functools import lru_cache, reduce
from typing import Any

import numpy as np

MAX_NODES = 100_000
BIT_CUTS = (1.0,)
_BELOW_EVERY_BRANCH = 1 << 62


class TooComplex(ValueError):
    """A diagram grew past MAX_NODES."""


class Node:
    """Child i is for cuts[i - 1] <= x[index] < cuts[i]. A leaf has no children, only a value."""

    __slots__ = ("boolean", "children", "cuts", "index", "reads", "value")

    def __init__(self, index: int, cuts: tuple[float, ...], children: tuple["Node", ...], value: Any) -> None:
        self.index, self.cuts, self.children, self.value = index, cuts, children, value
        self.reads: int = 1 << index if children else 0  # bit j is set if some path reads x[j]
        self.boolean: bool = bool(children) or type(value) is np.bool_
        for child in children:
            self.reads |= child.reads
            self.boolean &= child.boolean


FALSE = Node(_BELOW_EVERY_BRANCH, (), (), np.False_)
TRUE = Node(_BELOW_EVERY_BRANCH, (), (), np.True_)

# These tables may forget a node. That only costs sharing: TRUE and FALSE are always recognised.
_shared_leaf = lru_cache(maxsize=1 << 12, typed=True)(Node)
_shared_branch = lru_cache(maxsize=1 << 17)(Node)


def leaf(value: Any) -> Node:
    if type(value) is np.bool_:
        return TRUE if value else FALSE
    return _shared_leaf(_BELOW_EVERY_BRANCH, (), (), value)


def branch(index: int, cuts: tuple[float, ...], children: tuple[Node, ...]) -> Node:
    if len(children) > 2:
        kept = [i for i in range(len(cuts)) if children[i] is not children[i + 1]]
        cuts, children = tuple(cuts[i] for i in kept), (*(children[i] for i in kept), children[-1])
    if not cuts or (len(cuts) == 1 and children[0] is children[1]):
        return children[0]
    return _shared_branch(index, cuts, children, None)


def bit_is(index: int, bit: int) -> Node:
    return branch(index, BIT_CUTS, (FALSE, TRUE) if bit else (TRUE, FALSE))


def at_least(index: int, cut: float) -> Node:
    """x[index] >= cut. Coordinates are finite, so an infinite cut gives a constant."""
    if abs(cut) == float("inf"):
        return TRUE if cut < 0 else FALSE
    return branch(index, (cut,), (FALSE, TRUE))


def follow(node: Node, x: Any) -> Any:
    """The value at one point."""
    while node.children:
        node = node.children[bisect_right(node.cuts, x[node.index])]
    return node.value


def children_first(root: Node, known: Container[Node] = ()) -> Iterator[Node]:
    """Every node once, after its children; `known` nodes and what lies only under them are left out."""
    seen = set()
    stack = [(root, False)]
    while stack:
        node, expanded = stack.pop()
        if expanded:
            yield node
        elif node not in seen and node not in known:
            seen.add(node)
            stack.append((node, True))
            stack += [(child, False) for child in node.children]


@lru_cache(maxsize=1 << 12)
def values(root: Node) -> tuple[Node, ...]:
    return tuple(node for node in children_first(root) if not node.children)


@lru_cache(maxsize=1 << 14)
def transform(function: Callable[[Any], Any], root: Node) -> Node:
    """The diagram of function(root(x))."""
    new: dict[Node, Node] = {}
    for node in children_first(root):
        if node.children:
            new[node] = branch(node.index, node.cuts, tuple([new[child] for child in node.children]))
        else:
            new[node] = leaf(function(node.value))
    return new[root]


def _aligned(a: Node, b: Node) -> tuple[int, tuple[float, ...], list[tuple[Node, Node]]]:
    """The first coordinate that either reads, its intervals, and the pair of children in each."""
    if a.index < b.index:
        return a.index, a.cuts, [(child, b) for child in a.children]
    if b.index < a.index:
        return b.index, b.cuts, [(a, child) for child in b.children]
    if a.cuts == b.cuts:
        return a.index, a.cuts, list(zip(a.children, b.children, strict=True))
    cuts = tuple(sorted({*a.cuts, *b.cuts}))
    pairs = [(a.children[bisect_right(a.cuts, cut)], b.children[bisect_right(b.cuts, cut)]) for cut in cuts]
    return a.index, cuts, [(a.children[0], b.children[0]), *pairs]


def _merge(settle: Callable[[Node, Node], Node | None], a: Node, b: Node) -> Node:
    """Walk two diagrams in step, down to the pairs for which `settle` knows the answer."""
    done: dict[tuple[Node, Node], Node] = {}
    stack: list[tuple[tuple[Node, Node], Any]] = [((a, b), None)]
    work = 0
    while stack:
        pair, split = stack.pop()
        if split:
            done[pair] = branch(split[0], split[1], tuple([done[below] for below in split[2]]))
        elif pair not in done:
            if settled := settle(*pair):
                done[pair] = settled
                continue
            split = _aligned(*pair)
            if (work := work + len(split[1])) > MAX_NODES:
                raise TooComplex(f"it needs a decision diagram of more than {MAX_NODES:,} nodes")
            stack.append((pair, split))
            stack += [(below, None) for below in split[2]]
    return done[a, b]


def combine(function: Callable[[Any, Any], Any], a: Node, b: Node) -> Node:
    """The diagram of function(a(x), b(x))."""
    if a.boolean and b.boolean and function in _LOGICAL:
        return _LOGICAL[function](a, b)
    return _merge(lambda a, b: None if a.children or b.children else leaf(function(a.value, b.value)), a, b)


def _connective(decisive: Node, neutral: Node) -> Callable[[Node, Node], Node]:
    def settle(a: Node, b: Node) -> Node | None:
        if a is decisive or b is neutral or a is b:
            return a
        if b is decisive or a is neutral:
            return b
        if a.index < b.index and a.reads == 1 << a.index:
            return branch(a.index, a.cuts, tuple([b if end is neutral else end for end in a.children]))
        return None

    return lru_cache(maxsize=1 << 15)(lambda a, b: settle(a, b) or _merge(settle, a, b))


both = _connective(decisive=FALSE, neutral=TRUE)
either = _connective(decisive=TRUE, neutral=FALSE)
_LOGICAL: dict[Any, Callable[[Node, Node], Node]] = {
    **dict.fromkeys((operator.and_, np.logical_and, np.bitwise_and), both),
    **dict.fromkeys((operator.or_, np.logical_or, np.bitwise_or), either),
}
_index_of = operator.attrgetter("index")


def _fold_upwards(connective: Callable[[Node, Node], Node], nodes: Iterable[Node], start: Node) -> Node:
    # From the last coordinate up, so that each step adds one node on top and rebuilds nothing.
    return reduce(
        lambda below, node: connective(node, below), sorted(nodes, key=_index_of, reverse=True), start
    )


def all_of(nodes: Iterable[Node]) -> Node:
    return _fold_upwards(both, nodes, TRUE)


def any_of(nodes: Iterable[Node]) -> Node:
    return _fold_upwards(either, nodes, FALSE)


def _is_false(value: Any) -> np.bool_:
    return np.False_ if value else np.True_


def negation(node: Node) -> Node:
    return transform(_is_false, node)


def truth(node: Node) -> Node:
    """Where the value is true in Python's sense."""
    return node if node.boolean else transform(np.bool_, node)
